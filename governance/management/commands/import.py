from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from domains.management.base import OperatorCommand
from governance.actions.imports import import_export
from ledger.progress import with_bar
from ledger.verify import Kept, add_kept_arguments, printable


class Command(OperatorCommand):
    help = "Verify an export and bring it into this store, history and all. A second time it changes nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument(
            "--dry-run", action="store_true", help="say what would happen, and change nothing"
        )
        add_kept_arguments(parser)

    def handle(self, *, path: Path, dry_run: bool, **options: Any) -> None:
        try:
            with path.open("rb") as file:
                kept = Kept(options["key"], options["checkpoint"])
                imported = import_export(file, kept, dry_run=dry_run, watch=with_bar)
        except OSError as error:
            raise CommandError(f"{error.filename or path}: {error.strerror}.") from None
        for line in imported.summary():
            self.stdout.write(printable(line))
        if dry_run:
            self.stdout.write("That was a dry run: nothing was changed.")
