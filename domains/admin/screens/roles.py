from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpResponse

from domains.access import Reach, colleagues, visible_domains
from domains.actions.roles import give_role, revoke_role
from domains.admin.choosers import Chooser
from domains.admin.forms import reason_field
from domains.admin.markup import link, url_of
from domains.admin.pages import ActionPage
from domains.admin.registry import list_button, panel, register, row_button
from domains.admin.screens.rights import Revoke, RightAdmin, StateFilter, expiry_field
from domains.models import Role, RoleAssignment, User
from domains.models.revocable import live
from ledger.sql import AnyOf

MEANINGS = {
    Role.ADMINISTRATOR: "Administrator: manages people, agents and access, but reads only where granted",
    Role.COMPLIANCE: "Compliance: reads all shared memory, decides reviews, and can withdraw anything",
    Role.AUDITOR: "Auditor: reads shared memory, history and the ledger, and changes nothing",
}


def assignments(reach: Reach) -> QuerySet[RoleAssignment]:
    """Whoever has a role sees the others'. Everyone sees their own."""
    whose = Q(organization=reach.organization_id) if reach.roles else Q(user=reach.user_id)
    in_sight = Q(domain=None) | Q(AnyOf("domain", list(reach.places)))
    return RoleAssignment.objects.filter(whose, in_sight).select_related("user", "domain")


@register(RoleAssignment)
class RoleAdmin(RightAdmin):
    explanation = "Roles apply to people, here in the admin. They never widen what an agent can read."
    list_display = ["user", "role", "where", "state", "ends"]
    list_filter = [StateFilter, "role"]

    def allowed(self, reach: Reach) -> bool:
        return bool(reach.roles)

    def visible(self, reach: Reach) -> QuerySet[RoleAssignment]:
        return assignments(reach)

    def where(self, assignment: RoleAssignment) -> str:
        return link(assignment.domain) or "Everywhere"

    def facts(self, reach: Reach, row: Any) -> dict[str, Any]:
        about = {"Person": link(row.user), "Role": MEANINGS[row.role], "Where": self.where(row)}
        return about | super().facts(reach, row)


@panel(User, "domains/roles.html")
def roles_of(reach: Reach, user: User) -> dict[str, Any] | None:
    if user.is_agent or not reach.roles:
        return None
    held = assignments(reach).filter(live(reach.now), user=user).order_by("role")
    return {"roles": held, "may_add": reach.administers and user.pk != reach.user_id}


class RoleForm(forms.Form):
    user = Chooser(label="Person")
    role = forms.TypedChoiceField(choices=list(MEANINGS.items()), coerce=Role, widget=forms.RadioSelect)
    domain = Chooser(
        required=False,
        placeholder="Everywhere",
        help_text="Confines an auditor to one domain. For several, give the role once for each.",
    )
    expires_at = expiry_field()
    reason = reason_field(required=False)


@list_button(RoleAssignment, "add")
class GiveRole(ActionPage):
    title, icon, position, form_class = "Give a role", "add", 0, RoleForm
    explanation = "Giving a role again changes when it ends. Nobody gives one to themselves."

    def allowed(self) -> bool:
        return self.reach.administers

    def initial(self) -> dict[str, Any]:
        return {"user": self.request.GET.get("user")}

    def prepare(self, form: Any) -> None:
        people = colleagues(self.reach).filter(is_agent=False, is_active=True)
        form.fields["user"].offer(people.exclude(pk=self.reach.user_id))
        form.fields["domain"].offer(visible_domains(self.reach))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        given = give_role(self.actor, **data)
        return self.done(f"{given.user} has the {given.role} role.", url_of(given.user))


@row_button(RoleAssignment, "revoke")
class RevokeRole(Revoke):
    def allowed(self) -> bool:
        return super().allowed() and self.reach.administers

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        revoke_role(self.actor, self.row, **data)
        return self.done("The role is revoked.", url_of(self.row.user))
