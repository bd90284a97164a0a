from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse

from domains.access import Reach
from domains.admin import (
    ActionPage,
    AdminRequest,
    ModelAdmin,
    MomentField,
    badge,
    list_button,
    reason_field,
    register,
    row_button,
    url_of,
)
from governance.actions.consents import export_subject, record_consent, withdraw_consent
from governance.admin.targets import download, sample
from governance.privacy import access
from memories.access import consents
from memories.models import Basis, Memory, Sharing, Subject


@register(Subject)
class SubjectAdmin(ModelAdmin):
    explanation = (
        "The people whom memories are about. Nobody can read such a memory unless the person's consent, "
        "or another lawful basis, is recorded here."
    )
    when_empty = "No memory names a person yet. You can record someone's consent before one does."
    row_template = "governance/privacy/subject.html"
    list_display = ["name", "memories"]
    ordering = ["name"]
    search_fields = ["name"]
    search_help_text = "Search by name"

    def allowed(self, reach: Reach) -> bool:
        return access.is_compliance(reach)

    def visible(self, reach: Reach) -> QuerySet[Subject]:
        return access.subjects(reach).annotate(
            has_basis=Exists(consents(reach.now).filter(subject=OuterRef("pk")))
        )

    def memories(self, row: Any) -> str:
        return badge("Readable", "good") if row.has_basis else badge("Withheld", "warning")

    def facts(self, reach: Reach, row: Subject) -> dict[str, Any]:
        return {"Memories": self.memories(row)}

    def row_context(self, request: AdminRequest, row: Subject) -> dict[str, Any]:
        about = Memory.objects.filter(subject=row, scope=Sharing.SHARED)
        return {**sample(request.reach, about), "consents": row.consents.order_by("-created_at")}


class ConsentForm(forms.Form):
    subject = forms.CharField(
        label="Person", max_length=200, help_text="The name or number by which agents refer to them."
    )
    basis = forms.TypedChoiceField(choices=Basis.choices, coerce=Basis)
    evidence = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        help_text="How it was given, or where that is on record.",
    )
    expires_at = MomentField(label="Ends on", required=False)


@list_button(Subject, "record")
@row_button(Subject, "record_for")
class Record(ActionPage):
    title, icon, position, form_class = "Record a basis", "verified_user", 0, ConsentForm
    explanation = "Memories about this person become readable, to those with access to their domains."

    def prepare(self, form: Any) -> None:
        if self.row:
            del form.fields["subject"]

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        name = self.row.name if self.row else data.pop("subject")
        return self.done("The basis is recorded.", url_of(record_consent(self.actor, name, **data).subject))


class WithdrawalForm(forms.Form):
    consent = forms.ChoiceField(label="Basis")
    reason = reason_field()


@row_button(Subject, "withdraw")
class Withdraw(ActionPage):
    title, icon, position, form_class = "Withdraw a basis", "visibility_off", 10, WithdrawalForm
    explanation = "Once the last one is withdrawn, memories about this person are withheld from everyone."

    def allowed(self) -> bool:
        return bool(self.row.has_basis)

    def prepare(self, form: Any) -> None:
        live = consents(self.reach.now).filter(subject=self.row).order_by("created_at")
        form.fields["consent"].choices = [(each.pk, each.get_basis_display()) for each in live]

    def perform(self, data: dict[str, Any]) -> str:
        withdraw_consent(self.actor, data["consent"], data["reason"])
        return "The basis is withdrawn."


@row_button(Subject, "export")
class Export(ActionPage):
    title, submit, icon = "Export", "Download", "download"
    explanation = (
        "One JSON file with every version of every shared memory about this person, withheld or not, and "
        "who was given each. The download is recorded. It may name others, so read it first."
    )

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return download(self.row.pk, export_subject(self.actor, self.row.pk))
