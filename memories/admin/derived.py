"""The list of Schemas and Intentions, and the page of one."""

from typing import Any

from django.contrib.admin import display
from django.db.models import QuerySet

from domains.access import Reach
from domains.admin import AdminRequest, ModelAdmin, badge, link, register
from memories import access
from memories.admin.filters import ReadableDomainFilter
from memories.admin.showing import log_shown
from memories.cognition import reading as cognition
from memories.models import Derivation
from memories.reading import NEWEST_FIRST


@register(Derivation)
class DerivationAdmin(ModelAdmin):
    explanation = (
        "What Cerebro has noticed in current shared memory: a Schema is something that recurs, and an "
        "Intention is a standing commitment. Each only quotes its sources, and goes when one of them changes."
    )
    when_empty = "No pattern or commitment has been found. Cerebro looks every ten minutes."
    row_template = "memories/derivation.html"
    list_display = ["name", "domain", "kind_badge", "found"]
    list_filter = [ReadableDomainFilter, "kind"]
    ordering = NEWEST_FIRST

    def visible(self, reach: Reach) -> QuerySet[Derivation]:
        return cognition.standing(reach).select_related("domain")

    def fetch(self, request: AdminRequest, pk: str) -> Any:
        row = super().fetch(request, pk)
        if not (read := cognition.read(request.reach, [row])):
            raise access.missing()
        row.title, row.quotations = read[0].memory.title, read[0].quotations
        log_shown(request.reach, whole=[quoted.memory for quoted in row.quotations])
        return row

    def shown(self, reach: Reach, rows: list[Any]) -> None:
        read = cognition.read(reach, rows)
        titles = {each.memory.mid: each.memory.title for each in read}
        for row in rows:
            row.title = titles.get(row.mid, "")
        log_shown(reach, titles=[each.quotations[-1].memory for each in read])

    @display(description="Title")
    def name(self, row: Derivation) -> str:
        return str(row)

    @display(description="Kind")
    def kind_badge(self, row: Derivation) -> str:
        return badge(row.kind, "info")

    def found(self, row: Derivation) -> Any:
        return row.created_at

    def facts(self, reach: Reach, row: Derivation) -> dict[str, Any]:
        return {
            "Kind": self.kind_badge(row),
            "Domain": link(row.domain),
            "Authority": "Informal",
            "Found": row.created_at,
        }
