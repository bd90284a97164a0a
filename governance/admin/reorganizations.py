"""The steps that splitting, merging and archiving share: members, preview and progress."""

from functools import cached_property
from typing import Any

from django import forms
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from domains.access import colleagues
from domains.admin import ActionPage, MultipleChooser, Page, ReasonForm, page, url_of
from domains.admin.paging import page_of
from domains.admin.screens.teams import teams
from domains.models import Scope
from domains.querysets import Chain
from governance.actions import reorganize
from governance.actions.reorganize import Kind, Stage
from governance.models import Reorganization
from governance.stewardship import progress
from governance.stewardship.plan import Plan
from ledger.access_log import log_access
from ledger.sql import AnyOf

LISTED = 10


class OrderPage(Page):
    @cached_property
    def order(self) -> Reorganization:
        orders = reorganize.own_orders(self.reach).select_related("source", "target")
        return get_object_or_404(orders, pk=self.kwargs["order"])

    @property
    def title(self) -> str:  # type: ignore[override]
        return f"{self.order} into {self.order.target}" if self.order.kind == Kind.MERGE else str(self.order)

    def trail(self) -> list[tuple[str, str]]:
        source = self.order.source
        return [("Domains", reverse("admin:domains_domain_changelist")), (str(source), url_of(source))]


class DraftPage(OrderPage, ActionPage):
    @cached_property
    def plan(self) -> Plan:
        return Plan(self.reach, self.order)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if self.order.stage in (Stage.WAITING, Stage.DONE):
            return redirect("admin:reorganization", self.order.pk)
        return super().dispatch(request, *args, **kwargs)


class MembersForm(forms.Form):
    others = MultipleChooser(
        label="Also give access to",
        required=False,
        gives="pk",
        placeholder="Type the name of a person, agent or team",
    )
    scope = forms.ChoiceField(label="They may", choices=Scope.choices, required=False)


class NewDomainForm(MembersForm):
    field_order = ["name", "slug", "restricted"]

    name = forms.CharField(label="Name of the new domain", max_length=200)
    slug = forms.CharField(
        label="Slug",
        max_length=64,
        help_text="What agents call it: lower case, digits and underscores.",
    )
    restricted = forms.BooleanField(required=False, help_text="Only stewards add members.")


@page("reorganizations/<order>/members/", "reorganization_members")
class Members(DraftPage):
    explanation = (
        "Say who gets access to the memories that move. Nothing changes before you confirm a preview."
    )
    template_name = "governance/stewardship/members.html"
    submit = "Preview"
    field_names = {"domain_slug": "slug", "domain_name": "name"}

    @property
    def form_class(self) -> type[forms.BaseForm]:  # type: ignore[override]
        return NewDomainForm if self.order.kind == Kind.SPLIT else MembersForm

    def initial(self) -> dict[str, Any]:
        return {"name": self.order.name, "slug": self.order.slug, "restricted": self.order.restricted}

    def prepare(self, form: Any) -> None:
        form.fields["others"].offer(colleagues(self.reach).filter(is_active=True), teams(self.reach))

    @cached_property
    def changes(self) -> dict[str, str]:
        """The template draws a menu for each candidate, whose values are their id and a scope or nothing."""
        pairs = (value.partition(" ") for value in self.request.POST.getlist("members"))
        return {pk: scope for pk, _, scope in pairs if scope != self.order.members.get(pk, "")}

    @cached_property
    def chosen(self) -> dict[str, Scope]:
        chosen = self.order.members | self.changes
        return {pk: Scope(scope) for pk, scope in chosen.items() if scope in Scope.values}

    def context(self) -> dict[str, Any]:
        roster, readers = self.plan.roster, self.plan.source_readers
        held = {grant.holder.pk: grant.scope for grant in roster.grants[self.order.source_id]}
        held |= {pk: reader.scope for pk, reader in readers.items() if reader.scope}
        settled = {grant.holder.pk for grant in roster.grants[self.plan.target_id]}
        among = AnyOf("id", list({*held, *self.order.members, *self.changes} - settled))
        users = colleagues(self.reach).filter(among, is_active=True).order_by(Lower("username"))
        shown = page_of(self.request, Chain(teams(self.reach).filter(among), users), "members")
        here = {holder.pk for holder in shown}
        return {
            "scopes": Scope.choices,
            "count": self.plan.counts["total"],
            "shown": shown,
            "candidates": [(holder, held.get(holder.pk), self.chosen.get(holder.pk)) for holder in shown],
            "elsewhere": [f"{pk} {scope}" for pk, scope in self.changes.items() if pk not in here],
        }

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        others = dict.fromkeys(data.pop("others"), Scope(data.pop("scope") or Scope.READ_ONLY))
        reorganize.describe(self.actor, self.order.pk, self.chosen | others, **data)
        return redirect("admin:reorganization_preview", self.order.pk)


@page("reorganizations/<order>/preview/", "reorganization_preview")
class Preview(DraftPage):
    explanation = "This is a preview. Nothing has changed yet."
    template_name = "governance/stewardship/preview.html"
    form_class = ReasonForm

    def context(self) -> dict[str, Any]:
        plan = self.plan
        # Taken first: if anything changes while the rest is read, confirming is refused.
        fingerprint = plan.fingerprint
        newest = plan.memories.only("title", "version", "status", "status_reason").order_by(
            "-created_at", "-mid"
        )
        memories = list(newest[:LISTED])
        log_access(self.actor, self.order.kind, [(each.mid, each.version, False) for each in memories])
        shown = {"fingerprint": fingerprint, "order": self.order, "plan": plan, "memories": memories}
        if self.order.kind == Kind.ARCHIVE:
            return shown | {"readers": list(plan.source_readers.values())}
        return shown | {
            "losing": [effect for effect in plan.effects if effect.lost],
            "gaining": [effect for effect in plan.effects if effect.gained],
            "keeping": [
                effect for effect in plan.effects if effect.after and not (effect.gained or effect.lost)
            ],
            "leaves_global": self.order.source_id == self.reach.global_id,
        }

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        reorganize.confirm(
            self.actor, self.order.pk, self.request.POST.get("fingerprint", ""), data["reason"]
        )
        return redirect("admin:reorganization", self.order.pk)


@page("reorganizations/<order>/", "reorganization")
class Progress(OrderPage):
    template_name = "governance/stewardship/progress.html"

    def get(self, request: HttpRequest, **_: Any) -> HttpResponse:
        if self.order.stage == Stage.DRAFT:
            return redirect("admin:reorganization_preview", self.order.pk)
        if self.order.stage != Stage.WAITING:
            return self.render(order=self.order, target_is_visible=self.order.target_id in self.reach.places)
        response = self.render(order=self.order, done=progress.read(self.order))
        response["Refresh"] = "2"
        return response

    def post(self, request: HttpRequest, **_: Any) -> HttpResponse:
        reorganize.withdraw(self.actor, self.order.pk)
        return redirect("admin:reorganization_preview", self.order.pk)
