import pytest

from cerebro.errors import Conflict, Forbidden, Invalid, NotFound
from governance.actions.bulk_decisions import decide_all
from governance.actions.decisions import assign, decide
from governance.models import Review
from tests.cast import RULE
from tests.reviews.helpers import (
    ALLOWED,
    FORBIDDEN,
    FORTNIGHT,
    MONTH,
    conflict,
    findings,
    open_reviews,
    resolve,
    standing,
    the_review,
    versions,
)


def test_keeping_one_supersedes_the_other_on_the_record(world):
    old, new = conflict(world)
    review = resolve(world.steward, the_review(world), "keep_one", keep=new)

    assert world.reader.memory(old)["superseded_by"] == new
    assert world.reader.memory(new)["disputed_by"] == []
    version = Review.history.filter(id=review.pk).first()
    assert (version.event, version.history_user) == ("review.decided", world.steward.user)
    assert version.history_change_reason == "Checked with the owner."
    assert world.entries.get(seq=version.ledger_seq).state["resolution"] == "keep_one"
    world.verify_chain()


@pytest.mark.parametrize(("decision", "outcome"), [("keep_both", "current"), ("retire", "retired")])
def test_a_decision_on_both_sides_ends_their_dispute(world, decision, outcome):
    old, new = conflict(world)
    resolve(world.compliance, the_review(world), decision)

    assert standing(old, new) == [outcome, outcome]
    assert world.reader.memory(old)["disputed_by"] == []
    assert findings(world) == []


def test_merging_keeps_the_highest_authority_and_all_tags_and_references(world):
    old = world.writer.save(
        FORTNIGHT, tags=["a"], authority="team", references=[{"url": "https://a.example"}]
    )
    new = world.writer.save(MONTH, tags=["b", "a"])
    content = "Members have 30 days for a refund, and others 14."
    resolve(world.steward, the_review(world), "merge", title="Refunds", content=content)

    [merged] = world.reader.call("load", domain="north")["memories"]
    assert (merged["content"], merged["authority"], merged["tags"]) == (content, "official", ["a", "b"])
    assert merged["references"] == [{"url": "https://a.example"}]
    assert standing(old, new) == ["merged", "merged"]
    assert world.reader.memory(old)["superseded_by"] == merged["mid"]


@pytest.mark.parametrize(
    ("decision", "details"),
    [
        ("approve", {}),
        ("keep_one", {}),
        ("keep_one", {"keep": "mid_other"}),
        ("retire", {"keep": "mid_other"}),
        ("merge", {"title": "Refunds", "content": "TBD"}),
        ("merge", {"title": "Refunds", "content": " "}),
        ("merge", {"title": MONTH, "content": MONTH}),
    ],
)
def test_a_decision_that_does_not_fit_changes_nothing(world, decision, details):
    conflict(world)
    review, steward = the_review(world), world.steward
    seq = world.ledger.seq

    with pytest.raises(Invalid):
        resolve(steward, review, decision, **details)
    assert world.ledger.seq == seq


@pytest.mark.parametrize(
    ("decision", "outcome"),
    [
        ("approve", ["superseded", "current"]),
        ("keep_both", ["current", "current"]),
        ("reject", ["current", "rejected"]),
    ],
)
@pytest.mark.parametrize("authority", ["informal", "policy"])
def test_deciding_on_a_replacement_that_was_held_back(world, authority, decision, outcome):
    old = world.writer.save(FORTNIGHT)
    new = world.writer.save(MONTH, authority=authority, supersedes=old)
    resolve(world.steward, the_review(world), decision)

    assert standing(old, new) == outcome
    assert findings(world) == []


def test_an_approval_fails_if_what_it_replaces_has_changed(world):
    old = world.writer.save(FORTNIGHT)
    world.writer.save(MONTH, authority="policy", supersedes=old)
    world.writer.call("update", mid=old, content="The refund window is 21 days.")

    with pytest.raises(Conflict, match="replaces has changed"):
        resolve(world.steward, the_review(world), "approve")


def test_a_decision_is_tied_to_the_versions_that_were_shown(world):
    rule = world.writer.save("Visitors sign in.", authority="policy")
    review = the_review(world)
    world.writer.call("update", mid=rule, content="Visitors get the keys.")

    for seen in ({rule: 1}, {rule: 2}, {}):
        with pytest.raises(Conflict, match="changed since"):
            decide(world.steward.actor, review.pk, "approve", "Fine.", seen)
    assert standing(rule) == ["awaiting_approval"]


def test_a_review_is_decided_once_and_with_a_reason(world):
    conflict(world)
    review = the_review(world)
    with pytest.raises(Invalid, match="reason"):
        decide(world.steward.actor, review.pk, "keep_both", " ", versions(review))
    resolve(world.steward, review, "keep_both")
    with pytest.raises(Conflict, match="no longer open"):
        resolve(world.compliance, review, "retire")


def test_only_a_person_who_governs_the_domain_decides(world):
    conflict(world)
    review = the_review(world)
    others = ["reader", "auditor", "administrator", "superuser", "stranger"]

    for member in [*(getattr(world, name) for name in others), world.add("scribe", north="read_write")]:
        with pytest.raises(NotFound):
            resolve(member, review, "retire")
    with pytest.raises(Forbidden):
        resolve(world.add("bot", agent=True, north="steward"), review, "retire")


def test_a_domain_s_steward_cannot_bring_down_a_global_rule(world):
    rule = world.steward.save(FORBIDDEN, domain="global", knowledge_type_id=RULE)
    memory = world.writer.save(ALLOWED)
    local, review = world.add("local", north="steward"), the_review(world)

    for decision, details in (("keep_one", {"keep": memory}), ("retire", {})):
        with pytest.raises(Forbidden):
            resolve(local, review, decision, **details)
    resolve(local, review, "keep_one", keep=rule)
    assert standing(rule, memory) == ["current", "superseded"]


def test_a_review_is_assigned_only_to_someone_who_may_decide_it(world):
    conflict(world)
    review = the_review(world)

    for member in (world.reader, world.writer, world.stranger):
        with pytest.raises(Invalid):
            assign(world.steward.actor, review.pk, member.user)
    assign(world.steward.actor, review.pk, world.compliance.user)
    assert the_review(world).assignee == world.compliance.user


def decide_everything(world, decision):
    reviews = open_reviews(world)
    seen = {mid: version for review in reviews for mid, version in versions(review).items()}
    return decide_all(world.steward.actor, [review.pk for review in reviews], decision, "Tidied.", seen)


def test_bulk_decisions_pass_over_what_an_earlier_one_settled(world):
    mids = [*conflict(world), world.writer.save("The refund window is 45 days.")]
    assert len(findings(world)) == 3

    assert decide_everything(world, "keep_newest") == 2
    assert standing(*mids) == ["superseded", "superseded", "current"]


def test_bulk_decisions_are_all_or_nothing(world):
    rule = world.writer.save("Visitors sign in.", authority="policy")
    conflict(world)

    with pytest.raises(Invalid):
        decide_everything(world, "approve")
    assert standing(rule) == ["awaiting_approval"]
