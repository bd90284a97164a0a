"""Who may ask, approve and decline, and what an erasure reaches."""

import pytest
from django.core.management import CommandError, call_command

from cerebro.errors import Forbidden
from domains.actions.roles import give_role
from domains.actors import Actor
from domains.models import Role
from governance.actions.erasure import approve_erasure, erase_as_operator
from ledger.events import Channel
from ledger.models import Ledger
from tests.privacy.helpers import approved, ask, erase, findings, history, is_erased


def test_an_erasure_in_several_parts_is_whole_or_not_at_all(world, monkeypatch):
    monkeypatch.setattr("governance.proof.records.CHUNK", 2)
    mids = [world.writer.save(f"Locker {number} is free") for number in range(5)]
    request, officer = ask(world.steward, domain="north"), world.compliance.actor
    with monkeypatch.context() as patch:
        patch.setattr("governance.actions.purge._erase_subjects", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            approve_erasure(officer, request)
    assert len(world.writer.mids(query="locker")) == 5

    assert approve_erasure(officer, request).tombstones.count() == 5

    assert all(map(is_erased, mids))
    assert findings(world) == []


def test_one_person_asks_and_another_approves(world):
    mid = world.writer.save("The locker word is quillfern", tags=["lockers"], metadata={"floor": 2})
    erasure = ask(world.steward, mids=[mid])
    assert world.writer.memory(mid)["status"] == "APPROVED"

    done = world.compliance.call(f"erasures/{erasure}/approve")

    assert (done["status"], done["requested_by"], done["decided_by"]) == (
        "completed",
        world.steward.name,
        world.compliance.name,
    )
    entry = world.entries.get(seq=done["certificate"]["seq"])
    assert (entry.event, entry.chain) == ("erasure.completed", done["certificate"]["chain"])
    assert done["certificate"]["mids"] == [mid]
    assert world.steward.get(f"erasures/{erasure}").json() == done
    assert world.entries.get(subject=mid, event="memory.erased").operation == "delete"
    assert world.writer.memory(mid)["status_reason"] == "erased"
    for shown in (world.writer.memory(mid), *history(world.writer, mid)):
        assert not any(shown[key] for key in ("title", "content", "content_hash", "tags", "metadata"))
    world.verify_chain()


def test_nobody_approves_their_own_request(world):
    mid = world.writer.save("Depot is in Lyon")
    erasure = ask(world.compliance, mids=[mid])
    assert world.compliance.refused(f"erasures/{erasure}/approve") == (403, "needs_second_person")
    assert not is_erased(mid)


def test_only_compliance_in_person_approves(world):
    mid = world.writer.save("Depot is in Lyon")
    erasure = ask(world.steward, mids=[mid])
    for member in (world.steward, world.writer, world.administrator, world.auditor, world.superuser):
        assert member.refused(f"erasures/{erasure}/approve")[0] == 403
    assert world.stranger.refused(f"erasures/{erasure}/approve")[0] == 404
    over_mcp = Actor(world.organization, Channel.MCP, world.compliance.user).with_roles()
    with pytest.raises(Forbidden):
        approve_erasure(over_mcp, erasure)
    with pytest.raises(Forbidden):
        erase_as_operator(world.compliance.actor, mid, "Case 7")
    assert not is_erased(mid)


def test_only_a_person_who_governs_a_memory_asks(world):
    mid = world.writer.save("Depot is in Lyon")
    private = world.writer.save("Orchid rollout is paused", scope="private")
    for member in (world.writer, world.reader, world.auditor):
        assert member.refused("erasures", mids=[mid], reason="Case 7")[0] == 403
    for member in (world.outsider, world.administrator, world.stranger):
        assert member.refused("erasures", mids=[mid], reason="Case 7")[0] == 404
    assert world.compliance.refused("erasures", mids=[private], reason="Case 7")[0] == 404
    assert world.steward.refused("erasures", author=world.writer.name, reason="Case 7")[0] == 403
    assert world.writer.refused("erasures", mids=[private], reason="Case 7")[0] == 403


@pytest.mark.parametrize(
    "payload",
    [
        {"reason": "Case 7"},
        {"reason": "Case 7", "mids": []},
        {"reason": "Case 7", "domain": "north", "subject": "Ada"},
        {"reason": "Case 7", "subject": " "},
        {"reason": " ", "domain": "north"},
        {"reason": "Case 7", "domian": "north"},
    ],
)
def test_an_unclear_request_is_refused(world, payload):
    assert world.compliance.refused("erasures", **payload)[0] == 400


def test_a_closed_request_stays_closed(world):
    mid = world.writer.save("Depot is in Lyon")
    declined, withdrawn = ask(world.steward, mids=[mid]), ask(world.steward, mids=[mid])
    assert world.auditor.refused(f"erasures/{declined}/decline", reason="No")[0] == 403
    assert world.compliance.call(f"erasures/{declined}/decline", reason="Needed")["answer"] == "Needed"
    world.steward.call(f"erasures/{withdrawn}/decline", reason="Wrong one")
    for erasure in (declined, withdrawn):
        assert world.compliance.refused(f"erasures/{erasure}/approve") == (409, "already_closed")
    assert not is_erased(mid)


def test_who_sees_requests(world):
    erasure = ask(world.steward, mids=[world.writer.save("Depot is in Lyon")])
    confined, other = world.add("confined"), world.add("other", north="steward")
    give_role(world.operator, confined.user, Role.AUDITOR, domain=world.south)
    for member in (world.steward, world.compliance, world.auditor):
        assert [each["id"] for each in member.get("erasures").json()["results"]] == [erasure]
    for member in (confined, other, world.writer, world.administrator, world.stranger):
        assert member.get("erasures").json() == {"results": [], "next": None}
        assert member.get(f"erasures/{erasure}").status_code == 404


def test_the_list_is_paged_in_the_same_few_queries(world, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr("api.pages.PER_PAGE", 4)
    mid = world.writer.save("Depot is in Lyon")
    asked = {ask(world.steward, mids=[mid]) for _ in range(6)}
    client = world.compliance.rest
    with django_assert_max_num_queries(8):
        first = client.get("/api/v1/erasures/").json()
    second = client.get(first["next"]).json()
    assert sorted(each["id"] for each in first["results"] + second["results"]) == sorted(asked)
    assert second["next"] is None


@pytest.mark.parametrize("by", ["domain", "author", "mids"])
def test_erasing_some_leaves_all_the_others_found(world, by):
    facts = ["The depot opens at six", "The depot has four docks", "The depot stores frozen goods"]
    gone = [world.colleague.save(fact) for fact in facts]
    kept = [world.writer.save(fact, domain="south") for fact in facts]
    world.settle()

    approved(world, **{by: {"domain": "north", "author": world.colleague.name, "mids": gone}[by]})

    assert all(map(is_erased, gone))
    assert set(world.writer.mids(query="depot")) == set(kept)
    assert world.writer.mids(query="Where is chilled food warehoused?")[0] == kept[2]


def test_private_memory_is_erased_by_author_without_being_shown_or_counted(world):
    shared = world.writer.save("Depot is in Lyon")
    private = world.writer.save("Orchid rollout is paused", scope="private")
    assert approved(world, domain="north")["certificate"]["mids"] == [shared]
    assert not is_erased(private)

    assert approved(world, author=world.writer.name)["certificate"]["mids"] == []
    assert is_erased(private)


def test_the_operators_erasure_of_a_private_memory_names_it_to_nobody(world):
    private = world.writer.save("Orchid rollout is paused", scope="private")
    erasure = erase(world, private)
    assert private not in world.compliance.get(f"erasures/{erasure.pk}").content.decode()
    assert private not in world.compliance.admin.get(f"/admin/governance/erasure/{erasure.pk}/").text


def test_an_erased_memory_never_comes_back(world):
    mid = world.writer.save("Depot is in Lyon")
    erase(world, mid)
    for change in ({"status": "APPROVED"}, {"content": "Depot is in Porto"}, {"subject": "Ada"}):
        assert world.steward.refused("update", mid=mid, **change) == (409, "erased")
    assert world.steward.refused("erasures", mids=[mid], reason="Again") == (409, "erased")
    assert world.writer.save("Depot is in Lyon") != mid


def test_a_frozen_store_erases_nothing(world):
    mid = world.writer.save("Depot is in Lyon")
    erasure, officer = ask(world.steward, mids=[mid]), world.compliance
    assert officer.token
    Ledger.objects.filter(pk=world.organization.pk).update(state=Ledger.State.FROZEN_HUMAN)
    assert officer.refused(f"erasures/{erasure}/approve")[0] == 503
    assert history(world.writer, mid)[0]["content"] == "Depot is in Lyon"


def test_the_command_erases_and_prints_the_certificate(world, capsys):
    mid = world.writer.save("Depot is in Lyon")
    with pytest.raises(CommandError, match="Give a reason"):
        call_command("erase", mid, reason=" ")
    call_command("erase", mid, reason="Case 7")
    assert is_erased(mid)
    assert world.ledger.chain in capsys.readouterr().out
    for unknown in (mid, "mid_unknown"):
        with pytest.raises(CommandError, match="no memory with this mid"):
            call_command("erase", unknown, reason="Case 7")
