from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from domains.actions.roles import give_role
from domains.actions.users import add_user
from domains.actors import Actor, acting
from domains.bootstrap import DEFAULT_ORGANIZATION, organization_named
from domains.management.base import OperatorCommand
from domains.management.organizations import chosen_organization
from domains.models import Organization, Role


class Command(OperatorCommand):
    help = "Add a person or an agent."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--agent", action="store_true", help="add an agent, not a person")
        parser.add_argument(
            "--organization", metavar="SLUG", help="a new slug creates it (default: the only one, or default)"
        )
        parser.add_argument("--role", action="append", default=[], choices=Role.values, dest="roles")
        parser.add_argument("--email", default="")

    @transaction.atomic
    def handle(
        self, name: str, agent: bool, organization: str | None, roles: list[str], email: str, **_: Any
    ) -> None:
        if organization is None and Organization.objects.exists():
            operator = Actor.operator(chosen_organization(None))
        else:
            slug = DEFAULT_ORGANIZATION if organization is None else organization
            operator = Actor.operator(organization_named(slug))
        with acting(operator):
            user = add_user(operator, name, is_agent=agent, email=email)
            for role in dict.fromkeys(roles):
                give_role(operator, user, Role(role))
        next_step = f"cerebro {'token' if agent else 'login'} {user}"
        self.stdout.write(f"Added {user} to {operator.organization.slug}. Next: {next_step}")
