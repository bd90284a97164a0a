"""The page that an imported memory's reference leads to."""

from typing import Any

from cerebro.errors import NotFound
from domains.admin import Page, page
from ledger import sql
from memories import access
from memories.admin.showing import log_shown, rendered, standing_badge
from sources.drafting import DOCUMENTS, anchor_of
from sources.matching import digest
from sources.models import Piece

SHOWN = 200


@page(f"{DOCUMENTS}/<origin>/", "document")
class Document(Page):
    template_name = "sources/document.html"
    explanation = "What Cerebro holds from this file."

    def context(self) -> dict[str, Any]:
        origin, path = self.kwargs["origin"], self.request.GET.get("file", "")
        pieces = Piece.objects.filter(origin=origin, file=digest(origin, path)).order_by("pk")
        mids = list(pieces.values_list("memory", flat=True))
        readable = access.readable_by_key(self.reach).filter(sql.AnyOf("mid", mids)).exclude(content="")
        order = {mid: at for at, mid in enumerate(mids)}
        memories = sorted(readable.order_by("created_at")[:SHOWN], key=lambda memory: order[memory.mid])
        if not memories:
            raise NotFound("Nothing that you can read comes from this file now. It may have been renamed.")
        log_shown(self.reach, whole=memories)
        sections = [(m, anchor_of(m.title), standing_badge(m), rendered(m.content)) for m in memories]
        return {"title": path, "sections": sections, "is_cut": len(memories) == SHOWN}
