"""The upload page, and the progress and report of an import or a sync."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseRedirect

from domains.access import Reach, writable_ids
from domains.admin import (
    ActionPage,
    AdminRequest,
    Chooser,
    ModelAdmin,
    badge,
    link,
    list_button,
    register,
    row_button,
    url_of,
)
from domains.admin.choosers import domains
from memories.access import types_to_save
from memories.models import Authority
from sources import access, reading
from sources.actions import runs
from sources.drafting import DEFAULT_TYPE
from sources.models import Run
from sources.report import Line, Result, summary

COLUMNS_HELP = "For tables whose columns are not called title and content. One to a line, as in title=Topic."


def status(run: Run | None) -> str:
    if not run:
        return badge("Not synced yet")
    if not run.finished_at:
        return badge("Running" if run.started_at else "Waiting", "info")
    if run.error:
        return badge("Failed", "bad")
    return badge("Some failed", "warning") if Result.FAILED in run.counts else badge("Done", "good")


def offer_choices(form: Any, reach: Reach) -> None:
    form.fields["knowledge_type"].choices = [(each.name, each.name) for each in types_to_save(reach)]
    if "domain" in form.fields:
        form.fields["domain"].offer(domains(writable_ids(reach)))


@register(Run)
class RunAdmin(ModelAdmin):
    explanation = "Bring in what your organization has already written. Reports are kept for 30 days."
    when_empty = "You have imported nothing lately."
    row_template = "sources/run.html"
    list_display = ["started", "what", "domain", "status", "result"]
    ordering = ["-created_at"]

    def allowed(self, reach: Reach) -> bool:
        return bool(writable_ids(reach)) or access.may_oversee(reach)

    def visible(self, reach: Reach) -> QuerySet[Run]:
        return access.runs(reach).select_related("domain", "source").defer("lines")

    def started(self, row: Run) -> Any:
        return row.created_at

    def what(self, row: Run) -> str:
        return f"Sync of {row.source}" if row.source else str(row)

    def status(self, row: Run) -> str:
        return status(row)

    def result(self, row: Run) -> str:
        return summary(row.counts)

    def facts(self, reach: Reach, row: Run) -> dict[str, Any]:
        is_visible = access.sources(reach).filter(pk=row.source_id).exists()
        return {
            "Status": status(row),
            "Source": link(row.source) if is_visible else "",
            "Domain": link(row.domain),
            "In the name of": row.user,
            "Started": row.started_at,
            "Finished": row.finished_at,
        }

    def row_context(self, request: AdminRequest, row: Run) -> dict[str, Any]:
        lines = sorted((Line(*line) for line in row.lines), key=lambda line: not line.has_failed)
        return {"lines": lines, "summary": summary(row.counts)}


class ManyFiles(forms.FileInput):
    allow_multiple_selected = True
    template_name = "sources/files.html"


class FilesField(forms.FileField):
    widget = ManyFiles({"accept": ",".join([*reading.SUFFIXES, ".zip"])})

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, each) for each in data or [None]]


class UploadForm(forms.Form):
    uploads = FilesField(
        label="Files",
        allow_empty_file=True,
        help_text="Markdown, text, CSV, Excel, JSON Lines, HTML, PDF or Word, or a zip of a folder. "
        "Up to 100 files and 16 MiB. A file that you uploaded before under the same name is updated.",
    )
    domain = Chooser(gives="slug", help_text="Everyone who can read it will see what you import.")
    authority = forms.ChoiceField(
        choices=Authority.choices,
        initial=Authority.OFFICIAL,
        help_text="Policies wait for a steward's approval.",
    )
    knowledge_type = forms.ChoiceField(
        initial=DEFAULT_TYPE, help_text="Decision records are always decisions."
    )
    columns = forms.CharField(
        required=False, max_length=2000, widget=forms.Textarea({"rows": 2}), help_text=COLUMNS_HELP
    )
    dates = forms.ChoiceField(
        label="Order of dates",
        required=False,
        choices=[
            ("", "Report a date that could be read two ways"),
            ("day-first", "Day first: 01/02 is 1 February"),
            ("month-first", "Month first: 01/02 is 2 January"),
        ],
    )
    dry_run = forms.BooleanField(
        label="Dry run: show me first what would happen", required=False, initial=True
    )


@list_button(Run, "upload")
class Upload(ActionPage):
    title, icon, position, form_class, submit = "Import files", "upload", 0, UploadForm, "Upload"
    explanation = "Each section of a document, and each row of a table, becomes a memory."

    def allowed(self) -> bool:
        return bool(writable_ids(self.reach))

    def prepare(self, form: Any) -> None:
        offer_choices(form, self.reach)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return HttpResponseRedirect(url_of(runs.request_import(self.actor, **data)))


@row_button(Run, "confirm")
class Confirm(ActionPage):
    title, has_button = "Import these files", False

    def allowed(self) -> bool:
        return bool(self.row.dry_run)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        runs.confirm_import(self.actor, self.row.pk)
        return HttpResponseRedirect(url_of(self.row))
