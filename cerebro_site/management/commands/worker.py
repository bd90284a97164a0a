import os
from typing import Any

from django_q.signals import post_spawn

from cerebro_site import cluster, collector, supervisor
from cerebro_site.processes import Child, Service, stopping, take_forks_along
from ledger import followers
from memories.search import warmup


class Command(Service):
    help = "Runs background work: embedding and scheduled tasks. `up` runs one for you."

    def supervise(self, **options: Any) -> None:
        supervisor.prepare()
        worker = Child("worker")
        with stopping(worker):
            self.stdout.write("Working. Press Ctrl-C to stop.")
            self.stdout.flush()
            supervisor.keep_alive(worker)

    def serve(self, **options: Any) -> None:
        os.nice(10)  # Requests come first.
        take_forks_along()
        with collector.importing():
            followers.installed()  # Imported before the forks, which then share the code.
        post_spawn.connect(lambda **_: warmup.load_embedder(), weak=False)
        cluster.run()
