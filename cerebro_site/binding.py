"""Sends a statement's values apart from it. PostgreSQL logs a statement that fails, but not its values."""

from typing import Any, Self

import psycopg

# The protocol counts them in 16 bits. Texts are written in batches, so only lists of ids come near it.
MOST_VALUES = 65_535
# What `pgtrigger.ignore` puts before each statement. With values apart, a message can hold only one.
_IGNORE_TRIGGERS = "SELECT set_config('pgtrigger.ignore', %s, true); "


class Cursor(psycopg.Cursor[Any]):
    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        if params and len(params) > MOST_VALUES:
            query, params = psycopg.ClientCursor(self.connection).mogrify(query, params), None
        elif isinstance(query, str) and query.startswith(_IGNORE_TRIGGERS):
            with self.connection.pipeline():  # One transaction, and one round trip.
                self.connection.execute(_IGNORE_TRIGGERS.rstrip(), params[:1])
                return self.execute(query.removeprefix(_IGNORE_TRIGGERS), params[1:])
        # Planned for its own values. Preparing is left to `ledger.sql`, whose statements these would evict.
        return super().execute(query, params, **options | {"prepare": False})
