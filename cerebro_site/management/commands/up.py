from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.core.management import BaseCommand

from cerebro_site import address, banner, home, machines, schema, supervisor
from cerebro_site.demo import story
from cerebro_site.errors import SetupError
from cerebro_site.locks import opened, take_alone
from cerebro_site.processes import Child, stopping
from domains.bootstrap import FirstStart, first_start


class Command(BaseCommand):
    help = "Starts the database, the web server (REST, MCP, admin) and the worker. Ctrl-C stops them all."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        address.add_arguments(parser)
        parser.add_argument(
            "--demo", action="store_true", help="serve an invented company, from a data folder of its own"
        )
        parser.allow_abbrev = False  # `dispatch` changes the data folder only for the whole word.

    def handle(self, *args: Any, host: str, port: int, demo: bool, **options: Any) -> None:
        place = address.Address(host, port)
        with suppress(KeyboardInterrupt), _alone():
            supervisor.claim(place)
            if home.is_temporary():
                supervisor.warn(
                    f"{home.data_folder()} is a temporary folder, which the system may empty. "
                    "Set CEREBRO_HOME to another one to keep your data."
                )
            with schema.migrated():
                machines.join()
                supervisor.prepare()
                self.serve(place, self.welcome(demo))

    def welcome(self, demo: bool) -> FirstStart | None:
        if demo:
            self.stdout.write("This is a demo. Its company, people and memories are invented.")
        with schema.setup_lock():
            return story.start() if demo else first_start()

    def serve(self, place: address.Address, first: FirstStart | None) -> None:
        web, worker = supervisor.start_web(place), Child("worker")
        with stopping(web, worker):
            supervisor.wait_for(web, place)
            self.stdout.write(banner.text(first))
            self.stdout.flush()
            supervisor.keep_alive(web, worker)


@contextmanager
def _alone() -> Iterator[None]:
    with opened(home.data_file("up.lock")) as lock:
        if not take_alone(lock):
            raise SetupError(
                f"Cerebro is already running from {home.data_folder()}, at {home.public_url()}. "
                "Stop it first, or set CEREBRO_HOME to another folder for a separate installation."
            )
        yield
