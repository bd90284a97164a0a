from django.db.models import Exists, OuterRef, Q

from ledger import sql
from sources.models import Piece, Run


def forget(organization_id: str, mids: list[str]) -> None:
    """Erasure's part here. A piece keeps its place and length, so that its section stays out."""
    erased = Piece.objects.filter(sql.AnyOf("memory", mids))
    same_file = erased.filter(origin=OuterRef("origin"), file=OuterRef("file"))
    Piece.objects.filter(Exists(same_file)).update(stamp="")
    erased.update(content="", details="")
    # A file's name can be a memory's title, and nothing says which reports name it.
    finished = Run.objects.filter(organization_id=organization_id).exclude(finished_at=None)
    finished.filter(~Q(lines=[]) | Q(upload__isnull=False)).update(lines=[], upload=None)
