"""Retiring and restoring, of one memory or of many."""

from typing import Any

from django.db.models import Q

from cerebro.errors import Invalid
from domains.admin import ActionPage, ReasonForm, bulk_button, row_button
from domains.models import Scope
from memories import access
from memories.actions.decide import retire_memories
from memories.actions.restore import restore_memories
from memories.admin import relations
from memories.admin.forms import MidField
from memories.admin.showing import log_shown
from memories.admin.writing import may_write
from memories.models import Memory, Reason, Status


def _counted(number: int) -> str:
    return "1 memory" if number == 1 else f"{number:,} memories"


class OneOrMany(ActionPage):
    @property
    def mids(self) -> list[str]:
        return self.selection.pks if self.selection else [self.row.mid]


class RetireForm(ReasonForm):
    replacement = MidField(help_text="A current memory. Whoever loads a retired one is pointed to it.")


@row_button(Memory, "retire")
@bulk_button(Memory, "retire_many")
class Retire(OneOrMany):
    title, icon, position, danger, form_class = "Retire", "inventory_2", 35, True, RetireForm
    explanation = (
        "What is retired is no longer listed or searched. Its history stays, and it can be restored."
    )
    preview_template = "memories/retire_preview.html"

    def allowed(self) -> bool:
        reach = self.reach
        if self.row:
            return may_write(reach, self.row)
        return bool(reach.governed_ids) or any(reach.holds(Scope.READ_WRITE, pk) for pk in reach.held)

    def preview(self, data: dict[str, Any]) -> dict[str, Any]:
        reach, current = self.reach, relations.named(access.current(self.reach))
        replacement = current.filter(mid=data["replacement"]).exclude(mid__in=self.mids).first()
        if data["replacement"] and not replacement:
            raise Invalid("The replacement must be another memory, and current.", field="replacement")
        live = access.unexpired(reach.now) & ~Q(status=Status.INACTIVE)
        retiring = relations.named(access.readable(reach)).filter(live, mid__in=self.mids)
        writable = [pk for pk in reach.places if reach.governs(pk) or reach.holds(Scope.READ_WRITE, pk)]
        children = current.filter(parent__in=self.mids).exclude(mid__in=self.mids)
        examples, some_children = (
            list(each.order_by("title")[: relations.LISTED]) for each in (retiring, children)
        )
        log_shown(reach, titles=filter(None, [*examples, *some_children, replacement]))
        count = retiring.count()
        own = list(retiring.filter(domain__in=writable).values_list("mid", flat=True))
        readers, reader_count = relations.recent_readers(reach, own)
        return {
            "count": count,
            "inactive": len(self.mids) - count,
            "examples": examples,
            "replacement": replacement,
            "children": some_children,
            "child_count": children.count(),
            "readers": readers,
            "reader_count": reader_count,
            "days": relations.LATELY.days,
        }

    def perform(self, data: dict[str, Any]) -> str:
        return f"Retired {_counted(len(retire_memories(self.actor, self.mids, **data)))}."


@row_button(Memory, "restore")
@bulk_button(Memory, "restore_many")
class Restore(OneOrMany):
    title, icon, position, form_class = "Restore", "undo", 15, ReasonForm
    explanation = (
        "A restored memory is current again, and an expiry that has passed is cleared. "
        "Whatever replaced it stays current too."
    )

    def allowed(self) -> bool:
        if not self.row:
            return bool(self.reach.governed_ids) and self.request.GET.get("status", "current") != "current"
        standing = self.row.standing(self.reach.now)
        restorable = standing.status == Status.INACTIVE and standing != Reason.ERASED
        return restorable and self.reach.governs(self.row.domain_id)

    def perform(self, data: dict[str, Any]) -> str:
        return f"Restored {_counted(len(restore_memories(self.actor, self.mids, **data)))}."
