"""What the journal does besides erasing and revoking again. Each test ends with a store that is sound."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from cerebro_site.backups.recovery import recover
from domains.actions.domains import change_domain
from domains.actions.second_step import add_second_step
from domains.models import Domain
from governance.actions.repairs import repair_store
from governance.actions.replay import Done, apply_journal
from governance.models import Erasure, Hold, Retention, Review
from governance.privacy import coverage
from governance.proof import checkpoints
from memories.actions.statements import retire_statement
from memories.facts import facts
from memories.models import Memory
from tests.alarms.helpers import heard, sound
from tests.alarms.test_arcs import arc_of
from tests.cast import World
from tests.domains.test_commands import run
from tests.privacy.helpers import approved, ask, erase, findings, hold, rare_word, tables_with
from tests.privacy.test_journal import lost
from tests.signin.helpers import log_in, signed_in, with_password
from tests.sources.conftest import folder  # noqa: F401
from tests.sources.helpers import LEAVE
from tests.stewardship.helpers import archive, carry_out, split, standing, where


def with_members():
    world = World()
    for member in (world.steward, world.writer, world.reader, world.compliance):
        member.call("init")  # So that the copy has them, and their tokens.
    return world


@pytest.fixture
def world(stage):
    """It must end sound and settled."""
    yield (world := stage(with_members))
    assert not apply_journal(world.operator)
    assert findings(world) == []


def held(world):
    return set(Memory.objects.filter(coverage.held(world.organization.pk)).values_list("mid", flat=True))


def test_holds_are_placed_again_even_by_someone_whom_the_copy_lacks(world):
    first, second, free = map(world.writer.save, ["Depot is in Lyon", "Lunch is at noon", "Gate is shut"])
    hold(world, domain="south")
    with lost(world):
        newcomer = world.add("newcomer", role="compliance")
        newcomer.call("holds", case="Kite", reason="Discovery", mids=[first])
        world.compliance.call(f"holds/{hold(world, mids=[free])}/release", reason="Settled")
        for domain in ("south", "north"):
            world.writer.call("update", mid=second, domain=domain)

    assert apply_journal(world.operator) == {Done.HELD: 1, Done.MOVED: 1}

    assert held(world) == {first, second}
    assert not Hold.objects.get(mids=[first]).placed_by.is_active
    assert world.compliance.get("holds").status_code == 200


def test_withdrawn_text_is_not_current_again(world):
    texts = [
        "Depot is in Lyon.",
        "Refunds take 14 days.",
        "Lunch is at noon.",
        "Gate is shut. Dogs are fine.",
    ]
    retired, superseded, corrected, in_part = mids = list(map(world.writer.save, texts))
    elsewhere = world.writer.save("The lift is broken.", domain="south")
    with lost(world):
        world.writer.call("update", mid=retired, status="INACTIVE")
        world.writer.save("Refunds take 30 days.", supersedes=superseded)
        world.writer.call("update", mid=corrected, content="Lunch is at one.")
        retire_statement(world.steward.actor, facts(in_part, texts[3])[1].id, "No dogs")
        carry_out(world.steward, archive(world.steward, world.south))

    assert apply_journal(world.operator) == {Done.WITHDRAWN: 5, Done.NARROWED: 1}

    assert standing(*mids, elsewhere) == ["retired", "superseded", *["awaiting_approval"] * 2, "archived"]
    assert world.reader.mids() == world.reader.mids(query="lunch depot refunds dogs") == []
    world.settle()
    assert Review.objects.filter(organization=world.organization, kind="approval").count() == 2


def test_what_was_moved_away_or_withheld_is_not_back_with_its_former_readers(world):
    moved, split_off, personal = map(world.writer.save, ["Depot is in Lyon", "Pay is 40k", "She has a kayak"])
    with lost(world):
        world.writer.call("update", mid=moved, domain="south")
        world.writer.call("update", mid=personal, subject="Ada")
        east = carry_out(world.steward, split(world.steward, world.north, [split_off])).target_id

    assert apply_journal(world.operator) == {Done.MOVED: 3}

    assert where(moved, split_off) == ["south", f"lost_{east}"]
    assert {world.reader.refused("load", mid=mid)[0] for mid in (moved, split_off, personal)} == {404}
    assert world.writer.mids() == [moved]


def test_text_that_was_corrected_before_a_move_reaches_neither_domain(world):
    mid = world.writer.save("Pay is reviewed in May. Ada earns 40k.")
    with lost(world):
        world.writer.call("update", mid=mid, content="Pay is reviewed in May.")
        world.writer.call("update", mid=mid, domain="south", status="INACTIVE")

    apply_journal(world.operator)

    assert world.steward.refused("load", mid=mid)[0] == 404


def test_settings_that_became_stricter_are_so_again(world):
    request = ask(world.steward, mids=[world.writer.save("Depot is in Lyon")])
    world.compliance.call("retention", domain="north", days=30, reason="Policy")
    with lost(world):
        change_domain(world.operator, "north", restricted=True)
        world.compliance.call("retention", domain="north", reason="Keep all")
        world.compliance.call(f"erasures/{request}/decline", reason="Needed")

    assert apply_journal(world.operator) == {Done.NARROWED: 3}

    assert Domain.objects.get(pk=world.north.pk).restricted
    assert Retention.objects.get(domain=world.north).days is None
    assert not Erasure.objects.get(pk=request).is_open


def test_a_repair_applies_the_journal_to_a_database_that_was_put_back_by_other_means(world):
    mid = world.writer.save("Depot is in Lyon")
    with lost(world):
        erase(world, mid)
        checkpoints.make(world.organization.pk)

    assert "Memories erased again: 1." in repair_store(world.organization.pk, "Restored a disk image")[1]

    assert (standing(mid), world.ledger.state) == (["erased"], "READY")


def test_a_second_step_that_the_copy_lacks_keeps_its_account_shut_until_it_is_reset(world):
    person = with_password(world.reader)
    with lost(world):
        add_second_step(person.actor, "JBSWY3DPEHPK3PXP")

    assert apply_journal(world.operator).summary() == [f"{Done.SIGNED_OUT}: {person.name}."]

    assert not signed_in(log_in(person.name))
    assert not signed_in(log_in(with_password(person).name))
    run("login", person.name, "--reset-second-step")
    assert signed_in(log_in(person.name))


def test_a_sync_replaces_what_it_had_replaced_and_waits_if_it_might_undo_an_erasure(world, folder):  # noqa: F811
    folder.write("leave.md", LEAVE)
    folder.sync()
    with lost(world):
        folder.edit("leave.md", "16 weeks", "20 weeks")
        folder.sync()
    assert apply_journal(world.operator) == {Done.WITHDRAWN: 1}
    with lost(world):
        assert folder.sync() == {"changed": 1, "unchanged": 2}
        erase(world, folder.current["Leave › Parents"].mid)

    assert apply_journal(world.operator) == {Done.PAUSED: 1}


def test_a_restore_names_the_people_whose_second_steps_have_lost_their_key(world, settings, tmp_path):
    def locked_out():
        with ZipFile(BytesIO(), "w") as backup:
            return recover(world.organization, backup).locked_out

    add_second_step(world.reader.actor, "JBSWY3DPEHPK3PXP")
    assert locked_out() == []

    settings.KEY_FOLDER = tmp_path
    add_second_step(world.steward.actor, "JBSWY3DPEHPK3PXP")

    assert locked_out() == [world.reader.name]


def test_alarms_lose_the_words_that_they_had_lost_and_no_others(world):
    word = rare_word()
    noted, erased = (
        sound(world.compliance, "Fire", domain="north"),
        sound(world.compliance, word, domain="south"),
    )
    world.steward.call(f"alarms/{noted['id']}/acknowledge", note=word)
    arc = arc_of(world, erased)
    with lost(world):
        approved(world, author=world.steward.name)
        erase(world, arc.mid)

    assert apply_journal(world.operator) == {Done.ERASED: 2}

    assert tables_with(word) == []
    assert {each["title"] for each in heard(world.writer)} == {"Fire", "(erased)"}
