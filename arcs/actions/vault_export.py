"""Writing the arcs that a caller may read as a vault. It never destroys what someone typed there."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import batched
from pathlib import Path

from arcs import access, text
from arcs.drafts import UNLINKED, unlinked_edges
from arcs.models import Arc
from arcs.vault import notes, reading
from arcs.vault.merging import among_namesakes, is_unknown, merged
from arcs.vault.reading import Note
from cerebro.errors import Conflict, Refusal
from domains.access import Reach
from ledger.access_log import log_access
from memories.models import Status
from sources import files
from sources.reading.sections import Unreadable

AT_A_TIME = 200


def export_arcs(reach: Reach, folder: Path, *, overwrite: bool = False) -> int:
    """Returns how many arcs were written."""
    names, paths = _layout(reach)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    outdated, edited = _survey(reach, folder, paths)
    if edited and not overwrite:
        raise Conflict(
            f"Nothing was written, because these files say what their arcs do not: {', '.join(edited[:10])}. "
            "Import the folder first, or add --overwrite."
        )
    on_board = access.places_on_board(reach)
    for arcs in _batches(reach, list(names)):
        links = access.links(reach, [arc.pk for arc in arcs])
        for arc in arcs:
            edges = [
                (link.type.value, names[link.other.pk]) for link in links[arc.pk] if link.other.pk in names
            ]
            domain = reach.places[arc.memory.domain_id].slug
            _write(
                folder / paths[arc.pk], notes.arc_note(arc, domain, on_board.get(arc.pk), edges, reach.now)
            )
        log_access(reach.actor, "export", [(arc.pk, arc.memory.version, True) for arc in arcs])
    board = {
        focus: [notes.Card(arc, names[arc.pk]) for arc in arcs if arc.pk in names]
        for focus, arcs in access.board(reach).items()
    }
    for path in outdated:
        (folder / path).unlink()
    for focus in board:
        (folder / notes.BOARD / focus).mkdir(parents=True, exist_ok=True)
    for path, content in notes.board_notes(board, reach.now).items():
        _write(folder / path, content)
    return len(names)


def _layout(reach: Reach) -> tuple[dict[str, str], dict[str, str]]:
    """By mid, what links call each arc, and its path. Two domains may use one cluster_id."""
    names, paths, uses = {}, {}, Counter[str]()
    order = ("memory__domain__slug", "memory__created_at", "pk")
    for arc in access.outlines(reach).order_by(*order).iterator(AT_A_TIME):
        outline = text.outline_of(arc.memory)
        uses[name := outline.cluster_id] += 1
        while uses[name] > 1:
            uses[name := f"{outline.cluster_id}--{uses[name]}"] += 1
        names[arc.pk], paths[arc.pk] = name, notes.path_of(outline, name)
    return names, paths


def _batches(reach: Reach, mids: list[str]) -> Iterator[list[Arc]]:
    for some in batched(mids, AT_A_TIME, strict=False):
        yield list(access.current(reach).filter(pk__in=some))


def _survey(reach: Reach, folder: Path, paths: dict[str, str]) -> tuple[list[str], list[str]]:
    """The files that an earlier export left and that are of no use now, and those in the way."""
    taken, outdated, edited = set(paths.values()), [], []
    for file in files.in_folder(folder):
        note, arc, data = None, None, b""
        with suppress(Unreadable, Conflict):
            data = file.load() if file.path.endswith(".md") else b""
            if reading.is_arc(data):
                note = reading.read(file.path, data)
                arc = _arc_of(reach, note)
        if data.startswith(notes.GENERATED.encode()):
            outdated.append(file.path)
        elif not (note and arc and _holds_nothing_new(reach, note, arc)) or _has_new_edge(reach, note, arc):
            edited += [file.path] if file.path in taken or file.path == notes.DASHBOARD else []
        elif file.path not in taken and note.fingerprint:
            outdated.append(file.path)
    return outdated, edited


def _arc_of(reach: Reach, note: Note) -> Arc | None:
    places = (place for place in reach.places.values() if note.domain in (place.slug, *place.former_slugs))
    domain_id = next((place.id for place in places), "")
    return among_namesakes(reach, note, domain_id) or access.find(reach, note.draft.cluster_id, domain_id)


def _holds_nothing_new(reach: Reach, note: Note, arc: Arc) -> bool:
    if note.is_as_exported:
        return True
    if arc.memory.status != Status.APPROVED:
        return False
    details = text.details_of(arc.memory)
    said = merged(reach, arc, note.said, note.fingerprint)
    # An import can note things of its own in `extra`, and works out a missing start.
    said["extra"] = details.extra | {k: v for k, v in said.get("extra", {}).items() if k != UNLINKED}
    said["started_at"] = said.get("started_at") or details.started_at
    return all(value == getattr(details, name) for name, value in said.items())


def _has_new_edge(reach: Reach, note: Note, arc: Arc) -> bool:
    if arc.memory.status != Status.APPROVED:
        return False
    domain_id, noted = arc.memory.domain_id, unlinked_edges(text.outline_of(arc.memory).extra)
    for edge in (each for each in note.edges if (each.type, each.to) not in noted):
        try:
            if not access.ever_drawn(arc, edge.type, access.fetch(reach, edge.to, domain_id)):
                return True
        except Refusal:
            if is_unknown(reach, edge.to, domain_id, arc):
                return True
    return False


def _write(path: Path, content: str) -> None:
    """Whole or not at all, and never through a link."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".cerebro-draft")
    draft.unlink(missing_ok=True)
    draft.write_bytes(content.encode())
    draft.replace(path)
