from argparse import ArgumentParser
from typing import Any

import uvicorn

from cerebro_site import address
from cerebro_site.processes import Service


class Command(Service):
    help = "Serves REST, MCP and the admin. `up` runs one for you."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        address.add_arguments(parser)

    def serve(self, **options: Any) -> None:
        config = uvicorn.Config(
            "cerebro_site.asgi:application",
            loop="uvloop",
            http="httptools",
            ws="none",
            access_log=False,
            server_header=False,
            log_level="warning",
            timeout_graceful_shutdown=10,
        )
        config.load()  # Before listening, so that an open port means a server that can answer.
        place = address.Address(options["host"], options["port"])
        with place.listen() as listener:
            if not options["supervised"]:
                self.stdout.write(f"Serving at {place.url}")
            uvicorn.Server(config).run(sockets=[listener])
