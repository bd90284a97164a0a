"""What `up`, `web` and `worker` share: preparing this machine, and keeping its processes alive."""

import logging
import sys
import time
from contextlib import suppress

from django.db import connection

from cerebro_site import checks, database, home, machines, roles, schedules, schema
from cerebro_site.address import Address
from cerebro_site.errors import SetupError
from cerebro_site.postgres import server
from cerebro_site.processes import Child
from domains.signin import cipher
from governance.screening.entailment import ENTAILMENT
from memories.search import warmup

logger = logging.getLogger(__name__)

SECONDS_TO_START = 120


def warn(message: str) -> None:
    print(f"Warning: {message}", file=sys.stderr)


def claim(place: Address) -> None:
    place.listen().close()
    home.record_url(place.url)


def prepare() -> None:
    """Do what needs the network or the database's owner, so that the children need neither."""
    roles.service_settings()  # A child that found this wrong would only be started again.
    with schema.setup_lock():
        schedules.sync()  # A new version may change them and bring no migration.
        for warning in (
            *warmup.fetch_models(),
            *ENTAILMENT.fetch(),
            *machines.differences(),
            *checks.logged_text(),
            *checks.narrow_encoding(),
        ):
            warn(warning)
    with suppress(OSError):  # Keys may be handed out in a read-only folder.
        cipher.make_key()  # Now, so that the operator's first copy of the folder has it.


def start_web(place: Address) -> Child:
    machines.record_url()
    return Child("web", "--host", place.host, "--port", str(place.port))


def wait_for(web: Child, place: Address) -> None:
    deadline = time.monotonic() + SECONDS_TO_START
    while not place.is_healthy():
        if web.has_died() or time.monotonic() > deadline:
            raise SetupError("The web server did not start.")
        time.sleep(0.1)


def keep_alive(*children: Child) -> None:
    connection.close()
    while True:
        time.sleep(1)
        try:
            _revive(*children)
        except (SetupError, OSError) as error:  # A full disk, for one, may have room again in a moment.
            logger.error("%s", error)


def _revive(*children: Child) -> None:
    if database.is_embedded() and not server.is_up():
        logger.warning("The database has stopped. Starting it again.")
        server.ensure_started()
    for child in children:
        if child.has_died():
            logger.warning(
                "The %s process ended (%s). Starting it again.", child.name, child.process.returncode
            )
            child.restart()
