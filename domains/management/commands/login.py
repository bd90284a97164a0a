from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from domains.actions.users import issue_sign_in_path
from domains.actors import acting
from domains.management.base import OperatorCommand


class Command(OperatorCommand):
    help = "Print a one-time link at which a person sets a password and signs in."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, name: str, **_: Any) -> None:
        user, operator = self.user_and_operator(name)
        with acting(operator):
            path = issue_sign_in_path(operator, user)
        self.stdout.write(settings.PUBLIC_URL + path)
