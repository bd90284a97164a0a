from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any

from django.db.models import QuerySet


class Chain:
    """Querysets of different models as one list, of which a slice fetches only its own rows."""

    def __init__(self, *parts: QuerySet[Any]) -> None:
        self.parts = parts

    @cached_property
    def _sizes(self) -> list[int]:
        return [part.count() for part in self.parts]

    def count(self) -> int:
        return sum(self._sizes)

    def __iter__(self) -> Iterator[Any]:
        return chain(*self.parts)

    def __getitem__(self, wanted: slice) -> list[Any]:
        start, stop, found = wanted.start, wanted.stop, list[Any]()
        for part, size in zip(self.parts, self._sizes, strict=True):
            found += part[max(start, 0) : max(min(stop, size), 0)] if start < size else ()
            start, stop = start - size, stop - size
        return found
