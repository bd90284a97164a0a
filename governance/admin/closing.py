"""The buttons that merge, archive and reopen a domain."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect

from domains.admin import ActionPage, Chooser, ReasonForm, row_button
from domains.admin.choosers import open_domains
from domains.models import Domain
from governance.actions.reorganize import Kind, draft, reopen_domain
from governance.admin.split import DomainButton


class ClosingButton(DomainButton, ActionPage):
    def allowed(self) -> bool:
        return super().allowed() and self.row.pk != self.reach.global_id


class MergeForm(forms.Form):
    target = Chooser(gives="pk", label="Merge into", help_text="You must steward both domains.")


@row_button(Domain, "merge")
class Merge(ClosingButton):
    title, icon, position, form_class, submit = "Merge", "call_merge", 61, MergeForm, "Continue"
    explanation = "Move all its memories to another domain. Next you choose who follows, and see a preview."

    def prepare(self, form: Any) -> None:
        others = open_domains(self.reach.governed_ids).exclude(pk__in=[self.row.pk, self.reach.global_id])
        form.fields["target"].offer(others)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        order = draft(self.actor, Kind.MERGE, self.row.pk, target_id=data["target"])
        return redirect("admin:reorganization_members", order.pk)


@row_button(Domain, "archive")
class Archive(ClosingButton):
    title, icon, position, submit = "Archive", "archive", 62, "Preview"
    explanation = (
        "Take all its shared memories out of lists and searches, and close it to new ones. "
        "Nothing is deleted, and you see a preview first."
    )

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return redirect("admin:reorganization_preview", draft(self.actor, Kind.ARCHIVE, self.row.pk).pk)


@row_button(Domain, "reopen")
class Reopen(ActionPage):
    title, icon, position, form_class = "Reopen", "unarchive", 62, ReasonForm
    explanation = "It takes new memories again. Those that were archived stay so until you restore them."

    def allowed(self) -> bool:
        return self.reach.governs(self.row.pk) and bool(self.row.archived_at)

    def perform(self, data: dict[str, Any]) -> str:
        reopen_domain(self.actor, self.row.pk, data["reason"])
        return "The domain is open again."
