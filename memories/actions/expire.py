from django.db.models import QuerySet
from django.utils import timezone

from domains.actors import Actor
from ledger.events import Event
from ledger.unit import unit_of_work
from memories.actions import steps
from memories.models import Memory, Reason, Status

AT_A_TIME = 500


def overdue() -> QuerySet[Memory]:
    return Memory.objects.filter(expires_at__lte=timezone.now()).exclude(status=Status.INACTIVE)


def record_expiries(actor: Actor) -> int:
    """Record some expiries, and return how many. Reads treat those memories as expired already."""
    with unit_of_work(actor) as unit:
        due = overdue().filter(organization=actor.organization)
        memories = list(due.select_for_update(no_key=True, skip_locked=True)[:AT_A_TIME])
        for memory in memories:
            memory.become(Reason.EXPIRED)
            steps.commit(unit, memory, Event.MEMORY_EXPIRED)
    return len(memories)
