"""The web server's application: MCP at /mcp, Django everywhere else, and a limit on every request's size."""

import os
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any

import django
from starlette.routing import Route, Router

from cerebro_site.handler import PooledHandler
from cerebro_site.limits import MCP_PATHS, limited
from cerebro_site.origins import own_site_only

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cerebro_site.settings")

# Each thread keeps one connection to the database, and with it its prepared statements.
THREADS = 8


def create_application() -> Any:
    django.setup()

    from api.alarms_stream import AlarmStream  # These need Django to be set up.
    from api.mcp import McpApplication
    from cerebro_site.monitoring.probes import probed
    from cerebro_site.monitoring.requests import observed
    from memories.search import warmup

    threads = ThreadPoolExecutor(THREADS, "request")
    pages, mcp, alarms = PooledHandler(threads), McpApplication(threads), AlarmStream()

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        threads.submit(warmup.load_models).result()
        async with mcp.sessions.run(), alarms.running():
            yield

    routes = [Route(path, mcp) for path in MCP_PATHS]
    routes += [Route(f"/api/v1/alarms/stream{end}", alarms) for end in ("", "/")]
    router = Router(routes, redirect_slashes=False, default=pages, lifespan=lifespan)
    return probed(observed(own_site_only(limited(router))))


application = create_application()
