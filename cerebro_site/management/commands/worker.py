import os
import signal
from typing import Any

from django.core.management import CommandError
from django_q.cluster import Cluster
from django_q.signals import post_spawn

from cerebro_site.processes import Service, take_forks_along
from memories.search import warmup


class Command(Service):
    help = "Runs background work: embedding and scheduled tasks. `up` runs one for you."

    def serve(self, **options: Any) -> None:
        os.nice(10)  # Requests come first.
        take_forks_along()
        post_spawn.connect(lambda **_: warmup.load_embedder(), weak=False)
        cluster = Cluster()
        # The cluster's own handler would not end this command.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        cluster.start()
        try:
            cluster.sentinel.join()
        finally:
            cluster.stop()
        raise CommandError("The task cluster ended unexpectedly.")
