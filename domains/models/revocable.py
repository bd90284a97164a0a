from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone

from domains.models.organizations import Owned


def live(now: datetime) -> Q:
    """Matches what is neither revoked nor expired at `now`."""
    return Q(revoked_at=None) & (Q(expires_at=None) | Q(expires_at__gt=now))


class Revocable(Owned):
    """A right that may expire and can be taken back. Its row stays, as the record that it was."""

    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        abstract = True

    @property
    def is_live(self) -> bool:
        return self.revoked_at is None and (self.expires_at is None or self.expires_at > timezone.now())
