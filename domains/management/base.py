from typing import Any

from django.core.management.base import BaseCommand, CommandError

from cerebro.errors import Refusal
from domains.actors import Actor
from domains.models import User


class OperatorCommand(BaseCommand):
    """A command that calls actions, and prints their refusals as plain errors."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from None

    def user_and_operator(self, name: str) -> tuple[User, Actor]:
        try:
            user = User.objects.get_by_natural_key(name)
        except User.DoesNotExist:
            raise CommandError(
                f"There is no person or agent '{name}'. Add one with `cerebro adduser`."
            ) from None
        return user, Actor.operator(user.organization)
