"""A save does not wait for each of its writes, so it hears of a failure only some statements later."""

import pytest
from django.db import IntegrityError, connection

from ledger.models import Entry
from memories.actions.save import save_memory
from memories.drafts import Draft
from memories.models import Memory, Passage, Postings
from tests.cast import draft


@pytest.mark.parametrize("model", [Memory, Passage, Postings, Entry, Memory.history.model])
def test_a_write_that_fails_undoes_the_save_and_leaves_the_transaction_usable(world, model):
    actor, archive = world.writer.actor, Draft.parse(draft("The archive is in Ghent."))
    table, entries = model._meta.db_table, Entry.objects.filter(organization_id=world.organization.pk)
    before = entries.count()
    connection.check_constraints()  # A table with checks pending cannot be altered.
    connection.cursor().execute(f"ALTER TABLE {table} ADD CONSTRAINT closed CHECK (false) NOT VALID")

    with pytest.raises(IntegrityError, match="closed"):
        save_memory(actor, archive)

    assert entries.count() == before
    assert not Memory.objects.filter(organization=world.organization).exists()
    connection.cursor().execute(f"ALTER TABLE {table} DROP CONSTRAINT closed")
    assert save_memory(actor, archive).entry.seq == before + 1
