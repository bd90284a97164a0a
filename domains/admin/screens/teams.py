from typing import Any

from django import forms
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse

from domains.access import Reach, colleagues
from domains.actions.teams import create_team, join_team, leave_team
from domains.admin.choosers import Chooser
from domains.admin.forms import reason_field
from domains.admin.markup import url_of
from domains.admin.model_admin import ModelAdmin
from domains.admin.pages import ActionPage
from domains.admin.registry import list_button, panel, register, row_button
from domains.models import Membership, Team, User
from domains.models.revocable import live


def teams(reach: Reach) -> QuerySet[Team]:
    return Team.objects.filter(organization=reach.organization_id).order_by("name")


def memberships(reach: Reach) -> QuerySet[Membership]:
    found = Membership.objects.filter(live(reach.now), organization=reach.organization_id)
    return found.select_related("user", "team").order_by("team__name", "user__username")


@register(Team)
class TeamAdmin(ModelAdmin):
    explanation = "Give a team access to a domain, and its members have it for as long as they belong."
    when_empty = "There are no teams yet."
    list_display = ["name", "members"]
    search_fields = ["name"]

    def visible(self, reach: Reach) -> QuerySet[Team]:
        return teams(reach).annotate(size=Count("memberships", Q(memberships__in=memberships(reach))))

    def members(self, team: Any) -> int:
        return int(team.size)


@panel(Team, "domains/team_members.html")
def members_of(reach: Reach, team: Team) -> dict[str, Any]:
    return {"memberships": memberships(reach).filter(team=team), "may_change": reach.administers}


@panel(User, "domains/teams.html")
def teams_of(reach: Reach, user: User) -> dict[str, Any] | None:
    joined = memberships(reach).filter(user=user)
    return {"memberships": joined} if joined else None


class TeamPage(ActionPage):
    def allowed(self) -> bool:
        return self.reach.administers


class TeamForm(forms.Form):
    name = forms.CharField(max_length=200)


@list_button(Team, "add")
class CreateTeam(TeamPage):
    title, icon, position, form_class = "Create a team", "add", 0, TeamForm

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.done("The team is created.", url_of(create_team(self.actor, **data)))


class MemberForm(forms.Form):
    user = Chooser(label="Who")
    reason = reason_field(required=False)


@row_button(Team, "join")
class Join(TeamPage):
    title, icon, position, form_class = "Add a member", "person_add", 0, MemberForm
    explanation = "They get all the access that the team has."

    def prepare(self, form: Any) -> None:
        members = memberships(self.reach).filter(team=self.row).values("user")
        form.fields["user"].offer(colleagues(self.reach).filter(is_active=True).exclude(pk__in=members))

    def perform(self, data: dict[str, Any]) -> str:
        join_team(self.actor, self.row, **data)
        return f"{data['user']} is in the team."


@row_button(Team, "leave")
class Leave(TeamPage):
    title, danger, form_class, has_button = "Remove a member", True, MemberForm, False
    explanation = "They lose the team's access at once, and keep any grants of their own."

    def initial(self) -> dict[str, Any]:
        return {"user": self.request.GET.get("user")}

    def prepare(self, form: Any) -> None:
        members = memberships(self.reach).filter(team=self.row).values("user")
        form.fields["user"].offer(colleagues(self.reach).filter(pk__in=members))

    def perform(self, data: dict[str, Any]) -> str:
        leave_team(self.actor, self.row.memberships.get(user=data["user"]), reason=data["reason"])
        return f"{data['user']} has left the team."
