"""The source store is a savepoint. Rolling it back, and changing folders, gives a store that never saw it."""

from contextlib import contextmanager

import pytest
from django.core.management import CommandError
from django.db import transaction

from arcs.text import details_of
from cerebro_site.demo import story
from domains.access import has_second_step
from domains.actions.grants import give_grant, revoke_grant
from domains.actions.identities import Vouched, link_identity
from domains.actions.organizations import create_organization
from domains.actions.second_step import add_second_step
from domains.actions.teams import create_team, join_team
from domains.actions.users import add_user
from domains.actors import Actor
from domains.models import Organization, Scope, User
from governance.actions.erasure import erase_as_operator
from governance.actions.holds import place_hold
from governance.actions.privacy_steps import Target
from governance.models import Tombstone
from governance.privacy import journal
from governance.proof import checkpoints
from governance.proof.records import Kind
from memories.actions.types import add_knowledge_type
from memories.models import KnowledgeType, Memory
from tests.arcs.sessions import Session
from tests.arcs.test_extract import TASK, extract
from tests.cast import World
from tests.proof.helpers import doctor, export, members, run, tamper, zip_of
from tests.sources.helpers import LEAVE, Folder


@pytest.fixture
def elsewhere(db, settings, tmp_path):
    @contextmanager
    def source(same_machine=False):
        empty = transaction.savepoint()
        yield World()
        transaction.savepoint_rollback(empty)
        if not same_machine:
            settings.EVIDENCE_FOLDER, settings.KEY_FOLDER = tmp_path / "evidence", tmp_path / "keys"

    return source


@pytest.fixture
def bring(tmp_path):
    def bring(zipped, *arguments):
        (tmp_path / "in.zip").write_bytes(zipped)
        return run("import", tmp_path / "in.zip", *arguments)[1]

    return bring


def everything(world):
    """All recorded rows and their history, as the database has them."""
    found = {"entries": [entry.document() for entry in world.entries]}
    for name, kind in Kind.all(world.organization.pk).items():
        columns = [each.attname for each in kind.history.model._meta.fields if each.name != "history_id"]
        rows = kind.rows.filter(**{kind.owner: world.organization.pk}).order_by("pk")
        found[name] = list(rows.values(*kind.fields)), list(kind.history.values(*columns))
    return found


def live_a_little(world):
    team = create_team(world.operator, "Support")
    join_team(world.operator, team, world.outsider.user)
    give_grant(world.operator, team, "north", Scope.READ_ONLY, reason="Handles tickets")
    kind = add_knowledge_type(world.operator, "Recipe")
    links = [{"url": "https://example.org/a", "title": "Größe"}]
    mid = world.writer.save("Refunds take 30 days.", metadata={"b": 1.0, "a": 2**70}, references=links)
    world.writer.call("update", mid=mid, knowledge_type_id=kind.pk, tags=["money"], reason="Sorted")
    world.writer.save("Refunds take 45 days.", parent_mid=mid)
    world.writer.save("Only mine.", scope="private")
    old = world.writer.save("Zintrovak is the code word.")
    world.writer.save("There is no code word.", supersedes=old, reason="Zintrovak leaked")
    erase_as_operator(world.operator, old, "Request 12")
    place_hold(world.compliance.actor, Target(domain="south"), "Case 4", "A dispute")
    world.settle()
    return mid, old


def test_an_empty_store_gets_the_same_records_and_history_once(elsewhere, bring, verify):
    with elsewhere() as world:
        mid, erased = live_a_little(world)
        shown, history = world.outsider.memory(mid), world.writer.get(f"memories/{mid}/history").json()
        zipped, before, kept = export(world), everything(world), checkpoints.make(world.organization.pk).note
        stone = Tombstone.objects.values().get(memory=erased)
    assert shown["disputed_by"]

    assert "dry run" in bring(zipped, "--dry-run")
    assert not Organization.objects.filter(pk=world.organization.pk).exists()
    assert "Imported" in bring(zipped)
    assert everything(world) == before
    assert world.outsider.memory(mid) == shown
    assert world.writer.get(f"memories/{mid}/history").json() == history
    assert Tombstone.objects.values().get(memory=erased) == stone
    assert mid in world.outsider.mids(query="refunds")
    assert not User.objects.get(pk=world.compliance.user.pk).has_usable_password()
    world.settle()
    assert "all of it already" in bring(zipped)
    assert everything(world) == before

    world.writer.save("Life goes on.")
    add_knowledge_type(world.operator, "Ballad")
    assert "all of it already" in bring(zipped)
    assert doctor(world)[0] == "READY"
    assert verify(export(world), checkpoint=kept) == "VERIFIED_TO_CHECKPOINT"


def test_the_demo_which_uses_every_feature_is_ready_before_and_after(elsewhere, bring):
    with elsewhere() as world:
        story.start()
        world.organization = Organization.objects.get(slug=story.SLUG)
        world.operator = Actor.operator(world.organization)
        assert doctor(world)[0] == "READY"
        zipped, before = export(world), everything(world)
    bring(zipped)
    assert everything(world) == before
    assert doctor(world)[0] == "READY"


