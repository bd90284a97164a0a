from typing import Any

from django import forms
from django.db.models import F, QuerySet
from django.http import HttpResponse

from domains.access import Reach
from domains.admin import (
    ActionPage,
    AdminRequest,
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
from governance.admin.targets import TargetedAdmin, TargetPage, covers, sample
from governance.models import Hold
from governance.privacy import access
from memories.models import Memory, Reason, Subject


@register(Hold)
class HoldAdmin(TargetedAdmin):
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
