from argparse import ArgumentParser
from importlib import import_module
from typing import Any

import uvicorn
from django.conf import settings

from cerebro_site import address, collector, supervisor
from cerebro_site.processes import Service, stopping


class Command(Service):
    help = "Serves REST, MCP and the admin. `up` runs one for you."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        address.add_arguments(parser)

    def supervise(self, **options: Any) -> None:
        place = address.Address(options["host"], options["port"])
        supervisor.claim(place)
        supervisor.prepare()
        web = supervisor.start_web(place)
        with stopping(web):
            supervisor.wait_for(web, place)
            self.stdout.write(f"Serving at {place.url}. Press Ctrl-C to stop.")
            self.stdout.flush()
            supervisor.keep_alive(web)

    def serve(self, **options: Any) -> None:
        config = uvicorn.Config(
            "cerebro_site.asgi:application",
            loop="uvloop",
            http="httptools",
            ws="none",
            access_log=False,
            server_header=False,
            log_config=None,
            log_level="warning",
            timeout_graceful_shutdown=10,
        )
        with collector.importing():  # Before listening, so that an open port means a server that can answer.
            config.load()
            import_module(settings.ROOT_URLCONF)
        place = address.Address(options["host"], options["port"])
        with place.listen() as listener:
            uvicorn.Server(config).run(sockets=[listener])
