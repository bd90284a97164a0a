from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from arcs.actions.vault_import import claimed, import_arcs
from domains.management.base import OperatorCommand
from governance.actions.imports import import_export
from ledger.progress import with_bar
from ledger.verify import Kept, add_kept_arguments, printable
from memories.models import Authority
from sources.actions.imports import files_at, import_path
from sources.management.console import add_import_arguments, conclude
from sources.reading import SUFFIXES
from sources.reading.sections import Options
from sources.reading.tables import column_map
from sources.report import Report


class Command(OperatorCommand):
    help = (
        "Import a file or a folder of documents into a domain. Or, given an export's zip and no domain, "
        "verify it and bring it in, history and all. A second time it changes nothing."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument(
            "--dry-run", action="store_true", help="say what would happen, and change nothing"
        )
        add_import_arguments(parser)
        add_kept_arguments(parser)

    def handle(self, *, path: Path, dry_run: bool, **options: Any) -> None:
        report = None
        if path.suffix.lower() == ".zip" and path.is_file() and (options["domain"] or options["user"]):
            raise CommandError("An export needs no --domain or --user. Unpack a zip of documents first.")
        if options["domain"] and options["user"]:
            report = self._documents(path, dry_run, options)
        elif options["domain"] or options["user"] or path.is_dir() or path.suffix.lower() in SUFFIXES:
            raise CommandError("To import documents, give both --domain and --user.")
        else:
            self._export(path, dry_run, options)
        conclude(self, report, dry_run=dry_run)

    def _documents(self, path: Path, dry_run: bool, options: dict[str, Any]) -> Report:
        user, arcs = self.user_and_operator(options["user"])[0], claimed(files_at(path))
        report = import_path(
            user,
            path,
            options["domain"],
            create=options["create_domain"],
            without={file.path for file in arcs},
            watch=with_bar,
            authority=Authority(options["authority"]),
            knowledge_type=options["type"],
            options=Options(column_map(options["column"]), options["dates"]),
            dry_run=dry_run,
        )
        import_arcs(user, arcs, options["domain"], report, create=options["create_domain"], dry_run=dry_run)
        return report

    def _export(self, path: Path, dry_run: bool, options: dict[str, Any]) -> None:
        try:
            with path.open("rb") as file:
                kept = Kept(options["key"], options["checkpoint"])
                imported = import_export(file, kept, dry_run=dry_run, watch=with_bar)
        except OSError as error:
            raise CommandError(f"{error.filename or path}: {error.strerror}.") from None
        for line in imported.summary():
            self.stdout.write(printable(line))
