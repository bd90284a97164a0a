"""Tables that are no `ModelAdmin`'s list. Templates use this through `{% load cerebro %}`."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

PER_PAGE = 25


def page_of(request: HttpRequest, rows: Any, parameter: str) -> Any:
    shown: Any = Paginator(rows, PER_PAGE).get_page(request.GET.get(parameter))
    shown.parameter = parameter
    return shown
