"""A stock PostgreSQL logs a failed statement and its error, so neither may hold users' text."""

import pytest
from django.db import IntegrityError, connection, transaction

from cerebro_site.binding import MOST_VALUES
from ledger.models import Ledger
from ledger.tenancy import tenant
from memories.models import Memory
from tests.walls import restricted

WORD = "zintrovak"


def test_the_server_is_sent_no_text_inside_a_statement(db):
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT current_query(), %s", [WORD]).fetchone() == (
            "SELECT current_query(), $1",
            WORD,
        )


def test_under_row_security_a_violation_does_not_quote_its_row(world):
    memory = Memory.objects.filter(pk=world.writer.save(WORD))
    with pytest.raises(IntegrityError) as as_owner, transaction.atomic():
        memory.update(title=None)
    with pytest.raises(IntegrityError) as as_service, tenant(world.organization.pk), restricted():
        memory.update(title=None)
    assert (WORD in str(as_owner.value), WORD in str(as_service.value)) == (True, False)


def test_a_list_can_have_more_ids_than_the_protocol_has_values(world):
    assert Ledger.objects.filter(pk__in=[world.organization.pk, *map(str, range(MOST_VALUES))]).exists()
