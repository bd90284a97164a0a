"""What a replay puts in the place of records that are newer than the copy. None of them admits anybody.

The journal has no text, so each is named after its id.
"""

from typing import Any

from domains.models import Domain, Owned, User
from ledger.events import Event
from ledger.unit import Unit
from memories.models import Subject

REASON = "It stands in for a record that is newer than the restored copy."


def name_for(pk: str) -> str:
    return f"lost_{pk}"


def limbo(organization_id: str) -> str:
    """The id of a stand-in domain for text that belongs in no other."""
    return organization_id.replace("org_", "dom_")


def provide(unit: Unit, record: Owned) -> None:
    """Make the domains, people and subjects that `record` refers to, where they are missing."""
    for field in record._meta.fields:
        model: Any = field.related_model
        pk = getattr(record, field.attname)
        if pk and model in (Domain, User, Subject) and not model.objects.filter(pk=pk).exists():
            event, stand_in = _stand_in(model, name_for(pk))
            stand_in.pk, stand_in.organization_id = pk, record.organization_id
            unit.record(event, stand_in, reason=REASON)


def _stand_in(model: type[Owned], name: str) -> tuple[Event, Owned]:
    if model is Domain:
        return Event.DOMAIN_CREATED, Domain(slug=name, name=name, restricted=True)
    if model is Subject:
        return Event.SUBJECT_ADDED, Subject(name=name)
    user = User(username=name, is_active=False)
    user.set_unusable_password()
    return Event.USER_ADDED, user
