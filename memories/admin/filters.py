from django.db.models import Q

from domains.access import Reach, colleagues
from domains.admin import DomainFilter, Filter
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
        lapsed = Q(expires_at__lte=reach.now) & ~Q(status=Status.INACTIVE)
        return {
            "current": access.is_current(reach.now),
            "pending": Q(status=Status.PENDING) & access.unexpired(reach.now),
            "expired": Q(status_reason=Reason.EXPIRED) | lapsed,
            "all": Q(),
            # The other ends take a change, and changed memories have an index.
        }.get(value, Q(status_reason=value, version__gt=1))


def readable_domains(reach: Reach) -> dict[str, str]:
    """An administrator sees other domains too, but nothing in them."""
    names = ((pk, reach.places[pk].name) for pk in reach.readable_ids)
    return dict(sorted(names, key=lambda each: each[1].casefold()))


class ReadableDomainFilter(DomainFilter):
    def options(self, reach: Reach) -> dict[str, str]:
        return readable_domains(reach)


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


class AuthorFilter(Filter):
    """Every colleague, so that the menu says nothing of who has written what."""

    title, parameter_name = "author", "author"

    def options(self, reach: Reach) -> dict[str, str]:
        return dict(colleagues(reach).order_by("username").values_list("pk", "username"))
