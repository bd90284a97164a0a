"""Connected sources."""

from typing import Any

from django import forms
from django.conf import settings
from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse

from domains.access import Reach
from domains.admin import (
    ActionPage,
    AdminRequest,
    Chooser,
    ModelAdmin,
    badge,
    link,
    list_button,
    reason_field,
    register,
    row_button,
    url_of,
)
from memories.models import Authority
from sources import access
from sources.actions import connections, runs
from sources.admin.imports import COLUMNS_HELP, offer_choices
from sources.admin.runs import status
from sources.drafting import DEFAULT_TYPE
from sources.models import Category, Run, Source
from sources.report import summary

LISTED = 10


@register(Source)
class SourceAdmin(ModelAdmin):
    explanation = "Folders and git repositories that a domain is kept in step with."
    when_empty = "No source is connected. An administrator can connect one."
    row_template = "sources/source.html"
    list_display = ["name", "kind", "domain", "status", "last_sync"]
    ordering = ["name"]

    def allowed(self, reach: Reach) -> bool:
        return access.may_oversee(reach)

    def visible(self, reach: Reach) -> QuerySet[Source]:
        last = Run.objects.defer("upload", "lines").order_by("-created_at")[:1]
        return access.sources(reach).select_related("domain").prefetch_related(Prefetch("runs", last, "last"))

    def status(self, row: Any) -> str:
        return badge("Paused") if row.paused else status(row.last[0] if row.last else None)

    def last_sync(self, row: Any) -> Any:
        return row.last[0].created_at if row.last else None

    def facts(self, reach: Reach, row: Source) -> dict[str, Any]:
        of_documents = {
            "Category": row.get_category_display(),
            "Authority": row.given_authority.label,
            "Knowledge type": row.knowledge_type,
        }
        return {
            "Status": self.status(row),
            row.get_kind_display(): row.location,
            "Branch": row.branch,
            "Subfolder": row.folder,
            "Domain": link(row.domain),
            **({} if row.kind == Source.Kind.TRANSCRIPTS else of_documents),
            "In the name of": row.owner,
            "Minutes between syncs": row.minutes,
            "Next sync": None if row.paused else row.due_at or "When someone starts one",
        }

    def row_context(self, request: AdminRequest, row: Source) -> dict[str, Any]:
        recent = access.runs(request.reach).filter(source=row).defer("lines").order_by("-created_at")[:LISTED]
        return {"runs": [(run, status(run), summary(run.counts)) for run in recent]}


class SourceForm(forms.Form):
    name = forms.CharField(max_length=200)
    kind = forms.ChoiceField(
        choices=Source.Kind.choices,
        help_text="Transcripts become arcs, whatever the category, authority and knowledge type below.",
    )
    location = forms.CharField(max_length=1000)
    branch = forms.CharField(required=False, max_length=200, help_text="Of a repository, if not its default.")
    folder = forms.CharField(
        label="Subfolder", required=False, help_text="Read only this part, such as docs."
    )
    domain = Chooser(gives="slug", help_text="Everyone who can read it will see what the source brings.")
    category = forms.ChoiceField(
        choices=[(each.value, f"{each.label} ({each.authority})") for each in Category],
        initial=Category.DOCUMENTATION,
        help_text="It sets the authority of what later syncs bring. Policies wait for a steward's approval.",
    )
    authority = forms.ChoiceField(required=False, choices=[("", "As the category says"), *Authority.choices])
    knowledge_type = forms.ChoiceField(initial=DEFAULT_TYPE)
    minutes = forms.IntegerField(label="Minutes between syncs", initial=60)
    columns = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}), help_text=COLUMNS_HELP)


class ChangeForm(SourceForm):
    domain = None  # type: ignore[assignment]
    reason = reason_field(required=False)


class SourcePage(ActionPage):
    def allowed(self) -> bool:
        return self.reach.administers

    def prepare(self, form: Any) -> None:
        offer_choices(form, self.reach)
        folders, hosts = (
            ", ".join(each) or "none" for each in (settings.SOURCE_FOLDERS, settings.SOURCE_HOSTS)
        )
        form.fields["location"].help_text = (
            "A full path on the server, or a repository's https or ssh address. "
            f"Folders that the operator allows: {folders}. Hosts: {hosts}."
        )


@list_button(Source, "connect")
class Connect(SourcePage):
    title, icon, position, form_class = "Connect a source", "add", 0, SourceForm
    explanation = "Syncs write in your name, so you need to be able to write to the domain."

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        source = connections.connect_source(self.actor, **data)
        runs.request_sync(self.actor, source.pk)
        return self.done("The source is connected.", url_of(source))


@row_button(Source, "edit")
class Change(SourcePage):
    title, icon, form_class, submit = "Change", "edit", ChangeForm, "Save"
    explanation = "What was synced stays as it is. Later syncs write in your name."

    def initial(self) -> dict[str, Any]:
        return forms.model_to_dict(self.row) | {"knowledge_type": self.row.knowledge_type.name}

    def perform(self, data: dict[str, Any]) -> str:
        connections.change_source(self.actor, self.row.pk, **data)
        return "The source is changed."


@row_button(Source, "sync")
class SyncNow(ActionPage):
    title, icon, position = "Sync now", "sync", 0
    explanation = "Changed sections replace their memories, and removed ones are retired."

    def allowed(self) -> bool:
        return access.may_manage(self.reach, self.row)

    def perform(self, data: dict[str, Any]) -> str:
        runs.request_sync(self.actor, self.row.pk)
        return "A sync was asked for."


@row_button(Source, "pause")
class Pause(ActionPage):
    title, icon, pauses = "Pause", "pause", True
    explanation = "It is not synced on its schedule until it is resumed. Its memories stay as they are."

    def allowed(self) -> bool:
        return access.may_manage(self.reach, self.row) and self.row.paused != self.pauses

    def perform(self, data: dict[str, Any]) -> str:
        connections.set_paused(self.actor, self.row.pk, self.pauses)
        return f"The source is {'paused' if self.pauses else 'resumed'}."


@row_button(Source, "resume")
class Resume(Pause):
    title, icon, pauses = "Resume", "play_arrow", False
    explanation = "It is synced on its schedule again."
