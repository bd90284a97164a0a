import sys
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from domains.management.base import OperatorCommand
from domains.management.organizations import EMPTY, chosen_organization
from domains.models import Organization
from governance.actions.checkups import check_store, organization_ids
from governance.actions.repairs import repair_store
from ledger.events import Channel
from ledger.models import Ledger
from ledger.progress import with_bar
from ledger.verify import printable

ADVICE = {
    Ledger.State.FROZEN_RECOVERABLE: "Only derived data is damaged. `cerebro doctor --repair` rebuilds it.",
    Ledger.State.FROZEN_HUMAN: "Find out how this happened. Then restore a backup, or run "
    "`cerebro doctor --repair --reason TEXT`, which mends what it can and records the break for good.",
}


class Command(OperatorCommand):
    help = (
        "Check the ledger, the checkpoints, every record and version, and the search index. Damage freezes "
        "the store. The last line is its state, and the exit status is 0 only for READY."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--repair", action="store_true", help="mend the damage, and thaw the store")
        parser.add_argument(
            "--reason", default="", metavar="TEXT", help="what happened; FROZEN_HUMAN needs it"
        )
        parser.add_argument("--organization", metavar="SLUG", help="all of them, if omitted")

    def handle(self, *, repair: bool, reason: str, organization: str | None, **_: Any) -> None:
        if reason and not repair:
            raise CommandError("--reason goes with --repair.")
        known = organization_ids()
        chosen = [chosen_organization(organization).pk] if organization else known
        if not known:
            self.stderr.write(f"Warning: {EMPTY}", self.style.WARNING)
        states = [self.treat(organization_id, repair, reason) for organization_id in chosen]
        for folder in sorted(Path(settings.EVIDENCE_FOLDER).glob("*/checkpoints")):
            if folder.parent.name not in known:
                self.say(f"Warning: {folder} is of an organization that this database does not have.")
        worst = max(states, key=Ledger.State.values.index, default=Ledger.State.READY.value)
        self.say(worst)
        if worst != Ledger.State.READY:
            sys.exit(1)

    def treat(self, organization_id: str, repair: bool, reason: str) -> str:
        if repair:
            checkup, story = repair_store(organization_id, reason, with_bar)
        else:
            checkup, story = check_store(organization_id, Channel.COMMAND, with_bar), []
        slug = Organization.objects.filter(pk=organization_id).values_list("slug", flat=True).first()
        self.say(
            f"{slug or organization_id}: {checkup.entries:,} entries, {checkup.versions:,} versions, "
            f"{checkup.checkpoints:,} checkpoints"
        )
        unquoted = checkup.finding_count - len(checkup.findings)
        more = [f"And {unquoted:,} more."] if unquoted else []
        for line in (*story, *checkup.findings, *more, *checkup.remarks):
            self.say(f"  {line}")
        state = Ledger.objects.get(pk=organization_id).state
        if advice := ADVICE.get(Ledger.State(state)):
            self.say(f"  {advice}")
        return state

    def say(self, line: str) -> None:
        self.stdout.write(printable(line))
