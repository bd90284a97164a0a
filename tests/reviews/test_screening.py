"""What opens a review."""

import pytest

from governance.models import Review
from governance.reviews import neighbours
from governance.tasks import screening
from ledger import followers
from ledger.models import Cursor, Ledger
from ledger.tenancy import tenant
from memories.models import Space
from memories.search import spaces
from tests.cast import RULE, draft
from tests.reviews.helpers import (
    ALLOWED,
    FORBIDDEN,
    FORTNIGHT,
    HOLLOW,
    MONTH,
    conflict,
    findings,
    open_reviews,
    standing,
    the_review,
)


def cursor(world, follower):
    return Cursor.objects.filter(organization_id=world.organization.pk, follower=follower)


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize(
    "texts",
    [
        (ALLOWED, FORBIDDEN),
        ("Contractors may use the staging database.", "Contractors may not use the staging database."),
        (FORTNIGHT, MONTH),
    ],
)
def test_a_contradiction_leaves_both_on_record_with_a_conflict_open(world, texts, apart):
    first = world.writer.save(texts[0])
    if apart:
        world.settle()
    second = world.writer.save(texts[1])

    assert findings(world) == [("conflict", [first, second])]
    assert set(world.reader.mids(domain="north")) == {first, second}
    assert world.reader.memory(first)["disputed_by"] == [second]
    assert world.reader.memory(second)["disputed_by"] == [first]
    world.verify_chain()


@pytest.mark.parametrize(
    "texts",
    [
        ("Team Kite owns billing", "Team Kite runs the on-call rota"),
        ("The Lyon depot opens at 6:00.", "The Lyon depot has 14 loading bays."),
        ("Orlane Foods pays within 30 days.", "Brisk Mills pays within 60 days."),
    ],
)
def test_facts_that_can_both_be_true_open_nothing(world, texts):
    mids = [world.writer.save(text) for text in texts]

    assert findings(world) == []
    assert standing(*mids) == ["current", "current"]


@pytest.mark.parametrize("asks_again", [False, True])
def test_an_answer_saved_back_ten_times_is_one_review(world, asks_again):
    world.writer.save(FORTNIGHT)
    copies = []
    for number in range(10):
        if asks_again or not copies:
            world.settle()
            answer = world.writer.call("search", query="How long is the refund window?")["answer"]
        copies.append(world.writer.save(answer, title=f"Refund note {number}"))

    assert findings(world) == [("duplicate", copies)]


def test_copies_join_one_review_whether_they_come_together_or_not(world):
    titles = ["Refunds", "Refund window", "Returning money", "How long refunds take", "About refunds"]
    copies = [world.writer.save(FORTNIGHT, title=title) for title in titles[:3]]
    review = the_review(world)
    copies += [world.writer.save("The refund window is 2 weeks.", title=title) for title in titles[3:]]

    assert the_review(world).pk == review.pk
    assert findings(world) == [("duplicate", copies)]


def test_a_flood_of_copies_is_spread_over_reviews_that_miss_none(world, monkeypatch):
    monkeypatch.setattr("governance.actions.findings.MOST_COPIES", 8)
    batch = [draft(FORTNIGHT, title="Refunds" + "!" * number) for number in range(20)]
    mids = {result["mid"] for result in world.writer.call("memories/batch", memories=batch)["results"]}

    groups = [set(review.mids) for review in open_reviews(world)]
    assert set().union(*groups) == mids
    assert len(groups) == 3


def test_domains_are_screened_apart(world):
    world.writer.save(FORTNIGHT)
    world.writer.save(MONTH, domain="south")
    world.stranger.save(MONTH)
    world.stranger.world.settle()

    assert findings(world) == []


@pytest.mark.parametrize("rule_first", [True, False])
def test_a_global_rule_is_held_against_every_domain(world, rule_first):
    def rule():
        return world.steward.save(FORBIDDEN, domain="global", knowledge_type_id=RULE)

    mids = [rule()] if rule_first else []
    world.settle()
    mids.append(world.writer.save(ALLOWED, domain="south"))
    world.settle()
    mids += [] if rule_first else [rule()]

    review = the_review(world)
    assert (review.kind, review.mids, review.domain_id) == ("conflict", mids, world.south.pk)


def test_private_memory_is_never_screened(world):
    world.writer.save(FORTNIGHT)
    for content in (MONTH, "TBD", HOLLOW, "The refund window is 2 weeks."):
        world.writer.save(content, scope="private")
    private = world.writer.save(ALLOWED, scope="private")
    world.writer.save(FORBIDDEN)
    world.writer.save(f"Supersedes {private}. Parking is free.")
    rule = world.writer.save("Badges are worn.", supersedes=private, authority="policy")

    assert findings(world) == [("approval", [rule])]


def test_memories_about_two_people_are_not_compared(world):
    world.writer.save(FORTNIGHT, subject="Ada Quill")
    world.writer.save(MONTH, subject="Bo Rennet")

    assert findings(world) == []


