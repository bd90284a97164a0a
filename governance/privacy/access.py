"""Which erasures, holds and subjects a caller may see. Nothing here shows or counts private memory."""

from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from cerebro.errors import Forbidden, NotFound
from domains.access import Reach
from domains.models import Role
from governance.models import Erasure, Hold, Retention
from governance.privacy import coverage
from governance.proof.access import audits_everything
from memories.models import Consent, Memory, Sharing, Subject


def is_compliance(reach: Reach) -> bool:
    return Role.COMPLIANCE in reach.roles


def may_oversee(reach: Reach) -> bool:
    return not reach.roles.isdisjoint({Role.COMPLIANCE, Role.AUDITOR})


def require_compliance(reach: Reach, what: str) -> None:
    if not is_compliance(reach):
        raise Forbidden(f"Only a person with the compliance role can {what}.")


def _overseen[Row: Model](reach: Reach, rows: QuerySet[Row]) -> QuerySet[Row]:
    return rows.filter(organization=reach.organization_id) if audits_everything(reach) else rows.none()


def erasures(reach: Reach) -> QuerySet[Erasure]:
    found = _overseen(reach, Erasure.objects.all())
    if reach.actor.is_person:
        found |= Erasure.objects.filter(organization=reach.organization_id, requested_by=reach.user_id)
    return found.select_related("author", "subject", "requested_by", "decided_by")


def holds(reach: Reach) -> QuerySet[Hold]:
    found = _overseen(reach, Hold.objects.all())
    return found.select_related("author", "subject", "placed_by", "released_by")


def retentions(reach: Reach) -> QuerySet[Retention]:
    return _overseen(reach, Retention.objects.exclude(days=None))


def subjects(reach: Reach) -> QuerySet[Subject]:
    """Compliance sees every subject, but not one whom only an agent's private memory names."""
    if not is_compliance(reach):
        return Subject.objects.none()
    about = Q(subject=OuterRef("pk"))
    records = (Consent.objects, Hold.objects, Erasure.objects, Memory.history.filter(scope=Sharing.SHARED))
    known = Q(*(Exists(each.filter(about)) for each in records), _connector=Q.OR)
    return Subject.objects.filter(known, organization=reach.organization_id).exclude(name="")


def consents(reach: Reach) -> QuerySet[Consent]:
    return Consent.objects.filter(subject__in=subjects(reach))


def subject_name(reach: Reach, row: Erasure | Hold) -> str | None:
    """Others may not be able to read any memory about this person, so only compliance is told the name."""
    return row.subject.name if row.subject and is_compliance(reach) else None


def listed_mids(row: Erasure | Hold) -> list[str]:
    """People list only shared memories, but the operator may have named a private one."""
    return [] if isinstance(row, Erasure) and row.origin == Erasure.Origin.OPERATOR else row.mids


def shared_memories(row: Erasure | Hold) -> QuerySet[Memory]:
    """What a hold keeps, or an erasure took or would take. Read its text through `memories.access` alone."""
    if isinstance(row, Hold):
        found = coverage.unerased(row.organization_id).filter(coverage.under(row.organization_id, [row]))
    elif row.is_open:
        found = coverage.to_erase(row)
    else:
        found = Memory.objects.filter(mid__in=row.tombstones.values("memory"))
    return found.filter(scope=Sharing.SHARED)


def fetch[Row: Model](rows: QuerySet[Row], pk: str) -> Row:
    if row := rows.filter(pk=pk).first():
        return row
    raise NotFound(f"You have no {rows.model._meta.verbose_name} with this id.")
