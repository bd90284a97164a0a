from contextlib import suppress

from cerebro.errors import Unavailable
from domains.actors import Actor, acting
from governance.actions.retention import propose_erasures
from governance.models import Retention


def propose() -> None:
    for retention in Retention.objects.exclude(days=None).select_related("organization"):
        actor = Actor.worker(retention.organization)
        with suppress(Unavailable), acting(actor):  # A frozen store waits for the next round.
            propose_erasures(actor, retention)
