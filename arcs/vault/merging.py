"""What an edited file means for an arc that has changed too."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from arcs import access, text
from arcs.drafts import Details
from arcs.models import Arc
from arcs.vault import notes
from arcs.vault.reading import Note
from cerebro.errors import Conflict
from domains.access import Reach
from memories.access import versions_by_key

# It tells the versions that files made from those of transcripts, which come through the same channel.
REASON = "Imported from a vault."


def _versions(reach: Reach, arc: Arc) -> Iterator[Any]:
    return versions_by_key(reach).filter(mid=arc.pk).order_by("-ledger_seq").iterator(20)


def among_namesakes(reach: Reach, note: Note, domain_id: str) -> Arc | None:
    """Where a domain has several arcs with its cluster_id, the one that the file was exported from."""
    arcs = access.namesakes(reach, note.draft.cluster_id, domain_id) if note.fingerprint else []
    if len(arcs) < 2:
        return None
    for arc in arcs:
        # An erased version has no text.
        unerased = (version for version in _versions(reach, arc) if version.content)
        if note.fingerprint in (notes.fingerprint(text.details_of(version)) for version in unerased):
            return arc
    erased = (arc for arc in arcs if not arc.memory.content)
    return next(erased, None)


def merged(reach: Reach, arc: Arc, said: dict[str, Any], fingerprint: str) -> dict[str, Any]:
    """The fields of `said` that the file has changed, with what others added meanwhile kept in its lists.

    The file began as the version with its fingerprint, or else as the one that its first import made.
    """
    present, imported, base, has_other_writers = None, None, Details(), False
    for version in _versions(reach, arc):
        details = text.details_of(version)
        present = present or details
        is_import = version.history_change_reason == REASON
        if notes.fingerprint(details) == fingerprint or (is_import and version.version == 1):
            base = details
            break
        imported = imported or (details if is_import else None)
        has_other_writers |= not is_import
    if not has_other_writers:
        return said
    # An edit that the last import brought in is not made again, over what others did after it.
    imported = imported or base
    return {
        name: _both(value, getattr(base, name), getattr(imported, name), getattr(present, name))
        for name, value in said.items()
        if value not in (getattr(base, name), getattr(imported, name))
    }


def is_unknown(reach: Reach, name: str, domain_id: str, arc: Arc | None) -> bool:
    """Whether an edge of `arc`'s file leads to no arc. One that was withdrawn or hidden since is known."""
    with suppress(Conflict):
        if not access.find(reach, name, domain_id):
            return not (arc and access.was_linked(arc, {name, name.rpartition("--")[0]}))
    return False


def _both(theirs: Any, base: Any, imported: Any, ours: Any) -> Any:
    if isinstance(theirs, dict):
        old = (base.items(), imported.items())
        return ours | {key: value for key, value in theirs.items() if all((key, value) not in o for o in old)}
    if not isinstance(theirs, list) or ours == base == imported:
        return theirs
    removed, known = set(base) - set(theirs), {*base, *imported, *ours}
    return [*(each for each in ours if each not in removed), *(each for each in theirs if each not in known)]
