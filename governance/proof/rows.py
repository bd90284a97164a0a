"""Holds each present row against its last version. The inspection has held that against the ledger."""

from collections.abc import Iterator
from typing import Any

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from governance.proof.records import Kind
from ledger.findings import Damage, Finding
from ledger.inspection import ERASED

_DIFFERING = """
    SELECT version.{key}, version.ledger_seq, present.{key} IS NULL, ARRAY[{differences}]
    FROM {history} AS version LEFT JOIN {table} AS present USING ({key})
    WHERE version.{owner} = %s AND true IN ({differences}) AND NOT EXISTS (
        SELECT FROM {history} AS later
        WHERE later.{key} = version.{key} AND later.{owner} IS NOT DISTINCT FROM version.{owner}
        AND later.ledger_seq > version.ledger_seq
    )
    ORDER BY version.ledger_seq
"""
# A row that was moved here from another organization is that one's to find and to put back.
_WITHOUT_HISTORY = """
    SELECT {key} FROM {table} AS present
    WHERE {owner} = %s AND NOT EXISTS (SELECT FROM {history} AS version WHERE version.{key} = present.{key})
    ORDER BY {key}
"""


def unerased(kind: Kind) -> QuerySet[Any]:
    """Versions that were put back from an old copy. They match their entries, but were erased since."""
    erasures = kind.of_same_record.filter(event__endswith=ERASED, ledger_seq__gt=OuterRef("ledger_seq"))
    return kind.history.filter(Exists(erasures)).exclude(salt="")


def findings(kind: Kind) -> Iterator[Finding]:
    for key, seq in unerased(kind).values_list(kind.key, "ledger_seq"):
        message = f"The erased text of {kind.name} {key} at entry {seq} was put back."
        yield Finding(Damage.UNERASED, message, seq=seq)
    columns = {name: connection.ops.quote_name(field.column) for name, field in kind.fields.items()}
    names = {
        "key": columns[kind.key],
        "owner": columns[kind.owner],
        "table": kind.model._meta.db_table,
        "history": kind.model.history.model._meta.db_table,
        "differences": ", ".join(
            f"present.{each} IS DISTINCT FROM version.{each}" for each in columns.values()
        ),
    }
    with connection.cursor() as cursor:
        cursor.execute(_DIFFERING.format(**names), [kind.organization_id])
        for key, seq, deleted, differs in cursor.fetchall():
            fields = ", ".join(name for name, wrong in zip(columns, differs, strict=True) if wrong)
            problem = "was deleted" if deleted else f"was edited. It differs from entry {seq} in: {fields}"
            damage = Damage.ROW_DELETED if deleted else Damage.ROW_CHANGED
            yield Finding(damage, f"The {kind.name} {key} {problem}.", str(key), seq)
        cursor.execute(_WITHOUT_HISTORY.format(**names), [kind.organization_id])
        for (key,) in cursor.fetchall():
            message = f"The {kind.name} {key} was inserted past the ledger, or its history was deleted."
            yield Finding(Damage.ROW_INSERTED, message, str(key))
