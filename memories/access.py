"""Which memories a caller may read. Every read for a caller starts from `readable`."""

from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from cerebro.errors import Invalid, NotFound, suggestion
from domains.access import Reach
from domains.models.revocable import live
from ledger.sql import AnyOf, Checked, prepared
from memories.models import WORK_ARC, Consent, KnowledgeType, Memory, Sharing, Status


def _may_read(reach: Reach) -> Q:
    """Matches memories and their versions alike."""
    granted = Q(AnyOf("domain", reach.readable_ids), organization=reach.organization_id)
    own = Q(author=reach.user_id) & ~Q(domain=reach.shared_only_id)
    return granted & (Q(scope=Sharing.SHARED) | own) & has_basis(reach.now)


def consents(now: datetime) -> QuerySet[Consent]:
    return Consent.objects.filter(live(now))


def has_basis(now: datetime) -> Q:
    """Matches what is about nobody, or about someone whose consent or other basis is live."""
    return Q(subject=None) | Q(Exists(consents(now).filter(subject=OuterRef("subject"))))


def own_withheld(reach: Reach) -> QuerySet[Memory]:
    """What the caller wrote about someone with no live basis. Only for knowing a repeated save."""
    written = Memory.objects.filter(organization=reach.organization_id, author=reach.user_id)
    return written.exclude(has_basis(reach.now))


def _may_see_if_pending(reach: Reach) -> Q:
    return ~Q(status=Status.PENDING) | Q(author=reach.user_id) | Q(AnyOf("domain", reach.governed_ids))


def unexpired(now: datetime | OuterRef) -> Q:
    return Q(expires_at=None) | Q(expires_at__gt=now)


def has_lapsed(now: datetime) -> Q:
    """Past its expiry, which the worker has yet to record."""
    return Q(expires_at__lte=now) & ~Q(status=Status.INACTIVE)


def is_current(now: datetime | OuterRef) -> Q:
    return Q(status=Status.APPROVED) & unexpired(now)


def readable(reach: Reach) -> QuerySet[Memory]:
    """All that the caller may load by its mid, of any status."""
    return Memory.objects.filter(_may_read(reach), _may_see_if_pending(reach))


def current(reach: Reach) -> QuerySet[Memory]:
    """All that the caller may list and search."""
    return readable(reach).filter(is_current(reach.now))


def versions(reach: Reach) -> QuerySet[Any]:
    """The versions of readable memories, less those from a domain that the caller may not read."""
    still_readable = Exists(readable_by_key(reach).filter(mid=OuterRef("mid")))
    found: QuerySet[Any] = Memory.history.filter(still_readable, _may_read(reach))
    return found


def readable_by_key(reach: Reach) -> QuerySet[Memory]:
    """`readable`, for looking memories up by a key, which then stays the planner's only way in."""
    return Memory.objects.filter(Checked(_may_read(reach) & _may_see_if_pending(reach)))


def versions_by_key(reach: Reach) -> QuerySet[Any]:
    """`versions`, for such a lookup, and for a pass over all of them."""
    still_readable = Exists(readable_by_key(reach).filter(mid=OuterRef("mid")))
    found: QuerySet[Any] = Memory.history.filter(Checked(_may_read(reach) & Q(still_readable)))
    return found


def versions_at(reach: Reach, moment: datetime) -> QuerySet[Any]:
    """Of each readable memory, the version that was its latest at `moment`."""
    by_then = Q(history_date__lte=moment)
    replaced = Exists(Memory.history.filter(by_then, mid=OuterRef("mid"), version__gt=OuterRef("version")))
    return versions(reach).filter(by_then, ~replaced, _may_see_if_pending(reach))


def missing(field: str | None = "mid") -> NotFound:
    """The one answer for a memory that does not exist and for one that the caller may not read."""
    return NotFound("You have no memory with this mid. Find it with `load`; never guess one.", field=field)


def missing_statement(mid: str, field: str = "mid") -> NotFound:
    return NotFound(f"{mid} has no such statement, or no longer. Load it with statements: true.", field=field)


def fetch(reach: Reach, mid: str, field: str = "mid") -> Memory:
    if memory := readable_by_key(reach).filter(mid=mid).first():
        return memory
    raise missing(field)


def knowledge_types(reach: Reach) -> QuerySet[KnowledgeType]:
    return KnowledgeType.objects.filter(Q(organization=None) | Q(organization=reach.organization_id))


def types_to_save(reach: Reach) -> QuerySet[KnowledgeType]:
    return knowledge_types(reach).exclude(pk=WORK_ARC)


_knowledge_types = prepared(knowledge_types)


def knowledge_type(reach: Reach, id_or_name: int | str) -> KnowledgeType:
    types = _knowledge_types(reach)
    wanted = str(id_or_name).strip().casefold()
    for each in types:
        if wanted in (str(each.pk), each.name.casefold()):
            return each
    nearest = "" if wanted.isdigit() else suggestion(wanted, (each.name for each in types))
    raise Invalid(
        f"There is no such knowledge type.{nearest} Choose from: "
        + ", ".join(f"{each.pk} ({each.name})" for each in types if each.pk != WORK_ARC),
        code="unknown_type",
        field="knowledge_type_id",
    )
