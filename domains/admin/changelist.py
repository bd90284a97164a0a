from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.contrib.admin.exceptions import DisallowedModelAdminLookup, DisallowedModelAdminToField
from django.contrib.admin.views.main import ORDER_VAR, PAGE_VAR
from unfold.views import ChangeList as UnfoldChangeList

from cerebro.errors import Invalid

# Counting stops this far past the page's start, so a list costs the same however long it is.
COUNTED = 1000
LAST_PAGE = 100_000


class ChangeList(UnfoldChangeList):
    model_admin: Any
    sortable_by: Sequence[str]
    formset = None

    def __init__(self, *args: Any) -> None:
        try:
            super().__init__(*args)
        except DisallowedModelAdminLookup, DisallowedModelAdminToField:
            raise Invalid("This list has no such filter. Open it again from the menu.") from None

    def get_results(self, request: Any) -> None:
        self.page_num: int = min(max(self.page_num, 1), LAST_PAGE)
        self.start = (self.page_num - 1) * self.list_per_page
        # A bulk action leads back to the page that it may have emptied.
        if self.start and not self.queryset[self.start :].exists():
            self.page_num, self.start = 1, 0

    def get_ordering(self, request: Any, queryset: Any) -> Any:
        columns = {str(n) for n, name in enumerate(self.list_display) if name in self.sortable_by}
        if not {part.removeprefix("-") for part in self.params.get(ORDER_VAR, "").split(".")} <= columns:
            self.params.pop(ORDER_VAR, None)
        return super().get_ordering(request, queryset)

    def url_for_result(self, result: Any) -> str:
        return str(self.model_admin.url("change", result.pk))

    @cached_property
    def result_list(self) -> list[Any]:
        return list(self.queryset[self.start : self.start + self.list_per_page])

    @property
    def end(self) -> int:
        return int(self.start + len(self.result_list))

    @cached_property
    def result_count(self) -> int:  # type: ignore[override]
        if len(self.result_list) < self.list_per_page:
            return self.end
        return int(self.queryset.order_by().values("pk")[: self.start + COUNTED + 1].count())

    @property
    def total(self) -> str:
        most = self.start + COUNTED
        return f"more than {most:,}" if self.result_count > most else f"{self.result_count:,}"

    @property
    def previous_url(self) -> str:
        return self.get_query_string({PAGE_VAR: self.page_num - 1}) if self.page_num > 1 else ""

    @property
    def next_url(self) -> str:
        return self.get_query_string({PAGE_VAR: self.page_num + 1}) if self.result_count > self.end else ""
