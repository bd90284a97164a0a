from typing import Any

from django.core.management.base import CommandParser

from domains.actions.grants import give_grant
from domains.actors import acting
from domains.management.base import OperatorCommand
from domains.models import Scope


class Command(OperatorCommand):
    help = "Give a person or agent a scope in a domain, or change the one they have."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("domain")
        parser.add_argument("scope", choices=Scope.values)
        parser.add_argument("--reason", default="")

    def handle(self, name: str, domain: str, scope: str, reason: str, **_: Any) -> None:
        user, operator = self.user_and_operator(name)
        with acting(operator):
            grant = give_grant(operator, user, domain, Scope(scope), reason=reason)
        self.stdout.write(str(grant))
