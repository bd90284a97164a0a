"""The list of reviews."""

from typing import Any

from django.contrib.admin import display
from django.db.models import Q, QuerySet
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.timesince import timesince

from domains.access import Reach
from domains.admin import DomainFilter, Filter, ModelAdmin, badge, panel, register
from domains.admin.changelist import ChangeList
from domains.admin.choosers import domains
from governance.admin.reviews.deciding import TONES, ReviewPage
from governance.models import Cause, Kind, Resolution, Review
from governance.reviews import access
from ledger.access_log import log_access
from memories.models import Memory


class StateFilter(Filter):
    title, parameter_name, default = "state", "state", "open"
    CONDITIONS = {
        "decided": ~Q(resolution__in=[Resolution.OPEN, Resolution.AUTOMATIC, Resolution.LAPSED]),
        "automatic": Q(resolution=Resolution.AUTOMATIC),
        "lapsed": Q(resolution=Resolution.LAPSED),
    }

    def options(self, reach: Reach) -> dict[str, str]:
        endings = {each.value: str(each.label) for each in (Resolution.AUTOMATIC, Resolution.LAPSED)}
        return {"open": "Open", "decided": "Decided", **endings}

    def condition(self, reach: Reach, value: str) -> Q:
        return access.is_waiting(reach) if value == "open" else self.CONDITIONS[value]


class GovernedFilter(DomainFilter):
    @staticmethod
    def among(reach: Reach) -> QuerySet[Any]:
        return domains(reach.governed_ids)


class AssigneeFilter(Filter):
    title, parameter_name = "assignee", "assignee"

    def options(self, reach: Reach) -> dict[str, str]:
        return {"me": "Assigned to me", "nobody": "Not assigned"}

    def condition(self, reach: Reach, value: str) -> Q:
        return Q(assignee=reach.user_id if value == "me" else None)


class Queue(ChangeList):
    def url_for_result(self, result: Any) -> str:
        """The filters go along, so that the next review is the next of this list."""
        return super().url_for_result(result) + str(self.get_query_string()).removesuffix("?")


@register(Review)
class ReviewAdmin(ModelAdmin):
    explanation = "What needs a person's decision, oldest first. Open one, and you are led through the rest."
    when_empty = "Nothing needs your decision."
    list_display = ["about", "finding", "domain", "age", "assigned"]
    list_filter = [StateFilter, "kind", GovernedFilter, AssigneeFilter]
    list_per_page = 20
    list_select_related = ["domain", "assignee"]

    def allowed(self, reach: Reach) -> bool:
        return bool(reach.governed_ids)

    def visible(self, reach: Reach) -> QuerySet[Review]:
        return access.decidable(reach)

    def get_ordering(self, request: Any) -> tuple[str, ...]:
        return access.OLDEST_FIRST if request.GET.get("state", "") in ("", "open") else ("-closed_at", "-id")

    def shown(self, reach: Reach, rows: list[Any]) -> None:
        sides = access.with_sides(reach, rows, content=False)
        for review in rows:
            review.last_side = sides[review][-1] if review in sides else None
        log_access(
            reach.actor, "reviews", {(each[-1].mid, each[-1].version, False) for each in sides.values()}
        )

    def get_changelist(self, request: Any, **kwargs: Any) -> type[ChangeList]:
        return Queue

    def get_urls(self) -> list[URLPattern]:
        """A review's page is also the form that decides it."""
        name = "governance_review_change"
        own = path("<pk>/", self.admin_site.admin_view(ReviewPage.as_view(model_admin=self)), name=name)
        return [own if route.name == name else route for route in super().get_urls()]

    @display(description="About")
    def about(self, review: Any) -> str:
        others = f" and {len(review.mids) - 1} more" * (len(review.mids) > 2)
        why = Cause(review.cause).label if review.is_open else Resolution(review.resolution).label
        title = review.last_side or "A memory"
        return format_html('{}<span class="quiet">{}<br>{}</span>', title, others, why)

    @display(description="Kind")
    def finding(self, review: Review) -> str:
        return badge(Kind(review.kind).label, TONES[Kind(review.kind)])

    @display(description="Opened")
    def age(self, review: Review) -> str:
        return f"{timesince(review.opened_at, depth=1)} ago"

    @display(description="Assigned to")
    def assigned(self, review: Review) -> str:
        return str(review.assignee or "")


@panel(Memory, "governance/reviews/of_memory.html")
def reviews_of_memory(reach: Reach, memory: Memory) -> dict[str, Any] | None:
    reviews = access.waiting(reach).filter(mids__contains=[memory.mid])[:10]
    return {"reviews": reviews} if reviews else None
