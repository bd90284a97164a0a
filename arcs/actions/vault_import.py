"""Bringing the arcs of a vault in, with the same actions as any other write."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from datetime import UTC, datetime, time, timedelta
from itertools import product
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction

from arcs import access, heat, text
from arcs.actions.attention import restore_focus
from arcs.actions.edges import draw_edges
from arcs.actions.record import record_arc
from arcs.drafts import UNLINKED, ArcDraft, EdgeDraft, day_of, unlinked_edges
from arcs.models import Arc, Focus
from arcs.vault import notes, reading
from arcs.vault.merging import REASON, among_namesakes, is_unknown, merged
from arcs.vault.reading import Note
from cerebro.errors import Invalid, NotFound, Refusal
from domains.access import Reach, reach_of
from domains.actors import acting
from domains.models import User
from ledger.events import Channel
from sources.actions.imports import actor_for, destination
from sources.files import File
from sources.reading.sections import Unreadable
from sources.report import Report, Result


def claimed(files: Sequence[File]) -> list[File]:
    """Those that are arcs, or that an export made for the board."""

    def is_ours(file: File) -> bool:
        with suppress(Unreadable):
            data = file.load() if file.path.lower().endswith((".md", ".markdown")) else b""
            return data.startswith(notes.GENERATED.strip().encode()) or reading.is_arc(data)
        return False

    return [file for file in files if not file.why_skipped and is_ours(file)]


def import_arcs(
    user: User,
    files: Sequence[File],
    domain: str,
    report: Report,
    *,
    create: bool = False,
    dry_run: bool = False,
) -> None:
    """Without a `domain`, each file names its own. A missing file or edge removes nothing."""
    actor = actor_for(user, Channel.IMPORT)
    # A real import commits arc by arc, so as not to hold up other writers.
    with acting(actor) if dry_run else nullcontext():
        with acting(actor):
            if domain:
                destination(actor, domain, create=create)
            importer = _Importer(reach_of(actor), domain, report)
            importer.survey(files)
        for step, file in product((importer.take_in, importer.link), importer.files):
            with acting(actor):
                step(file)
        if dry_run:
            transaction.set_rollback(True)
    for path, result in importer.results.items():
        report.add(path, result)


class _Importer:
    def __init__(self, reach: Reach, domain: str, report: Report) -> None:
        self.reach, self.domain, self.report = reach, domain, report
        self.files: list[File] = []
        self.results: dict[str, Result] = {}
        # The domain's id and the cluster_id that each file is for.
        self.targets: dict[str, tuple[str, str]] = {}
        # The file that a link means by a name.
        self.paths: dict[str, str] = {}
        self.mids: dict[str, str] = {}
        self.edges: dict[str, list[EdgeDraft]] = {}

    def survey(self, files: Sequence[File]) -> None:
        """Each file is read again in its turn, so that the vault's text is never all in memory."""
        for file in files:
            try:
                if reading.is_arc(data := file.load()):
                    note = reading.read(file.path, data)
                    if not (domain := self.domain or note.domain):
                        raise Invalid("It names no domain. Give one with --domain.")
                    self.targets[file.path] = self.reach.place(domain).id, note.draft.cluster_id
            except (Unreadable, Refusal) as problem:
                self._tell(file.path, Result.FAILED, problem)
        uses = Counter(self.targets.values())
        for path, (domain_id, cluster_id) in list(self.targets.items()):
            stem = PurePosixPath(path).stem.lower()
            # An export tells arcs with one cluster_id apart by the names of their files.
            if uses[domain_id, cluster_id] > 1 and stem.startswith(f"{cluster_id}--"):
                with suppress(ValueError):
                    day_of(stem)
                    self.targets[path] = domain_id, stem
            self.paths.setdefault(cluster_id, path)
            self.paths[stem] = path
        uses = Counter(self.targets.values())
        for file in files:
            if file.path in self.targets and uses[self.targets[file.path]] > 1:
                self._tell(
                    file.path, Result.FAILED, "Another file has the same cluster_id. Give each its own."
                )
            elif file.path in self.targets:
                self.files.append(file)

    def take_in(self, file: File) -> None:
        domain_id, cluster_id = self.targets[file.path]
        try:
            note = reading.read(file.path, file.load())
            arc = among_namesakes(self.reach, note, domain_id)
            arc = arc or access.find(self.reach, cluster_id, domain_id, elsewhere=False)
            if arc:
                access.require_current(self.reach, arc.memory)
            where = {"cluster_id": cluster_id, "domain": self.reach.places[domain_id].slug, "reason": REASON}
            values = self._values(note, arc, domain_id) | where | {"heat": self._heat(note, arc)}
            done = record_arc(self.reach.actor, ArcDraft.parse(values), arc.pk if arc else "")
        except (Unreadable, Refusal) as problem:
            is_withdrawn = getattr(problem, "code", "") == "not_current"
            return self._tell(file.path, Result.WITHHELD if is_withdrawn else Result.FAILED, problem)
        if done.created and note.fingerprint:
            restore_focus(done.arc, Focus(note.focus) if note.focus in access.BOARD_SIZES else None)
        self.mids[file.path] = done.arc.pk
        result = Result.ADDED if done.created else Result.CHANGED if done.entry else Result.UNCHANGED
        return self._tell(file.path, result, *(note.remarks if done.entry else ()))

    def _values(self, note: Note, arc: Arc | None, domain_id: str) -> dict[str, Any]:
        """An old file must not undo what its arc has gained since."""
        values = note.said
        if arc:
            values = {} if note.is_as_exported else merged(self.reach, arc, values, note.fingerprint)
        extra = dict(values.get("extra", text.outline_of(arc.memory).extra if arc else {}))
        if noted := unlinked_edges(extra):
            del extra[UNLINKED]
        named = dict.fromkeys([*noted, *((edge.type.value, edge.to) for edge in note.edges)])
        self.edges[note.path] = [EdgeDraft.parse({"type": kind, "to": name}) for kind, name in named]
        if unlinked := [
            f"{kind}: {name}"
            for kind, name in named
            if name not in self.paths and is_unknown(self.reach, name, domain_id, arc)
        ]:
            extra[UNLINKED] = unlinked
        return values | {"extra": extra, "replace": True}

    def _heat(self, note: Note, arc: Arc | None) -> float | None:
        """A file gives a new arc its heat. From then on only an edit of an exported file can raise it."""
        if note.heat is None or (arc and not note.heat_on):
            return None
        now = self.reach.now
        since = now - datetime.combine(note.heat_on, time.max, UTC) if note.heat_on else timedelta()
        given = heat.cooled(note.heat, since)
        # A day's cooling takes up to half a point.
        return given if arc is None or given > heat.heat_of(arc, now) + 0.6 else None

    def link(self, file: File) -> None:
        """An edge is drawn once, so that an old file does not bring back one that was removed."""
        for edge in self.edges.pop(file.path) if file.path in self.mids else ():
            try:
                arc = access.fetch(self.reach, self.mids[file.path])
                name = self.mids.get(self.paths.get(edge.to, ""), edge.to)
                other = access.fetch(self.reach, name, arc.memory.domain_id)
                if access.ever_drawn(arc, edge.type, other):
                    continue
                draw_edges(self.reach.actor, arc.pk, [EdgeDraft(type=edge.type, to=other.pk)])
            except Refusal as refusal:
                why = "There is no such arc yet." if isinstance(refusal, NotFound) else refusal.message
                self.report.remark(file.path, f"The edge to {edge.to} was not drawn. {why}")
            else:
                if self.results[file.path] == Result.UNCHANGED:
                    self.results[file.path] = Result.CHANGED

    def _tell(self, path: str, result: Result, *remarks: object) -> None:
        self.results[path] = result
        for remark in remarks:
            self.report.remark(path, str(remark))
