from typing import Any

from django import forms
from django.contrib.admin import display
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.utils.formats import localize
from django.utils.timezone import localtime

from domains.access import Reach, colleagues, reach_of
from domains.actions.grants import give_grant, revoke_grant
from domains.admin.choosers import Chooser, domains
from domains.admin.filters import DomainFilter
from domains.admin.forms import reason_field
from domains.admin.markup import link, url_of
from domains.admin.pages import ActionPage
from domains.admin.registry import list_button, panel, register, row_button
from domains.admin.screens.rights import Revoke, RightAdmin, StateFilter, expiry_field
from domains.admin.screens.teams import memberships, teams
from domains.models import Domain, Grant, Role, Scope, Team, TeamGrant, User
from domains.models.revocable import live
from domains.querysets import Chain
from ledger.sql import AnyOf

MEANINGS = {
    Scope.READ_ONLY: "Read only: reads and searches",
    Scope.READ_WRITE: "Read and write: also saves, corrects and retires",
    Scope.STEWARD: "Steward: also decides reviews and manages members",
}


def grants(reach: Reach, model: Any) -> QuerySet[Any]:
    """Those who can see a domain can see who else is in it."""
    holder = "user" if model is Grant else "group"
    found: QuerySet[Any] = model.objects.filter(AnyOf("content_object", list(reach.places)))
    return found.select_related(holder, "content_object", "permission", "granted_by")


def may_change(reach: Reach, domain_id: str) -> bool:
    return reach.administers or reach.holds(Scope.STEWARD, domain_id)


def may_revoke(reach: Reach, domain_id: str) -> bool:
    return may_change(reach, domain_id) or Role.COMPLIANCE in reach.roles


def admitting(reach: Reach) -> QuerySet[Domain]:
    """The domains to which the caller can add members."""
    managed = [pk for pk in reach.places if may_change(reach, pk)]
    written = [pk for pk in reach.places if reach.holds(Scope.READ_WRITE, pk)]
    return domains(managed) | domains(written).filter(restricted=False)


class GrantDomainFilter(DomainFilter):
    field = "content_object"


@register(Grant)
@register(TeamGrant)
class GrantAdmin(RightAdmin):
    explanation = "Who may read or write in which domain. A change takes effect on their next request."
    when_empty = "No grant is in force."
    list_template = "domains/grant_list.html"
    list_display = ["who", "domain", "access", "state", "ends"]
    list_filter = [StateFilter, GrantDomainFilter]
    search_help_text = "Search by name"

    def visible(self, reach: Reach) -> QuerySet[Any]:
        return grants(reach, self.model)

    def get_search_fields(self, request: Any) -> list[str]:
        return ["user__username", "user__full_name"] if self.model is Grant else ["group__name"]

    def who(self, grant: Grant) -> str:
        return str(grant.holder)

    def domain(self, grant: Grant) -> str:
        return link(grant.content_object)

    @display(description="May")
    def access(self, grant: Grant) -> str:
        return str(grant.scope.label)

    def facts(self, reach: Reach, row: Any) -> dict[str, Any]:
        about = {"Who": link(row.holder), "Domain": self.domain(row), "May": MEANINGS[row.scope]}
        return about | super().facts(reach, row) | {"Given by": link(row.granted_by), "Why": row.purpose}


def _table(reach: Reach, own: Q, by_team: Q, *order: str) -> dict[str, Any]:
    """Live grants, teams' first, and the domains in which the caller can do something about them."""
    of_teams = (
        grants(reach, TeamGrant).filter(live(reach.now), by_team).order_by(*order, Lower("group__name"))
    )
    direct = grants(reach, Grant).filter(live(reach.now), own).order_by(*order, Lower("user__username"))
    return {
        "grants": Chain(of_teams, direct),
        "changeable": {pk for pk in reach.places if may_change(reach, pk)},
        "revocable": {pk for pk in reach.places if may_revoke(reach, pk)},
    }


