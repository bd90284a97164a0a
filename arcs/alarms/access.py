"""An alarm concerns whoever reads its domain, and gives orders only to those whom it `binds`."""

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, When

from arcs.models.alarms import ACTIVE, Alarm, AlarmEvent, AlarmRight, Severity
from cerebro.errors import NotFound
from domains.access import Reach
from domains.models import GLOBAL, Grant, Membership, Role, RoleAssignment, Scope, TeamGrant
from domains.models.revocable import live
from ledger.events import Channel
from ledger.sql import AnyOf, prepared
from memories.models import Memory

# A reply carries the gravest so many, so that a storm of alarms cannot fill an agent's context.
MOST_CARRIED = 20
_NAMES = ("raised_by", "acknowledged_by", "resolved_by")


def alarms(reach: Reach) -> QuerySet[Alarm]:
    ours = Alarm.objects.filter(AnyOf("domain", reach.readable_ids), organization=reach.organization_id)
    return ours.select_related(*_NAMES)


def heard(reach: Reach) -> QuerySet[Alarm]:
    """`alarms`, for telling the caller what each asks of them."""
    return alarms(reach).annotate(binds=_binds(reach))  # type: ignore[no-redef]


def _binds(reach: Reach, alarm: str = "") -> Case:
    """Anyone can make a domain and add a colleague unasked, so that alone gives no power over them.

    `alarm` is the path to the alarm from the rows in hand.
    """
    domain = OuterRef(f"{alarm}domain")
    appointed = Q(granted_by=None) | Q(granted_by=reach.user_id) | Q(_was_officer("granted_by", "created_at"))
    stewards = Q(permission__codename=Scope.STEWARD.value)
    teams = Membership.objects.filter(live(reach.now), user=reach.user_id).values("team")
    own = Grant.objects.filter(user=reach.user_id)
    # Whoever gave it its first domain stops no work that it had before.
    taken_on = own.filter(
        ~Exists(teams), granted_by=Subquery(own.order_by("created_at").values("granted_by")[:1])
    )
    # A split or a merge may have brought a memory here, but not a colleague, who could move any.
    versions = Memory.history.filter(mid=OuterRef("mid"))
    by_others = versions.exclude(history_user=reach.user_id).exclude(channel=Channel.WORKER.value)
    belongs = Exists(versions.filter(version=1, domain=OuterRef("domain"))) | ~Exists(by_others)
    grounds = (
        Q(**{f"{alarm}domain__slug": GLOBAL}),
        _was_officer(f"{alarm}raised_by", f"{alarm}raised_at"),
        Exists(taken_on.filter(content_object=domain)),
        Exists(Grant.objects.filter(appointed, stewards | Q(user=reach.user_id), content_object=domain)),
        Exists(TeamGrant.objects.filter(appointed, stewards | Q(group__in=teams), content_object=domain)),
        Exists(Memory.objects.filter(belongs, domain=domain, author=reach.user_id)),
    )
    return Case(*(When(ground, then=True) for ground in grounds), default=False)


def _was_officer(user: str, at: str) -> Exists:
    """Whether the row's `user` has been an administrator or compliance at its time `at`, or since."""
    roles = [Role.ADMINISTRATOR.value, Role.COMPLIANCE.value]
    ended = Q(revoked_at__lt=OuterRef(at)) | Q(expires_at__lt=OuterRef(at))
    return Exists(RoleAssignment.objects.filter(~ended, user=OuterRef(user), role__in=roles))


def fetch(reach: Reach, alarm_id: str) -> Alarm:
    if alarm := heard(reach).filter(pk=alarm_id).first():
        return alarm
    raise NotFound("There is no such alarm, or it does not concern you.")


@prepared
def _gravest(reach: Reach) -> QuerySet[Alarm]:
    rank = Case(*(When(severity=each.value, then=each.rank) for each in Severity))
    order = (F("binds").desc(), "-halts", rank.desc(), "-raised_at")
    return heard(reach).filter(ACTIVE).order_by(*order)[:MOST_CARRIED]


def active(reach: Reach) -> list[Alarm]:
    """The gravest first."""
    now = reach.now
    return sorted(_gravest(reach), key=lambda a: (not a.binds, not a.halts_at(now), -a.severity_at(now).rank))


@prepared
def _events_between(reach: Reach, after: int, last: int) -> QuerySet[AlarmEvent]:
    ours = AlarmEvent.objects.filter(organization=reach.organization_id, seq__gt=after, seq__lte=last)
    concerning = ours.filter(AnyOf("alarm__domain", reach.readable_ids))
    named = concerning.select_related(*(f"alarm__{name}" for name in _NAMES))
    return named.annotate(binds=_binds(reach, "alarm__")).order_by("seq")


def events_between(reach: Reach, after: int, last: int) -> list[AlarmEvent]:
    events = _events_between(reach, after, last)
    for event in events:
        event.alarm.binds = vars(event)["binds"]
    return events


def raisable_ids(reach: Reach) -> set[str]:
    """The domains in which the actor may raise an alarm."""
    token = reach.actor.narrowed_by
    if token and token.read_only:
        return set()
    granted = AlarmRight.objects.filter(live(reach.now), user=reach.user_id).values_list("domain", flat=True)
    stewarded = (pk for pk in reach.held if reach.holds(Scope.STEWARD, pk))
    return {*granted, *stewarded, *reach.governed_ids}.intersection(reach.readable_ids) - {
        reach.shared_only_id
    }


def manages_rights(reach: Reach, domain_id: str) -> bool:
    return reach.administers or reach.governs(domain_id)


def rights(reach: Reach) -> QuerySet[AlarmRight]:
    """As with grants, those who can see a domain can see who has the right in it."""
    return AlarmRight.objects.filter(AnyOf("domain", list(reach.places))).select_related("user", "domain")
