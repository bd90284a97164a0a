import logging

from cerebro.errors import Unavailable
from governance.actions.checkups import check_store, organization_ids
from governance.proof import checkpoints
from ledger.events import Channel
from ledger.models import Ledger

logger = logging.getLogger(__name__)


def make_checkpoints() -> None:
    for organization_id in Ledger.objects.exclude(state=Ledger.State.FROZEN_HUMAN).values_list(
        "pk", flat=True
    ):
        make_checkpoint(organization_id)


def make_checkpoint(organization_id: str) -> None:
    """A ledger that cannot be signed is examined at once, without waiting for the doctor's round."""
    try:
        if checkpoints.make_if_sound(organization_id) is None:
            check(organization_id)
    except Unavailable as refusal:
        logger.error("No checkpoint of %s. %s", organization_id, refusal.message)


def check_stores() -> None:
    for organization_id in organization_ids():
        check(organization_id)


def check(organization_id: str) -> None:
    if findings := check_store(organization_id, Channel.WORKER).findings:
        logger.error("The store of %s is frozen. Run `cerebro doctor`. %s", organization_id, findings[0])
