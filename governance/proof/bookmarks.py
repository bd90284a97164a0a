"""What ties memories to the files and transcripts that they came from. A complete export carries it.

It has no history, yet no import could work it out: it is all that keeps an erased section or arc from being
taken in again.
"""

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import Model, QuerySet

from arcs.models import Arc, Trace
from cerebro.errors import Conflict
from governance.proof.records import CHUNK, chunks
from ledger.archive import Export
from memories.models import Memory, Reason
from sources.models import Piece


def _members(organization_id: str) -> dict[str, QuerySet[Any]]:
    own = {"organization_id": organization_id}
    return {
        "bookmarks/sections.jsonl": Piece.objects.filter(**own),
        "bookmarks/exchanges.jsonl": Trace.objects.filter(**own),
        # The rows of the other arcs are made from their memories.
        "bookmarks/erased-arcs.jsonl": Arc.objects.filter(**own, memory__status_reason=Reason.ERASED),
    }


def _fields(model: type[Model]) -> list[str]:
    fields = (field for field in model._meta.fields if field is not model._meta.auto_field)
    return [field.attname for field in fields if field.name != "organization_id"]


def files(organization_id: str) -> Iterator[tuple[str, Iterator[bytes]]]:
    for name, rows in _members(organization_id).items():
        values = rows.order_by("pk").values(*_fields(rows.model)).iterator(CHUNK)
        yield name, (json.dumps(each, default=str).encode() + b"\n" for each in values)


def take_in(export: Export) -> None:
    """They take the place of those here, as the export's memories have."""
    own = {"organization_id": export.organization_id}
    for name, rows in _members(export.organization_id).items():
        rows.delete()
        known = set(_fields(rows.model))
        for lines in chunks(export.objects(name)):
            given = [rows.model(**own, **{key: each[key] for key in known & each.keys()}) for each in lines]
            mids = {each.memory_id for each in given}
            if Memory.objects.filter(**own, mid__in=mids).count() != len(mids):
                raise Conflict(f"The export's {name} refers to a memory that is not its own.")
            rows.bulk_create(given)
