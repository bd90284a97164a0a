"""How far a running reorganization is.

No row that it writes can be seen before it commits, but the name of its connection can. That name also goes
when the worker dies, so progress is never left standing.
"""

from governance.models import Reorganization
from ledger import sql

_READ = "SELECT split_part(application_name, ' ', 2) FROM pg_stat_activity WHERE application_name ^@ %s"


def report(order: Reorganization, done: int) -> None:
    sql.run("SELECT set_config('application_name', %s, true)", [f"{order.pk} {done}"])


def read(order: Reorganization) -> int | None:
    """How many memories are done, or None if no worker is at it."""
    return next((int(done) for (done,) in sql.run(_READ, [f"{order.pk} "])), None)
