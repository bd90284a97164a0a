"""Legal holds, and retention periods."""

from typing import Any

from django import forms
from django.db.models import F, QuerySet
from django.http import HttpResponse

from domains.access import Reach, visible_domains
from domains.admin import (
    ActionPage,
    AdminRequest,
    Chooser,
    ModelAdmin,
    ReasonForm,
    badge,
    bulk_button,
    list_button,
    reason_field,
    register,
    row_button,
    url_of,
)
from governance.actions.holds import place_hold, release_hold
from governance.actions.retention import set_retention
from governance.admin.targets import TargetPage, covers, sample
from governance.models import Hold, Retention
from governance.privacy import access
from memories.models import Memory, Reason, Subject


@register(Hold)
class HoldAdmin(ModelAdmin):
    explanation = "A hold keeps memories from being erased, by anyone, until it is released."
    when_empty = "No hold has been placed."
    row_template = "governance/privacy/hold.html"
    list_display = ["case", "status", "covers", "placed_by", "placed_on"]
    ordering = [F("released_at").desc(nulls_first=True), "-placed_at"]
    search_fields = ["case"]
    search_help_text = "Search by case"

    def allowed(self, reach: Reach) -> bool:
        return access.may_oversee(reach)

    def visible(self, reach: Reach) -> QuerySet[Hold]:
        return access.holds(reach)

    def shown(self, reach: Reach, rows: list[Any]) -> None:
        for row in rows:
            row.covers = covers(reach, row)

    def covers(self, row: Any) -> str:
        return str(row.covers)

    def status(self, row: Hold) -> str:
        return badge("Released") if row.released_at else badge("In force", "info")

    def placed_on(self, row: Hold) -> Any:
        return row.placed_at

    def facts(self, reach: Reach, row: Hold) -> dict[str, Any]:
        return {
            "Status": self.status(row),
            "Covers": covers(reach, row),
            "Placed by": row.placed_by,
            "Placed on": row.placed_at,
            "Released by": row.released_by,
            "Released on": row.released_at,
        }

    def row_context(self, request: AdminRequest, row: Hold) -> dict[str, Any]:
        if row.released_at:
            return {"release": row.history.order_by("-ledger_seq").first()}
        return sample(request.reach, access.shared_memories(row))


class HoldForm(forms.Form):
    case = forms.CharField(max_length=200, help_text="The matter's name or number.")
    reason = reason_field()


@list_button(Hold, "place")
@row_button(Subject, "hold")
@row_button(Memory, "hold")
@bulk_button(Memory, "hold_selected")
class Place(TargetPage):
    title, icon, position, form_class = "Place a hold", "gavel", 80, HoldForm
    explanation = "Nobody can erase what it covers until it is released. It changes nobody's access."

    def allowed(self) -> bool:
        is_erased = isinstance(self.row, Memory) and self.row.status_reason == Reason.ERASED
        return access.is_compliance(self.reach) and not is_erased

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        hold = place_hold(self.actor, self.target(data), data["case"], data["reason"])
        return self.done("The hold is in force.", url_of(hold))


@row_button(Hold, "release")
class Release(ActionPage):
    title, icon, form_class = "Release", "lock_open", ReasonForm
    explanation = "Its memories can be erased again, unless another hold covers them."

    def allowed(self) -> bool:
        return access.is_compliance(self.reach) and not self.row.released_at

    def perform(self, data: dict[str, Any]) -> str:
        release_hold(self.actor, self.row.pk, data["reason"])
        return "The hold is released."


@register(Retention)
class RetentionAdmin(ModelAdmin):
    explanation = (
        "Once a day, memories that have been inactive for longer than their domain's period are proposed "
        "for erasure. Nothing is erased until a second compliance officer approves."
    )
    when_empty = "No period is set, so every domain keeps its inactive memories for ever."
    list_display = ["domain", "period"]
    ordering = ["domain__name"]

    def allowed(self, reach: Reach) -> bool:
        return access.may_oversee(reach)

    def visible(self, reach: Reach) -> QuerySet[Retention]:
        return access.retentions(reach).select_related("domain")

    def period(self, row: Retention) -> str:
        return f"{row.days:,} {'day' if row.days == 1 else 'days'}"

    def facts(self, reach: Reach, row: Retention) -> dict[str, Any]:
        last = row.history.order_by("-ledger_seq")[0]
        return {
            "Period": self.period(row),
            "Set by": row.set_by,
            "Set on": last.history_date,
            "Reason": last.history_change_reason,
        }


class PeriodForm(forms.Form):
    domain = Chooser(gives="slug")
    days = forms.IntegerField(
        label="Days to keep an inactive memory", required=False, help_text="Leave it empty for ever."
    )
    reason = reason_field()


@list_button(Retention, "set")
@row_button(Retention, "set_again")
class SetPeriod(ActionPage):
    title, icon, position, form_class = "Set a period", "hourglass", 0, PeriodForm
    explanation = "Current and pending memories are never proposed, however old they are."

    def allowed(self) -> bool:
        return access.is_compliance(self.reach)

    def initial(self) -> dict[str, Any]:
        return {"domain": self.row.domain.slug, "days": self.row.days} if self.row else {}

    def prepare(self, form: Any) -> None:
        form.fields["domain"].offer(visible_domains(self.reach))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        set_retention(self.actor, data["domain"], data["days"], data["reason"])
        return self.done("The period is set.", self.model_admin.url("changelist"))
