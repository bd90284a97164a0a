from typing import Any

from django.core.management.base import CommandParser

from domains.actions.tokens import issue_token
from domains.actors import acting
from domains.management.base import OperatorCommand


class Command(OperatorCommand):
    help = "Issue a token, and print nothing else."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--label", default="", help="where it will be used")

    def handle(self, name: str, label: str, **options: Any) -> None:
        user, operator = self.user_and_operator(name)
        with acting(operator):
            _, secret = issue_token(operator, user, label=label)
        self.stdout.write(secret)
