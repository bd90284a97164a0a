"""Every kind of caller against every verb and endpoint: exactly what they get, and what they may do."""

import re
from datetime import datetime

import pytest
from django.db import transaction

from domains.actions.grants import give_grant, revoke_grant
from domains.actions.roles import give_role
from domains.actions.teams import create_team, join_team, leave_team
from domains.models import Role, Scope
from tests.api.helpers import NO_SUCH_MID, in_days
from tests.cast import RULE, World, draft

CURRENT = {"north", "south", "global", "private"}
NORTH, EVERYONE = {"north", "retired", "global"}, {"global"}
SHARED = NORTH | {"south"}

# For each caller: the memories that they can load by mid, and their scope in `north`.
CALLERS = {
    "writer": (SHARED | {"private", "pending"}, "read_write"),
    "steward": (SHARED | {"pending"}, "steward"),
    "agent steward": (NORTH, "steward"),
    "colleague": (NORTH, "read_write"),
    "reader": (NORTH, "read_only"),
    "team member": (NORTH, "read_write"),
    "left the team": (EVERYONE, None),
    "team revoked": (EVERYONE, None),
    "expired": (EVERYONE, None),
    "revoked": (EVERYONE, None),
    "outsider": (EVERYONE, None),
    "superuser": (EVERYONE, None),
    "administrator": (EVERYONE, None),
    "compliance": (EVERYONE, None),
    "auditor": (EVERYONE, None),
    "auditor of south": (EVERYONE, None),
    "stranger": (set(), "own"),
}
# Roles widen history, which is a governance endpoint, and no verb.
HISTORY = {"compliance": SHARED | {"pending"}, "auditor": SHARED, "auditor of south": {"south", "global"}}


def member_named(world, name, time_machine):
    if " " not in name and name not in ("expired", "revoked"):
        return getattr(world, name)
    member, operator = world.add("caller", agent=name != "auditor of south"), world.operator
    holder = member.user
    if name == "auditor of south":
        give_role(operator, holder, Role.AUDITOR, domain=world.south)
        return member
    if "team" in name:
        holder = create_team(operator, "Kite")
        membership = join_team(operator, holder, member.user)
    scope = Scope.READ_WRITE if "team" in name else Scope.STEWARD
    end = datetime.fromisoformat(in_days(1))
    give_grant(operator, holder, "north", scope, expires_at=end)
    assert len(member.call("init")["domain"]) == 2  # Whatever this request might cache must not outlive it.
    if name == "expired":
        time_machine.move_to(end, tick=False)
    if name == "left the team":
        leave_team(operator, membership)
    if "revoked" in name:
        revoke_grant(operator, holder, "north")
    return member


def with_memories():
    world = World()

    def save(name, author=world.writer, **fields):
        return author.save(f"Orchid rollout is paused, says note {name}.", **fields)

    saved = {
        "north": save("north"),
        "south": save("south", domain="south"),
        "global": save("global", world.steward, domain="global"),
        "private": save("private", scope="private"),
        "pending": save("pending", knowledge_type_id=RULE),
        "retired": save("retired"),
    }
    world.writer.call("update", mid=saved["retired"], status="INACTIVE")
    return world, saved


def attempt(member, endpoint, **payload):
    """The response to a request, whose effects are undone."""
    with transaction.atomic():
        response = member.post(endpoint, **payload)
        transaction.set_rollback(True)
    return response


def naming(member, mid):
    """The responses to all the ways of naming a memory, from a domain that the member may write to."""
    return [
        member.post("load", mid=mid),
        member.post("load", mid=mid, as_of="2200-01-01"),
        attempt(member, "update", mid=mid, tags=["x"]),
        attempt(member, "update", mid=mid, status="INACTIVE", if_content_hash="0"),
        attempt(member, "save", **draft("A child.", domain="own", parent_mid=mid)),
        attempt(member, "save", **draft("A successor.", domain="own", supersedes=mid)),
    ]


def as_seen(responses):
    return [(response.status_code, response.text) for response in responses]


@pytest.mark.parametrize("name", CALLERS)
def test_who_gets_and_does_what(stage, name, time_machine):
    world, mids = stage(with_memories)
    member, (readable, scope) = member_named(world, name, time_machine), CALLERS[name]
    member.call("config", action="create_domain", domain_slug="own", domain_name="Own")

    def named_in(response):
        assert response.status_code == 200
        by_mid = {name for name, mid in mids.items() if mid in response.text}
        assert set(re.findall(r"says note (\w+)", response.text)) <= by_mid
        return by_mid

    for verb, payload in [
        ("load", {}),
        ("load", {"mode": "list"}),
        ("load", {"mode": "list", "as_of": "2200-01-01"}),
        ("load", {"query": "orchid rollout"}),
        ("load", {"query": "orchid rollout", "tier": "hot"}),
        ("search", {"query": "Is the orchid rollout paused?"}),
    ]:
        assert named_in(member.post(verb, **payload)) == readable & CURRENT, (verb, payload)
    assert named_in(member.post("init")) == readable & CURRENT | ({"pending"} if name == "writer" else set())

    nonexistent = as_seen(naming(member, NO_SUCH_MID))
    no_history = as_seen([member.get(f"memories/{NO_SUCH_MID}/history")])
    assert {status for status, _ in nonexistent + no_history} == {404}
    for memory, mid in mids.items():
        if memory in readable:
            assert named_in(member.post("load", mid=mid)) == {memory}
        else:
            assert as_seen(naming(member, mid)) == nonexistent, memory
        history = member.get(f"memories/{mid}/history")
        if memory in HISTORY.get(name, readable):
            assert named_in(history) == {memory}
        else:
            assert as_seen([history]) == no_history, memory

    if scope != "own":
        assert rights_in_north(world, member, mids["north"]) == RIGHTS[scope]


