"""Importing a file or a folder of the server's."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.db import transaction

from cerebro.errors import Forbidden, Invalid, NotFound
from domains.access import Place, Reach, reach_of
from domains.actions.domains import create_domain
from domains.actors import Actor, acting
from domains.models import Scope, User
from ledger.events import Channel
from ledger.progress import Watch, unwatched
from ledger.sql import AnyOf
from memories import access
from sources import files, reading
from sources.actions.reconcile import reconcile
from sources.drafting import Job
from sources.matching import digest
from sources.models import Piece
from sources.report import Report


def actor_for(user: User, channel: Channel) -> Actor:
    if not user.is_active:
        raise Forbidden(f"{user.username} is deactivated, so nothing can be saved in their name.")
    return Actor(user.organization, channel, user)


def writable(reach: Reach, domain: str) -> Place:
    place = reach.place(domain)
    reach.require(Scope.READ_WRITE, place.id)
    reach.require_open(place.id)
    return place


def origin_of(domain_id: str, place: str) -> str:
    return f"imp_{digest(domain_id, place)[:24]}"


def files_at(path: Path) -> list[files.File]:
    path = files.resolved(path)
    return files.in_folder(path) if path.is_dir() else [files.alone(path)]


def destination(actor: Actor, domain: str, *, create: bool) -> str:
    """The id of the domain to import into."""
    try:
        return writable(reach_of(actor), domain).id
    except NotFound:
        if not create:
            raise NotFound(
                f"{actor.user} has no domain '{domain}'. Grant it, or add --create-domain."
            ) from None
        return create_domain(actor, domain, domain.replace("_", " ").capitalize()).pk


def import_path(
    user: User,
    path: Path,
    domain: str,
    *,
    create: bool = False,
    without: Container[str] = (),
    watch: Watch = unwatched,
    **settings: Any,
) -> Report:
    """`without` has the paths of files that are imported in another way. `settings` are those of a `Job`."""
    found, path = files_at(path), path.resolve()
    if all(file.why_skipped for file in found):
        raise Invalid(f"{path} has nothing to import. These are read: {', '.join(reading.SUFFIXES)}.")
    job = Job(actor_for(user, Channel.IMPORT), "", "", **settings)
    with acting(job.actor):
        access.knowledge_type(reach_of(job.actor), job.knowledge_type)
        domain_id = destination(job.actor, domain, create=create)
        transaction.set_rollback(job.dry_run)
    folder = path if path.is_dir() else path.parent
    documents = [file for file in found if file.path not in without]
    with acting(job.actor):
        root = next(
            (r for r in (folder, *folder.parents) if _brought(domain_id, r, folder, documents)), folder
        )
    job = replace(job, origin=origin_of(domain_id, str(root)), domain_id=domain_id, is_whole=root == path)
    return reconcile(job, _seen_from(root, folder, documents), watch)


def _seen_from(root: Path, folder: Path, found: list[files.File]) -> list[files.File]:
    return [file._replace(path=files.name_of(f"{folder.relative_to(root) / file.path}")) for file in found]


def _brought(domain_id: str, root: Path, folder: Path, found: list[files.File]) -> bool:
    """Whether an import of `root` brought any of these files, which then keep their memories."""
    origin = origin_of(domain_id, str(root))
    named = AnyOf("file", [digest(origin, file.path) for file in _seen_from(root, folder, found)])
    return Piece.objects.filter(named, origin=origin).exists()
