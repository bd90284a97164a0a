from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from arcs.actions.extract import extract_arcs
from arcs.actions.vault_export import export_arcs
from arcs.actions.vault_import import claimed, import_arcs
from domains.access import reach_of
from domains.actors import Actor, acting
from domains.management.base import OperatorCommand
from domains.management.organizations import add_organization_option, chosen_organization
from ledger.events import Channel
from ledger.progress import with_bar
from sources.actions.imports import actor_for, files_at
from sources.management.console import conclude
from sources.report import Report, Result


class Command(OperatorCommand):
    help = "Bring work arcs in, and write them out."

    def add_arguments(self, parser: CommandParser) -> None:
        subcommands = parser.add_subparsers(metavar="SUBCOMMAND", required=True)

        def subcommand(name: str, run: Any, does: str) -> CommandParser:
            added = subcommands.add_parser(name, help=does, description=does)
            added.set_defaults(run=run)
            return added

        does = "Turn Claude Code's transcripts into arcs. Run again, it updates the same arcs."
        add = (extracting := subcommand("extract", self._extract, does)).add_argument
        add("path", type=Path, metavar="PATH", help="a transcript or a folder, such as ~/.claude/projects")
        add("--domain", required=True, metavar="SLUG", help="all who can read it will see what is quoted")

        does = "Write the arcs and the focus board as an Obsidian vault."
        add = (exporting := subcommand("export", self._export, does)).add_argument
        add("folder", type=Path, metavar="FOLDER")
        add("--domain", metavar="SLUG", help="only this domain's arcs")
        add("--user", metavar="NAME", help="only the arcs that this person or agent may read")
        add("--overwrite", action="store_true", help="replace files that were edited")
        add_organization_option(exporting)

        does = "Import the arcs of an Obsidian vault, or one such file. A second time it changes nothing."
        add = (importing := subcommand("import", self._import, does)).add_argument
        add("path", type=Path, metavar="PATH")
        add("--domain", metavar="SLUG", help="the one that each file names, if omitted")

        for add in (extracting.add_argument, importing.add_argument):
            add("--user", required=True, metavar="NAME", help="in whose name, and with whose grants")
            add("--dry-run", action="store_true", help="say what would happen, and change nothing")

    def handle(self, *, run: Any, **options: Any) -> None:
        run(**options)

    def _extract(self, *, path: Path, domain: str, user: str, dry_run: bool, **_: Any) -> None:
        actor = actor_for(self.user_and_operator(user)[0], Channel.IMPORT)
        conclude(self, extract_arcs(actor, path, domain, with_bar, dry_run=dry_run), dry_run=dry_run)

    def _export(self, *, folder: Path, user: str | None, domain: str | None, **options: Any) -> None:
        if user:
            actor = actor_for(self.user_and_operator(user)[0], Channel.COMMAND)
        else:
            actor = Actor.operator(chosen_organization(options["organization"]))
        with acting(actor):
            reach = reach_of(actor)
            # The operator has every domain here, as in `cerebro export`.
            reach = replace(reach, readable_ids=[reach.place(domain).id] if domain else list(reach.places))
            try:
                count = export_arcs(reach, folder, overwrite=options["overwrite"])
            except OSError as error:
                raise CommandError(f"{error.filename or folder}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {count:,} {'arc' if count == 1 else 'arcs'} to {folder}.")

    def _import(self, *, path: Path, user: str, domain: str | None, dry_run: bool, **_: Any) -> None:
        importer, found, report = self.user_and_operator(user)[0], files_at(path), Report()
        if not (arcs := claimed(found)):
            raise CommandError(
                f"{path} has no arcs: Markdown files in UTF-8 with a cluster_id in their front matter."
            )
        for other in {file.path for file in found} - {file.path for file in arcs}:
            report.add(other, Result.SKIPPED, "It has no cluster_id in its front matter.")
        import_arcs(importer, arcs, domain or "", report, dry_run=dry_run)
        conclude(self, report, dry_run=dry_run)
