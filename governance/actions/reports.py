"""Making a report: written to a temporary file, signed, and put on record before anyone gets a byte of it."""

from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils import timezone

from domains.actors import Actor
from governance.proof import keys
from governance.reports import about
from governance.reports.base import Report, Row, streamed
from governance.reports.formats import FORMATS
from governance.reports.options import Options
from ledger import inline_seal
from ledger.access_log import log_access
from ledger.events import Event
from ledger.progress import Watch
from ledger.signed import Seal
from ledger.unit import unit_of_work

LOGGED_AT_ONCE = 2000


class Made(NamedTuple):
    """The file has no name on disk, and is gone once it is closed."""

    report: Report
    file: IO[bytes]

    def response(self, *, download: bool = True) -> FileResponse:
        report, format_name = self.report, self.report.options.format
        name = f"{report.name}-{timezone.localdate(report.made_at)}-{report.ledger.seq}.{format_name}"
        response = FileResponse(
            self.file,
            as_attachment=download,
            filename=name,
            content_type=FORMATS[format_name].media_type,
            headers={"Cache-Control": "no-store"},
        )
        response.block_size = 1 << 16
        return response


def make_report(actor: Actor, kind: type[Report], options: Options, watch: Watch | None = None) -> Made:
    with ExitStack() as unless_done:
        file = unless_done.enter_context(TemporaryFile())
        with unit_of_work(actor) as unit:
            report = kind(actor, options)
            writer = FORMATS[options.format](report, file)
            writer.write(_rows(report, watch))
            # Only now, since asking for the key holds a lock until the transaction ends.
            signer, notes = keys.signer(actor.organization_id), keys.key_notes(actor.organization_id)
            facts = about.for_seal(report)
            inline_seal.sign(file, writer.end, lambda digest: Seal.make(digest, facts, signer, notes))
            unit.note(Event.REPORT_MADE, actor.organization).state = about.for_ledger(report)
        file.seek(0)
        unless_done.pop_all()
    return Made(report, file)


def _rows(report: Report, watch: Watch | None) -> Iterator[Row]:
    """The report's rows. The access log gets every version that they show, and the report itself."""
    found = report.records()
    records = streamed(found)
    if watch:
        records = iter(watch(records, report.title, found.count() if isinstance(found, QuerySet) else 0))
    for row in filter(None, map(report.row, records)):
        report.row_count += 1
        yield row
        if len(report.given) >= LOGGED_AT_ONCE:
            _log(report)
    report.note_given(report.id, 0)
    _log(report)


def _log(report: Report) -> None:
    log_access(report.reach.actor, "report", [(*version, whole) for version, whole in report.given.items()])
    report.given.clear()
