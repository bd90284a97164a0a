"""Taking text out of history in a way that the ledger accounts for. `ledger.events` says how to check it."""

import secrets
from collections.abc import Sequence
from typing import Any

from ledger import sql
from ledger.events import Event
from ledger.history import Recorded
from ledger.models import Entry
from ledger.unit import Unit


def blank(records: Sequence[Recorded]) -> None:
    """Destroy the text, reason and salt of every version of one model's records.

    The caller holds their locks, and then records each of them with an event that ends in ".erased".
    """
    if not records:
        return
    model = type(records[0])
    empty = {field.name: field.get_default() for field in model._meta.fields if field.name in model.TEXT}
    versions = model.history.filter(sql.AnyOf(model._meta.pk.name, [record.pk for record in records]))
    versions.update(**empty, history_change_reason="", salt="")
    for record in records:
        vars(record).update(empty)


def erase_text(unit: Unit, records: Sequence[Recorded], event: Event = Event.TEXT_ERASED) -> None:
    blank(records)
    for record in records:
        unit.record(event, record)


def erase_reasons(unit: Unit, versions: Sequence[Any]) -> None:
    """Destroy only the reasons of these versions. Their text is committed to again, so it stays provable."""
    entries = Entry.objects.filter(
        sql.AnyOf("seq", [version.ledger_seq for version in versions]),
        organization_id=unit.actor.organization_id,
    )
    committed = dict(entries.values_list("seq", "commitment"))
    for version in versions:
        record = version.instance
        # A version that was tampered with gets no new commitment, and so stays evident.
        if record.commitment(version.history_change_reason, version.salt) == committed[version.ledger_seq]:
            version.salt = secrets.token_hex(32)
            entry = unit.note(Event.REASON_REMOVED, record)
            entry.state = {"seq": version.ledger_seq, "commitment": record.commitment("", version.salt)}
        version.history_change_reason = ""
        version.save(update_fields=["salt", "history_change_reason"])
