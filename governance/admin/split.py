"""The first step of a split: choosing its memories."""

from typing import Any

from django import forms
from django.core import signing
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cerebro.errors import Invalid, Refusal
from domains.access import colleagues
from domains.admin import Chooser, Page, row_button
from domains.models import Domain
from governance.actions.reorganize import Kind, draft
from governance.stewardship import selection, topics
from ledger.access_log import log_access
from memories import access
from memories.models import Authority, Memory

WAYS = {"filter": "By filter", "search": "By search", "topics": "By suggested topic"}
LISTED = 25


class FilterForm(forms.Form):
    text = forms.CharField(label="Title or content contains", required=False, max_length=200)
    tag = forms.CharField(required=False, max_length=200)
    knowledge_type: Any = forms.ModelChoiceField(None, label="Type", required=False, empty_label="Any")
    authority = forms.ChoiceField(choices=[("", "Any"), *Authority.choices], required=False)
    author = Chooser(required=False, placeholder="Anyone")
    since = forms.DateField(label="Saved from", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="Saved until", required=False, widget=forms.DateInput({"type": "date"}))

    def condition(self) -> Q:
        lookups = {"since": "created_at__date__gte", "until": "created_at__date__lte"}
        asked = {lookups.get(name, name): value for name, value in self.cleaned_data.items() if value}
        text, tag = asked.pop("text", ""), asked.pop("tag", "")
        in_text = Q(title__icontains=text) | Q(content__icontains=text) if text else Q()
        return in_text & (Q(tags__contains=[tag]) if tag else Q()) & Q(**asked)


class DomainButton(Page):
    """For those who govern an open domain."""

    def allowed(self) -> bool:
        return self.reach.governs(self.row.pk) and not self.row.archived_at


@row_button(Domain, "split")
class Split(DomainButton):
    title, icon, position, form_class = "Split", "call_split", 60, FilterForm
    explanation = "Choose the memories that move to a new domain. Next you name it, and see a preview."
    template_name = "governance/stewardship/split.html"

    @property
    def way(self) -> str:
        return way if (way := self.request.GET.get("way", "")) in WAYS else "filter"

    def prepare(self, form: Any) -> None:
        form.fields["knowledge_type"].queryset = access.knowledge_types(self.reach)
        form.fields["author"].offer(colleagues(self.reach))

    def context(self) -> dict[str, Any]:
        shown = {"filter": self._by_filter, "search": self._by_search, "topics": self._by_topic}[self.way]()
        log_access(self.actor, "split", [(each.mid, each.version, False) for each in shown["memories"]])
        return {"ways": WAYS, **shown}

    def post(self, request: HttpRequest, **_: Any) -> HttpResponse:
        try:
            order = draft(self.actor, Kind.SPLIT, self.row.pk, mids=self._chosen())
        except Refusal as refusal:
            return self.render(status=refusal.status, refusal=refusal)
        return redirect("admin:reorganization_members", order.pk)

    def _by_filter(self) -> dict[str, Any]:
        form, matching = self._filtered()
        newest = matching.only("title", "version", "status", "status_reason").order_by("-created_at", "-mid")
        return {"form": form, "memories": list(newest[:LISTED]), "count": matching.count()}

    def _by_search(self) -> dict[str, Any]:
        query = self.request.GET.get("query", "").strip()[:2000]
        found = selection.search(self.reach, self.row.pk, query) if query else {}
        return {"query": query, "memories": list(found), "likely": {each for each in found if found[each]}}

    def _by_topic(self) -> dict[str, Any]:
        found = topics.suggest(self.reach, self.row.pk)
        return {
            "topics": found,
            "memories": [memory for topic in found for memory in topic.examples],
            # Sent back with the choice, so that it means the groups that were shown.
            "centres": signing.dumps([topic.centre for topic in found], salt=__name__, compress=True),
        }

    def _filtered(self) -> tuple[FilterForm, QuerySet[Memory]]:
        form: Any = self.get_form(self.request.GET)
        movable = selection.movable(self.reach, self.row.pk)
        return form, movable.filter(form.condition()) if form.is_valid() else movable.none()

    def _chosen(self) -> list[str]:
        ticked = self.request.POST.getlist("chosen")
        if self.way == "filter":
            return list(self._filtered()[1].values_list("mid", flat=True))
        if self.way == "search" or not ticked:
            return ticked
        try:
            centres = signing.loads(self.request.POST.get("centres", ""), salt=__name__)
        except signing.BadSignature:
            raise Invalid("This form is incomplete. Choose again.") from None
        chosen = [number for number in range(len(centres)) if str(number) in ticked]
        return list(topics.members(self.reach, self.row.pk, centres, chosen))
