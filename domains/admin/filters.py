from abc import ABC, abstractmethod
from typing import Any

from django.contrib.admin import SimpleListFilter
from django.db.models import Q, QuerySet
from django.utils.text import capfirst

from domains.access import Reach, visible_domains
from domains.admin.choosers import Chooser


class Filter(SimpleListFilter, ABC):
    """A menu above a list. Set `title` and `parameter_name`, and override `options`.

    A value that it did not offer matches nothing, so a hidden row looks like one that does not exist.
    """

    # What it filters on, if not `parameter_name`. For anything else, override `condition`.
    field = ""
    # The value that applies until one is chosen. A filter that has one offers no "any" of its own.
    default = ""

    @abstractmethod
    def options(self, reach: Reach) -> dict[str, str]:
        """The label of each value."""

    def condition(self, reach: Reach, value: str) -> Q:
        return Q(**{self.field or str(self.parameter_name): value})

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(value), label) for value, label in self.options(request.reach).items()]

    def has_output(self) -> bool:
        return True

    def value(self) -> str:
        return super().value() or self.default

    def queryset(self, request: Any, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        if self.value() not in dict(self.lookup_choices):
            return queryset.none()
        return queryset.filter(self.condition(request.reach, self.value()))


class NameFilter(Filter):
    """A box in which to type a person's or a domain's name."""

    @staticmethod
    @abstractmethod
    def among(reach: Reach) -> QuerySet[Any]: ...

    @classmethod
    def chooser(cls, reach: Reach) -> Chooser:
        chooser = Chooser(required=False, placeholder=f"Any {cls.title}")
        chooser.widget.attrs["aria-label"] = capfirst(cls.title)
        chooser.offer(cls.among(reach))
        return chooser

    @classmethod
    def chosen(cls, request: Any) -> Any:
        return cls.chooser(request.reach).find(request.GET.get(cls.parameter_name, ""))

    def options(self, reach: Reach) -> dict[str, str]:
        return {}

    def queryset(self, request: Any, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value().strip():
            return queryset
        row = self.chosen(request)
        return queryset.filter(self.condition(request.reach, row.pk)) if row else queryset.none()


class DomainFilter(NameFilter):
    title, parameter_name = "domain", "domain"

    @staticmethod
    def among(reach: Reach) -> QuerySet[Any]:
        return visible_domains(reach)


def choice_filter(model_field: Any) -> type[Filter]:
    if not model_field.choices:
        raise TypeError(f"{model_field} has no choices. Write a Filter whose options come from the reach.")

    class ChoiceFilter(Filter):
        title, parameter_name = model_field.verbose_name, model_field.name

        def options(self, reach: Reach) -> dict[str, str]:
            return dict(model_field.choices)

    return ChoiceFilter
