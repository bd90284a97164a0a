from typing import Any

from django.db.models import Q, QuerySet

from domains.access import Reach, colleagues
from domains.admin import DomainFilter, Filter, NameFilter
from domains.admin.choosers import domains
from memories import access
from memories.kinds import DERIVED, Kind, is_of
from memories.models import Reason, Status

_ENDED = [reason for reason in Reason if reason.status == Status.INACTIVE]


class StatusFilter(Filter):
    """Goes by where a memory stands now, whether or not the worker has recorded its expiry."""

    title, parameter_name, default = "status", "status", "current"

    def options(self, reach: Reach) -> dict[str, str]:
        ended = {reason.value: str(reason.label) for reason in _ENDED}
        return {"current": "Current", "pending": "Waiting for a decision", **ended, "all": "Any status"}

    def condition(self, reach: Reach, value: str) -> Q:
        return {
            "current": access.is_current(reach.now),
            "pending": Q(status=Status.PENDING) & access.unexpired(reach.now),
            "expired": Q(status_reason=Reason.EXPIRED) | access.has_lapsed(reach.now),
            "all": Q(),
            # The other ends take a change, and changed memories have an index.
        }.get(value, Q(status_reason=value, version__gt=1))


class ReadableDomainFilter(DomainFilter):
    @staticmethod
    def among(reach: Reach) -> QuerySet[Any]:
        """An administrator sees other domains too, but nothing in them."""
        return domains(reach.readable_ids)


class TypeFilter(Filter):
    title, parameter_name = "type", "knowledge_type"

    def options(self, reach: Reach) -> dict[str, str]:
        return {str(each.pk): each.name for each in access.knowledge_types(reach)}


class KindFilter(Filter):
    title, parameter_name = "kind", "kind"

    def options(self, reach: Reach) -> dict[str, str]:
        return {kind.value: kind.value for kind in Kind if kind not in DERIVED}

    def condition(self, reach: Reach, value: str) -> Q:
        return is_of(value)


class AuthorFilter(NameFilter):
    title, parameter_name = "author", "author"

    @staticmethod
    def among(reach: Reach) -> QuerySet[Any]:
        """Every colleague, so that the suggestions say nothing of who has written what."""
        return colleagues(reach)
