from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")

# Given a long pass, its label and its length, yields the same items.
Watch = Callable[[Iterable[Any], str, int], Iterable[Any]]


def unwatched(items: Iterable[T], label: str, total: int) -> Iterable[T]:
    return items


def with_bar(items: Iterable[T], label: str, total: int) -> Iterator[T]:
    """Show a progress bar on standard error."""
    yield from track(
        items, label, total, console=Console(stderr=True), refresh_per_second=4, disable=not total
    )
