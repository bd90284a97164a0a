"""The one way to choose a person, agent, team or domain: by typing its name.

As someone types, admin.js asks the page that they are on for suggestions. So a field suggests exactly what it
accepts, and only to those who may open its page.
"""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from domains.models import Domain, Team, User
from ledger.sql import AnyOf

SUGGESTED = 20
# What each can be called. The first is its name, and all but a full name are unique.
_NAMES = {User: ("username", "full_name"), Domain: ("name", "slug"), Team: ("name",)}
# Since a team may have a person's name.
_TEAM = " (team)"


def domains(ids: Iterable[str]) -> QuerySet[Domain]:
    return Domain.objects.filter(AnyOf("id", list(ids)))


def open_domains(ids: Iterable[str]) -> QuerySet[Domain]:
    return domains(ids).filter(archived_at=None)


def _name(row: Any) -> str:
    return f"{row}{_TEAM}" if isinstance(row, Team) else str(row)


def _description(row: Any) -> str:
    """Some browsers show this in place of the name. All hide a suggestion that lacks what was typed."""
    if isinstance(row, User):
        return " · ".join(filter(None, [row.username, row.full_name, "agent" * row.is_agent]))
    return f"{row} · {row.slug}" if isinstance(row, Domain) else _name(row)


def _any(names: Iterable[str], lookup: str, text: str) -> Q:
    return reduce(or_, (Q(**{f"{name}__{lookup}": text}) for name in names))


class NameInput(forms.TextInput):
    template_name = "admin/parts/chooser.html"

    def format_value(self, value: Any) -> Any:
        return [value or ""]


class NamesInput(NameInput):
    """A box for each name, and an empty one."""

    def __init__(self) -> None:
        super().__init__({"data-many": True})

    def format_value(self, value: Any) -> Any:
        return [*(value or ()), ""]

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [each for each in data.getlist(name) if each.strip()]


class Chooser(forms.Field):
    """`offer` it what the caller may choose. It takes an id too, so that a link can fill it in.

    Its cleaned value is the row, or the row's attribute `gives`.
    """

    widget: Any = NameInput
    among: Iterable[QuerySet[Any]] = ()

    def __init__(self, *, gives: str = "", placeholder: str = "Type a name", **options: Any) -> None:
        super().__init__(**options)
        self.gives = gives
        self.widget.attrs["placeholder"] = placeholder

    def offer(self, *among: QuerySet[Any]) -> None:
        self.among = among

    def find(self, text: str) -> Any:
        text = text.strip()
        for rows in self.among if text else ():
            if rows.model is Team:
                named = Q(name__iexact=text.removesuffix(_TEAM)) if text.endswith(_TEAM) else Q()
            else:
                named = _any({*_NAMES[rows.model]} - {"full_name"}, "iexact", text)
            if found := list(rows.filter(named | Q(pk=text))):
                return max(found, key=lambda row: row.pk == text)
        return None

    def suggestions(self, text: str) -> list[tuple[str, str]]:
        """Each as a name and a description. Names that start with the text come first."""
        text, found = text.strip(), list[Any]()
        for rows in self.among:
            names = _NAMES[rows.model]
            matching = rows.filter(_any(names, "icontains", text.removesuffix(_TEAM)))
            later = matching.annotate(later=~_any(names[:1], "istartswith", text))
            found += later.order_by("later", Lower(names[0]))[:SUGGESTED]
        found.sort(key=lambda row: (row.later, str(row).lower()))
        return [(_name(row), _description(row)) for row in found[:SUGGESTED]]

    def prepare_value(self, value: Any) -> Any:
        return _name(row) if value and (row := self.find(value)) else value

    def to_python(self, value: Any) -> Any:
        if not (value or "").strip():
            return None
        if row := self.find(value):
            return getattr(row, self.gives) if self.gives else row
        raise forms.ValidationError(f"You cannot choose “{value}” here. Pick one of the suggested names.")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(self.find(initial or "") != self.find(data or ""))


class MultipleChooser(Chooser):
    widget = NamesInput

    def prepare_value(self, value: Any) -> list[Any]:
        return [Chooser.prepare_value(self, each) for each in value or ()]

    def to_python(self, value: Any) -> list[Any]:
        return [Chooser.to_python(self, each) for each in value or ()]
