from contextlib import suppress

from cerebro.errors import Unavailable
from domains.actors import Actor, acting
from governance.actions import staleness
from governance.models import ReviewSettings


def flag_stale() -> None:
    for settings in ReviewSettings.objects.select_related("organization"):
        worker = Actor.worker(settings.organization)
        changed = staleness.AT_A_TIME
        with suppress(Unavailable):  # One organization's frozen store must not hold up the others.
            while changed >= staleness.AT_A_TIME:
                with acting(worker):
                    changed = staleness.flag_stale(worker, settings)