RIGHTS = {
    None: [404] * 9,
    "read_only": [200, *[403] * 8],
    "read_write": [200, 201, 201, 200, 200, 200, 403, 403, 403],
    "steward": [200, 201, 201, *[200] * 6],
}


def rights_in_north(world, member, mid):
    add = {"action": "add_user_domain", "domain": "north", "user": world.add("newcomer").name}
    remove = {
        "action": "remove_user_domain",
        "domain": "north",
        "user": world.add("old", north="read_only").name,
    }
    requests = [
        ("search", {"query": "orchid", "domain": "north"}),
        ("save", draft("New.")),
        ("save", draft("Newer.", domain="own", supersedes=mid)),
        ("update", {"mid": mid, "content": "Changed."}),
        ("update", {"mid": mid, "domain": "own"}),
        ("config", add | {"scope": "read_write"}),
        ("config", add | {"scope": "steward"}),
        ("config", remove),
        ("config", {"action": "rename_domain", "existing_domain": "north", "domain_name": "Nord"}),
    ]
    statuses = [attempt(member, verb, **payload).status_code for verb, payload in requests]
    [in_batch] = attempt(member, "memories/batch", memories=[draft("New.")]).json()["results"]
    assert ("mid" in in_batch) == (statuses[1] == 201)
    return statuses


def test_a_hidden_domain_is_refused_as_one_that_does_not_exist(world):
    own = world.colleague.save("The depot is in Lyon.")

    def refusals():
        who = {"domain": "payroll", "user": world.reader.name}
        return as_seen(
            world.colleague.post(verb, **payload)
            for verb, payload in [
                ("load", {"domain": "payroll"}),
                ("search", {"query": "pay", "domain": "payrol"}),
                ("save", draft("Pay is monthly.", domain="payroll")),
                ("update", {"mid": own, "domain": "payroll"}),
                ("config", {"action": "rename_domain", "existing_domain": "payroll", "domain_name": "Pay"}),
                ("config", {"action": "add_user_domain", "scope": "read_only", **who}),
                ("config", {"action": "remove_user_domain", **who}),
            ]
        )

    before = refusals()
    world.steward.call("config", action="create_domain", domain_slug="payroll", domain_name="Payroll")
    assert refusals() == before
    assert {status for status, _ in before} == {404}


def test_links_to_hidden_memories_look_like_no_link(world):
    parent = world.writer.save("My own plan.", scope="private")
    first = world.writer.save("The price is 80.", domain="south")
    middle = world.writer.save("The price is 90.", parent_mid=parent, supersedes=first)
    last = world.writer.save("The price is 95.", domain="south", supersedes=middle)
    links = {"parent_mid": parent, "supersedes": first, "superseded_by": last}
    assert world.writer.memory(middle).items() >= links.items()
    assert world.colleague.memory(middle).items() >= dict.fromkeys(links).items()
    for response in (
        world.colleague.get(f"memories/{middle}/history"),
        world.colleague.post("save", **draft("The price is 99.", supersedes=middle)),
        world.colleague.post("update", mid=middle, parent_mid=""),
    ):
        assert not any(mid in response.text for mid in links.values())
    assert response.json()["updated_fields"] == []


def test_a_duplicate_does_not_give_away_a_hidden_link(world):
    hidden = world.writer.save("The price is 80.", domain="south")
    mid = world.writer.save("The price is 90.", parent_mid=hidden, supersedes=hidden)
    assert world.colleague.save("The price is 90.") == mid
    guesses = [
        world.colleague.post("save", **draft("The price is 90.", supersedes=m)) for m in (hidden, NO_SUCH_MID)
    ]
    assert as_seen(guesses[:1]) == as_seen(guesses[1:])


def test_what_is_hidden_has_no_effect_on_scores(world):
    world.writer.save("The orchid rollout starts in May.")
    world.writer.save("The tulip rollout starts in June.")
    world.settle()
    before = world.reader.call("load", query="orchid rollout")
    world.writer.save("Orchid, orchid, orchid.", domain="south")
    world.writer.save("Orchid rollout is paused", scope="private")
    world.writer.save("Never mention the orchid.", authority="policy")
    world.stranger.save("Orchid rollout.")
    world.settle()
    assert world.reader.call("load", query="orchid rollout") == before


def test_private_memory_needs_a_live_grant_on_its_domain(world):
    mid = world.writer.save("Orchid rollout is paused", scope="private")
    revoke_grant(world.operator, world.writer.user, "north")
    assert world.writer.refused("load", mid=mid) == (404, "not_found")
    assert world.writer.mids(query="orchid") == world.writer.mids(scope="private") == []
    give_grant(world.operator, world.writer.user, "north", Scope.READ_ONLY)
    assert world.writer.mids(query="orchid") == [mid]
