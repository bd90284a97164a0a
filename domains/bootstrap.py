"""What the first start creates, so that Cerebro can be used at once."""

from dataclasses import dataclass

from django.db import transaction

from domains.actions.domains import create_domain
from domains.actions.grants import give_grant
from domains.actions.organizations import create_organization
from domains.actions.roles import give_role
from domains.actions.tokens import issue_token
from domains.actions.users import add_user, issue_sign_in_path
from domains.actors import Actor
from domains.models import GLOBAL, Domain, Organization, Role, Scope, User
from ledger import sql

DEFAULT_ORGANIZATION = "default"
PERSON, AGENT, DOMAIN = "admin", "assistant", "general"


@dataclass(frozen=True)
class FirstStart:
    person: str
    agent: str
    domain: str
    token: str
    sign_in_path: str


@transaction.atomic
def organization_named(slug: str) -> Organization:
    """The organization with this slug, created if it is new."""
    sql.lock_names(["organizations"])  # Two first commands may both find none.
    name = "My organization" if slug.lower() == DEFAULT_ORGANIZATION else ""
    return Organization.objects.filter(slug=slug.lower()).first() or create_organization(slug, name)


@transaction.atomic
def first_start() -> FirstStart | None:
    """Create the starter domain, person and agent, unless an earlier start has."""
    operator = Actor.operator(organization_named(DEFAULT_ORGANIZATION))
    # History, because the domain may have been renamed since.
    if Domain.history.filter(organization=operator.organization, slug=DOMAIN).exists():
        return None
    create_domain(operator, DOMAIN, "General")
    person = add_user(operator, _free_name(PERSON), is_agent=False)
    for role in Role:
        give_role(operator, person, role, reason="First start")
    for domain in (GLOBAL, DOMAIN):
        give_grant(operator, person, domain, Scope.STEWARD, reason="First start")
    agent = add_user(operator, _free_name(AGENT), is_agent=True)
    give_grant(operator, agent, DOMAIN, Scope.READ_WRITE, reason="First start")
    _, token = issue_token(operator, agent, label="First start")
    return FirstStart(person.username, agent.username, DOMAIN, token, issue_sign_in_path(operator, person))


def _free_name(wanted: str) -> str:
    """`adduser` may have run before the first start, and taken the name."""
    name, number = wanted, 1
    while User.objects.filter(username__iexact=name).exists():
        number += 1
        name = f"{wanted}{number}"
    return name
