import pytest

from domains.actions.users import change_user
from governance.tasks.mail import announce_approvals, send_digests
from tests.reviews.helpers import conflict


@pytest.fixture
def inboxes(world, settings, mailoutbox):
    """Gives the bodies that this world's members were sent, by name."""
    settings.SENDS_EMAIL = True
    world.southerner = world.add("southerner", south="steward")
    for member in (world.steward, world.compliance, world.reader, world.southerner):
        change_user(world.operator, member.user, full_name="", email=f"{member.name}@example.org")
    world.writer.save("Zintrovak visitors sign in.", authority="policy")
    conflict(world)
    world.settle()
    return lambda: [(m.to[0].partition("-")[0], m.body) for m in mailoutbox if world.suffix in m.to[0]]


def test_stewards_hear_once_of_a_waiting_approval_and_nothing_of_its_text(inboxes):
    announce_approvals()
    announce_approvals()

    [(name, body)] = inboxes()
    assert name == "steward"
    assert "North: 1 approval review" in body
    assert "/admin/governance/review/?kind=approval" in body
    assert "conflict" not in body
    assert "Zintrovak" not in body


def test_the_digest_goes_to_those_with_something_to_decide(inboxes):
    send_digests()

    assert sorted(name for name, _ in inboxes()) == ["compliance", "steward"]
    assert all("North: 1 conflict review" in body for _, body in inboxes())


def test_nothing_is_sent_until_mail_is_set_up(inboxes, settings):
    settings.SENDS_EMAIL = False
    announce_approvals()
    send_digests()

    assert inboxes() == []
