"""Reviews close themselves, and what was dismissed stays dismissed."""

from datetime import timedelta

import pytest
import time_machine
from django.core import serializers
from django.utils import timezone

from governance.actions.erasure import erase_as_operator
from governance.models import Review
from memories.actions.decide import approve_memory
from memories.models import Dispute
from memories.tasks import record_expiries
from tests.cast import RULE
from tests.reviews.helpers import FORTNIGHT, HOLLOW, MONTH, conflict, findings, resolve, the_review

ENDINGS = {
    "retired": lambda world, mid: world.writer.call("update", mid=mid, status="INACTIVE"),
    "superseded": lambda world, mid: world.writer.save("Refunds have ended.", supersedes=mid),
    "corrected": lambda world, mid: world.writer.call(
        "update", mid=mid, title="Cars", content="Park freely."
    ),
    "moved": lambda world, mid: world.writer.call("update", mid=mid, domain="south"),
    "erased": lambda world, mid: erase_as_operator(world.operator, mid, "Asked for."),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_conflict_closes_when_a_side_goes(world, ending):
    old, _ = conflict(world)
    review = the_review(world)
    ENDINGS[ending](world, old)

    assert findings(world) == []
    assert Review.objects.get(pk=review.pk).resolution == "lapsed"
    assert not Dispute.objects.filter(organization_id=world.organization.pk).exists()


def test_a_conflict_closes_when_a_side_expires(world):
    conflict(world, expires_at=(timezone.now() + timedelta(hours=1)).isoformat())
    the_review(world)
    with time_machine.travel(timedelta(hours=2)):
        assert world.steward.get("reviews").json()["results"] == []
        assert not world.steward.admin.get("/admin/governance/review/").context["cl"].result_list
        record_expiries()
        assert findings(world) == []


def test_a_review_follows_sides_that_move_together(world):
    mids = conflict(world)
    review = the_review(world)
    for mid in mids:
        ENDINGS["moved"](world, mid)

    assert (the_review(world).pk, the_review(world).domain_id) == (review.pk, world.south.pk)


@pytest.mark.parametrize("ending", ["retired", "moved"])
def test_a_group_shrinks_until_one_is_left(world, ending):
    copies = [
        world.writer.save(FORTNIGHT, title=title) for title in ("Refunds", "Refund window", "Refunding")
    ]
    the_review(world)
    ENDINGS[ending](world, copies[0])
    assert findings(world) == [("duplicate", copies[1:])]

    ENDINGS["retired"](world, copies[1])
    assert findings(world) == []


def test_a_dismissed_finding_returns_only_when_a_text_changes(world):
    old, new = conflict(world)
    resolve(world.steward, the_review(world), "keep_both")
    world.writer.call("update", mid=old, tags=["refunds"])
    for mid in (old, new):
        ENDINGS["moved"](world, mid)
    assert findings(world) == []

    world.writer.call("update", mid=new, content="The refund window is 45 days.")
    assert findings(world) == [("conflict", [old, new])]


@pytest.mark.parametrize(("content", "decision"), [(HOLLOW, "confirm"), ("TBD", "approve")])
def test_a_phantom_that_a_person_kept_is_not_flagged_again(world, content, decision):
    mid = world.writer.save(content)
    resolve(world.steward, the_review(world), decision)
    world.writer.call("update", mid=mid, tags=["outline"])

    assert findings(world) == []


def test_an_approval_closes_when_it_is_given_elsewhere(world):
    rule = world.writer.save("Visitors sign in.", knowledge_type_id=RULE)
    the_review(world)
    approve_memory(world.steward.actor, rule, 1)

    assert findings(world) == []


@pytest.mark.parametrize("ending", ["retired", "corrected"])
def test_what_is_held_back_always_has_a_review(world, ending):
    old = world.writer.save(FORTNIGHT)
    refused = world.writer.save(MONTH, authority="team", supersedes=old)
    the_review(world)
    ENDINGS[ending](world, old)

    assert the_review(world).mids[-1] == refused


def test_a_review_holds_no_text_for_erasure_to_find(world):
    for city in ("Zintrovak", "Porto"):
        world.writer.save(f"The depot is in {city}.", title="Depot")
    review = the_review(world)

    stored = serializers.serialize("json", [review, *Review.history.filter(id=review.pk)])
    assert review.mids[0] in stored
    assert "zintrovak" not in stored.lower()
