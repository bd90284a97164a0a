from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rich.console import Console
from rich.progress import track

# Given a long pass, its label and its length, yields the same items.
type Watch = Callable[[Iterable[Any], str, int], Iterable[Any]]


def unwatched[T](items: Iterable[T], label: str, total: int) -> Iterable[T]:
    return items


def with_bar[T](items: Iterable[T], label: str, total: int) -> Iterator[T]:
    """Show a progress bar on standard error."""
    yield from track(
        items, label, total, console=Console(stderr=True), refresh_per_second=4, disable=not total
    )
