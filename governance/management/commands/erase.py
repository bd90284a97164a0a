from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from domains.actors import Actor, acting
from domains.management.base import OperatorCommand
from governance.actions.erasure import erase_as_operator
from governance.privacy.certificates import certificate
from memories.models import Memory


class Command(OperatorCommand):
    help = "Erases the text of every version of a memory, for good. A legal hold blocks it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("mid")
        parser.add_argument("--reason", required=True, help="It is kept, so do not repeat the text in it.")

    def handle(self, *args: Any, mid: str, reason: str, **options: Any) -> None:
        memory = Memory.objects.select_related("organization").filter(mid=mid).first()
        if memory is None:
            raise CommandError("There is no memory with this mid.")
        operator = Actor.operator(memory.organization)
        with acting(operator):
            erasure = erase_as_operator(operator, mid, reason)
            proof = certificate(erasure)
        assert proof
        self.stdout.write(f"Erased {mid}.")
        self.stdout.write(f"Certificate {erasure.pk}: ledger entry {proof['seq']}, chain {proof['chain']}")
