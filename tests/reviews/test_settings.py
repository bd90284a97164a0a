"""A domain's review interval, and automatic supersession."""

from datetime import timedelta

import pytest
import time_machine

from cerebro.errors import Conflict, Forbidden, Invalid
from governance.actions.decisions import undo_replacement
from governance.actions.review_settings import set_review_settings
from governance.models import Review
from governance.tasks.staleness import flag_stale
from memories.actions.decide import restore_memory
from tests.cast import RULE
from tests.reviews.helpers import (
    ALLOWED,
    FORBIDDEN,
    FORTNIGHT,
    MONTH,
    conflict,
    findings,
    resolve,
    standing,
    the_review,
)


def configure(member, interval_days=None, automatic=False):
    settings = {"interval_days": interval_days, "supersedes_automatically": automatic}
    set_review_settings(member.actor, "north", reason="Agreed.", **settings)


def flagged(world, after_days):
    with time_machine.travel(timedelta(days=after_days)):
        flag_stale()
        return findings(world)


def test_only_those_who_govern_a_domain_change_its_settings(world):
    for member in (world.reader, world.administrator, world.add("bot", agent=True, north="steward")):
        with pytest.raises(Forbidden):
            configure(member, automatic=True)
    with pytest.raises(Invalid):
        configure(world.steward, interval_days=0)


def test_a_memory_is_stale_each_interval_until_it_is_confirmed(world):
    configure(world.steward, interval_days=30)
    mid = world.writer.save(FORTNIGHT)
    world.writer.save(ALLOWED, scope="private")
    world.writer.save(ALLOWED, domain="south")

    assert flagged(world, 29) == []
    assert flagged(world, 31) == flagged(world, 32) == [("stale", [mid])]
    with time_machine.travel(timedelta(days=32)):
        resolve(world.steward, the_review(world), "confirm")
    assert flagged(world, 61) == []
    assert flagged(world, 63) == [("stale", [mid])]
    assert standing(mid) == ["current"]


def test_new_text_renews_a_memory_and_a_new_tag_does_not(world):
    configure(world.steward, interval_days=5)
    corrected, tagged = world.writer.save(FORTNIGHT), world.writer.save(ALLOWED)
    with time_machine.travel(timedelta(days=4)):
        world.writer.call("update", mid=corrected, content=MONTH)
        world.writer.call("update", mid=tagged, tags=["releases"])

    assert flagged(world, 6) == [("stale", [tagged])]


@pytest.mark.parametrize("interval_days", [None, 90])
def test_a_longer_interval_closes_stale_reviews(world, interval_days):
    configure(world.steward, interval_days=30)
    world.writer.save(FORTNIGHT)
    assert flagged(world, 31)

    configure(world.steward, interval_days)
    assert flagged(world, 31) == []


def test_each_changed_value_replaces_the_last(world):
    configure(world.steward, automatic=True)
    mids = [world.writer.save(f"The refund window is {days} days.", title="Refunds") for days in (14, 30, 45)]

    assert findings(world) == []
    assert standing(*mids) == ["superseded", "superseded", "current"]
    assert world.reader.memory(mids[0])["superseded_by"] == mids[1]
    world.verify_chain()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({}, {"authority": "team"}),
        ({"authority": "policy"}, {"authority": "policy"}),
        ({"knowledge_type_id": RULE}, {}),
        ({}, {"knowledge_type_id": RULE}),
        ({}, {"occurred_at": "2020-01-01"}),
        ({}, {"expires_at": "2999-01-01"}),
        ({}, {"content": f"{MONTH} Ask Kim first."}),
        ({"content": ALLOWED}, {"content": FORBIDDEN}),
    ],
)
def test_anything_else_goes_to_a_person(world, old, new):
    configure(world.steward, automatic=True)
    mids = [
        world.steward.save(text, title="Note", **fields) for text, fields in ((FORTNIGHT, old), (MONTH, new))
    ]

    assert findings(world) == [("conflict", mids)]
    assert standing(*mids) == ["current", "current"]


@pytest.mark.parametrize("through_review", [True, False])
def test_an_automatic_replacement_can_be_undone_and_is_not_repeated(world, through_review):
    configure(world.steward, automatic=True)
    old, new = conflict(world, title="Refunds")
    world.settle()
    review = Review.objects.get(organization=world.organization, resolution="automatic")
    if through_review:
        undo_replacement(world.steward.actor, review.pk, "It was a typo.")
    else:
        restore_memory(world.steward.actor, old, "It was a typo.")

    assert findings(world) == [("conflict", [old, new])]
    assert world.reader.memory(new)["disputed_by"] == [old]
    with pytest.raises(Conflict):
        undo_replacement(world.steward.actor, review.pk, "Again.")
