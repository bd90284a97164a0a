from domains.access import reach_of
from domains.actions.grants import give_grant
from domains.actions.teams import create_team, join_team
from domains.models import Domain, Scope
from governance.actions import reorganize
from governance.actions.reorganize import Kind
from governance.stewardship.plan import Plan
from ledger import followers
from memories.models import Memory

REASON = "Reorganized."
TOPICS = {
    "invoice": [
        "Invoices are payable within thirty days.",
        "Finance approves every invoice above the budget.",
        "A late invoice payment carries a fee.",
        "Send each invoice to the accounts department.",
        "An invoice must show the tax number.",
    ],
    "database": [
        "The database server is backed up nightly.",
        "Restart the database replica after an upgrade.",
        "Database indexes are rebuilt on Sundays.",
        "Slow database queries go to a log.",
    ],
}


def team(world, name, *members, **scopes):
    created = create_team(world.operator, name)
    for member in members:
        join_team(world.operator, created, member.user)
    for domain, scope in scopes.items():
        give_grant(world.operator, created, domain, Scope(scope))
    return created


def split(member, source, mids, members=None, slug="east"):
    """A described draft. `members` are added to those that it suggests."""
    order = reorganize.draft(member.actor, Kind.SPLIT, source.pk, mids=mids)
    chosen = order.members | {
        getattr(each, "user", each).pk: scope for each, scope in (members or {}).items()
    }
    return reorganize.describe(member.actor, order.pk, chosen, slug=slug, name=slug.title())


def merge(member, source, target):
    return reorganize.draft(member.actor, Kind.MERGE, source.pk, target_id=target.pk)


def archive(member, source):
    return reorganize.draft(member.actor, Kind.ARCHIVE, source.pk)


def plan(member, order):
    return Plan(reach_of(member.actor), order)


def confirm(member, order):
    return reorganize.confirm(member.actor, order.pk, plan(member, order).fingerprint, REASON)


def work(world):
    """Only the follower under test, so that no review or vector comes of it."""
    followers.create_cursors()
    followers.catch_up("reorganizations", world.organization.pk)


def carry_out(member, order):
    confirm(member, order)
    work(member.world)
    order.refresh_from_db()
    assert (order.stage, order.failure) == ("done", "")
    return order


def domain(world, slug):
    return Domain.objects.get(organization=world.organization, slug=slug)


def where(*mids):
    return [Memory.objects.get(mid=mid).domain.slug for mid in mids]


def standing(*mids):
    return [Memory.objects.get(mid=mid).status_reason or "current" for mid in mids]


def save_topics(world):
    mids = {word: [world.writer.save(text) for text in texts] for word, texts in TOPICS.items()}
    followers.create_cursors()
    followers.catch_up("embedding", world.organization.pk)
    return mids
