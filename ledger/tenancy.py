from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from cerebro.errors import Refusal
from ledger import sql


@contextmanager
def tenant(organization_id: str) -> Iterator[None]:
    """The transaction of one request or task, and the one place that tells PostgreSQL whose it is."""
    refusal = None
    with transaction.atomic():
        sql.run("SELECT set_config('cerebro.organization', %s, true)", [organization_id])
        try:
            yield
        except Refusal as caught:
            # The refused action has undone its own work. What is left is the record of its refusal.
            refusal = caught
    if refusal:
        raise refusal
