"""Who sees and manages sources and their reports."""

from django.db.models import Q, QuerySet

from domains.access import Reach
from domains.models import Role
from sources.models import Run, Source


def may_oversee(reach: Reach) -> bool:
    return bool(reach.roles or reach.governed_ids)


def may_manage(reach: Reach, source: Source) -> bool:
    return reach.administers or reach.governs(source.domain_id)


def _overseen_ids(reach: Reach) -> list[str]:
    return reach.readable_ids if Role.AUDITOR in reach.roles else reach.governed_ids


def sources(reach: Reach) -> QuerySet[Source]:
    own = Source.objects.filter(organization=reach.organization_id)
    return own if reach.administers else own.filter(domain__in=_overseen_ids(reach))


def runs(reach: Reach) -> QuerySet[Run]:
    """A report names files, so it also needs the right to read their domain."""
    syncs = Q(source__isnull=False, domain__in=_overseen_ids(reach))
    return Run.objects.filter(Q(user=reach.user_id) | syncs, domain__in=reach.readable_ids).defer("upload")
