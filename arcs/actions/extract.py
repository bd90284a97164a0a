"""Turning transcripts into arcs. Each arc commits with its trace, so an interrupted run loses nothing."""

from collections.abc import Sequence
from pathlib import Path

from django.db import transaction
from django.db.models import Q

from arcs import access, text
from arcs.actions.edges import draw_edges, take_turn
from arcs.actions.record import record_arc
from arcs.drafts import ArcDraft, Details, EdgeDraft
from arcs.extraction import Update, cluster_id_of
from arcs.models import Edge, EdgeType, Region, Trace
from arcs.transcripts import candidates
from arcs.transcripts.edges import edges_between
from arcs.transcripts.folder import SUFFIXES, threads_in
from arcs.transcripts.threads import Thread
from cerebro.errors import Invalid, Refusal, Unavailable
from domains.access import Place, reach_of
from domains.actors import Actor, acting
from ledger.progress import Watch, unwatched
from ledger.sql import AnyOf
from ledger.unit import unit_of_work
from memories.actions import steps
from memories.models import Reason, Status
from sources import files
from sources.actions.imports import writable
from sources.report import Report, Result


def extract_arcs(
    actor: Actor, path: Path, domain: str, watch: Watch = unwatched, *, dry_run: bool = False
) -> Report:
    """Record the arcs in a transcript, or a folder of them, and update those extracted before."""
    with acting(actor):
        place = writable(reach_of(actor), domain)
        known = _known(actor, place)
    found = _transcripts(path)
    report, mids = Report(), {}
    threads = threads_in(watch(found, "Reading", len(found)), known, report)
    for thread in watch(threads, "Saving", len(threads)):
        try:
            with acting(actor):
                mids[thread] = _record(actor, place, thread, report)
                transaction.set_rollback(dry_run)
        except Unavailable:
            raise
        except Refusal as refusal:
            report.add(_origin(thread), Result.FAILED, refusal.message)
    if not dry_run:
        _draw(actor, threads, {thread: mid for thread, mid in mids.items() if mid}, report)
    return report


def _transcripts(path: Path) -> list[tuple[str, Path]]:
    path = files.resolved(path)
    found = files.paths_in(path) if path.is_dir() else [(path.name, path)]
    found = [(name, each) for name, each in found if each.suffix.lower() in SUFFIXES]
    if not found:
        raise Invalid(f"{path.name} holds no transcript. Their names end in {', '.join(SUFFIXES)}.")
    return found


def _known(actor: Actor, place: Place) -> dict[int, str]:
    """Another domain can have arcs of its own from the same transcripts, but not what was erased."""
    concerned = Q(domain_id=place.id) | Q(memory__domain=place.id) | Q(memory__status_reason=Reason.ERASED)
    traces = Trace.objects.filter(concerned, organization_id=actor.organization_id)
    rows = traces.order_by("-memory__created_at").values_list("memory", "marks")
    return {mark: mid for mid, marks in rows.iterator() for mark in marks}


def _record(actor: Actor, place: Place, thread: Thread, report: Report) -> str:
    """Returns the arc's mid, or nothing if it is withheld."""
    with unit_of_work(actor):
        take_turn(actor.organization_id)
        reach = reach_of(actor)
        if thread.known_as:
            arc = access.find(reach, thread.known_as)
        else:
            arc = access.find(reach, cluster_id_of(thread), place.id, elsewhere=False)
        memory = steps.lock(reach, arc.pk) if arc else None
        if memory.standing(reach.now).status != Status.APPROVED if memory else thread.known_as:
            report.add(_origin(thread), Result.WITHHELD, "An arc from it was retired, erased or moved away.")
            return ""
        trace = Trace.objects.filter(memory=memory).first() or Trace(
            organization_id=actor.organization_id, domain_id=place.id
        )
        before = text.details_of(memory) if memory else Details.parse({"cluster_id": cluster_id_of(thread)})
        is_edited = memory is not None and memory.version != trace.version
        update = Update(thread, before, trace, is_edited, reach.now)
        if memory and not update.fields():
            report.add(before.cluster_id, Result.UNCHANGED)
            return memory.mid
        home = reach.places[memory.domain_id] if memory else place
        address = {"cluster_id": before.cluster_id, "domain": home.slug, "replace": True}
        recording = record_arc(actor, ArcDraft.parse(address | update.fields()), arc.pk if arc else "")
        trace.memory, trace.through = recording.arc.memory, update.through
        if update.has_grown:
            trace.marks, trace.tallies = [*trace.marks, *update.new_marks], update.tallies
        if not is_edited:
            trace.version = trace.memory.version
        trace.save()
    result = Result.ADDED if recording.created else Result.CHANGED if recording.entry else Result.UNCHANGED
    # Those who see this domain's reports may not read an arc that has left it.
    name = before.cluster_id if home == place else _origin(thread)
    report.add(name, result)
    for line in _described(recording.details, thread) if home == place and recording.entry else ():
        report.remark(name, line)
    return trace.memory_id


def _origin(thread: Thread) -> str:
    """What to call an arc whose own name must not be shown."""
    return f"Session {thread.first.place.session}"


def _described(arc: Details, thread: Thread) -> list[str]:
    cadence = arc.cadence
    counts = {
        "turn": cadence.turns,
        "tool call": cadence.tool_calls,
        "compaction": cadence.compactions,
        "transcript": len(arc.source_sessions),
    }
    counted = ", ".join(f"{count:,} {name}{'s' * (count != 1)}" for name, count in counts.items())
    lines = [arc.title, f"{arc.status}, {arc.region}, {cadence.length_h:g} h of work: {counted}"]
    if arc.region == Region.RAW:
        lines.append(f"It lacks {' and '.join(candidates.lacks(thread))}, so it gets a review.")
    return lines


def _draw(actor: Actor, threads: Sequence[Thread], mids: dict[Thread, str], report: Report) -> None:
    """An edge is drawn once. It does not come back if someone removes it, nor replace a parent."""
    with acting(actor):
        ever = Edge.objects.filter(AnyOf("source", list(mids.values())))
        drawn = set(ever.values_list("source", "type", "target"))
    children = {source for source, kind, _ in drawn if kind == EdgeType.PARENT}
    for edge in edges_between(threads):
        source, target = mids.get(edge.source), mids.get(edge.target)
        if not (source and target) or (source, edge.type, target) in drawn:
            continue
        if edge.type == EdgeType.PARENT and source in children:
            continue
        try:
            with acting(actor):
                draw_edges(actor, source, [EdgeDraft(type=EdgeType(edge.type), to=target)])
        except Refusal as refusal:
            report.add(_origin(edge.source), Result.SKIPPED, f"An edge was not drawn. {refusal.message}")
