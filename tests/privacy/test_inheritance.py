import pytest

from cerebro.errors import Invalid
from governance.actions.review_settings import set_review_settings
from governance.models import Retention, ReviewSettings
from tests.privacy.helpers import ask, findings, hold
from tests.stewardship.helpers import carry_out, merge, split


def is_held(world, mid):
    request = ask(world.steward, mids=[mid])
    return world.compliance.refused(f"erasures/{request}/approve") == (409, "legal_hold")


def test_a_split_takes_its_domains_rules_along(world):
    world.compliance.call("retention", domain="north", days=30, reason="Policy")
    set_review_settings(
        world.steward.actor, "north", interval_days=90, supersedes_automatically=False, reason="Quarterly"
    )
    hold(world, domain="north")

    east = carry_out(
        world.steward, split(world.steward, world.north, [world.writer.save("Pay is 40k")])
    ).target

    retention = Retention.objects.get(domain=east)
    assert (retention.days, retention.set_by) == (30, world.compliance.user)
    assert ReviewSettings.objects.get(domain=east).interval_days == 90
    assert is_held(world, world.steward.save("Pay is reviewed in May", domain="east"))
    assert findings(world) == []


def test_a_merge_keeps_holds_and_changes_no_retention_period(world):
    hold(world, domain="north")
    world.compliance.call("retention", domain="north", days=30, reason="Policy")
    with pytest.raises(Invalid, match="retention"):
        merge(world.steward, world.north, world.south)
    world.compliance.call("retention", domain="south", days=30, reason="Policy")

    carry_out(world.steward, merge(world.steward, world.north, world.south))

    assert is_held(world, world.steward.save("Pay is reviewed in May", domain="south"))