def test_a_later_export_adds_what_is_new_and_its_erasures(elsewhere, bring):
    with elsewhere() as world:
        old = world.writer.save("Zintrovak is the code word.")
        world.writer.save("There is no code word.", supersedes=old, reason="Zintrovak leaked")
        moved = world.writer.save("Refunds take 30 days.")
        first = export(world)
        erase_as_operator(world.operator, old, "Request 12")
        world.writer.call("update", mid=moved, domain="south")
        second, after = export(world), everything(world)
    bring(first)
    bring(second)
    assert everything(world) == after
    assert world.writer.mids(query="refunds", domain="south") == [moved]
    assert doctor(world)[0] == "READY"


def test_ledgers_that_have_parted_are_not_joined(elsewhere, bring):
    with elsewhere() as world:
        world.writer.save("Shared past.")
        first = export(world)
        world.writer.save("There, one.")
        second = export(world)
        world.writer.save("There, two.")
        third = export(world)
    bring(first)
    world.writer.save("Here.")
    before = everything(world)
    for zipped in (second, third):
        with pytest.raises(CommandError, match="cannot be joined"):
            bring(zipped)
    assert everything(world) == before


def test_names_that_are_taken_get_a_number_on_the_record(elsewhere, bring):
    with elsewhere() as world:
        mid = world.writer.save("Refunds take 30 days.")
        zipped = export(world)
    slug, name = world.organization.slug, world.writer.name
    resident = add_user(Actor.operator(create_organization(slug)), name.upper(), is_agent=True)

    assert f"so it is now '{name}-2'" in bring(zipped)
    world.organization.refresh_from_db()
    assert world.organization.slug == f"{slug}-2"
    assert world.writer.memory(mid)["author"] == f"{name}-2"
    assert User.objects.get_by_natural_key(name) == resident
    assert doctor(world)[0] == "READY"
    assert "all of it already" in bring(zipped)


def test_an_old_export_brings_back_no_erased_text_or_revoked_access(elsewhere, bring):
    with elsewhere(same_machine=True) as world:
        mid, other = world.writer.save("Zintrovak"), world.writer.save("Refunds take 30 days.")
        assert other in world.reader.mids()
        zipped = export(world)
        erase_as_operator(world.operator, mid, "Request 12")
        revoke_grant(world.operator, world.reader.user, "north")
        journal.catch_up(world.organization.pk)
    assert "Memories erased again: 1." in bring(zipped)
    assert not Memory.history.filter(mid=mid, content="Zintrovak").exists()
    assert world.reader.mids() == []
    assert doctor(world)[0] == "READY"


def test_erased_sections_and_arcs_stay_out_after_an_import(elsewhere, bring, settings, tmp_path):
    settings.SOURCE_FOLDERS = [str(tmp_path)]
    with elsewhere() as world:
        folder = Folder(world, tmp_path / "docs")
        folder.write("leave.md", LEAVE)
        folder.sync()
        erase_as_operator(world.operator, folder.current["Leave › Parents"].mid, "Request 12")
        Session(tmp_path / "sessions", "s").turn(*TASK)
        extract(world, tmp_path / "sessions")
        arc = folder.memories.last()
        cluster_id = details_of(arc).cluster_id
        erase_as_operator(world.operator, arc.mid, "Request 13")
        zipped = export(world)
    bring(zipped)

    assert folder.sync() == {"withheld": 1, "unchanged": 2}
    assert extract(world, tmp_path / "sessions", "south") == {"withheld": 1}
    again = {"cluster_id": cluster_id, "domain": "north", "title": "Again"}
    assert world.writer.refused("arcs", **again) == (409, "not_current")
    assert doctor(world)[0] == "READY"


def test_single_sign_on_does_not_lose_its_second_step(elsewhere, bring):
    with elsewhere() as world:
        person = world.reader
        link_identity(person.actor, Vouched("issuer 7", person.name, "", "", True, {}))
        add_second_step(person.actor, "JBSWY3DPEHPK3PXP")
        zipped = export(world)
    bring(zipped)
    assert has_second_step(person.user)


def test_a_recorded_break_comes_along(elsewhere, bring, verify):
    with elsewhere() as world:
        world.writer.save("Refunds take 30 days.")
        tamper(
            "DELETE FROM ledger_entry WHERE organization_id = %(org)s AND seq = 3", org=world.organization.pk
        )
        doctor(world, "--repair", "--reason", "Incident 7")
        zipped = export(world)
    bring(zipped)
    world.settle()
    assert doctor(world)[0] == "READY"
    assert verify(export(world)) == "SELF_CONSISTENT_WITH_BREAKS"


def test_what_cannot_be_trusted_or_does_not_fit_leaves_nothing_behind(elsewhere, bring):
    with elsewhere() as world:
        kind = add_knowledge_type(world.operator, "Recipe")
        mid = world.writer.save("Refunds take 30 days.")
        partial, zipped = b"".join(world.auditor.get("export").streaming_content), export(world)
        Memory.history.filter(mid=mid).update(title="Other")
        edited = export(world)
    KnowledgeType.objects.create(pk=kind.pk, name="Ballad", organization=World().organization)
    refusals = {
        b"not a zip": "not an export",
        zip_of(members(zipped) | {"ledger.jsonl": b""}): "ledger.jsonl was changed",
        edited: f"{mid} at entry",
        partial: "auditor's download",
        zipped: "id that is in use",
    }
    for content, message in refusals.items():
        with pytest.raises(CommandError, match=message):
            bring(content)
        assert not world.entries.exists()
