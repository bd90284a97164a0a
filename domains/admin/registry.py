"""The decorators with which any app adds lists, pages, buttons and panels."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, Literal

from django.db.models import Model

from domains.access import Reach
from domains.admin.sites import site

Place = Literal["row", "list", "bulk"]
type PanelContext = Callable[[Reach, Any], dict[str, Any] | None]

BUTTONS: dict[tuple[type[Model], Place], dict[str, Any]] = defaultdict(dict)
PANELS: dict[type[Model], list[tuple[int, str, PanelContext]]] = defaultdict(list)


def _noting[T](note: Callable[[Any], object]) -> Callable[[T], T]:
    def decorate(decorated: T) -> T:
        note(decorated)
        return decorated

    return decorate


def register[T](model: type[Model]) -> Callable[[T], T]:
    return _noting(lambda model_admin: site.register(model, model_admin))


def page[T](route: str, name: str) -> Callable[[T], T]:
    """Serve a `Page` at /admin/ROUTE as `admin:NAME`. It has the route's arguments in `self.kwargs`."""
    return _noting(lambda view: site.pages.update({name: (route, view)}))


def row_button[T](model: type[Model], slug: str) -> Callable[[T], T]:
    return _noting(lambda view: BUTTONS[model, "row"].update({slug: view}))


def list_button[T](model: type[Model], slug: str) -> Callable[[T], T]:
    return _noting(lambda view: BUTTONS[model, "list"].update({slug: view}))


def bulk_button[T](model: type[Model], slug: str) -> Callable[[T], T]:
    return _noting(lambda view: BUTTONS[model, "bulk"].update({slug: view}))


def banner[T](template_name: str) -> Callable[[T], T]:
    """Decorates `(reach) -> context`. The template shows at the top of every page unless that is None."""
    return _noting(lambda context: site.banners.append((template_name, context)))


def panel[T](model: type[Model], template_name: str, position: int = 50) -> Callable[[T], T]:
    """Decorates `(reach, row) -> context`. The template shows on the row's page unless that is None."""
    return _noting(lambda context: PANELS[model].append((position, template_name, context)))
