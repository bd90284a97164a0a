from typing import Any

from django import forms
from django.contrib.admin import display
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.text import Truncator

from domains.access import Reach
from domains.admin import (
    ActionPage,
    AdminRequest,
    ReasonForm,
    badge,
    bulk_button,
    list_button,
    panel,
    register,
    row_button,
    url_of,
)
from domains.admin.markup import Tone
from governance.actions.erasure import approve_erasure, decline_erasure, request_erasure
from governance.admin.targets import TargetedAdmin, TargetPage, covers, sample
from governance.models import Erasure, Tombstone
from governance.privacy import access, coverage
from governance.privacy.certificates import certificate
from memories.models import Memory, Reason, Subject

TONES: dict[str, Tone] = {Erasure.Stage.REQUESTED: "warning", Erasure.Stage.COMPLETED: "good"}


@register(Erasure)
class ErasureAdmin(TargetedAdmin):
    explanation = (
        "Erasing destroys a memory's text in every version, for good. One person asks, "
        "and another, with the compliance role, approves."
    )
    when_empty = "Nobody has asked for an erasure. To ask, open a memory, or tick several in the list."
    row_template = "governance/privacy/erasure.html"
    list_display = ["covers", "standing", "why", "asked_by", "asked_on"]
    list_filter = ["stage"]
    ordering = ["-requested_at"]

    def allowed(self, reach: Reach) -> bool:
        return access.may_oversee(reach) or bool(reach.governed_ids)

    def visible(self, reach: Reach) -> QuerySet[Erasure]:
        return access.erasures(reach)

    @display(description="status")
    def standing(self, row: Erasure) -> str:
        return badge(row.get_stage_display(), TONES.get(row.stage, "plain"))

    @display(description="reason")
    def why(self, row: Erasure) -> str:
        return Truncator(row.reason).chars(70)

    def asked_by(self, row: Erasure) -> str:
        return str(row.requested_by or row.get_origin_display())

    def asked_on(self, row: Erasure) -> Any:
        return row.requested_at

    def facts(self, reach: Reach, row: Erasure) -> dict[str, Any]:
        decided = "Declined" if row.stage == Erasure.Stage.DECLINED else "Approved"
        return {
            "Status": self.standing(row),
            "Covers": covers(reach, row),
            "Asked by": self.asked_by(row),
            "Asked on": row.requested_at,
            f"{decided} by": row.decided_by,
            f"{decided} on": row.decided_by and row.decided_at,
        }

    def row_context(self, request: AdminRequest, row: Erasure) -> dict[str, Any]:
        return {**_consequences(request.reach, row), "certificate": certificate(row)}


def _consequences(reach: Reach, erasure: Erasure) -> dict[str, Any]:
    shared = access.shared_memories(erasure)
    holds = []
    if erasure.is_open and access.is_compliance(reach):
        mids = list(shared.values_list("mid", flat=True))
        holds = coverage.holds_on(reach.organization_id, mids, erasure.target)
    return {**sample(reach, shared), "holds": holds, "own": erasure.requested_by_id == reach.user_id}


class RequestForm(forms.Form):
    reason = forms.CharField(
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        help_text="It stays on the certificate, so repeat neither the text nor a person's name in it.",
    )


class Request(TargetPage):
    title, icon, danger, position = "Ask to erase", "ink_eraser", True, 90
    explanation = "Nothing is erased until a second person, with the compliance role, approves."
    form_class = RequestForm

    def allowed(self) -> bool:
        return access.is_compliance(self.reach)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        erasure = request_erasure(self.actor, self.target(data), data["reason"])
        return self.done("Your request is recorded.", url_of(erasure))


list_button(Erasure, "ask")(Request)
row_button(Subject, "erase")(Request)


@row_button(Memory, "erase")
@bulk_button(Memory, "erase_selected")
class RequestForMemories(Request):
    def allowed(self) -> bool:
        if self.row:
            return self.reach.governs(self.row.domain_id) and self.row.status_reason != Reason.ERASED
        return bool(self.reach.governed_ids)


@row_button(Erasure, "approve")
class Approve(ActionPage):
    title, submit, icon, danger, position = "Approve", "Erase for good", "ink_eraser", True, 10
    explanation = "This cannot be undone, not even from a backup."
    template_name = "governance/privacy/approve.html"

    def allowed(self) -> bool:
        is_other = self.row.requested_by_id != self.reach.user_id
        return bool(self.row.is_open and is_other and access.is_compliance(self.reach))

    def context(self) -> dict[str, Any]:
        return {**_consequences(self.reach, self.row), "covers": covers(self.reach, self.row)}

    def perform(self, data: dict[str, Any]) -> str:
        approve_erasure(self.actor, self.row.pk)
        return "The text is erased."


@row_button(Erasure, "decline")
class Decline(ActionPage):
    title, icon, form_class = "Decline", "block", ReasonForm
    explanation = "The request is closed, and nothing is erased."

    def allowed(self) -> bool:
        is_own = self.row.requested_by_id == self.reach.user_id
        if is_own:
            self.title = "Withdraw"
        return bool(self.row.is_open and (is_own or access.is_compliance(self.reach)))

    def perform(self, data: dict[str, Any]) -> str:
        decline_erasure(self.actor, self.row.pk, data["reason"])
        return "The request is closed."


@panel(Memory, "governance/privacy/memory.html")
def erasures_and_holds(reach: Reach, memory: Memory) -> dict[str, Any] | None:
    if not (access.may_oversee(reach) or reach.governed_ids):
        return None
    visible = access.erasures(reach)
    found: dict[str, QuerySet[Any]]
    if memory.status_reason == Reason.ERASED:
        found = {"erased_by": visible.filter(pk__in=Tombstone.objects.filter(pk=memory.pk).values("erasure"))}
    else:
        holds = [hold.pk for hold in coverage.holds_on(reach.organization_id, [memory.mid])]
        found = {
            "requests": visible.filter(stage=Erasure.Stage.REQUESTED, mids__contains=[memory.mid]),
            "holds": access.holds(reach).filter(pk__in=holds),
        }
    return found if any(found.values()) else None
