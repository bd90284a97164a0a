import hashlib
import json

import pytest
from django.apps import apps
from django.db import DatabaseError, connection, transaction

from cerebro.errors import Conflict
from domains.actions import domains, grants, organizations, roles, teams, tokens, users
from domains.models import Role, Scope
from ledger import chain
from ledger.events import Event
from ledger.history import Recorded
from ledger.models import Entry
from ledger.unit import unit_of_work
from memories.actions import decide
from memories.actions.types import add_knowledge_type
from memories.models import Memory
from tests.cast import RULE, World

WORD = "zintrovak"


def versions(world):
    """Every history row of the organization, with the record as it then was."""
    for model in apps.get_models():
        if issubclass(model, Recorded):
            owner = "id" if model is type(world.organization) else "organization"
            yield from model.history.filter(**{owner: world.organization.pk})


def change_everything(world):
    """One change of every kind, with `WORD` wherever text goes. Yields the events that each must leave."""
    operator, steward, writer, why = world.operator, world.steward.actor, world.writer, {"reason": WORD}
    writer.call("init")
    yield None
    organizations.change_organization(operator, name=WORD, time_zone="UTC", edit_window_days=9, **why)
    yield ["organization.changed"]
    user = users.add_user(operator, WORD, is_agent=False, full_name=WORD, email=f"{WORD}@example.org")
    yield ["user.added"]
    users.change_user(operator, user, full_name=WORD * 2, email="")
    yield ["user.changed"]
    users.set_own_password(steward, WORD)
    yield ["user.password_set"]
    roles.revoke_role(operator, roles.give_role(operator, user, Role.AUDITOR, **why), **why)
    yield ["role.given", "role.revoked"]
    tokens.revoke_token(operator, tokens.issue_token(operator, user, label=WORD)[0], **why)
    yield ["token.issued", "token.revoked"]
    team = teams.create_team(operator, WORD)
    teams.leave_team(operator, teams.join_team(operator, team, user, **why), **why)
    yield ["team.created", "team.joined", "team.left"]
    domains.create_domain(steward, WORD, WORD, **why)
    domains.change_domain(steward, WORD, slug="renamed", **why)
    yield ["domain.created", "grant.given", "domain.changed"]
    for holder in (user, team):
        grants.give_grant(steward, holder, "north", Scope.READ_ONLY, **why)
        grants.give_grant(steward, holder, "north", Scope.STEWARD, **why)
        grants.revoke_grant(steward, holder, "north", **why)
        yield ["grant.given", "grant.changed", "grant.revoked"]
    users.set_active(operator, user, False, **why)
    yield ["user.deactivated"]
    add_knowledge_type(operator, WORD, guidance=WORD)
    yield ["type.added"]
    mid = writer.save(
        WORD, tags=[WORD], metadata={WORD: WORD}, references=[{"url": f"http://{WORD}.org"}], **why
    )
    writer.call("update", mid=mid, content=WORD * 2, **why)
    writer.call("update", mid=mid, tags=[], if_content_hash=Memory.hash_of(WORD * 2))
    writer.call("update", mid=mid, domain="south")
    writer.call("update", mid=mid, status="INACTIVE")
    yield [
        "memory.saved put",
        "memory.changed put",
        "memory.changed put_if",
        "memory.moved move",
        "memory.retired delete",
    ]
    decide.restore_memory(steward, mid, WORD)
    yield ["memory.restored put"]
    decide.approve_memory(steward, writer.save(WORD, knowledge_type_id=RULE, supersedes=mid), 1, WORD)
    yield ["memory.saved put", "memory.approved put", "memory.superseded delete"]
    decide.reject_memory(steward, writer.save("TBD"), 1, WORD)
    yield ["memory.saved put", "memory.rejected delete"]


def test_every_change_leaves_one_entry_and_one_version_that_it_commits_to(world):
    seq = 0
    for expected in change_everything(world):
        new = world.entries.filter(seq__gt=seq)
        assert expected in (None, [f"{entry.event} {entry.operation}".strip() for entry in new])
        seq = world.ledger.seq
    world.verify_chain()

    rows = sorted(versions(world), key=lambda row: row.ledger_seq)
    for entry, row in zip(world.entries, rows, strict=True):
        record = row.instance
        assert (entry.seq, entry.subject, entry.at) == (row.ledger_seq, str(record.pk), row.history_date)
        assert entry.user_id == (row.history_user_id or "")
        assert entry.state == record.ledger_state()
        assert entry.commitment == chain.commit(
            record.ledger_text() | {"reason": row.history_change_reason}, row.salt
        )
    assert len({row.salt for row in rows}) == len(rows)


def test_no_text_salt_or_unsalted_hash_enters_the_ledger(world):
    list(change_everything(world))
    ledger = json.dumps([entry.document() for entry in world.entries])
    texts = [
        WORD,
        WORD * 2,
        world.writer.token,
        world.writer.name,
        world.organization.slug,
        "north",
        "pbkdf2",
    ]
    hashes = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    assert [
        each for each in (*texts, *hashes, *(row.salt for row in versions(world))) if each in ledger
    ] == []


def test_the_ledger_alone_says_who_had_access(db):
    world = World()
    world.reader.call("init")
    given = world.ledger.seq
    grants.revoke_grant(world.operator, world.reader.user, "north")

    def live_grants(seq):
        latest = {
            each.subject: each.state for each in world.entries.filter(seq__lte=seq, event__startswith="grant")
        }
        return [(s["user_id"], s["domain_id"], s["scope"]) for s in latest.values() if not s["revoked_at"]]

    assert live_grants(given) == [(world.reader.user.pk, world.north.pk, "read_only")]
    assert live_grants(given + 1) == []


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE ledger_entry SET commitment = '' WHERE organization_id = %(organization)s",
        "DELETE FROM ledger_entry WHERE organization_id = %(organization)s",
        "TRUNCATE ledger_entry CASCADE",
    ],
)
def test_the_database_refuses_to_change_entries(world, statement):
    with pytest.raises(DatabaseError, match=r"Cannot|cannot be emptied"), transaction.atomic():
        connection.cursor().execute(statement, {"organization": world.organization.pk})


@pytest.mark.parametrize("step", [0, 2])
def test_the_database_refuses_a_gap_and_a_repeat(world, step):
    entry = world.entries.last()
    entry.seq += step
    with pytest.raises(DatabaseError, match="must follow"), transaction.atomic():
        Entry.objects.bulk_create([entry])


def test_an_action_that_fails_takes_its_changes_and_entries_with_it(world):
    def create_twice(name):
        with unit_of_work(world.operator):
            teams.create_team(world.operator, name)
            teams.create_team(world.operator, name)

    with unit_of_work(world.operator):
        with pytest.raises(Conflict):
            create_twice("Kite")
        kept = teams.create_team(world.operator, "Kite")
    assert [entry.subject for entry in world.entries.filter(event=Event.TEAM_CREATED)] == [kept.pk]
    world.verify_chain()
