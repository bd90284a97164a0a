import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.core.management import BaseCommand
from django.db import connection

from cerebro_site import address, banner, database, home, schema
from cerebro_site.demo import story
from cerebro_site.errors import SetupError
from cerebro_site.locks import opened, take_alone
from cerebro_site.postgres import server
from cerebro_site.processes import Child, stopping
from domains.bootstrap import FirstStart, first_start
from governance.reviews import deep
from memories.search import warmup

SECONDS_TO_START = 120


class Command(BaseCommand):
    help = "Starts the database, the web server (REST, MCP, admin) and the worker. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        address.add_arguments(parser)
        parser.add_argument(
            "--demo", action="store_true", help="serve an invented company, from a data folder of its own"
        )
        parser.allow_abbrev = False  # `dispatch` changes the data folder only for the whole word.

    def handle(self, *args: Any, host: str, port: int, demo: bool, **options: Any) -> None:
        place = address.Address(host, port)
        with suppress(KeyboardInterrupt), _alone():
            place.listen().close()
            home.record_url(place.url)
            if home.is_temporary():
                self.warn(
                    f"{home.data_folder()} is a temporary folder, which the system may empty. "
                    "Set CEREBRO_HOME to another one to keep your data."
                )
            with schema.migrated():
                self.serve(place, self.prepare(demo))

    def prepare(self, demo: bool) -> FirstStart | None:
        with schema.setup_lock():
            for warning in (*warmup.fetch_models(), *deep.fetch_model()):
                self.warn(warning)
            if demo:
                self.stdout.write("This is a demo. Its company, people and memories are invented.")
            first = story.start() if demo else first_start()
        connection.close()
        return first

    def serve(self, place: address.Address, first: FirstStart | None) -> None:
        web, worker = Child("web", "--host", place.host, "--port", str(place.port)), Child("worker")
        with stopping(web, worker):
            deadline = time.monotonic() + SECONDS_TO_START
            while not place.is_healthy():
                if web.has_died() or time.monotonic() > deadline:
                    raise SetupError("The web server did not start.")
                time.sleep(0.1)
            self.stdout.write(banner.text(first))
            self.stdout.flush()
            while True:
                time.sleep(1)
                self.revive(web, worker)

    def revive(self, *children: Child) -> None:
        if database.is_embedded() and not server.is_up():
            self.warn("the database has stopped. Starting it again.")
            try:
                server.ensure_started()
            except SetupError as error:
                self.warn(str(error))
                return
        for child in children:
            if child.has_died():
                self.warn(f"the {child.name} process ended ({child.process.returncode}). Starting it again.")
                child.restart()

    def warn(self, message: str) -> None:
        self.stderr.write(f"Warning: {message}", self.style.WARNING)


@contextmanager
def _alone() -> Iterator[None]:
    with opened(home.data_file("up.lock")) as lock:
        if not take_alone(lock):
            raise SetupError(
                f"Cerebro is already running from {home.data_folder()}, at {home.public_url()}. "
                "Stop it first, or set CEREBRO_HOME to another folder for a separate installation."
            )
        yield
