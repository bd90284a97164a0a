"""Syncs and uploads: asking for one, and carrying it out in the worker."""

import io
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.tasks import async_task

from cerebro.errors import Conflict, Invalid, Refusal, TooLarge
from domains.access import reach_of
from domains.actors import Actor, acting
from ledger.events import Channel
from ledger.progress import Watch
from ledger.tenancy import tenant
from memories import access as memories
from memories.models import Authority
from sources import access, files, locations
from sources.actions import connections
from sources.actions.imports import actor_for, origin_of, writable
from sources.actions.reconcile import reconcile
from sources.drafting import Job
from sources.models import Run, Source
from sources.reading.sections import Options, Unreadable
from sources.reading.tables import column_map
from sources.report import Report

type Upload = UploadedFile[bytes]

LARGEST_UNPACKED = 100 * files.MEBIBYTE
INTERRUPTED = "It was interrupted. What was saved is kept, and the next run carries on from there."


def queue(run: Run) -> Run:
    async_task("sources.actions.runs.carry_out", run.organization_id, run.pk)
    return run


def next_sync(source: Source) -> Run:
    """The sync that is under way or waiting, or else a new one."""
    Source.objects.filter(pk=source.pk).update(due_at=timezone.now() + timedelta(minutes=source.minutes))
    facts = {"organization_id": source.organization_id, "domain": source.domain, "user": source.owner}
    return Run.objects.get_or_create(source=source, finished_at=None, defaults=facts)[0]


@transaction.atomic
def request_sync(actor: Actor, pk: str) -> Run:
    return queue(next_sync(connections.lock(reach_of(actor), pk)))


def request_import(
    actor: Actor, domain: str, uploads: Sequence[Upload], *, dry_run: bool, **options: Any
) -> Run:
    """`options` are `authority`, `knowledge_type`, `columns` and `dates`."""
    reach = reach_of(actor)
    memories.knowledge_type(reach, options["knowledge_type"])
    column_map(options["columns"].splitlines())
    run = Run.objects.create(
        organization_id=actor.organization_id,
        domain_id=writable(reach, domain).id,
        user_id=actor.user_id,
        upload=_packed(uploads),
        options=options,
        dry_run=dry_run,
    )
    return queue(run)


def confirmable(actor: Actor, pk: str) -> QuerySet[Run]:
    finished = access.runs(reach_of(actor)).filter(pk=pk, dry_run=True, finished_at__isnull=False)
    return finished.filter(upload__isnull=False)


def confirm_import(actor: Actor, pk: str) -> None:
    """Import the files of a dry run."""
    anew: dict[str, Any] = {
        "started_at": None,
        "finished_at": None,
        "progress": "",
        "counts": {},
        "lines": [],
    }
    if not confirmable(actor, pk).update(dry_run=False, created_at=timezone.now(), **anew):
        raise Conflict("These files are no longer kept. Upload them again.")
    queue(Run(pk=pk, organization_id=actor.organization_id))


def _packed(uploads: Sequence[Upload]) -> bytes:
    """One zip of the files. Those of an uploaded zip go in a folder of its name."""
    packed, size = io.BytesIO(), 0
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in _unpacked(uploads):
            if name in archive.NameToInfo:
                raise Invalid(f"Two files are named {name}. Upload them in a zip.", field="uploads")
            if (size := size + len(data)) > LARGEST_UNPACKED:
                raise TooLarge("Unpacked, this is too large. Use `cerebro import`.", field="uploads")
            archive.writestr(name, data)
    return packed.getvalue()


def _unpacked(uploads: Sequence[Upload]) -> Iterator[tuple[str, bytes]]:
    for upload in uploads:
        name = str(upload.name)
        if not name.lower().endswith(".zip"):
            yield name, upload.read()
            continue
        try:
            for file in files.in_zip(zipfile.ZipFile(upload)):
                path = f"{name[:-4]}/{file.path.removeprefix(f'{name[:-4]}/')}"
                yield path, b"" if file.why_skipped else file.load()
        except (zipfile.BadZipFile, NotImplementedError, Unreadable) as error:
            raise Invalid(f"{name} cannot be read: {error}", field="uploads") from None


def carry_out(organization_id: str, pk: str, watch: Watch | None = None) -> None:
    """Does nothing if another process has taken the run."""
    this = Run.objects.filter(pk=pk)
    with tenant(organization_id):
        if not this.filter(started_at=None, finished_at=None).update(started_at=timezone.now()):
            return
        run = this.select_related("domain", "user", "source__domain", "source__owner").get()
    outcome: dict[str, Any] = {"error": INTERRUPTED}
    try:
        watch = watch or partial(_with_progress, run)
        report = _sync(run.source, watch) if run.source else _import(run, watch)
        outcome = {"counts": report.counts, "lines": list(report.lines())}
    except Refusal as refusal:
        outcome = {"error": refusal.message}
    finally:
        if "error" in outcome or not run.dry_run:
            outcome["upload"] = None
        _update(run, finished_at=timezone.now(), **outcome)


def _update(run: Run, **values: Any) -> None:
    with tenant(run.organization_id):
        Run.objects.filter(pk=run.pk).update(**values)


def _job(run_as: Actor, origin: str, domain: str, columns: str, dates: Any = "", **more: Any) -> Job:
    with acting(run_as):
        domain_id = writable(reach_of(run_as), domain).id
    return Job(run_as, origin, domain_id, options=Options(column_map(columns.splitlines()), dates), **more)


def _sync(source: Source, watch: Watch) -> Report:
    actor = actor_for(source.owner, Channel.SYNC)
    if reader := settings.SOURCE_READERS.get(source.kind):
        read: Callable[..., Report] = import_string(reader)
        return read(actor, locations.folder_of(source), source.domain.slug, watch)
    given = {"authority": source.given_authority, "knowledge_type": source.knowledge_type_id}
    job = _job(actor, source.pk, source.domain.slug, source.columns, **given)
    with locations.opened(source) as found:
        return reconcile(job, found, watch)


def _import(run: Run, watch: Watch) -> Report:
    actor, origin = actor_for(run.user, Channel.IMPORT), origin_of(run.domain_id, run.user_id)
    options = run.options | {"authority": Authority(run.options["authority"])}
    job = _job(actor, origin, run.domain.slug, is_whole=False, dry_run=run.dry_run, **options)
    return reconcile(job, files.in_zip(zipfile.ZipFile(io.BytesIO(run.upload or b""))), watch)


def _with_progress(run: Run, items: Iterable[Any], label: str, total: int) -> Iterator[Any]:
    shown = 0.0
    for done, item in enumerate(items):
        if time.monotonic() - shown > 0.5:
            _update(run, progress=f"{label}: {done:,} of {total:,}")
            shown = time.monotonic()
        yield item
