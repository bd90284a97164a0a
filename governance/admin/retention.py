from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse

from domains.access import Reach, visible_domains
from domains.admin import (
    ActionPage,
    Chooser,
    ModelAdmin,
    list_button,
    reason_field,
    register,
    row_button,
)
from governance.actions.retention import set_retention
from governance.models import Retention
from governance.privacy import access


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
