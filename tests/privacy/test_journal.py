"""An old copy is stood in for by rolling back changes after they have reached the journal."""

from contextlib import contextmanager, suppress
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from cerebro.errors import Unavailable
from domains.access import reach_of
from domains.actions.grants import give_grant, revoke_grant
from domains.actions.roles import give_role, revoke_role
from domains.actions.teams import create_team, join_team, leave_team
from domains.actions.tokens import revoke_token
from domains.actions.users import set_active
from domains.models import Role, Scope
from governance.actions.replay import Done, apply_journal
from governance.models import Erasure
from governance.privacy import journal
from governance.privacy.certificates import certificate
from governance.proof.records import CHUNK
from tests.cast import draft
from tests.privacy.helpers import (
    approved,
    ask,
    consent,
    erase,
    findings,
    hold,
    rare_word,
    tables_with,
    withdraw,
)

DRAFTS = [draft(f"Depot {number} is shut") for number in range(CHUNK + 1)]


@contextmanager
def lost(world):
    with transaction.atomic():
        yield
        journal.catch_up(world.organization.pk)
        transaction.set_rollback(True)


def events(world):
    return [line["event"] for line in journal.read(world.organization.pk)]


def scope(world, member):
    return reach_of(member.actor).scope_in(world.north.pk)


def test_it_is_written_at_commit_once_and_without_text(committed_world):
    world = committed_world
    mid = world.writer.save("Depot is in Lyon")
    erase(world, mid)
    revoke_grant(world.operator, world.writer.user, "north", reason="Left the team")
    assert events(world) == [
        "grant.given",
        "grant.given",
        "memory.erased",
        "erasure.completed",
        "grant.revoked",
    ]
    written = journal.path_of(world.organization.pk).read_text()
    world.settle()
    assert journal.path_of(world.organization.pk).read_text() == written
    assert not [text for text in ("Lyon", "Left", "Case", "north", world.writer.name) if text in written]
    assert journal.path_of(world.organization.pk).stat().st_mode & 0o777 == 0o600


def test_what_is_rolled_back_is_not_written(committed_world):
    world = committed_world
    mid = world.writer.save("Depot is in Lyon")
    with suppress(RuntimeError), transaction.atomic():
        erase(world, mid)
        revoke_grant(world.operator, world.writer.user, "north")
        raise RuntimeError
    world.settle()
    assert not apply_journal(world.operator)


def test_the_worker_completes_what_a_crash_cut_short(committed_world):
    world = committed_world
    erase(world, world.writer.save("Depot is in Lyon"))
    path = journal.path_of(world.organization.pk)
    whole = path.read_bytes()
    path.write_bytes(whole[:-20])
    assert "erasure.completed" not in events(world)
    world.settle()
    assert path.read_bytes() == whole


def test_a_damaged_journal_is_not_passed_over(world):
    journal.path_of(world.organization.pk).write_text("nonsense\n")
    with pytest.raises(Unavailable, match="damaged line"):
        apply_journal(world.operator)


def test_erasures_are_applied_again_even_under_a_hold_that_had_been_released(world):
    word, name = rare_word(), rare_word()
    mid = world.writer.save(word)
    consent(world, name)
    world.writer.save("She paddles a kayak", subject=name)
    held = hold(world, mids=[mid])
    with lost(world):
        world.compliance.call(f"holds/{held}/release", reason="Settled")
        erase(world, mid)
        approved(world, subject=name)
    assert tables_with(word)

    assert apply_journal(world.operator) == {Done.ERASED: 2}

    assert tables_with(word) == tables_with(name) == []
    assert findings(world) == []
    assert not apply_journal(world.operator)


def test_a_request_that_was_approved_since_is_its_certificate_again(world):
    mid, other, spared = (world.writer.save(f"Depot {number} is shut") for number in range(3))
    approved_since, still_open = ask(world.steward, mids=[mid]), ask(world.steward, mids=[spared])
    with lost(world):
        newcomer = world.add("newcomer", role="compliance")
        newcomer.call(f"erasures/{approved_since}/approve")
        erase(world, other)

    assert apply_journal(world.operator) == {Done.ERASED: 2}

    request = Erasure.objects.get(pk=approved_since)
    assert (certificate(request)["mids"], request.decided_by_id) == ([mid], newcomer.user.pk)
    assert Erasure.objects.get(pk=still_open).is_open
    assert findings(world) == []
    assert not apply_journal(world.operator)


