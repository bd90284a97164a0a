from datetime import timedelta
from functools import cache, partial
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone

from ledger.fields import IdField, new_id
from ledger.history import Recorded


@cache
def time_zones() -> list[str]:
    """Finding them opens every zone's file."""
    return sorted(available_timezones())


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError("Give a time zone by its IANA name, such as Europe/Lisbon.")


class Organization(Recorded):
    TEXT = ("slug", "name")

    id = IdField(primary_key=True, default=partial(new_id, "org"), editable=False)
    slug = models.SlugField(unique=True, max_length=64)
    name = models.CharField(max_length=200)
    time_zone = models.CharField(
        max_length=64,
        default="UTC",
        validators=[validate_time_zone],
        help_text="Times are shown in this zone, and a time given without a zone is read in it.",
    )
    edit_window_days = models.PositiveSmallIntegerField(
        default=15,
        validators=[MaxValueValidator(3650)],
        help_text="How long a memory can be corrected. After that it can only be retired or superseded.",
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def edit_window(self) -> timedelta:
        return timedelta(days=self.edit_window_days)


class Owned(Recorded):
    """A record that belongs to one organization."""

    organization = models.ForeignKey(Organization, models.PROTECT, related_name="+", editable=False)

    class Meta:
        abstract = True
