from typing import Any

from django import forms

from domains.admin import ActionPage, reason_field, row_button
from domains.models import Domain
from governance.actions.review_settings import set_review_settings
from governance.models import ReviewSettings

FIELDS = ["interval_days", "supersedes_automatically"]


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    reason = reason_field()

    class Meta:
        model = ReviewSettings
        fields = FIELDS


@row_button(Domain, "review_settings")
class Settings(ActionPage):
    title, icon, submit, form_class = "Review settings", "rule", "Save", SettingsForm

    def allowed(self) -> bool:
        return self.reach.governs(self.row.pk)

    def initial(self) -> dict[str, Any]:
        return dict(ReviewSettings.objects.filter(domain=self.row).values(*FIELDS).first() or {})

    def perform(self, data: dict[str, Any]) -> str:
        set_review_settings(self.actor, self.row.slug, **data)
        return "Saved. Stale reviews follow a new interval within ten minutes."