def test_every_kind_of_revocation_is_applied_again(world):
    operator, team = world.operator, create_team(world.operator, "Kite")
    give_grant(operator, team, "north", Scope.READ_ONLY)
    membership = join_team(operator, team, world.outsider.user)
    given = consent(world, "Ada")
    mid = world.steward.save("She paddles a kayak", subject="Ada")
    reader, auditor, writer, colleague = world.reader, world.auditor, world.writer, world.colleague
    assert writer.call("init")
    assert colleague.call("init")
    with lost(world):
        revoke_grant(operator, reader.user, "north")
        revoke_grant(operator, team, "north")
        leave_team(operator, membership)
        revoke_role(operator, auditor.user.role_assignments.get())
        revoke_token(operator, writer.user.tokens.get())
        set_active(operator, colleague.user, False)
        withdraw(world, given)

    assert apply_journal(operator) == {Done.NARROWED: 7}

    assert scope(world, reader) is scope(world, world.outsider) is None
    assert not reach_of(auditor.actor).roles
    assert writer.refused("init")[0] == colleague.refused("init")[0] == 401
    assert world.steward.refused("load", mid=mid)[0] == 404
    assert findings(world) == []


def test_a_right_is_narrowed_again_but_never_widened(world):
    steward, reader, end = world.steward, world.reader, timezone.now() + timedelta(days=1)
    with lost(world):
        give_grant(world.operator, steward.user, "north", Scope.READ_ONLY, expires_at=end)
        give_grant(world.operator, reader.user, "north", Scope.STEWARD)
    assert apply_journal(world.operator) == {Done.NARROWED: 1}
    assert reach_of(steward.actor).held[world.north.pk] == [(Scope.READ_ONLY, end)]
    assert scope(world, reader) == Scope.READ_ONLY


def test_what_was_given_back_stays(world):
    operator, reader, steward = world.operator, world.reader, world.steward
    mid = steward.save("Depot is in Lyon")
    with lost(world):
        revoke_grant(operator, reader.user, "north")
        give_grant(operator, reader.user, "north", Scope.READ_ONLY)
        set_active(operator, reader.user, False)
        set_active(operator, reader.user, True)
        steward.call("update", mid=mid, status="INACTIVE")
        steward.call("update", mid=mid, status="APPROVED")
    assert not apply_journal(operator)


def test_a_right_given_back_after_a_restore_stays_and_can_be_revoked_again(world):
    operator, reader = world.operator, world.reader
    with lost(world):
        revoke_grant(operator, reader.user, "north")
    apply_journal(operator)
    give_grant(operator, reader.user, "north", Scope.READ_ONLY)
    assert not apply_journal(operator)
    with lost(world):
        revoke_grant(operator, reader.user, "north")
    assert apply_journal(operator) == {Done.NARROWED: 1}


def test_the_operator_is_told_of_roles_and_consents_that_were_given_anew(world):
    operator, auditor, administrator = world.operator, world.auditor.user, world.administrator.user
    given = [consent(world, name) for name in ("Ada", "Bo")]
    with lost(world):
        for user in (auditor, administrator):
            revoke_role(operator, user.role_assignments.get())
        give_role(operator, auditor, Role.AUDITOR)
        for each in given:
            withdraw(world, each)
        consent(world, "Ada")

    applied = apply_journal(operator)

    assert applied == {Done.NARROWED: 4, Done.TO_GIVE: 2}
    assert "Consent: Ada" in applied.summary()[-1]
    assert auditor.username in applied.summary()[-1]
    assert not apply_journal(operator)


def test_more_entries_than_one_chunk_are_written_in_order(world):
    mids = [each["mid"] for each in world.writer.call("memories/batch", memories=DRAFTS)["results"]]
    approved(world, domain="north")
    journal.catch_up(world.organization.pk)
    lines = list(journal.read(world.organization.pk))
    assert [line["subject"] for line in lines if line["event"] == "memory.erased"] == sorted(mids)
    assert lines[-1]["event"] == "erasure.completed"


def test_a_journal_that_cannot_be_looked_at_is_not_taken_for_an_empty_one(world):
    path = journal.path_of(world.organization.pk)
    path.unlink(missing_ok=True)
    path.symlink_to(path)  # Fails as a closed folder does, and for root too.

    with pytest.raises(OSError, match="symbolic links"):
        apply_journal(world.operator)
