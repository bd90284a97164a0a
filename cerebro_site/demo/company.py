"""The invented company's people, agents and domains, and the ways in which its story acts."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any
from unittest.mock import patch

from django.utils import timezone

from domains.actions.domains import create_domain
from domains.actions.grants import give_grant
from domains.actions.organizations import create_organization
from domains.actions.roles import give_role
from domains.actions.teams import create_team, join_team
from domains.actions.users import add_user
from domains.actors import Actor
from domains.models import GLOBAL, Role, Scope
from governance.tasks import screening
from ledger import followers
from ledger.events import Channel
from memories.actions.save import save_memory
from memories.drafts import Draft
from memories.search import embedding

SLUG, NAME = "demo", "Quillhaven Freight (an invented company)"
VISITOR, AGENT = "maren", "support-agent"
PEOPLE = {VISITOR: "Maren Solvik", "tobias": "Tobias Renn", "ines": "Inês Varela", "kofi": "Kofi Adomako"}
AGENTS = (AGENT, "release-agent", "finance-agent")
READ, WRITE, STEWARD = Scope
DOMAINS = {
    "support": {VISITOR: STEWARD, "ines": STEWARD, AGENT: WRITE},
    "engineering": {VISITOR: STEWARD, "tobias": STEWARD, "release-agent": WRITE},
    "finance": {"kofi": STEWARD, "finance-agent": WRITE},
    "customs": {"ines": WRITE, "tobias": READ, AGENT: WRITE},
}


class Company:
    def __init__(self) -> None:
        self.organization = create_organization(SLUG, NAME)
        self.operator = operator = Actor.operator(self.organization)
        self.users = {name: add_user(operator, name, is_agent=True) for name in AGENTS} | {
            name: add_user(operator, name, is_agent=False, full_name=f"{full_name} (invented)")
            for name, full_name in PEOPLE.items()
        }
        for role in Role:
            give_role(operator, self.users[VISITOR], role, reason="Shows the demo")
        give_role(operator, self.users["kofi"], Role.COMPLIANCE, reason="Data protection officer")
        give_grant(operator, self.users[VISITOR], GLOBAL, STEWARD, reason="Keeps the company's rules")
        for slug, members in DOMAINS.items():
            create_domain(operator, slug, slug.title())
            for name, scope in members.items():
                give_grant(operator, self.users[name], slug, scope, reason=f"Works in {slug}")
        on_call = create_team(operator, "On call")
        for name in ("tobias", "ines"):
            join_team(operator, on_call, self.users[name])
        give_grant(operator, on_call, "engineering", READ, reason="Handles incidents")

    def actor(self, name: str) -> Actor:
        user = self.users[name]
        return Actor(self.organization, Channel.MCP, user) if user.is_agent else Actor.signed_in(user)

    def save(self, author: str, domain: str, title: str, content: str, **fields: Any) -> str:
        payload = {"title": title, "content": content, "domain": domain, "knowledge_type_id": "Decision"}
        return save_memory(self.actor(author), Draft.parse(payload | fields)).memory.mid

    def catch_up(self) -> None:
        """Screen what was saved, as the worker would have on that day."""
        followers.create_cursors()
        for follower in (embedding.FOLLOWER, screening.FOLLOWER):
            followers.catch_up(follower.name, self.organization.pk)


@contextmanager
def days_ago(days: float) -> Iterator[None]:
    """Turn Django's clock back, so that the real actions can give the company a past."""
    with patch("django.utils.timezone.datetime", now=lambda tz: datetime.now(tz) - timedelta(days)):
        yield


def in_days(days: int) -> datetime:
    return timezone.now() + timedelta(days)
