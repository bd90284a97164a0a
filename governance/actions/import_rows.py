"""The part of an import that writes rows. Its caller has verified the export, and holds the transaction."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import pgtrigger
from django.db.models import Exists, OuterRef

from cerebro.errors import Conflict
from domains.actors import Actor
from domains.models import Organization, Owned, User
from governance.actions.import_derived import derive
from governance.actions.replay import apply_journal
from governance.proof import bookmarks, checkpoints, unpacking
from governance.proof.records import CHUNK, Kind, chunks, entries_of
from ledger import sql
from ledger.archive import Export
from ledger.events import Event
from ledger.inspection import ERASED, Inspection, Link, Version
from ledger.models import Entry, Ledger
from ledger.progress import Watch
from ledger.unit import unit_of_work
from memories.models import KnowledgeType

RENAMED = "Its name was taken in the store that it was imported into."
# The names that are unique in an installation, and the event that changes each.
_NAMES: dict[type, tuple[str, Event]] = {
    Organization: ("slug", Event.ORGANIZATION_CHANGED),
    User: ("username", Event.USER_CHANGED),
}


@dataclass
class Imported:
    slug: str = ""
    entries: int = 0
    renamed: list[tuple[str, str]] = field(default_factory=list)
    applied: list[str] = field(default_factory=list)
    needs_doctor: bool = False

    def summary(self) -> Iterator[str]:
        if not self.entries:
            yield "This store has all of it already."
            return
        yield f"Imported {self.entries:,} entries, with their records, into the organization '{self.slug}'."
        for wanted, free in self.renamed:
            yield f"The name '{wanted}' is taken here, so it is now '{free}'."
        yield from self.applied
        if self.needs_doctor:
            yield "It was exported frozen, or is older than a checkpoint kept here. Run `cerebro doctor`."


class Importer:
    def __init__(self, export: Export, watch: Watch) -> None:
        self.export, self.watch = export, watch
        self.organization_id = export.organization_id
        self.kinds = Kind.all(self.organization_id)
        self.result = Imported()
        self.renamed: list[tuple[Event, Any]] = []
        # The records and versions that the new entries take text from.
        self.erased: set[str] = set()
        self.reworded: set[int] = set()

    def run(self, inspection: Inspection) -> None:
        ledger, _ = Ledger.objects.select_for_update().get_or_create(pk=self.organization_id)
        self.after = ledger.seq
        if ledger.seq >= self.export.size:
            self._require_shared(self.export.size, inspection.chain)
            return
        if ledger.state != Ledger.State.READY:
            raise Conflict("This organization's store is frozen. Repair it first, with `cerebro doctor`.")
        if unknown := set(self.export.kinds) - self.kinds.keys():
            raise unpacking.too_new(f"a kind of record, {min(unknown)},")
        self._add_entries()
        ledger.seq, ledger.chain = self.export.size, inspection.chain
        ledger.save()
        present = [self.kinds[name] for name in self.export.kinds]
        for step in (self._add_versions, self._add_rows, self._require_own):
            for kind in present:
                step(kind)
        bookmarks.take_in(self.export)
        derive(self.organization_id, self.kinds, self.after, self.watch)
        operator = Actor.operator(Organization.objects.get(pk=self.organization_id))
        with unit_of_work(operator) as unit:
            for event, row in self.renamed:
                unit.record(event, type(row)._base_manager.get(pk=row.pk), reason=RENAMED)
        self.result.applied = apply_journal(operator).summary()
        self.result.slug = operator.organization.slug
        kept = checkpoints.latest(self.organization_id)
        self.result.needs_doctor = inspection.frozen or bool(kept and kept.checkpoint.size > self.export.size)
        if inspection.frozen:
            Ledger.objects.filter(pk=ledger.pk).update(state=Ledger.State.FROZEN_HUMAN)

    def _require_shared(self, seq: int, chain: str) -> None:
        if seq and not entries_of(self.organization_id).filter(seq=seq, chain=chain).exists():
            raise Conflict(
                "The organization has changed both here and in the export, and two ledgers cannot be "
                "joined. Import it into a store that does not have this organization."
            )

    def _new_links(self) -> Iterator[Link]:
        shared = ""
        for link in self.watch(self.export.links(), "Ledger", self.export.size):
            if link.seq <= self.after:
                shared = link.chain
                continue
            if not self.result.entries:
                self._require_shared(self.after, shared)
            if link.entry["event"].endswith(ERASED):
                self.erased.add(link.entry["subject"])
            elif link.entry["event"] == Event.REASON_REMOVED:
                self.reworded.add(link.entry["state"]["seq"])
            self.result.entries += 1
            yield link

    def _add_entries(self) -> None:
        for links in chunks(self._new_links()):
            with pgtrigger.ignore("ledger.Entry:gapless"):  # A recorded break can leave a gap.
                Entry.objects.bulk_create(map(unpacking.entry_row, links))

    def _is_news(self, version: Version) -> bool:
        return version.seq > self.after or version.id in self.erased or version.seq in self.reworded

    def _add_versions(self, kind: Kind) -> None:
        for versions in chunks(filter(self._is_news, self.export.versions(kind.name))):
            if replaced := [each.seq for each in versions if each.seq <= self.after]:
                kind.history.filter(ledger_seq__in=replaced).delete()
            sql.insert([unpacking.history_row(kind, each) for each in versions])
        earlier = kind.of_same_record.filter(ledger_seq__lt=OuterRef("ledger_seq"))
        kind.history.filter(Exists(earlier), history_type="+").update(history_type="~")

    def _add_rows(self, kind: Kind) -> None:
        others = kind.rows.exclude(**{kind.owner: self.organization_id})
        if taken := others.filter(pk__in=kind.history.values(kind.key)).first():
            raise Conflict(
                f"The export's {kind.name} {taken.pk} has an id that is in use here, and the ledger has "
                "committed to that id. Import it into another store."
            )
        changed = kind.last_versions.filter(ledger_seq__gt=self.after)
        for versions in chunks(changed.iterator(CHUNK)):
            if kind.model in _NAMES:
                for version in versions:
                    self._find_free_name(kind, version)
            kind.put_back(versions)

    def _find_free_name(self, kind: Kind, version: Any) -> None:
        name_field, event = _NAMES[kind.model]
        wanted, like = getattr(version, name_field), f"{name_field}__iexact"
        if kind.rows.exclude(**{kind.owner: self.organization_id}).filter(**{like: wanted}).exists():
            stem = wanted[: kind.fields[name_field].max_length - 8]
            names = (f"{stem}-{number}" for number in count(2))
            used = (kind.rows, kind.last_versions)
            free = next(name for name in names if not any(rows.filter(**{like: name}) for rows in used))
            setattr(version, name_field, free)
            self.result.renamed.append((wanted, free))
            self.renamed.append((event, version.instance))

    def _require_own(self, kind: Kind) -> None:
        """An export can be signed by anybody, so it must not reach into another organization."""
        rows = kind.rows.filter(**{kind.owner: self.organization_id})
        for each in kind.fields.values():
            if each.is_relation and issubclass(each.related_model, Owned | KnowledgeType):
                owned = rows.filter(**{f"{each.name}__organization__isnull": False})
                if owned.exclude(**{f"{each.name}__organization": self.organization_id}).exists():
                    raise Conflict(f"A {kind.name} in the export refers to another organization's record.")
