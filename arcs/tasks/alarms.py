import logging

from arcs.actions.alarms import follow_the_clock
from arcs.actions.alarms_arcs import record_arcs
from arcs.actions.alarms_own import sound_if_frozen
from arcs.alarms.sending import send_news
from cerebro.errors import Invalid
from domains.models import Beacon, Organization
from ledger.models import Ledger
from ledger.tenancy import tenant

logger = logging.getLogger(__name__)


def tend() -> None:
    """Each minute: what time has changed, and whatever a lost task or a frozen store left undone."""
    frozen = Ledger.objects.exclude(state=Ledger.State.READY).values_list("pk", flat=True)
    # Each step for all before the next, so that no slow destination holds up an escalation.
    for step, organization_ids in (
        (sound_if_frozen, frozen),
        (follow_the_clock, Beacon.objects.filter(lit=True).values_list("pk", flat=True)),
        (follow_up, Beacon.objects.values_list("pk", flat=True)),
    ):
        for organization_id in organization_ids:
            try:
                step(organization_id)
            except Exception:  # One damaged store must not silence the others.
                logger.exception("The alarms of %s could not be tended.", organization_id)


def follow_up(organization_id: str) -> None:
    with tenant(organization_id):
        organization = Organization.objects.filter(pk=organization_id).first()
    if organization is None:  # A restore has taken it away.
        return
    try:
        send_news(organization)
    except Invalid as refusal:
        logger.error("No alarm is sent. %s", refusal.message)
    record_arcs(organization)
