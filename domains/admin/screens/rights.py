"""What the pages of grants, roles and tokens share: each may expire, and can be revoked."""

from typing import Any

from django import forms
from django.contrib.admin import display
from django.db.models import Q

from domains.access import Reach
from domains.admin.filters import Filter
from domains.admin.forms import MomentField, reason_field
from domains.admin.markup import badge
from domains.admin.model_admin import ModelAdmin
from domains.admin.pages import ActionPage
from domains.models.revocable import Revocable, live


def expiry_field() -> MomentField:
    return MomentField(label="Ends", required=False, help_text="Leave it empty for no end.")


class StateFilter(Filter):
    title, parameter_name, default = "state", "state", "live"

    def options(self, reach: Reach) -> dict[str, str]:
        return {"live": "In force", "ended": "Revoked or expired", "all": "Any state"}

    def condition(self, reach: Reach, value: str) -> Q:
        return {"live": live(reach.now), "ended": ~live(reach.now), "all": Q()}[value]


class RightAdmin(ModelAdmin):
    ordering = ["-created_at"]

    @display(description="State")
    def state(self, right: Revocable) -> str:
        if right.is_live:
            return badge("In force", "good")
        return badge("Revoked", "bad") if right.revoked_at else badge("Expired")

    @display(description="Ends")
    def ends(self, right: Revocable) -> Any:
        return right.expires_at or "Never"

    def facts(self, reach: Reach, row: Revocable) -> dict[str, Any]:
        return {
            "State": self.state(row),
            "Since": row.created_at,
            "Ends": self.ends(row),
            "Revoked": row.revoked_at,
        }


class OptionalReasonForm(forms.Form):
    reason = reason_field(required=False)


class Revoke(ActionPage):
    title, icon, danger, form_class = "Revoke", "block", True, OptionalReasonForm
    template_name = "domains/revoke.html"

    def allowed(self) -> bool:
        return bool(self.row.is_live)
