"""Every recorded model's history and the ledger, as the streams that are checked and exported."""

import json
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import batched, compress
from typing import Any

import pgtrigger
import rfc8785
from django.apps import apps
from django.contrib.auth.models import Permission
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.fields.json import KT

from domains.models import Organization, Scope, User
from domains.models.domains import BaseGrant
from ledger import chain, sql
from ledger.events import Event
from ledger.history import Recorded, text_key
from ledger.inspection import Link, Version
from ledger.models import Entry
from ledger.tenancy import tenant

# Rows held at a time. A memory's content can be 200,000 characters.
CHUNK = 250

_ABOUT = (
    "ledger_seq",
    "history_date",
    "event",
    "history_user_id",
    "channel",
    "salt",
    "history_change_reason",
)


@contextmanager
def snapshot(organization_id: str) -> Iterator[None]:
    """See the store as it was at one instant, whatever is written meanwhile."""
    fresh = not connection.in_atomic_block
    with transaction.atomic(durable=True):  # Which refuses to be inside any transaction but a test's.
        if fresh:
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        with tenant(organization_id):
            try:
                yield
            except Exception as error:
                # Closes the cursors of half-read streams now. Left to the garbage collector, one could be
                # closed in the middle of a later query, and wait for ever for the connection's lock.
                traceback.clear_frames(error.__traceback__)
                raise


def chunks[T](items: Iterable[T]) -> Iterator[list[T]]:
    return map(list, batched(items, CHUNK, strict=False))


def entries_of(organization_id: str) -> QuerySet[Entry]:
    return Entry.objects.filter(organization_id=organization_id).order_by("seq")


def links(entries: QuerySet[Entry]) -> Iterator[Link]:
    for entry in entries.iterator(CHUNK * 4):
        document = entry.document()
        del document["chain"]
        yield Link(entry.seq, document, _canonical(document), entry.chain)


def _canonical(value: Any) -> bytes:
    try:
        return rfc8785.dumps(value)
    except rfc8785.CanonicalizationError:  # Nothing of the kind was ever hashed, so this will not match.
        return json.dumps(value).encode()


class Kind:
    """One recorded model, within one organization."""

    def __init__(self, model: type[Recorded], organization_id: str) -> None:
        self.model, self.organization_id = model, organization_id
        self.name = str(model._meta.model_name)
        self.key = model._meta.pk.attname
        self.owner = self.key if model is Organization else "organization_id"
        self.fields = {field.attname: field for field in model.history.model.tracked_fields}
        self.blank_text = {text_key(name): self.fields[name].get_default() for name in model.TEXT}

    @classmethod
    def all(cls, organization_id: str) -> dict[str, Kind]:
        models = [
            model for model in apps.get_models() if issubclass(model, Recorded) and not model._meta.proxy
        ]
        kinds = sorted((cls(model, organization_id) for model in models), key=lambda kind: kind.name)
        return {kind.name: kind for kind in kinds}

    @classmethod
    def in_use(cls, organization_id: str) -> list[Kind]:
        """Those with any row or version. Most have none, and one query here spares several for each."""
        kinds = cls.all(organization_id).values()
        tests = (
            " OR ".join(
                f"EXISTS (SELECT FROM {model._meta.db_table} WHERE {kind.owner} = %(organization)s)"
                for model in (kind.model, kind.model.history.model)
            )
            for kind in kinds
        )
        [answers] = sql.run(f"SELECT {', '.join(tests)}", {"organization": organization_id})
        return list(compress(kinds, answers))

    @property
    def rows(self) -> QuerySet[Any]:
        return self.model._base_manager.all()

    @property
    def history(self) -> QuerySet[Any]:
        found: QuerySet[Any] = self.model.history.filter(**{self.owner: self.organization_id})
        return found

    @property
    def of_same_record(self) -> QuerySet[Any]:
        """For subqueries. Naming the organization would tempt the planner to scan all its history."""
        found: QuerySet[Any] = self.model.history.filter(**{self.key: OuterRef(self.key)})
        return found

    @property
    def last_versions(self) -> QuerySet[Any]:
        return self.history.filter(~Exists(self.of_same_record.filter(ledger_seq__gt=OuterRef("ledger_seq"))))

    def versions(self, history: QuerySet[Any]) -> Iterator[Version]:
        entry = entries_of(self.organization_id).filter(seq=OuterRef("ledger_seq"))
        rows = history.annotate(committed=Subquery(entry.values("commitment"))).order_by("ledger_seq", "pk")
        names = list(self.fields)
        for row in rows.values_list(*names, *_ABOUT, "committed").iterator(CHUNK):
            record = self.model.from_db("default", names, row[: len(names)])
            seq, at, event, user, channel, salt, reason, commitment = row[len(names) :]
            facts = (seq, self.name, str(record.pk), chain.timestamp(at), event, user, channel)
            yield self.with_text(Version(*facts, self.state(record), salt, None), record, reason, commitment)

    def state(self, record: Recorded) -> dict[str, Any]:
        if isinstance(record, BaseGrant):
            if record.permission_id not in self.scopes:
                return {"scope": None}
            record.permission = self.scopes[record.permission_id]
        return record.ledger_state()

    def with_text(self, version: Version, record: Recorded, reason: str, commitment: str | None) -> Version:
        text = record.ledger_text()
        if not (version.salt or reason) and text == self.blank_text:
            return version._replace(text=None)
        whole = shorter = version._replace(text=_canonical({**text, "reason": reason}))
        # A later release may append a field to `TEXT`. Older versions have it blank, and leave it out.
        while (made := shorter.commitment) != commitment and (str(version.seq), made) not in self.recommitted:
            if not text or text.popitem() not in self.blank_text.items():
                return whole
            shorter = version._replace(text=_canonical({**text, "reason": reason}))
        return shorter

    @cached_property
    def recommitted(self) -> set[tuple[str, str]]:
        removals = entries_of(self.organization_id).filter(event=Event.REASON_REMOVED)
        return set(removals.values_list(KT("state__seq"), KT("state__commitment")))

    @cached_property
    def scopes(self) -> dict[int, Permission]:
        return Permission.objects.filter(content_type__model="domain", codename__in=Scope.values).in_bulk()

    def put_back(self, versions: Sequence[Any]) -> list[Any]:
        """Make the rows say what these history rows say. Unrecorded fields stay as they are."""
        rows = [self.model(**{name: getattr(each, name) for name in self.fields}) for each in versions]
        for row in rows:
            if isinstance(row, User):
                row.set_unusable_password()
        changing = [name for name in self.fields if name != self.key]
        with pgtrigger.ignore(), transaction.atomic():
            return self.rows.bulk_create(
                rows, update_conflicts=True, unique_fields=[self.key], update_fields=changing
            )
