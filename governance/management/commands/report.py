import shutil
import time
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from domains.actors import Actor, acting
from domains.management.base import OperatorCommand
from domains.management.organizations import add_organization_option, chosen_organization
from governance.actions.reports import make_report
from governance.management.output import writing
from governance.reports import REPORTS
from governance.reports.formats import FORMATS
from governance.reports.options import Options
from ledger import inline_seal
from ledger.progress import with_bar

FILTERS = {name: field.description for name, field in Options.model_fields.items() if name != "format"}
ENDINGS = ", ".join(f".{name}" for name in FORMATS)


class Command(OperatorCommand):
    help = "Write a signed report on an organization's shared memory. `cerebro verify FILE` checks it."

    def add_arguments(self, parser: CommandParser) -> None:
        titles = "; ".join(f"{name}: {report.title.lower()}" for name, report in REPORTS.items())
        parser.add_argument("report", choices=REPORTS, metavar="REPORT", help=titles)
        parser.add_argument("file", type=Path, metavar="FILE", help=f"its ending is the format: {ENDINGS}")
        for name, description in FILTERS.items():
            action = "append" if name == "domain" else "store"
            parser.add_argument(f"--{name.replace('_', '-')}", action=action, help=description)
        add_organization_option(parser)

    def handle(self, *, report: str, file: Path, organization: str | None, **given: Any) -> None:
        ending = file.suffix.lower().removeprefix(".")
        if ending not in FORMATS:
            raise CommandError(f"Name a file that ends in one of: {ENDINGS}.")
        operator, start = Actor.operator(chosen_organization(organization)), time.monotonic()
        with writing(file, replaces=inline_seal.find) as draft, acting(operator):
            options = Options.parse({"format": ending} | {name: given[name] for name in FILTERS})
            made = make_report(operator, REPORTS[report], options, with_bar)
            with made.file:
                shutil.copyfileobj(made.file, draft)
        self.stdout.write(
            f"Wrote {file} in {time.monotonic() - start:.1f} s. "
            f"Rows: {made.report.row_count:,}. Ledger position: {made.report.ledger.seq:,}."
        )
