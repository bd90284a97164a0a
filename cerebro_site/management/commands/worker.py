import os
import signal
from typing import Any

from django.core.management import CommandError
from django_q.cluster import Cluster

from cerebro_site.processes import Service, take_forks_along


class Command(Service):
    help = "Runs background work: embedding and scheduled tasks. `up` runs one for you."

    def serve(self, **options: Any) -> None:
        os.nice(10)  # Requests come first.
        take_forks_along()
        cluster = Cluster()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(
                number, signal.default_int_handler
            )  # The cluster's handler would not end this command.
        cluster.start()
        try:
            cluster.sentinel.join()
        finally:
            cluster.stop()
        raise CommandError("The task cluster ended unexpectedly.")