def test_what_is_held_back_gets_a_review_of_its_kind(world):
    official = world.writer.save(FORTNIGHT)
    refused = world.writer.save(MONTH, authority="informal", supersedes=official)
    rule = world.writer.save("Visitors sign in.", knowledge_type_id=RULE)
    placeholder = world.writer.save("TBD")
    hollow = world.writer.save(HOLLOW)

    assert findings(world) == [
        ("conflict", [official, refused]),
        ("approval", [rule]),
        ("phantom", [placeholder]),
        ("phantom", [hollow]),
    ]
    assert standing(official, hollow) == ["current", "current"]
    assert world.writer.memory(refused)["disputed_by"] == [official]
    assert world.reader.memory(official)["disputed_by"] == []


def test_supersession_in_words_is_one_conflict_and_retires_nothing(world):
    old = world.writer.save(FORTNIGHT)
    new = world.writer.save(f"Supersedes {old}. {MONTH}")

    assert findings(world) == [("conflict", [old, new])]
    assert standing(old, new) == ["current", "current"]


def test_naming_a_memory_that_the_author_cannot_read_does_nothing(world):
    hidden = world.writer.save(FORTNIGHT, domain="south")
    world.colleague.save(f"Supersedes {hidden}. Parking is free.")

    assert findings(world) == []


def test_a_corrected_or_moved_memory_is_screened_against_later_ones(world):
    corrected, moved = world.writer.save("Parking is free."), world.writer.save(ALLOWED, domain="south")
    month, forbidden = world.writer.save(MONTH), world.writer.save(FORBIDDEN)
    assert findings(world) == []

    world.writer.call("update", mid=corrected, title="Refunds", content=FORTNIGHT)
    world.writer.call("update", mid=moved, domain="north")
    assert findings(world) == [("conflict", [corrected, month]), ("conflict", [moved, forbidden])]


def test_a_large_shelf_is_searched_through_its_index(world, monkeypatch):
    monkeypatch.setattr("memories.search.vectors.SCANNED_EXACTLY", 0)
    monkeypatch.setattr(neighbours, "ROWS_PER_SEARCH", 0)
    world.writer.save(MONTH, domain="south")
    mids = conflict(world)

    assert findings(world) == [("conflict", list(mids))]


def test_screening_waits_for_vectors_and_counts_in_the_backlog(world):
    world.settle()
    conflict(world)
    followers.catch_up("screening", world.organization.pk)
    assert cursor(world, "screening").get().seq == world.ledger.seq - 2

    others = Cursor.objects.filter(organization_id=world.organization.pk).exclude(follower="screening")
    others.update(seq=world.ledger.seq)
    assert world.writer.get("status").json()["backlog"] == 2


def test_without_a_model_it_screens_by_words_and_again_once_there_is_one(world):
    space = Space.objects.get(active=True)
    Space.objects.update(active=False)
    old, new = conflict(world)
    reworded = [
        world.writer.save("An admin can restore a deleted project.", title="Trash"),
        world.writer.save("Deleted projects are brought back by admins.", title="Recovery"),
    ]
    followers.create_cursors()
    for _ in range(2):
        followers.catch_up("screening", world.organization.pk)
    assert world.reader.memory(old)["disputed_by"] == [new]
    assert Review.objects.filter(organization=world.organization).count() == 1

    spaces.activate(space)
    assert findings(world) == [("conflict", [old, new]), ("duplicate", reworded)]


def test_screening_everything_again_changes_nothing(world):
    conflict(world)
    world.writer.save("TBD")
    world.writer.save("The refund window is 2 weeks.")
    before, seq = findings(world), world.ledger.seq
    cursor(world, "screening").update(seq=0)

    assert findings(world) == before
    assert world.ledger.seq == seq


def test_a_frozen_store_is_screened_when_it_thaws(world):
    mids = conflict(world)
    ledger = Ledger.objects.filter(pk=world.organization.pk)
    ledger.update(state=Ledger.State.FROZEN_HUMAN)
    followers.create_cursors()
    for follower in ("embedding", "screening"):
        followers.catch_up(follower, world.organization.pk)
    ledger.update(state=Ledger.State.READY)

    assert findings(world) == [("conflict", list(mids))]


def test_a_batch_takes_as_many_queries_as_one_memory(world, django_assert_max_num_queries):
    things = ["vans", "pallets", "invoices", "badges", "scanners", "labels", "crates", "ramps", "routes"]
    world.writer.call("memories/batch", memories=[draft(f"Ask Kim about {thing}.") for thing in things])
    world.settle()
    entries = list(world.entries)

    with tenant(world.organization.pk), django_assert_max_num_queries(18):
        assert screening.FOLLOWER.handle(entries) == len(entries)


def test_a_comparison_that_fails_holds_up_nothing(world, monkeypatch, caplog):
    monkeypatch.setattr("governance.reviews.detection.compare", lambda *_: 1 / 0)
    old, new = conflict(world)
    placeholder = world.writer.save("TBD")

    assert findings(world) == [("phantom", [placeholder])]
    assert f"Could not compare {old} with {new}." in caplog.text


def test_one_task_embeds_and_screens_whatever_another_follower_does(world, caplog):
    mids = conflict(world)
    followers.create_cursors()
    followers.take_turns(["unknown", "embedding", "screening"], world.organization.pk)

    assert world.reader.memory(mids[0])["disputed_by"] == [mids[1]]
    assert "The unknown follower failed." in caplog.text
