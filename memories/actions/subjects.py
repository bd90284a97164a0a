"""Steps that find the subject behind a name. Only actions call them, inside a unit of work."""

import unicodedata

from ledger.events import Event
from ledger.unit import Unit
from memories.models import Subject


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def turn(organization_id: str) -> str:
    """The name to lock, before any row, so that no subject is added twice or named while being erased."""
    return f"subjects in {organization_id}"


def named(organization_id: str, name: str) -> Subject:
    """The subject of this name, in any letter case, or else a new, unsaved one. Callers never tell which."""
    known = Subject.objects.filter(organization=organization_id).exclude(name="")
    found = known.filter(name__iexact=_tidy(name)).first()
    return found or Subject(organization_id=organization_id, name=_tidy(name))


def keep(unit: Unit, subject: Subject | None) -> None:
    if subject and subject._state.adding:
        unit.record(Event.SUBJECT_ADDED, subject)
