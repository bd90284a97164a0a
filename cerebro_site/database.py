"""Which database an installation uses: the embedded one, or the one that DATABASE_URL names."""

import os
import re
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from urllib.parse import urlsplit

import environ

from cerebro_site import binding, variables
from cerebro_site.errors import SetupError
from cerebro_site.postgres import server

# The HNSW index keeps this many neighbours in sight, and goes on if too few of them pass a query's filter.
# Fewer is quicker and misses more: the benchmark `recall` measures it.
TUNING = {"jit": "off", "hnsw.ef_search": 40, "hnsw.iterative_scan": "relaxed_order"}
# The one setting of the log that is an ordinary role's to choose.
TUNING |= {"log_parameter_max_length_on_error": 0}

# What connections call themselves. Where one role does everything, the policies tell them apart by this.
OPERATOR, SERVICE = "cerebro-operator", "cerebro"

_ADDRESS = re.compile(r"(?P<host>\[[^\]]+\]|[^:@]+)(:(?P<port>[0-9]{1,5}))?")


def is_embedded() -> bool:
    return not os.environ.get("DATABASE_URL")


def connection_settings() -> dict[str, Any]:
    """Django's settings for connecting as the database's owner. Starts nothing."""
    address = _embedded_address() if is_embedded() else _outside_address()
    prepares = variables.flag("CEREBRO_PREPARED_STATEMENTS", default=True)
    options: dict[str, Any] = {"prepare_threshold": 5 if prepares else None, "connect_timeout": 10}
    options |= {"server_side_binding": True, "cursor_factory": binding.Cursor}
    # So that a database machine that vanishes holds a thread for a minute, and not for hours.
    options |= {"keepalives_idle": 20, "keepalives_interval": 10, "tcp_user_timeout": 60_000}
    return address | {
        "ENGINE": "django.db.backends.postgresql",
        # Requests run on a fixed pool of threads, each of which keeps its connection.
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": options | address.get("OPTIONS", {}) | {"application_name": OPERATOR},
    }


def transaction_settings() -> str:
    """An outside database is tuned with each BEGIN, since a pooler refuses options for a whole session."""
    return "" if is_embedded() else "".join(f"SET LOCAL {name} = {value};" for name, value in TUNING.items())


def replicas() -> list[tuple[str, int]]:
    """Their hosts and ports. The rest of their address is the primary's."""
    if is_embedded():
        return []
    found = [_ADDRESS.fullmatch(each.strip()) for each in environ.Env().list("CEREBRO_REPLICAS", default=[])]
    if not all(found):
        raise SetupError("CEREBRO_REPLICAS must look like HOST:PORT,HOST:PORT, with no user or password.")
    return [(match["host"].strip("[]"), int(match["port"] or server.PORT)) for match in found if match]


def running() -> AbstractContextManager[None]:
    """Keep the database running. An outside one is somebody else's to run."""
    return server.running() if is_embedded() else nullcontext()


def _embedded_address() -> dict[str, Any]:
    address = server.address()
    return {
        "HOST": address["host"],
        "PORT": address["port"],
        "USER": server.NAME,
        "NAME": server.NAME,
        "OPTIONS": {"options": " ".join(f"-c {name}={value}" for name, value in TUNING.items())},
    }


def _outside_address() -> dict[str, Any]:
    url = os.environ["DATABASE_URL"]
    try:
        address = environ.Env.db_url_config(url) if url.startswith(("postgres://", "postgresql://")) else {}
    except ValueError:
        address = {}
    # With a bare / in the password, part of that would be taken for the host, and be quoted in errors.
    if not address.get("NAME") or "@" in urlsplit(url).path:
        # The value may hold a password, so it is not shown.
        raise SetupError(
            "DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with special characters percent-encoded. Unset it to use the embedded database."
        )
    # Given as ?host=, these reach Django's connections but not `dbshell`, which would open another server.
    options = address.get("OPTIONS", {})
    return dict(address) | {key.upper(): options.pop(key) for key in ("host", "port") if key in options}
