"""Steps that the actions of this app share."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from cerebro.errors import Invalid, NotFound
from domains.access import Reach
from domains.models import Organization, Owned
from domains.models.revocable import Revocable
from ledger.events import Event
from ledger.unit import Unit


def lock_organization(reach: Reach) -> Organization:
    """Changes to people and access are rare, so within an organization they simply take turns."""
    return Organization.objects.select_for_update(no_key=True).get(pk=reach.organization_id)


def locked[Row: Owned](reach: Reach, row: Row) -> Row:
    """A fresh copy of `row`, if it belongs to the actor's organization, that nobody else is changing."""
    lock_organization(reach)
    if fresh := type(row)._default_manager.filter(pk=row.pk, organization=reach.organization_id).first():
        return fresh
    raise NotFound(f"There is no such {row._meta.verbose_name}.")


def validate(row: models.Model, field_prefix: str = "") -> None:
    try:
        row.clean_fields()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Invalid(f"{field_prefix}{field}: {' '.join(messages)}", field=field_prefix + field) from None


def one_line(name: str) -> str:
    """A page shows a run of spaces as one, and a text box drops line breaks: names could be confused."""
    return " ".join(name.split())


def require_future(reach: Reach, expires_at: datetime | None) -> None:
    if expires_at and expires_at <= reach.now:
        raise Invalid("This end is in the past. Give a later time, or none.", field="expires_at")


def take_back(unit: Unit, right: Revocable, event: Event, reason: str) -> None:
    """End a locked right that the actor may end. Doing it again changes nothing."""
    if right.revoked_at is None:
        right.revoked_at = timezone.now()
        unit.record(event, right, reason=reason)
