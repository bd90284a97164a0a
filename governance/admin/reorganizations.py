"""The steps that splitting, merging and archiving share: members, preview and progress."""

from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from domains.admin import ActionPage, Page, ReasonForm, page, url_of
from domains.models import Scope, Team
from governance.actions import reorganize
from governance.actions.reorganize import Kind, Stage
from governance.models import Reorganization
from governance.stewardship import progress
from governance.stewardship.plan import Plan
from ledger.access_log import log_access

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


class NewDomainForm(forms.Form):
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

    def get_form(self, data: Any = None) -> forms.BaseForm:
        order = self.order
        form_class = NewDomainForm if order.kind == Kind.SPLIT else forms.Form
        return form_class(
            data, initial={"name": order.name, "slug": order.slug, "restricted": order.restricted}
        )

    @cached_property
    def chosen(self) -> dict[str, Scope]:
        """The template draws a menu for each candidate, whose values are their id and a scope."""
        if self.request.method != "POST":
            return dict(self.order.members)
        pairs = (value.partition(" ") for value in self.request.POST.getlist("members"))
        return {pk: Scope(scope) for pk, _, scope in pairs if scope in Scope.values}

    def context(self) -> dict[str, Any]:
        roster, readers = self.plan.roster, self.plan.source_readers
        held = {grant.holder.pk: grant.scope for grant in roster.grants[self.order.source_id]}
        held |= {pk: reader.scope for pk, reader in readers.items() if reader.scope}
        settled = {grant.holder.pk for grant in roster.grants[self.plan.target_id]}
        teams = Team.objects.filter(organization=self.reach.organization_id).order_by("name")
        users = sorted(roster.users.values(), key=lambda user: user.username.casefold())
        candidates = [
            {"holder": holder, "now": held.get(holder.pk), "chosen": self.chosen.get(holder.pk)}
            for holder in [*teams, *users]
            if holder.pk not in settled
        ]
        return {
            "scopes": Scope.choices,
            "count": self.plan.counts["total"],
            "near": [each for each in candidates if each["now"] or each["chosen"]],
            "others": [each for each in candidates if not (each["now"] or each["chosen"])],
        }

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        reorganize.describe(self.actor, self.order.pk, self.chosen, **data)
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
            return shown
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
