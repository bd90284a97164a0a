from typing import Any

from django import forms
from django.conf import settings
from django.contrib.admin import display
from django.db.models import Q, QuerySet
from django.http import HttpResponse

from domains.access import Reach, colleagues, has_second_step
from domains.actions.users import add_user, change_user, issue_sign_in_path, set_active
from domains.admin.filters import Filter
from domains.admin.forms import ReasonForm
from domains.admin.markup import badge, url_of
from domains.admin.model_admin import ModelAdmin
from domains.admin.pages import ActionPage
from domains.admin.registry import list_button, register, row_button
from domains.models import User


class KindFilter(Filter):
    title, parameter_name = "kind", "kind"

    def options(self, reach: Reach) -> dict[str, str]:
        return {"person": "People", "agent": "Agents", "inactive": "Deactivated"}

    def condition(self, reach: Reach, value: str) -> Q:
        return Q(is_active=False) if value == "inactive" else Q(is_agent=value == "agent")


@register(User)
class UserAdmin(ModelAdmin):
    explanation = "People sign in here. Agents use tokens. Neither reads a domain without a grant or a role."
    list_display = ["username", "full_name", "kind", "state", "created_at"]
    list_filter = [KindFilter]
    search_fields = ["username", "full_name", "email"]
    search_help_text = "Search by name or e-mail"
    ordering = ["username"]

    def visible(self, reach: Reach) -> QuerySet[User]:
        return colleagues(reach)

    @display(description="Kind")
    def kind(self, user: User) -> str:
        return badge("Agent", "info") if user.is_agent else badge("Person")

    @display(description="State")
    def state(self, user: User) -> str:
        if not user.is_active:
            return badge("Deactivated", "bad")
        if user.is_agent or user.can_sign_in:
            return badge("Active", "good")
        return badge("No password yet", "warning")

    def facts(self, reach: Reach, row: User) -> dict[str, Any]:
        return {
            "Kind": self.kind(row),
            "State": self.state(row),
            "Full name": row.full_name,
            "E-mail": row.email,
            "Added": row.created_at,
            "Last sign-in": reach.roles and row.last_login,
            "Signs in with": reach.roles and _ways_in(row),
        }


def _ways_in(user: User) -> str:
    ways = {"single sign-on": user.identity, "a password": user.has_usable_password()}
    first = " or ".join(way for way, has in ways.items() if has).capitalize()
    return f"{first}, and a second step" if first and has_second_step(user) else first


class DetailsForm(forms.Form):
    full_name = forms.CharField(required=False, max_length=200)
    email = forms.EmailField(label="E-mail", required=False, help_text="Stewards hear of approvals here.")


class UserForm(DetailsForm):
    field_order = ["kind", "username"]

    kind = forms.ChoiceField(
        choices=[("person", "A person, who signs in here"), ("agent", "An agent, which uses a token")],
        initial="person",
        widget=forms.RadioSelect,
    )
    username = forms.CharField(label="Name", max_length=150, help_text="Letters, digits and @ . + - _ only.")


@list_button(User, "add")
class AddUser(ActionPage):
    title, icon, position, form_class, submit = "Add a person or agent", "add", 0, UserForm, "Add"

    def allowed(self) -> bool:
        return self.reach.administers

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        user = add_user(self.actor, is_agent=data.pop("kind") == "agent", **data)
        way_in = "a token" if user.is_agent else "a sign-in link"
        return self.done(f"{user} is added. Next, give them access and {way_in}.", url_of(user))


@row_button(User, "edit")
class EditUser(ActionPage):
    title, icon, position, form_class, submit = "Edit", "edit", 20, DetailsForm, "Save"

    def allowed(self) -> bool:
        return self.reach.administers or self.row.pk == self.reach.user_id

    def initial(self) -> dict[str, Any]:
        return {"full_name": self.row.full_name, "email": self.row.email}

    def perform(self, data: dict[str, Any]) -> str:
        change_user(self.actor, self.row, **data)
        return "Saved."


@row_button(User, "sign_in_link")
class SignInLink(ActionPage):
    title, icon, position, submit = "Sign-in link", "link", 0, "Make a link"
    explanation = (
        "With it they choose their own password. It works once, and for three days. "
        "Compliance is shown that you made it."
    )

    def allowed(self) -> bool:
        user = self.row
        return self.reach.administers and user.is_active and not (user.is_agent or user.can_sign_in)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        url = settings.PUBLIC_URL + issue_sign_in_path(self.actor, self.row)
        advice = f"Send this to {self.row} yourself. Whoever opens it first signs in as them."
        return self.render("domains/secret.html", secret=url, advice=advice)


@row_button(User, "deactivate")
class Deactivate(ActionPage):
    title, icon, danger, form_class = "Deactivate", "pause_circle", True, ReasonForm
    explanation = "Their tokens and sessions stop working at once. Their memories and history stay."
    active = False

    def allowed(self) -> bool:
        is_other = self.row.pk != self.reach.user_id
        return self.reach.administers and is_other and self.row.is_active != self.active

    def perform(self, data: dict[str, Any]) -> str:
        set_active(self.actor, self.row, self.active, **data)
        return f"{self.row} is {'active again' if self.active else 'deactivated'}."


@row_button(User, "reactivate")
class Reactivate(Deactivate):
    title, icon, danger, active = "Reactivate", "person_check", False, True
    explanation = "Their grants, roles and tokens work again, except those that were revoked or have expired."
