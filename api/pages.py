"""Lists over REST, a page at a time."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict

from django.db.models import QuerySet
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

PER_PAGE = 100


class Page[T](TypedDict):
    results: list[T]
    next: str | None


def first_page[T](
    request: Request, rows: Sequence[T] | QuerySet[Any, T], position: Callable[[T], Any], key: str = "after"
) -> tuple[list[T], str | None]:
    """Its rows, and the address of the next page, which has the last row's position under `key`."""
    found = list(rows[: PER_PAGE + 1])
    if len(found) <= PER_PAGE:
        return found, None
    return found[:-1], replace_query_param(request.build_absolute_uri(), key, position(found[-2]))