@panel(Domain, "domains/grants.html", position=10)
def members_of(reach: Reach, domain: Domain) -> dict[str, Any]:
    here = Q(content_object=domain)
    may_add = admitting(reach).filter(pk=domain.pk).exists()
    return _table(reach, here, here) | {"of": "domain", "may_add": may_add}


@panel(User, "domains/grants.html", position=10)
@panel(Team, "domains/grants.html")
def access_of(reach: Reach, holder: User | Team) -> dict[str, Any]:
    joined = memberships(reach).filter(user=holder.pk).values("team")
    by_team = Q(group=holder.pk) | Q(group__in=joined)
    table = _table(reach, Q(user=holder.pk), by_team, "content_object__name")
    return table | {"of": "holder", "may_add": admitting(reach).exists()}


class ScopeForm(forms.Form):
    scope = forms.TypedChoiceField(
        label="May",
        choices=list(MEANINGS.items()),
        coerce=Scope,
        initial=Scope.READ_ONLY,
        widget=forms.RadioSelect,
    )
    expires_at = expiry_field()
    reason = reason_field(required=False)


class GrantForm(ScopeForm):
    field_order = ["holder", "domain"]

    holder = Chooser(label="Who", placeholder="Type the name of a person, agent or team")
    domain = Chooser()


class GrantPage(ActionPage):
    def give(self, holder: User | Team, domain: Domain, data: dict[str, Any]) -> HttpResponse:
        ends = {"expires_at": data["expires_at"], "clear_expiry": not data["expires_at"]}
        grant = give_grant(self.actor, holder, domain.slug, data["scope"], reason=data["reason"], **ends)
        # One that was given no end has the giver's.
        until = f", until {localize(localtime(grant.expires_at))}" if grant.expires_at else ""
        return self.done(f"{grant}{until}.", url_of(domain))


@list_button(Grant, "add")
@list_button(TeamGrant, "add")
class GiveGrant(GrantPage):
    title, icon, position, form_class = "Give access", "add", 0, GrantForm
    explanation = (
        "Access covers all of a domain's shared memories. To keep some back, split the domain first. "
        "Nobody can give more access, or for longer, than they have themselves."
    )

    def allowed(self) -> bool:
        return self.reach.administers or any(self.reach.holds(Scope.READ_WRITE, pk) for pk in self.reach.held)

    def initial(self) -> dict[str, Any]:
        return {name: self.request.GET.get(name) for name in ("holder", "domain")}

    def prepare(self, form: Any) -> None:
        form.fields["holder"].offer(colleagues(self.reach).filter(is_active=True), teams(self.reach))
        form.fields["domain"].offer(admitting(self.reach))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.give(data["holder"], data["domain"], data)


@row_button(Grant, "edit")
@row_button(TeamGrant, "edit")
class ChangeGrant(GrantPage):
    title, icon, position, form_class, submit = "Change", "edit", 20, ScopeForm, "Save"

    def allowed(self) -> bool:
        return self.row.is_live and may_change(self.reach, self.row.content_object_id)

    def initial(self) -> dict[str, Any]:
        return {"scope": self.row.scope, "expires_at": self.row.expires_at, "reason": self.row.purpose}

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.give(self.row.holder, self.row.content_object, data)


@row_button(Grant, "revoke")
@row_button(TeamGrant, "revoke")
class RevokeGrant(Revoke):
    explanation = "Access that they have in another way, through a team or a role, stays."

    def allowed(self) -> bool:
        return super().allowed() and may_revoke(self.reach, self.row.content_object_id)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        domain = self.row.content_object
        revoke_grant(self.actor, self.row.holder, domain.slug, **data)
        # It may have been their own way in.
        url = (
            url_of(domain) if domain.pk in reach_of(self.actor).places else self.model_admin.url("changelist")
        )
        return self.done(f"{self.row.holder}'s grant in {domain} is revoked.", url)
