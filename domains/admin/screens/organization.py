from typing import Any

from django import forms
from django.http import HttpResponse

from domains.actions.organizations import change_organization
from domains.admin.forms import reason_field
from domains.admin.pages import ActionPage
from domains.admin.registry import page
from domains.models.organizations import time_zones


class OrganizationForm(forms.Form):
    name = forms.CharField(max_length=200)
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone) for zone in time_zones()],
        help_text="Times are shown in this zone, and a time given without a zone is read in it.",
    )
    edit_window_days = forms.IntegerField(
        label="Days in which a memory can be corrected",
        min_value=0,
        help_text="After that its text is frozen, and it can only be retired or replaced.",
    )
    reason = reason_field(required=False)


@page("organization/", "organization")
class Settings(ActionPage):
    title, form_class, submit = "Organization", OrganizationForm, "Save"

    def allowed(self) -> bool:
        return self.reach.administers

    def initial(self) -> dict[str, Any]:
        return self.actor.organization.recorded_values()

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        change_organization(self.actor, **data)
        return self.done("Saved.", self.request.path)
