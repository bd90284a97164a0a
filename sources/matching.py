"""Which section is which of the pieces that were stored before."""

import hashlib
import json
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from sources.models import Piece
from sources.reading.sections import Section


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@dataclass(eq=False)
class Found:
    """A section as it is now."""

    path: str
    section: Section
    # What would be stored of it, and what was.
    now: Piece
    piece: Piece | None = None
    # Its record says that it no longer holds.
    is_over: bool = False

    @classmethod
    def of(cls, origin: str, path: str, section: Section) -> Found:
        # Front matter and dates are left out: an editor that stamps a file would replace all its sections.
        compared = ("tags", "references", "expires_at", "knowledge_type_id", "authority", "subject")
        now = Piece(
            origin=origin,
            file=digest(origin, path),
            key=digest(origin, section.key),
            length=len(section.content),
            content=digest(origin, section.content),
            details=digest(origin, section.title, *(section.fields.get(name) or None for name in compared)),
        )
        return cls(path, section, now)

    @property
    def has_moved(self) -> bool:
        return self.piece is not None and (self.piece.file, self.piece.key) != (self.now.file, self.now.key)


def match(found: Sequence[Found], pieces: Sequence[Piece]) -> list[Piece]:
    """Give each section its piece, on the best evidence first. Returns the pieces that are left."""
    left = {piece.pk: piece for piece in sorted(pieces, key=lambda piece: (piece.ended, piece.pk))}

    def pair(by: Callable[[Piece], Hashable], only: Callable[[Piece], bool] = lambda piece: True) -> None:
        waiting: dict[Hashable, deque[Piece]] = defaultdict(deque)
        for piece in filter(only, left.values()):
            waiting[by(piece)].append(piece)
        for each in found:
            if each.piece is None and (candidates := waiting.get(by(each.now))):
                each.piece = left.pop(candidates.popleft().pk)

    def is_erased(piece: Piece) -> bool:
        return not piece.content

    pair(lambda piece: (piece.file, piece.key, piece.content))
    pair(lambda piece: (piece.file, piece.key, piece.length), is_erased)
    pair(lambda piece: (piece.file, piece.key), lambda piece: not piece.ended)
    pair(lambda piece: (piece.key, piece.content))
    pair(lambda piece: piece.content)
    pair(lambda piece: (piece.file, piece.key))

    # A file that is gone was renamed to the one that took most of its sections.
    present = {each.now.file for each in found}
    moves = Counter((e.piece.file, e.now.file) for e in found if e.piece and e.piece.file not in present)
    renamed = dict(move for move, _ in reversed(moves.most_common()))
    pair(lambda piece: (renamed.get(piece.file, piece.file), piece.key))

    # Of an erased section, only the length is left to know it by when its file or heading is renamed.
    pair(lambda piece: (piece.key, piece.length), lambda piece: is_erased(piece) and not piece.ended)
    pair(lambda piece: (piece.file, piece.length), lambda piece: is_erased(piece) and not piece.ended)
    return list(left.values())
