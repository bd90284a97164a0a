"""Runs the product under its restricted database role, and a test's own statements as the owner.

Both share a connection, since a test is one transaction. So the role is chosen for each statement, by
whether it comes from a request or a task. One that forgets its `tenant` fails, as it would in production.
"""

import inspect
import re
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from psycopg import pq, sql

SERVICE = re.compile(
    r"django\.core\.(handlers|servers)\.|django\.test\.client$|(api\.gate|api\.mcp|cerebro_site\.handler)$"
    r"|ledger\.(broker|followers)$|(?!tests\.)\w+\.tasks\b"
)
COMMANDS = "django.core.management.base"

_is_service = cache(SERVICE.match)
_restricted = ContextVar("restricted", default=False)


@contextmanager
def restricted():
    """Run a test's own statements under the role too."""
    token = _restricted.set(True)
    try:
        yield
    finally:
        _restricted.reset(token)


def _in_a_service():
    frame, found = inspect.currentframe(), False
    while (frame := frame.f_back) and (module := frame.f_globals.get("__name__", "")) != COMMANDS:
        if module.startswith("_pytest."):
            break
        found = found or bool(_is_service(module))
    return found and module != COMMANDS


class RoleSwitch:
    def __init__(self, role):
        self.role = role

    def attach(self, connection, **_):
        if self not in connection.execute_wrappers:
            connection.execute_wrappers.insert(0, self)

    def __call__(self, execute, statement, params, many, context):
        raw = context["connection"].connection
        wanted = _restricted.get() or _in_a_service()
        # The server reports this whenever it changes, by a rollback too.
        present = raw.info.parameter_status("is_superuser") == "off"
        if wanted != present and raw.info.transaction_status != pq.TransactionStatus.INERROR:
            raw.execute(sql.SQL("SET ROLE {}").format(self.role if wanted else "none"), prepare=False)
        return execute(statement, params, many, context)
