from domains.models import Domain
from tests.api.helpers import error, in_days

CREATE, RENAME = {"action": "create_domain"}, {"action": "rename_domain"}
ADD, REMOVE = {"action": "add_user_domain"}, {"action": "remove_user_domain"}


def test_any_member_creates_a_domain_and_is_its_steward(world):
    names = {"domain_slug": "hr_2", "domain_name": "People"}
    reply = world.outsider.call("config", **CREATE, **names, restricted=True, reason="New team")
    assert reply["domain"] == {"slug": "hr_2", "name": "People", "scope": "steward"}
    created = Domain.history.get(organization=world.organization, slug="hr_2")
    assert (created.restricted, created.history_change_reason) == (True, "New team")
    world.outsider.save("Leave is 25 days.", domain="people")
    world.stranger.call("config", **CREATE, **names)


def test_slugs_are_plain(world):
    for slug in ("HR", "h r", "h-r", "é", "hr\n", "a" * 65, ""):
        response = world.writer.post("config", **CREATE, domain_slug=slug, domain_name="People")
        assert error(response) == (400, "invalid", "domain_slug"), slug


def test_no_two_domains_answer_to_one_name(world):
    world.steward.call("config", **RENAME, existing_domain="south", domain_slug="sud", domain_name="Midi")
    for slug, name, field in [
        ("north", "New", "domain_slug"),
        ("global", "New", "domain_slug"),
        ("south", "New", "domain_slug"),
        ("midi", "New", "domain_slug"),
        ("new", "NORTH", "domain_name"),
        ("new", "Mıdı", "domain_name"),
    ]:
        response = world.outsider.post("config", **CREATE, domain_slug=slug, domain_name=name)
        assert error(response) == (409, "domain_exists", field)


def test_former_slugs_keep_working(world):
    mid = world.writer.save("The depot is in Lyon.")
    world.steward.call("config", **RENAME, existing_domain="north", domain_slug="nord")
    reply = world.steward.call("config", **RENAME, existing_domain="north", domain_slug="n", domain_name="Up")
    assert reply["domain"] == {"slug": "n", "name": "Up", "scope": "steward"}
    assert [world.reader.mids(domain=name) for name in ("north", "nord", "n", "up")] == [[mid]] * 4
    assert world.reader.memory(mid)["domain"] == "n"
    world.steward.call("config", **RENAME, existing_domain="up", domain_slug="north")


def test_global_cannot_be_renamed(world):
    assert world.steward.refused("config", **RENAME, existing_domain="global", domain_name="All") == (
        403,
        "forbidden",
    )


def test_access_is_given_changed_and_taken_back_by_the_next_request(world):
    mid = world.writer.save("The depot is in Lyon.")
    guest, who = world.outsider, {"domain": "north", "user": world.outsider.name.upper()}
    reply = world.steward.call("config", **ADD, **who, scope="read_write", expires_at="2200-01-01")
    assert reply["grant"] == {"user": guest.name, "scope": "read_write", "expires_at": "2200-01-01T00:00:00Z"}
    guest.call("update", mid=mid, tags=["seen"])

    assert world.steward.call("config", **ADD, **who, scope="read_only")["grant"]["expires_at"]
    assert guest.refused("update", mid=mid, tags=[]) == (403, "forbidden")
    assert not world.steward.call("config", **ADD, **who, scope="read_only", expires_at="")["grant"][
        "expires_at"
    ]
    assert guest.mids(query="depot") == [mid]

    assert world.steward.call("config", **REMOVE, **who)["grant"]["scope"] is None
    assert guest.mids(query="depot") == []


def test_refusals(world):
    who = {"domain": "north", "user": world.outsider.name}
    stranger = who | {"user": world.stranger.name}
    for payload, refusal in [
        ({}, (400, "required", "action")),
        ({"action": "delete_domain"}, (400, "invalid", "action")),
        ({**CREATE, "domain_slug": "hr"}, (400, "required", "domain_name")),
        ({**CREATE, "domain_slug": "hr", "domain_name": " "}, (400, "invalid", "domain_name")),
        ({**RENAME, "existing_domain": "north"}, (400, "required", "domain_slug")),
        ({**ADD, **who}, (400, "required", "scope")),
        ({**ADD, **who, "scope": "owner"}, (400, "invalid", "scope")),
        ({**ADD, **who, "scope": "steward", "expires_at": in_days(-1)}, (400, "invalid", "expires_at")),
        ({**ADD, **stranger, "scope": "read_only"}, (404, "unknown_user", "user")),
        ({**REMOVE, **who, "scope": "read_only"}, (400, "unknown_key", "scope")),
        ({**REMOVE, **who}, (404, "not_found", "user")),
    ]:
        assert error(world.steward.post("config", **payload)) == refusal


def test_a_name_is_the_same_however_its_accents_are_composed(world):
    world.writer.call("config", **CREATE, domain_slug="bar", domain_name="Caf\xe9")
    world.writer.save("It opens at nine.", domain="CAFE\u0301")
    twin = {"domain_slug": "pub", "domain_name": "Cafe\u0301"}
    assert world.writer.refused("config", **CREATE, **twin) == (409, "domain_exists")
