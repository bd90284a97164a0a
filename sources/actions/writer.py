"""What each section calls for, carried out with the same actions as any other write."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from cerebro.errors import Forbidden, Refusal
from domains import afterwards
from domains.access import Reach, reach_of
from ledger import sql
from ledger.events import Channel
from memories import access
from memories.actions.decide import retire_memories
from memories.actions.save import save_memories
from memories.actions.update import update_memory
from memories.drafts import Changes, Draft
from memories.models import Memory, Reason, Sharing, Status
from sources.actions.inherit import inherit_retirements
from sources.drafting import Job, draft_of
from sources.matching import Found
from sources.models import Piece
from sources.report import Report, Result
from sources.survey import Survey

CHANGED = "Its text changed where it came from."
MOVED = "Its file or heading was renamed."
REMOVED = "It was removed where it came from."
OBSOLETE = "The decision records say that it no longer holds."
REMOVED_FILES = "(removed from the source)"
_STATE = ("file", "key", "length", "content", "details", "stamp", "ended", "memory")


class Save(NamedTuple):
    found: Found
    draft: Draft
    result: Result


class Writer:
    def __init__(self, job: Job, survey: Survey, report: Report) -> None:
        self.job, self.survey, self.report = job, survey, report
        self.records = {each.path: each for each in survey.found if survey.documents[each.path].standing}
        self.predecessors = {new: self.records[old] for old, new in survey.successors.items()}
        self.texts: set[tuple[str, str, str]] = set()
        self.outdated = list(survey.removed)

    def take_in(self, batch: Sequence[Found]) -> None:
        reach = reach_of(self.job.actor)
        known = [each.piece for each in batch if each.piece]
        mids = sql.AnyOf("mid", [piece.memory_id for piece in known])
        withdrawn = set(_withdrawn(Memory.objects.filter(mids)).values_list("mid", flat=True))
        saves = []
        for each in batch:
            try:
                saves += self._consider(reach, each, withdrawn)
            except Refusal as refusal:
                self._tell(each, Result.FAILED, refusal.message)
        saves = self._without_twins(reach, saves)
        if self.job.dry_run:
            afterwards.cancel()
            for save in saves:
                self._tell(save.found, save.result)
        elif saves:
            self._save(saves)

    def _consider(self, reach: Reach, found: Found, withdrawn: set[str]) -> list[Save]:
        if not (piece := found.piece):
            return [self._draft(reach, found, Result.ADDED)]
        memory, has_moved = piece.memory, found.has_moved
        same = piece.content == found.now.content and (has_moved or piece.details == found.now.details)
        is_proposal = memory.status_reason == Reason.REJECTED and memory.supersedes_version is not None
        if memory.mid in withdrawn and (same or not is_proposal):
            why = Reason(memory.status_reason).label.lower()
            self._tell(found, Result.WITHHELD, f"Its memory was {why} in Cerebro, and does not come back.")
        elif memory.status == Status.INACTIVE and piece.ended and not found.is_over:
            return [self._draft(reach, found, Result.ADDED)]
        elif not (same or (piece.ended and found.is_over)):
            return [self._draft(reach, found, Result.CHANGED)]
        elif has_moved:
            self._relabel(reach, found)
            self._tell(found, Result.MOVED)
        else:
            self._tell(found, Result.UNCHANGED)
        if has_moved or (piece.ended and not found.is_over):
            moved = {"file": found.now.file, "key": found.now.key, "stamp": ""}
            details = {"details": found.now.details} if same else {}
            self._note(piece, **moved, **details, ended=piece.ended and found.is_over)
        return []

    def _draft(self, reach: Reach, found: Found, result: Result) -> Save:
        before = found.piece.memory if found.piece else None
        # A memory that was moved, as by a split, has its successors there too.
        place = reach.places.get(before.domain_id if before else self.job.domain_id)
        if before and not place:
            raise Forbidden("Its memory was moved to a domain that this user cannot write to.")
        draft = draft_of(self.job, found, place.slug if place else self.job.domain_id, before)
        replaced = _in_force(before) if before else None
        if not replaced and (older := self.predecessors.get(found.path)) and older.piece:
            replaced = None if older.piece.ended else _in_force(older.piece.memory)
        return Save(found, draft.model_copy(update={"supersedes": replaced or ""}), result)

    def _relabel(self, reach: Reach, found: Found) -> None:
        """A frozen memory stays as it is, and goes on naming the place that it came from."""
        assert found.piece
        with suppress(Refusal):
            draft = self._draft(reach, found, Result.MOVED).draft
            labels = draft.model_dump(include={"title", "tags", "references", "metadata"})
            if not self.job.dry_run:
                update_memory(reach.actor, Changes(mid=found.piece.memory_id, reason=MOVED, **labels))

    def _without_twins(self, reach: Reach, saves: list[Save]) -> list[Save]:
        """Leave out what the domain has from elsewhere, or had until someone withdrew it."""
        hashes = sql.AnyOf("content_hash", [Memory.hash_of(save.draft.content) for save in saves])
        alike = access.readable_by_key(reach).filter(hashes, scope=Sharing.SHARED)
        withdrawn = set(_withdrawn(alike).values_list("mid", flat=True))
        twins: dict[tuple[str, str, str], list[Memory]] = {}
        for twin in alike:
            twins.setdefault((reach.places[twin.domain_id].slug, twin.title, twin.content_hash), []).append(
                twin
            )
        fresh = []
        for save in saves:
            found, draft, _ = save
            text = (draft.domain, draft.title, Memory.hash_of(draft.content))
            own = (draft.supersedes, found.piece and found.piece.memory_id)
            others = [twin for twin in twins.get(text, ()) if twin.mid not in own]
            live = [twin for twin in others if twin.status != Status.INACTIVE]
            if live or text in self.texts or (others and found.is_over and not found.piece):
                self._tell(found, Result.DUPLICATE)
                self.outdated += [found.piece] if found.piece and not found.piece.ended else []
            elif any(twin.mid in withdrawn for twin in others):
                self._tell(found, Result.WITHHELD, "The same text was withdrawn in Cerebro.")
            else:
                fresh.append(save)
            self.texts.add(text)
        return fresh

    def _save(self, saves: list[Save]) -> None:
        actor, added = self.job.actor, []
        for found, _, _ in saves:
            if found.piece and found.piece.memory.status == Status.PENDING:
                with suppress(Refusal):  # An earlier wording that still waits is of no use now.
                    retire_memories(actor, [found.piece.memory_id], CHANGED)
        drafts = [
            draft.model_copy(update={"reason": CHANGED if result == Result.CHANGED else OBSOLETE})
            if draft.supersedes
            else draft
            for _, draft, result in saves
        ]
        for (found, draft, result), outcome in zip(saves, save_memories(actor, drafts), strict=True):
            if isinstance(outcome, Refusal):
                self._tell(found, Result.FAILED, outcome.message)
                continue
            if not outcome.entry:
                self._tell(found, Result.DUPLICATE)
                continue
            memory = outcome.memory
            self._tell(found, Result.WAITING if memory.status == Status.PENDING else result)
            if found.piece:
                inherit_retirements(actor, [found.piece.memory_id, draft.supersedes], memory)
            older = self.predecessors.get(found.path)
            if older and older.piece and older.piece.memory_id == draft.supersedes:
                self._note(older.piece, ended=True)
                if memory.status == Status.APPROVED:
                    older.piece.memory.become(Reason.SUPERSEDED)
                    self._tell(older, Result.SUPERSEDED)
            added += self._keep(found, memory)
        Piece.objects.bulk_create(added)

    def _keep(self, found: Found, memory: Memory) -> list[Piece]:
        """Make this the section's memory. A new piece is returned for the caller to insert."""
        before, piece = found.piece, found.now
        piece.organization_id, piece.memory = self.job.actor.organization_id, memory
        found.piece = piece
        if not before:
            return [piece]
        piece.pk = before.pk
        piece.save(update_fields=_STATE)
        return []

    def end_obsolete(self) -> None:
        """End the decision records that no successor's save has replaced."""
        for path, found in self.records.items():
            if not found.is_over or (found.piece.ended if found.piece else not self.job.dry_run):
                continue
            later = [self.records[each].piece for each in self.survey.line_from(path)]
            current = [p.memory_id for p in later if p and p.memory.status == Status.APPROVED]
            is_replaced = bool(later if self.job.dry_run else current)
            result = Result.SUPERSEDED if is_replaced else Result.RETIRED
            if found.piece:
                self._end(found.piece, path, result, OBSOLETE, current[0] if current else "")
            elif self.report.is_settled(path):
                self.report.add(path, result)

    def retire_removed(self) -> None:
        for piece, path in self._removed():
            self._end(piece, path, Result.RETIRED, REMOVED)

    def tell_of_removed(self) -> None:
        """An import retires none of them, so its user must learn that they are still quoted."""
        for piece, path in self._removed():
            if mid := _in_force(piece.memory):
                self.report.add(
                    path, Result.KEPT, f"{mid} is still current. Retire it if it no longer holds."
                )

    def _removed(self) -> list[tuple[Piece, str]]:
        paths = {each.now.file: each.path for each in self.survey.found}
        return [(piece, paths.get(piece.file, REMOVED_FILES)) for piece in self.outdated]

    def _end(self, piece: Piece, path: str, result: Result, reason: str, replacement: str = "") -> None:
        memory = piece.memory
        waiting = memory.mid if memory.status == Status.PENDING else None
        try:
            if mids := list(filter(None, [waiting, _in_force(memory)])):
                if not self.job.dry_run:
                    retire_memories(self.job.actor, mids, reason, replacement=replacement)
                    memory.refresh_from_db(fields=["status", "status_reason"])
                self.report.add(path, result)
        except Refusal as refusal:
            self.report.add(path, Result.FAILED, f"{mids[-1]} could not be retired. {refusal.message}")
            self._note(piece, stamp="")
        else:
            self._note(piece, ended=True, stamp="")

    def _note(self, piece: Piece, **values: object) -> None:
        vars(piece).update(values)
        if not self.job.dry_run:
            piece.save(update_fields=values)

    def _tell(self, found: Found, result: Result, remark: str = "") -> None:
        self.report.add(found.path, result, remark, found.section.where)


def _in_force(memory: Memory) -> str | None:
    """The mid that holds for a section: its memory's, or that of what a held-back memory is to replace."""
    if memory.supersedes_version is not None and memory.supersedes:
        memory = memory.supersedes
    return memory.mid if memory.standing(timezone.now()) == Reason.CURRENT else None


def _withdrawn(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    """Those that were ended by someone in Cerebro, not by their files or by time."""
    last = Memory.history.filter(mid=OuterRef("mid"), version=OuterRef("version"))
    by_files = last.filter(channel__in=[Channel.IMPORT, Channel.SYNC])
    inactive = memories.filter(status=Status.INACTIVE).exclude(status_reason=Reason.EXPIRED)
    return inactive.exclude(Exists(by_files))
