"""Fields that many forms share. Plain Django widgets are styled by the stylesheet."""

from datetime import UTC, datetime
from typing import Any

from django import forms


def reason_field(*, required: bool = True) -> forms.CharField:
    return forms.CharField(
        required=required,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        help_text="Kept in the history, with your name.",
    )


class ReasonForm(forms.Form):
    reason = reason_field()


class MomentField(forms.DateTimeField):
    """A date and time in the organization's zone, with the browser's own picker."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def has_changed(self, initial: Any, data: Any) -> bool:
        """The picker has no seconds."""
        return super().has_changed(initial and initial.replace(second=0, microsecond=0), data)

    def validate(self, value: Any) -> None:
        super().validate(value)
        # At the calendar's ends, a change of zone overflows.
        if value and not datetime(1000, 1, 1, tzinfo=UTC) <= value < datetime(9999, 1, 1, tzinfo=UTC):
            raise forms.ValidationError("Give a year from 1000 to 9998.")
