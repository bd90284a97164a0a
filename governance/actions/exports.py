"""Writing an organization's export: all of it for the operator, and what they may read for an auditor."""

import json
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from heapq import merge
from operator import attrgetter
from typing import IO

from django.db.models import Exists, OuterRef
from django.http import StreamingHttpResponse

from domains.access import Reach, reach_of
from domains.actors import Actor
from domains.models import Token
from governance.models import Repair
from governance.proof import access, bookmarks, checkpoints, keys
from governance.proof.records import Kind, chunks, entries_of, links, snapshot
from ledger import archive
from ledger.access_log import log_access
from ledger.inspection import Version, add_entry
from ledger.merkle import Frontier
from ledger.models import Ledger
from ledger.notes import encode
from ledger.progress import Watch, unwatched
from ledger.tenancy import tenant
from memories.access import versions as readable_versions
from memories.models import KnowledgeType, Memory

BLOCK = 1 << 18


def write_export(actor: Actor, file: IO[bytes], watch: Watch = unwatched) -> int:
    """Gives the number of entries. It opens a snapshot, so it cannot run inside a transaction."""
    organization_id = actor.organization_id
    _require_ready(actor)
    # Otherwise the next scheduled checkpoint would change the export of an unchanged store.
    checkpoints.make_if_sound(organization_id)
    kept = checkpoints.Evidence(organization_id)
    notes = [each.note for each in kept.checkpoints()][::-1]
    tree = Frontier()
    with zipfile.ZipFile(file, "w") as zipped:
        writer = archive.Writer(zipped)
        with snapshot(organization_id):
            reach = reach_of(actor)
            size = Ledger.objects.get(pk=organization_id).seq
            writer.add(archive.LEDGER, watch(_ledger_lines(organization_id, tree), "Ledger", size))
            for kind in Kind.in_use(organization_id):
                if count := kind.history.count():
                    versions = _given(reach, kind)
                    if kind.model is Memory:
                        versions = watch(_logged(actor, versions), "Memories", count)
                    writer.add(f"{archive.RECORDS}{kind.name}.jsonl", map(archive.version_line, versions))
            for name, lines in bookmarks.files(organization_id) if actor.is_operator else ():
                writer.add(name, lines)
        writer.add(archive.CHECKPOINTS, map(archive.note_line, notes))
        writer.add(archive.BREAKS, map(archive.note_line, kept.breaks))
        manifest = {
            "format": archive.FORMAT,
            "organization": organization_id,
            "size": tree.size,
            "root": encode(tree.root()),
            "complete": actor.is_operator,
            "files": writer.digests,
        }
        writer.add(archive.MANIFEST, [json.dumps(manifest, indent=2).encode(), b"\n"])
        writer.add(archive.SEAL, [keys.seal(organization_id, writer.digests[archive.MANIFEST])])
    return tree.size


def download(actor: Actor) -> StreamingHttpResponse:
    """Refuses at once, but writes the export only as it is sent, when the request's transaction is over."""
    _require_ready(actor)

    def blocks() -> Iterator[bytes]:
        with tempfile.TemporaryFile() as file:
            write_export(actor, file)
            file.seek(0)
            while block := file.read(BLOCK):
                yield block

    disposition = f'attachment; filename="cerebro-{actor.organization.slug}.zip"'
    headers = {"Content-Type": "application/zip", "Content-Disposition": disposition}
    return StreamingHttpResponse(blocks(), headers=headers)


def _require_ready(actor: Actor) -> None:
    with tenant(actor.organization_id):
        access.require_exporter(reach_of(actor))
    keys.signer(actor.organization_id)


def _ledger_lines(organization_id: str, tree: Frontier) -> Iterator[bytes]:
    for link in links(entries_of(organization_id)):
        if link.seq > tree.size:
            add_entry(tree, link.seq, link.chain)
        yield archive.link_line(link)


def _given(reach: Reach, kind: Kind) -> Iterable[Version]:
    """An auditor gets text only from the kinds named here, so that of a new kind is withheld by default."""
    model = kind.model
    about_access = model._meta.app_label == "domains" and model is not Token
    if reach.actor.is_operator or about_access or model in (KnowledgeType, Repair):
        return kind.versions(kind.history)
    if model is not Memory:
        return map(_withheld, kind.versions(kind.history))
    readable = readable_versions(reach)
    others = kind.history.filter(~Exists(readable.filter(pk=OuterRef("pk"))))
    return merge(kind.versions(readable), map(_withheld, kind.versions(others)), key=attrgetter("seq"))


def _withheld(version: Version) -> Version:
    """Without the salt too, or a guess at the text could be tested against its commitment."""
    return version if version.text is None else version._replace(salt=None, text=None)


def _logged(actor: Actor, versions: Iterable[Version]) -> Iterator[Version]:
    for chunk in chunks(versions):
        log_access(actor, "export", ((each.id, each.state["version"], True) for each in chunk if each.text))
        yield from chunk
