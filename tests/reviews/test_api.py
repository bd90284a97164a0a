import pytest

from domains.actions.grants import revoke_grant
from tests.reviews.helpers import FORTNIGHT, MONTH, conflict, standing, the_review


def listed(member, **filters):
    return member.get("reviews", **filters).json()["results"]


def test_a_steward_lists_and_resolves_a_review(world):
    old, new = conflict(world)
    world.settle()

    [review] = listed(world.steward)
    assert (review["kind"], review["mids"], review["domain"]) == ("conflict", [old, new], "north")
    assert "30 days" in review["reason"]
    assert "keep_one" in review["decisions"]

    decision = {"decision": "keep_one", "keep": new, "reason": "New terms.", "versions": review["versions"]}
    assert world.steward.call(f"reviews/{review['id']}/resolve", **decision)["decision"] == "keep_one"
    assert standing(old, new) == ["superseded", "current"]
    assert listed(world.steward) == []
    assert world.steward.refused(f"reviews/{review['id']}/resolve", **decision) == (409, "already_closed")


def test_filters_narrow_and_pages_miss_nothing(world, monkeypatch):
    monkeypatch.setattr("api.pages.PER_PAGE", 2)
    phantoms = [world.writer.save("TBD", title=f"Plan {number}") for number in range(3)]
    conflict(world, domain="south")
    world.settle()

    first = world.compliance.get("reviews", kind="phantom").json()
    second = world.compliance.rest.get(first["next"]).json()
    assert [review["mids"][0] for review in first["results"] + second["results"]] == phantoms
    assert second["next"] is None
    assert [review["kind"] for review in listed(world.compliance, domain="South", kind="")] == ["conflict"]


@pytest.mark.parametrize(
    ("filters", "status"),
    [({"kind": "odd"}, 400), ({"domian": "north"}, 400), ({"after": "\0"}, 400), ({"domain": "west"}, 404)],
)
def test_a_wrong_filter_is_an_error_and_never_a_wider_list(world, filters, status):
    assert world.steward.get("reviews", **filters).status_code == status


def test_reviews_are_for_the_people_who_may_decide_them(world):
    conflict(world)
    path = f"reviews/{the_review(world).pk}/resolve"
    decision = {"decision": "retire", "reason": "Because.", "versions": {}}

    for member in (world.reader, world.auditor, world.administrator, world.superuser, world.stranger):
        assert listed(member) == []
        assert member.post(path, **decision).json() == member.post("reviews/none/resolve", **decision).json()
    bot = world.add("bot", agent=True, north="steward")
    assert listed(bot) == []
    assert bot.refused(path, **decision) == (403, "needs_person")


def test_a_review_is_hidden_the_moment_a_side_is_out_of_reach(world):
    local = world.add("local", north="steward", south="read_only")
    old = world.writer.save(FORTNIGHT, domain="south")
    world.writer.save(f"Supersedes {old}. {MONTH}")
    world.settle()
    assert len(listed(local)) == 1

    revoke_grant(world.operator, local.user, "south")
    assert listed(local) == []


def test_a_move_hides_a_review_before_the_worker_has_run(world):
    local = world.add("local", north="steward")
    old, _ = conflict(world)
    world.settle()
    world.writer.call("update", mid=old, domain="south")

    assert listed(local) == []


def test_both_endpoints_are_in_the_schema(world):
    paths = world.steward.get("schema").json()["paths"]

    assert {"/api/v1/reviews/", "/api/v1/reviews/{review_id}/resolve/"} <= paths.keys()
