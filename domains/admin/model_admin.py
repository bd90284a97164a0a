"""The read-only list of a model, and the page of one row."""

from abc import ABCMeta, abstractmethod
from operator import itemgetter
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.text import capfirst
from unfold.admin import ModelAdmin as UnfoldModelAdmin

from domains.access import Reach
from domains.admin.changelist import ChangeList
from domains.admin.filters import NameFilter, choice_filter
from domains.admin.pages import AdminRequest, Page
from domains.admin.registry import BUTTONS, PANELS, Place
from domains.admin.sites import View, missing


class _Abstract(forms.MediaDefiningClass, ABCMeta):
    pass


class ModelAdmin(UnfoldModelAdmin, metaclass=_Abstract):
    """Of Django's options, those of the list apply: `list_display`, `ordering` and the like."""

    # A sentence above the list, and one for when it is empty.
    explanation = ""
    when_empty = "There is nothing here yet."
    # To show more than `facts` and panels, extend these and override `list_context` or `row_context`.
    list_template = "admin/list.html"
    row_template = "admin/row.html"

    list_per_page = 50
    preserve_filters = False
    # Sorting by a column that has no index reads the whole table, so each list names its own.
    sortable_by = ()

    @abstractmethod
    def visible(self, reach: Reach) -> QuerySet[Any]:
        """The rows that the caller may see. No other row can be listed, counted, opened or acted on."""

    def allowed(self, reach: Reach) -> bool:
        return True

    def shown(self, reach: Reach, rows: list[Any]) -> None:
        """Called with the rows of one page of the list: the place to write the access log."""

    def facts(self, reach: Reach, row: Any) -> dict[str, Any]:
        """What the row's page says of it, by label. Empty values are left out."""
        return {}

    def list_context(self, request: AdminRequest) -> dict[str, Any]:
        return {}

    def row_context(self, request: AdminRequest, row: Any) -> dict[str, Any]:
        return {}

    @property
    def title(self) -> str:
        return str(capfirst(self.opts.verbose_name_plural))

    def url(self, slug: str, *args: Any) -> str:
        return reverse(f"admin:{self._url_name(slug)}", args=args)

    def fetch(self, request: AdminRequest, pk: str) -> Any:
        try:
            return self.get_queryset(request).get(pk=pk)
        except self.model.DoesNotExist, ValueError, ValidationError:
            return missing()

    def buttons(self, request: AdminRequest, place: Place, row: Any = None) -> list[tuple[Page, str]]:
        offered = [
            (button, self.url(slug, *([row.pk] if row else [])))
            for slug, view in BUTTONS[self.model, place].items()
            if view.has_button and (button := view(request=request, model_admin=self, row=row)).allowed()
        ]
        return sorted(offered, key=lambda each: each[0].position)

    def get_urls(self) -> list[URLPattern]:
        def route(pattern: str, slug: str, view: type[Page], **more: Any) -> URLPattern:
            served: View = self.admin_site.admin_view(view.as_view(model_admin=self, **more))
            return path(pattern, served, name=self._url_name(slug))

        return [
            route("", "changelist", ListPage),
            *(route(f"{slug}/", slug, view) for slug, view in BUTTONS[self.model, "list"].items()),
            *(route(f"{s}/", s, view, is_bulk=True) for s, view in BUTTONS[self.model, "bulk"].items()),
            route("<pk>/", "change", RowPage),
            *(route(f"<pk>/{slug}/", slug, view) for slug, view in BUTTONS[self.model, "row"].items()),
        ]

    def _url_name(self, slug: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{slug}"

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        return self.visible(request.reach)

    def get_changelist(self, request: Any, **kwargs: Any) -> type[ChangeList]:
        return ChangeList

    def get_actions(self, request: Any, *_: Any, **__: Any) -> Any:
        """Django gives the list its tick boxes if there are any."""
        return self.buttons(request, "bulk")

    def get_list_filter(self, request: Any) -> list[Any]:
        """Django's own filters would offer every related row, of every organization."""
        return [
            choice_filter(self.opts.get_field(each)) if isinstance(each, str) else each
            for each in self.list_filter
        ]

    def lookup_allowed(self, lookup: str, value: str, request: Any) -> bool:
        """Otherwise ?parent__title__startswith= would spell out what is hidden."""
        return any(lookup == each.parameter_name for each in self.get_list_filter(request))

    def has_change_permission(self, request: Any, obj: Any = None) -> bool:
        return False


class ListPage(Page):
    def allowed(self) -> bool:
        return bool(self.model_admin.allowed(self.reach))

    def trail(self) -> list[tuple[str, str]]:
        return []

    def prepare(self, form: Any) -> None:
        for each in self.model_admin.get_list_filter(self.request):
            if issubclass(each, NameFilter):
                form.fields[each.parameter_name] = each.chooser(self.reach)

    def get(self, request: Any, **_: Any) -> Any:
        model_admin, names = self.model_admin, self.get_form(request.GET)
        listed = model_admin.get_changelist_instance(request)
        model_admin.shown(self.reach, listed.result_list)
        return self.render(
            model_admin.list_template,
            title=model_admin.title,
            cl=listed,
            names=names,
            filters=[
                (each, names[str(each.parameter_name)] if isinstance(each, NameFilter) else None)
                for each in listed.filter_specs
            ],
            buttons=model_admin.buttons(request, "list"),
            bulk_buttons=model_admin.buttons(request, "bulk"),
            **model_admin.list_context(request),
        )


class RowPage(Page):
    def trail(self) -> list[tuple[str, str]]:
        return super().trail()[:-1]

    def get(self, request: Any, **_: Any) -> Any:
        model_admin, row = self.model_admin, self.row
        return self.render(
            model_admin.row_template,
            title=str(row),
            facts=[(label, value) for label, value in model_admin.facts(self.reach, row).items() if value],
            buttons=model_admin.buttons(request, "row", row),
            panels=[
                render_to_string(template_name, {"row": row, **context}, request)
                for _, template_name, make_context in sorted(PANELS[model_admin.model], key=itemgetter(0))
                if (context := make_context(self.reach, row)) is not None
            ],
            **model_admin.row_context(request, row),
        )
