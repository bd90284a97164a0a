"""What the pages of erasures, holds and subjects share."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from pydantic_core import to_json

from cerebro.errors import Invalid
from domains.access import Reach, colleagues, visible_domains
from domains.admin import ActionPage, Chooser, ModelAdmin
from governance.actions.privacy_steps import MOST_LISTED, Target
from governance.models import Erasure, Hold
from governance.privacy import access
from ledger.access_log import log_access
from memories import access as memories
from memories.models import Memory, Reason, Subject

SHOWN = 50


class TargetedAdmin(ModelAdmin):
    """A list of erasures or of holds, with a column for what each covers."""

    def shown(self, reach: Reach, rows: list[Any]) -> None:
        for row in rows:
            row.covered = covers(reach, row)

    def covers(self, row: Any) -> str:
        return str(row.covered)


class TargetPage(ActionPage):
    """Acts on the memories or the subject that its button was pressed on. Above a list, it asks on what."""

    def prepare(self, form: Any) -> None:
        if self.row or self.is_bulk:
            return
        author = Chooser(label="Everything written by", gives="username", required=False)
        domain = Chooser(label="Or everything in the domain", gives="slug", required=False)
        subject = forms.CharField(label="Or everything about the person", max_length=200, required=False)
        author.offer(colleagues(self.reach))
        domain.offer(visible_domains(self.reach))
        form.fields = {"author": author, "subject": subject, "domain": domain} | form.fields

    def target(self, data: dict[str, Any]) -> Target:
        if isinstance(self.row, Subject):
            return Target.parse({"subject": self.row.name})
        if self.row or self.selection:
            mids = self.selection.pks if self.selection else [self.row.pk]
            if len(mids) > MOST_LISTED:
                raise Invalid(f"Select at most {MOST_LISTED:,} memories, or choose a whole domain instead.")
            return Target.parse({"mids": mids})
        given = {name: data[name] for name in ("author", "subject", "domain") if data[name]}
        if len(given) != 1:
            raise Invalid("Fill in exactly one of the first three fields.")
        return Target.parse(given)


def covers(reach: Reach, row: Erasure | Hold) -> str:
    if row.subject:
        return f"Everything about {access.subject_name(reach, row) or 'one person'}"
    if row.author:
        return f"Everything written by {row.author}"
    place = reach.places.get(row.domain_id or "")
    where = f" in {place.name}" if place else ""
    if row.mids:
        return f"{len(row.mids):,} {'memory' if len(row.mids) == 1 else 'memories'}{where}"
    return f"Everything{where or ' in one domain'}" if row.domain_id else "What an old copy brought back"


def sample(reach: Reach, shared: QuerySet[Memory]) -> dict[str, Any]:
    """The context of memories.html: the first few, each with its row if the caller may read that."""
    if not access.is_compliance(reach):  # Who alone is told that there are withheld ones.
        shared = shared & memories.readable(reach)
    mids = list(shared.order_by("mid").values_list("mid", flat=True)[:SHOWN])
    readable = memories.readable(reach).select_related("domain").defer("content").in_bulk(mids)
    log_access(reach.actor, "admin", [(each.mid, each.version, False) for each in readable.values()])
    count = shared.count() if len(mids) == SHOWN else len(mids)
    return {
        "count": count,
        "more": count - len(mids),
        "memories": [
            (mid, memory := readable.get(mid), memory and Reason(memory.standing(reach.now)).label)
            for mid in mids
        ],
    }


def download(name: str, content: object) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.json")}
    return HttpResponse(to_json(content, indent=2), "application/json", headers=headers)
