"""The invented organization that tests act in. Each member is created when a test first names them."""

import secrets
from functools import cached_property

from django.test import Client

from domains.actions.domains import create_domain
from domains.actions.grants import give_grant
from domains.actions.organizations import create_organization
from domains.actions.roles import give_role
from domains.actions.tokens import issue_token
from domains.actions.users import add_user
from domains.actors import Actor
from domains.models import Role, Scope, User
from ledger import followers
from ledger.events import Channel
from ledger.models import Entry, Ledger
from tests.ledger.walking import end_of

RULE, DECISION = 1, 2


class Member:
    """A person or an agent, with every way in."""

    def __init__(self, world, user):
        self.world, self.user, self.name = world, user, user.username

    @cached_property
    def token(self):
        token, secret = issue_token(self.world.operator, self.user)
        # As if in use already, or its first request would have one query more than the others.
        self.user.tokens.filter(pk=token.pk).update(last_used_at=token.created_at)
        return secret

    @cached_property
    def rest(self):
        return Client(headers={"Authorization": f"Bearer {self.token}"})

    @cached_property
    def admin(self):
        client = Client()
        client.force_login(self.user)
        return client

    @property
    def actor(self):
        """For calling actions: an agent over REST, or a person in the admin."""
        if self.user.is_agent:
            return Actor(self.world.organization, Channel.REST, self.user)
        return Actor.signed_in(self.user)

    def post(self, endpoint, /, **payload):
        return self.rest.post(f"/api/v1/{endpoint}/", payload, content_type="application/json")

    def get(self, endpoint, /, **parameters):
        return self.rest.get(f"/api/v1/{endpoint}/", parameters)

    def call(self, endpoint, /, **payload):
        """The reply to a request that must succeed."""
        response = self.post(endpoint, **payload)
        assert response.status_code in (200, 201), response.content
        return response.json()

    def refused(self, endpoint, /, **payload):
        """The status and the code of a request that must fail."""
        response = self.post(endpoint, **payload)
        return response.status_code, response.json()["error"]["code"]

    def save(self, content, /, **fields):
        """Save a decision in `north`, unless told otherwise, and return its mid."""
        return self.call("save", **draft(content, **fields))["mid"]

    def memory(self, mid):
        return self.call("load", mid=mid)["memories"][0]

    def mids(self, **payload):
        return [memory["mid"] for memory in self.call("load", **payload)["memories"]]


def draft(content, /, **fields):
    return {
        "title": content[:60],
        "content": content,
        "knowledge_type_id": DECISION,
        "domain": "north",
    } | fields


def _member(*, agent=False, role=None, **scopes):
    def create(world):
        return world.add(member.attrname, agent=agent, role=role, **scopes)

    member = cached_property(create)
    return member


class World:
    """An organization with the domains `north` and `south`."""

    steward = _member(north=Scope.STEWARD, south=Scope.STEWARD, **{"global": Scope.STEWARD})
    writer = _member(agent=True, north=Scope.READ_WRITE, south=Scope.READ_WRITE)
    colleague = _member(agent=True, north=Scope.READ_WRITE)
    reader = _member(north=Scope.READ_ONLY)
    outsider = _member()
    administrator = _member(role=Role.ADMINISTRATOR)
    compliance = _member(role=Role.COMPLIANCE)
    auditor = _member(role=Role.AUDITOR)

    def __init__(self):
        # User names are unique in the installation, and a committed world is never removed.
        self.suffix = secrets.token_hex(3)
        self.organization = create_organization(f"acme-{self.suffix}")
        self.operator = Actor.operator(self.organization)
        self.north = create_domain(self.operator, "north", "North")
        self.south = create_domain(self.operator, "south", "South")

    @cached_property
    def superuser(self):
        member = self.add("superuser")
        User.objects.filter(pk=member.user.pk).update(is_superuser=True)
        return member

    @cached_property
    def stranger(self):
        """Has every right in another organization, whose domains have the same names."""
        other = World()
        for role in Role:
            give_role(other.operator, other.steward.user, role)
        return other.steward

    def add(self, name, *, agent=False, role=None, **scopes):
        user = add_user(self.operator, f"{name}-{self.suffix}", is_agent=agent)
        if role:
            give_role(self.operator, user, role)
        for domain, scope in scopes.items():
            give_grant(self.operator, user, domain, Scope(scope))
        return Member(self, user)

    @property
    def ledger(self):
        return Ledger.objects.get(pk=self.organization.pk)

    @property
    def entries(self):
        return Entry.objects.filter(organization_id=self.organization.pk).order_by("seq")

    def verify_chain(self):
        ledger = self.ledger
        assert end_of(self.entries) == (ledger.seq, ledger.chain)

    def settle(self):
        """Do what the worker would, until nothing is left."""
        followers.create_cursors()
        before = None
        while lagging := [cursor for cursor in followers.lagging() if cursor[1] == self.organization.pk]:
            assert lagging != before, "A follower is stuck."
            before = lagging
            for name, organization_id, _ in lagging:
                followers.catch_up(name, organization_id)
