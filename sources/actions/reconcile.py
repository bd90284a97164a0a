"""Bring the store into line with a set of files: the one core of imports and syncs.

Each batch commits with its pieces, so a run that is cut short loses nothing and the next one carries on.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched

from django.db.models import Case, Value, When

from cerebro.errors import Conflict, Invalid
from domains.actors import acting
from ledger.events import Channel
from ledger.locks import holding
from ledger.progress import Watch, unwatched
from ledger.unit import unit_of_work
from sources.actions.writer import Writer
from sources.drafting import Job
from sources.files import File
from sources.matching import Found, digest
from sources.models import Piece
from sources.report import Report
from sources.survey import Survey

BATCH = 100


def reconcile(job: Job, files: Sequence[File], watch: Watch = unwatched) -> Report:
    report = Report()
    is_sync = job.actor.channel == Channel.SYNC
    with holding(job.origin, wait=False) as alone:
        if not alone:
            raise Conflict("These files are being brought in already. Wait for that to finish.")
        survey = Survey(job.actor.organization_id, job.origin, job.options, report)
        survey.read(files, watch)
        if is_sync and survey.is_empty:
            cause = next(
                (f" {line.path}: {line.remarks[0]}" for line in report.lines() if line.has_failed), ""
            )
            raise Invalid(f"The source has nothing to read, so nothing was retired.{cause}")
        survey.compare(is_whole=job.is_whole)
        writer = Writer(job, survey, report)
        for batch in _batches(watch(survey.found, "Saving", len(survey.found)), survey):
            with acting(job.actor), unit_of_work(job.actor):
                writer.take_in(batch)
        with acting(job.actor), unit_of_work(job.actor):
            writer.end_obsolete()
            if is_sync:
                writer.retire_removed()
            else:
                writer.tell_of_removed()
        if not job.dry_run:
            with acting(job.actor):
                _stamp(job, survey, report)
    return report


def _batches(found: Iterable[Found], survey: Survey) -> Iterator[list[Found]]:
    batch: list[Found] = []
    awaited: set[str | None] = set()
    for each in found:
        # A successor names its predecessor's mid, so that must have been saved.
        if len(batch) == BATCH or each.path in awaited:
            yield batch
            batch, awaited = [], set()
        batch.append(each)
        awaited.add(survey.successors.get(each.path))
    if batch:
        yield batch


def _stamp(job: Job, survey: Survey, report: Report) -> None:
    """Note the files that need not be read again until they change."""
    erased = Piece.objects.filter(origin=job.origin, content="").values("file")
    for paths in batched(filter(report.is_settled, survey.documents), BATCH, strict=False):
        stamps = {digest(job.origin, path): survey.stamps[path] for path in paths}
        pieces = Piece.objects.filter(origin=job.origin, file__in=stamps).exclude(file__in=erased)
        pieces.update(stamp=Case(*(When(file=file, then=Value(stamp)) for file, stamp in stamps.items())))
