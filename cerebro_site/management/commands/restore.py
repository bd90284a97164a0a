from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from cerebro_site.backups.recovery import Restored
from cerebro_site.backups.restoring import restore
from domains.management.base import OperatorCommand


class Command(OperatorCommand):
    help = "Puts a backup back, without what was taken away since. If it fails, nothing is changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")
        parser.add_argument("--overwrite", action="store_true", help="Replace this installation's data.")

    def handle(self, *args: Any, path: Path, overwrite: bool, **options: Any) -> None:
        manifest, organizations = restore(path, overwrite=overwrite)
        self.stdout.write(f"Restored the backup of {manifest.made_at[:19].replace('T', ' ')} UTC.")
        for restored in organizations:
            self.report(restored)

    def report(self, restored: Restored) -> None:
        slug = restored.organization.slug
        self.stdout.write(f"{slug}: {restored.seq:,} ledger entries.")
        if restored.applied is None:
            self.warn(
                f"{slug} had no journal in {settings.EVIDENCE_FOLDER}, so whatever was taken away after the "
                "backup is back. If a later copy of that folder exists, put it there and restore again."
            )
        else:
            for line in restored.applied.summary():
                self.stdout.write(f"  {line}")
        if restored.new_key:
            self.stdout.write(f"  The signing key was lost. Give auditors the new one: {restored.new_key}")
        if restored.locked_out:
            self.stdout.write(
                "  The key of the second steps was lost. These people need `cerebro login NAME "
                f"--reset-second-step`: {', '.join(restored.locked_out)}."
            )
        if restored.checkpoint > restored.seq:
            self.warn(
                f"{slug} has a checkpoint that is newer than the backup: it covers {restored.checkpoint:,} "
                f"entries, and the backup has {restored.seq:,}. The doctor will freeze the store until you "
                'record the loss with `cerebro doctor --repair --reason "..."`.'
            )

    def warn(self, message: str) -> None:
        self.stderr.write(f"Warning: {message}", self.style.WARNING)
