"""A memory's versions, each as what it changed."""

from itertools import zip_longest
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.formats import localize
from django.utils.timezone import template_localtime  # type: ignore[attr-defined]

from domains.access import Reach
from domains.admin import Page, ReasonForm, row_button, word_diff
from domains.admin.sites import missing
from domains.models import Scope
from memories import access
from memories.actions.restore import is_frozen, restore_version
from memories.admin.forms import VersionField, typed
from memories.admin.showing import log_shown
from memories.admin.writing import MemoryPage, may_write
from memories.models import Memory, Reason

PER_PAGE, AROUND = 10, 160
_TEXT = ("title", "content", "tags", "references", "metadata")


def _versions(reach: Reach, memory: Memory) -> QuerySet[Any]:
    found = access.versions(reach).filter(mid=memory.mid)
    return found.select_related("history_user", "knowledge_type").order_by("-version")


def _said(reach: Reach, version: Any) -> dict[str, str]:
    """A version in words. Links are left out: they may lead to what the caller cannot read."""
    text = typed(version)
    return {
        "Status": str(Reason(version.status_reason).label),
        "Domain": reach.places[version.domain_id].name,
        "Type": version.knowledge_type.name,
        "Title": version.title,
        "Content": version.content,
        "Retired statements": "\n".join(version.content[r["start"] : r["end"]] for r in version.retirements),
        "Tags": text["tags"],
        "Sources": text["references"],
        "Metadata": "" if version.metadata == "{}" else version.metadata,
        "Expires": str(localize(template_localtime(version.expires_at)) or ""),
    }


def changes(reach: Reach, old: Any, new: Any) -> list[tuple[str, str]]:
    """What differs, by label. Without `old`, all that `new` says."""
    now = _said(reach, new)
    if old is None:
        return [(label, text) for label, text in now.items() if text]
    was = _said(reach, old)
    return [
        (label, word_diff(was[label], now[label], around=AROUND).both)
        for label in now
        if was[label] != now[label]
    ]


def _number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else None


def may_restore_versions(reach: Reach, memory: Memory) -> bool:
    writes = reach.holds(Scope.READ_WRITE, memory.domain_id)
    if is_frozen(reach, memory):
        return writes and memory.standing(reach.now) == Reason.CURRENT
    return writes and may_write(reach, memory)


@row_button(Memory, "history")
class History(Page):
    title, icon, position, template_name = "History", "history", 30, "memories/history.html"
    explanation = "Every version, newest first, with who made it and why."

    def context(self) -> dict[str, Any]:
        reach, memory = self.reach, self.row
        newest = _number(self.request.GET.get("from", "")) or memory.version
        found = list(_versions(reach, memory).filter(version__lte=newest)[: PER_PAGE + 1])
        log_shown(reach, whole=found, titles=[memory])
        restorable = may_restore_versions(reach, memory)
        return {
            "steps": [
                {
                    "version": new,
                    "changes": changes(reach, old, new),
                    "restorable": restorable
                    and new.content
                    and any(getattr(new, name) != getattr(memory, name) for name in _TEXT),
                }
                for new, old in zip_longest(found[:PER_PAGE], found[1:])
            ],
            "older": found[PER_PAGE].version if len(found) > PER_PAGE else None,
        }


class RestoreVersionForm(ReasonForm):
    latest = VersionField()


@row_button(Memory, "restore_version")
class RestoreVersion(MemoryPage):
    title, has_button, form_class = "Restore this wording", False, RestoreVersionForm
    template_name = "memories/restore_version.html"

    def allowed(self) -> bool:
        return may_restore_versions(self.reach, self.row)

    def initial(self) -> dict[str, Any]:
        return {"latest": self.row.version}

    def old(self) -> Any:
        number = _number(self.request.GET.get("version", ""))
        return _versions(self.reach, self.row).filter(version=number).first() or missing()

    def context(self) -> dict[str, Any]:
        old = self.old()
        log_shown(self.reach, whole=[self.row, old])
        wording = ("Title", "Content", "Tags", "Sources", "Metadata")
        differences = [each for each in changes(self.reach, self.row, old) if each[0] in wording]
        return {"old": old, "changes": differences, "frozen": is_frozen(self.reach, self.row)}

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        number = self.old().version
        outcome = restore_version(self.actor, self.row.mid, number, **data)
        return self.written(outcome, f"The wording of version {number} is saved.")
