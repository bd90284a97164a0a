from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.template.defaultfilters import filesizeformat

from cerebro_site.backups import archive
from domains.management.base import OperatorCommand
from domains.management.organizations import EMPTY
from domains.models import Organization


class Command(OperatorCommand):
    help = (
        "Writes the database and its evidence to one file that only you can read. Cerebro can go on running."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if not Organization.objects.exists():  # A nightly job with the wrong settings must not succeed.
            raise CommandError(EMPTY)
        archive.write(path)
        self.stdout.write(f"Wrote {path} ({filesizeformat(path.stat().st_size)}).")
