"""Who sees exactly what. The sweeps visit every page of the admin, whichever app added it."""

import re
from types import SimpleNamespace

import pytest
from django.contrib.admin.models import LogEntry

from domains.actions.grants import give_grant, revoke_grant
from domains.actions.roles import give_role
from domains.actions.teams import create_team
from domains.actions.users import set_active
from domains.models import Domain, Grant, Role, RoleAssignment, Scope, Token
from tests.admin.pages import every_address, listed, mids_on, routes, text_of, url
from tests.cast import RULE, World

EVERYTHING = {"global", "north", "south", "retired", "moved", "pending"}
READS = {
    "outsider": {"global"},
    "superuser": {"global"},
    "administrator": {"global"},
    "stranger": set(),
    "reader": {"global", "north", "retired", "moved"},
    "editor": {"global", "north", "retired", "moved"},
    "south_auditor": {"global", "south"},
    "auditor": EVERYTHING - {"pending"},
    "steward": EVERYTHING,
    "compliance": EVERYTHING,
}
# Each memory has a word of its own, in its title, content and tags.
WORDS = {
    "global": "quillfern",
    "north": "marrowgate",
    "south": "tindlewick",
    "retired": "ashpolder",
    "moved": "brontelle",
    "pending": "vexmoor",
    "private": "orchidrel",
    "before_move": "sablecrest",
}
SEES_DOMAINS = dict.fromkeys(READS, frozenset({"global", "north", "south"})) | {
    "outsider": {"global"},
    "superuser": {"global"},
    "stranger": set(),
    "reader": {"global", "north"},
    "editor": {"global", "north"},
    "south_auditor": {"global", "south"},
}


def stock(world):
    def save(member, key, **fields):
        return member.save(f"The {WORDS[key]} rollout is paused.", tags=[WORDS[key]], **fields)

    world.editor = world.add("editor", north=Scope.READ_WRITE)
    world.south_auditor = world.add("south-auditor")
    give_role(world.operator, world.south_auditor.user, Role.AUDITOR, domain=world.south)
    give_grant(world.operator, create_team(world.operator, "Kite"), "south", Scope.READ_ONLY)
    writer = world.writer
    mids = {"global": save(world.steward, "global", domain="global")}
    mids["south"] = save(writer, "south", domain="south")
    mids["north"] = save(writer, "north", parent_mid=mids["south"])
    mids["private"] = save(writer, "private", scope="private", parent_mid=mids["north"])
    mids["pending"] = save(writer, "pending", knowledge_type_id=RULE, parent_mid=mids["north"])
    mids["retired"] = save(writer, "retired")
    writer.call("update", mid=mids["retired"], status="INACTIVE")
    mids["moved"] = save(writer, "before_move", domain="south")
    moved = WORDS["moved"]
    writer.call("update", mid=mids["moved"], domain="north", title=moved, content=moved, tags=[moved])
    writer.call("update", mid=mids["north"], metadata={"a": 1})
    writer.memory(mids["private"])
    world.settle()
    return mids


def stock_and_find_pages():
    world = World()
    mids = stock(world)
    assert all(getattr(world, who).admin for who in READS)
    linked = [mids[key] for key in ("private", "north", "moved", "pending")]
    addresses = every_address(
        world.steward, world.administrator, world.compliance, memory=linked, domain=[world.north, world.south]
    )
    addresses += [url("memories_memory_change", mid) for mid in mids.values() if mid not in linked]
    return SimpleNamespace(world=world, mids=mids, addresses=addresses)


@pytest.fixture
def stocked(stage):
    return stage(stock_and_find_pages)


# The superuser is an outsider with a flag, and the editor a reader who opens more pages.
@pytest.mark.parametrize("who", [who for who in READS if who not in ("outsider", "reader")])
def test_no_page_shows_what_a_person_may_not_read(stocked, who):
    world, mids = stocked.world, stocked.mids
    member = getattr(world, who)
    expected = READS[who] | ({"before_move"} if READS[who] >= {"south", "moved"} else set())
    question = {"q": "Which rollout is paused?"}
    searches = [url("ask", **question), url("memories_memory_changelist", status="all", **question)]
    seen = set()
    for address in [*stocked.addresses, *searches]:
        response = member.admin.get(address, follow=True)
        assert response.status_code < 500, address
        html = text_of(response)
        here = {key for key, word in WORDS.items() if word in html}
        here |= {key for key, mid in mids.items() if mid in html and mid not in address}
        assert here <= expected, address
        seen |= here
    assert seen == expected


@pytest.mark.parametrize("who", READS)
def test_lists_filters_and_rows_show_exactly_what_is_granted(stocked, who):
    world, mids = stocked.world, stocked.mids
    member, readable = getattr(world, who), {mids[key] for key in READS[who]}
    current = readable - {mids["retired"], mids["pending"]}

    assert set(listed(member, "memories_memory", status="all")) == readable
    assert set(listed(member, "memories_memory")) == current
    assert set(listed(member, "memories_memory", q="rollout paused brontelle")) == current
    assert set(listed(member, "memories_memory", domain=world.south.pk)) == readable & {mids["south"]}
    assert set(listed(member, "memories_memory", author=world.writer.user.pk)) == current - {mids["global"]}
    for page in ("change", "history"):
        opened = {
            m for m in mids.values() if member.admin.get(url(f"memories_memory_{page}", m)).status_code == 200
        }
        assert opened == readable
    assert {mid for mid in mids.values() if listed(member, "memories_memory", q=mid)} == readable

    ours = {domain.slug: domain.pk for domain in Domain.objects.filter(organization=world.organization)}
    domains = {ours[slug] for slug in SEES_DOMAINS[who]}
    assert set(listed(member, "domains_domain")) & set(ours.values()) == domains
    grants = Grant.objects.filter(organization=world.organization)
    assert {g.content_object_id for g in grants.filter(pk__in=listed(member, "domains_grant"))} == domains
    assert bool(listed(member, "domains_teamgrant")) == (world.south.pk in domains)
    for name in ("memories_memory_changelist", "domains_grant_changelist", "domains_grant_add", "ask"):
        assert (
            set(re.findall(r"dom_\w+", text_of(member.admin.get(url(name))))) & set(ours.values()) <= domains
        )
    assert (world.writer.user.pk in listed(member, "domains_user")) == (who != "stranger")
    tokens = Token.objects.filter(pk__in=listed(member, "domains_token"), organization=world.organization)
    holders = {"administrator": {world.steward.user, world.writer.user}, "steward": {world.steward.user}}
    assert {token.user for token in tokens} == holders.get(who, set())


