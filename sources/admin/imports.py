"""Uploading files to import."""

from typing import Any

from django import forms
from django.http import HttpResponse, HttpResponseRedirect

from domains.access import Reach, writable_ids
from domains.admin import (
    ActionPage,
    Chooser,
    list_button,
    row_button,
    url_of,
)
from domains.admin.choosers import domains
from memories.access import types_to_save
from memories.models import Authority
from sources import reading
from sources.actions import runs
from sources.drafting import DEFAULT_TYPE
from sources.models import Run

COLUMNS_HELP = "For tables whose columns are not called title and content. One to a line, as in title=Topic."


def offer_choices(form: Any, reach: Reach) -> None:
    form.fields["knowledge_type"].choices = [(each.name, each.name) for each in types_to_save(reach)]
    if "domain" in form.fields:
        form.fields["domain"].offer(domains(writable_ids(reach)))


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
