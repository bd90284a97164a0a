import pytest

from memories.actions.decide import reject_memory
from memories.actions.types import add_knowledge_type
from memories.tasks import record_expiries
from tests.api.helpers import error, in_days
from tests.cast import RULE


@pytest.mark.parametrize("payload", [{}, {"action": "initialize"}, {"action": "initalize"}, {"action": None}])
def test_gives_the_callers_domains_and_scopes(world, payload):
    assert world.colleague.call("init", **payload)["domain"] == [
        {"slug": "global", "name": "Global", "scope": "read_only"},
        {"slug": "north", "name": "North", "scope": "read_write"},
    ]


def test_refuses_another_action(world):
    assert error(world.writer.post("init", action="reset")) == (400, "invalid", "action")


def test_lists_the_built_in_types_and_the_organizations_own(world):
    added = add_knowledge_type(world.administrator.actor, "Runbook")
    built_in = "Immutable Rule, Decision, Procedure, Product Knowledge, Customer Context, Resolution, Tip"

    def types(member):
        return ", ".join(each["description"] for each in member.call("init")["available_types"])

    assert types(world.writer) == built_in + ", Runbook"
    assert types(world.stranger) == built_in
    world.writer.save("Restart the pump first.", knowledge_type_id=added.pk)
    assert world.stranger.refused("load", knowledge_type_id=added.pk) == (400, "unknown_type")


def test_lists_the_latest_ten_without_content(world):
    mids = [world.writer.save(f"Gate {number} opens at dawn.") for number in range(11)]
    latest = world.writer.call("init")["last_saved_memories"]
    assert [memory["mid"] for memory in latest] == mids[:0:-1]
    assert not any("content" in memory for memory in latest)


def test_tells_the_author_what_waits_and_what_was_rejected(world):
    waiting = world.writer.save("Never ship on Fridays.", knowledge_type_id=RULE)
    rejected = world.writer.save("Always ship on Sundays.", authority="policy")
    reject_memory(world.steward.actor, rejected, 1, "Nobody works on Sundays")
    told = {each["mid"]: each for each in world.writer.call("init")["pending_saves"]}
    assert told.keys() == {waiting, rejected}
    assert told[waiting]["status_reason"] == "awaiting_approval"
    assert told[rejected]["reason"] == "Nobody works on Sundays"
    assert world.steward.call("init")["pending_saves"] == []


def test_global_rules_come_with_every_read_whatever_it_is_narrowed_to(world):
    in_global = {"domain": "global", "knowledge_type_id": RULE}
    rule = world.steward.save("Never share customer data.", **in_global)
    retired = world.steward.save("Never work from home.", **in_global)
    world.steward.call("update", mid=retired, status="INACTIVE")
    world.add("proposer", agent=True, **{"global": "read_write"}).save("Never say no.", **in_global)
    world.steward.save("Lunch is at noon.", domain="global", authority="policy")
    local = world.steward.save("Never park in the yard.", knowledge_type_id=RULE)
    narrow = {"domain": "north", "tags": ["none"], "max_chars": 1}
    for verb, payload in [
        ("init", {}),
        ("load", narrow),
        ("load", {"mid": local}),
        ("load", {"mode": "list", **narrow}),
        ("load", {"query": "yard", **narrow}),
        ("search", {"query": "yard", **narrow}),
    ]:
        rules = world.reader.call(verb, **payload)["global_rules"]
        assert [(each["mid"], each["content"]) for each in rules] == [(rule, "Never share customer data.")]


def corrections(member):
    return {each["mid"]: each["change"] for each in member.call("init")["corrections"]}


def test_corrections_are_what_the_caller_was_given_and_has_since_changed(world, time_machine):
    names = "edited", "superseded", "retired", "backdated", "tagged", "restored"
    mids = {name: world.writer.save(f"The {name} gate opens at nine.") for name in names}
    lapsing = world.writer.save("The side gate opens at nine.", expires_at=in_days(1))
    world.reader.call("load")
    world.colleague.call("load", mode="list")

    world.writer.call("update", mid=mids["edited"], content="It opens at ten.")
    successor = world.writer.save("It opens at noon.", supersedes=mids["superseded"])
    world.writer.call("update", mid=mids["retired"], status="INACTIVE")
    world.writer.call("update", mid=mids["backdated"], expires_at=in_days(-1))
    world.writer.call("update", mid=mids["tagged"], tags=["gate"])
    world.writer.call("update", mid=mids["restored"], status="INACTIVE")
    world.writer.call("update", mid=mids["restored"], status="APPROVED")
    time_machine.move_to(in_days(2))

    assert corrections(world.reader) == {
        mids["edited"]: "corrected",
        mids["superseded"]: "superseded",
        mids["retired"]: "retired",
        mids["backdated"]: "expired",
        lapsing: "expired",
    }
    assert successor in [each["superseded_by"] for each in world.reader.call("init")["corrections"]]
    assert corrections(world.colleague) == {}

    for mid in corrections(world.reader):
        world.reader.memory(mid)
    record_expiries()
    assert corrections(world.reader) == {}


def test_a_quotation_counts_as_given(world):
    mid = world.writer.save("The depot is in Lyon.")
    world.reader.call("search", query="Where is the depot?")
    world.writer.call("update", mid=mid, content="The depot is in Lille.")
    assert corrections(world.reader) == {mid: "corrected"}


def test_corrections_say_nothing_of_what_has_moved_out_of_reach(world):
    mid = world.writer.save("The depot is in Lyon.")
    world.reader.memory(mid)
    world.writer.call("update", mid=mid, domain="south", title="Secret move")
    assert corrections(world.reader) == {}