def test_pages_open_only_to_their_roles(stocked):
    world, north = stocked.world, stocked.mids["north"]
    grant = Grant.objects.get(user=world.writer.user, content_object=world.north)
    roles = {"administrator", "compliance", "auditor", "south_auditor"}
    expected = {
        url("ledger"): roles - {"administrator"},
        url("domains_roleassignment_changelist"): roles,
        url("organization"): {"administrator"},
        url("domains_user_add"): {"administrator"},
        url("domains_team_add"): {"administrator"},
        url("domains_roleassignment_add"): {"administrator"},
        url("memories_knowledgetype_add"): {"administrator"},
        url("domains_user_deactivate", world.writer.user): {"administrator"},
        url("domains_domain_edit", world.north): {"administrator", "steward"},
        url("domains_grant_edit", grant): {"administrator", "steward"},
        url("domains_grant_revoke", grant): {"administrator", "steward", "compliance"},
        url("memories_memory_add"): {"editor", "steward"},
        url("memories_memory_correct", north): {"editor", "steward"},
        url("memories_memory_retire", north): {"editor", "steward", "compliance"},
        url("memories_memory_restore", stocked.mids["retired"]): {"steward", "compliance"},
        url("memories_memory_approve", stocked.mids["pending"]): {"steward", "compliance"},
    }
    members = {who: getattr(world, who) for who in READS.keys() - {"stranger"}}
    for address, allowed in expected.items():
        assert {who for who, m in members.items() if m.admin.get(address).status_code == 200} == allowed, (
            address
        )
        entries = world.ledger.seq
        for who in members.keys() - allowed:
            sent = {"_step": "confirm", "reason": "Because", "version": 1}
            assert members[who].admin.post(address, sent).status_code in (403, 404), (address, who)
        assert world.ledger.seq == entries


def test_the_ledger_and_the_roles_hide_what_is_hidden_elsewhere(stocked):
    world, mids = stocked.world, stocked.mids
    for who in ("auditor", "compliance", "south_auditor"):
        page = getattr(world, who).admin.get(url("ledger"))
        assert mids_on(page) == {mids[key] for key in READS[who]}
    assert world.north.pk not in text_of(page)
    assert not world.compliance.admin.get(url("ledger", subject=mids["private"])).context["entries"]

    confined = give_role(world.operator, world.reader.user, Role.AUDITOR, domain=world.north)
    ours = set(RoleAssignment.objects.filter(organization=world.organization).values_list("pk", flat=True))
    assert set(listed(world.auditor, "domains_roleassignment")) == ours
    assert set(listed(world.south_auditor, "domains_roleassignment")) == ours - {confined.pk}
    assert not ours & set(listed(world.stranger, "domains_roleassignment"))


def test_a_hidden_memory_looks_like_one_that_does_not_exist(stocked):
    def page(mid):
        response = stocked.world.compliance.admin.get(url("memories_memory_change", mid))
        return response.status_code, re.sub(r'value="\w{64}"', "", text_of(response))

    assert page(stocked.mids["private"]) == page("mid_" + "0" * 24)


@pytest.mark.parametrize("lookup", ["parent__title__startswith", "scope", "children__scope", "_to_field"])
def test_a_list_takes_only_its_own_filters(world, lookup):
    assert world.steward.admin.get(url("memories_memory_changelist", **{lookup: "x"})).status_code == 400


def test_djangos_own_ways_to_read_and_write_do_not_exist(world):
    mid = world.writer.save("Depot is in Lyon.")
    admin, memory = world.superuser.admin, url("memories_memory_change", mid)
    for path in ("autocomplete", "search", "r/1/1", "auth/group", "django_q/schedule", "guardian"):
        assert admin.get(f"/admin/{path}/").status_code == 404
    for path in ("delete/", "change/", "history/1/"):
        assert world.steward.admin.post(memory + path, {"post": "yes"}).status_code == 404
    for address in (memory, memory + "history/", url("memories_memory_changelist")):
        sent = {"action": "delete_selected", "_selected_action": mid, "title": "Changed"}
        assert world.steward.admin.post(address, sent).status_code == 405
    assert world.writer.memory(mid)["version"] == 1
    assert not LogEntry.objects.exists()


def test_only_an_active_person_is_let_in(world, client):
    mid = world.writer.save("Depot is in Lyon.")
    assert listed(world.reader, "memories_memory") == [mid]
    revoke_grant(world.operator, world.reader.user, "north")
    assert listed(world.reader, "memories_memory") == []

    set_active(world.operator, world.reader.user, False)
    for name, arguments in routes():
        for visitor in (client, world.reader.admin, world.writer.admin):
            assert visitor.get(url(name, *["1"] * arguments)).url.startswith(url("login")), name
