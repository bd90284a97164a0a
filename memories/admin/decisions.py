"""Approving or rejecting exactly the version that the page shows."""

from typing import Any

from django import forms

from domains.admin import ActionPage, ReasonForm, reason_field, row_button, word_diff
from memories import access
from memories.actions.decide import approve_memory, reject_memory
from memories.admin.forms import VersionField
from memories.admin.showing import log_shown
from memories.models import Memory, Status


class Decision(ActionPage):
    template_name = "memories/decide.html"

    def allowed(self) -> bool:
        waits = self.row.standing(self.reach.now).status == Status.PENDING
        return waits and self.reach.governs(self.row.domain_id)

    def initial(self) -> dict[str, Any]:
        return {"version": self.row.version}

    def replaced(self) -> Memory | None:
        mid = self.row.supersedes_version and self.row.supersedes_id
        return access.readable(self.reach).filter(mid=mid).first()

    def context(self) -> dict[str, Any]:
        old = self.replaced()
        log_shown(self.reach, whole=filter(None, [self.row, old]))
        if old is None:
            return {}
        fact = self.row.statement_replaced(old)
        replaced = old.content[fact.start : fact.end] if fact else old.content
        return {"old": old, "fact": fact, "diff": word_diff(replaced, self.row.content)}


class ApprovalForm(forms.Form):
    replace = forms.BooleanField(label="Retire what it replaces", required=False, initial=True)
    reason = reason_field(required=False)
    version = VersionField()


@row_button(Memory, "approve")
class Approve(Decision):
    title, icon, position, form_class = "Approve", "check", 0, ApprovalForm
    explanation = "This exact text becomes current, and agents are given it from then on."

    def prepare(self, form: Any) -> None:
        if not self.replaced():
            del form.fields["replace"]

    def perform(self, data: dict[str, Any]) -> str:
        approve_memory(self.actor, self.row.mid, **data)
        return "Approved. It is current now."


class RejectionForm(ReasonForm):
    version = VersionField()


@row_button(Memory, "reject")
class Reject(Decision):
    title, icon, position, danger, form_class = "Reject", "close", 10, True, RejectionForm
    explanation = "It never becomes current. Its author is told your reason."

    def perform(self, data: dict[str, Any]) -> str:
        reject_memory(self.actor, self.row.mid, **data)
        return "Rejected."
