from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from domains.actors import Actor
from domains.management.base import OperatorCommand
from domains.management.organizations import add_organization_option, chosen_organization
from governance.actions.exports import write_export
from governance.management.output import writing
from ledger.archive import is_export
from ledger.progress import with_bar


class Command(OperatorCommand):
    help = (
        "Write one organization's records, history, ledger and checkpoints to a signed zip. It holds "
        "private memories too. The same state always gives the same bytes."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")
        add_organization_option(parser)

    def handle(self, *, file: Path, organization: str | None, **_: Any) -> None:
        chosen = chosen_organization(organization)
        with writing(file, replaces=is_export) as draft:
            entries = write_export(Actor.operator(chosen), draft, with_bar)
        self.stdout.write(f"Exported {chosen.slug} to {file}, up to entry {entries:,}.")
