from typing import Any

from django import forms
from django.contrib.admin import display
from django.db.models import Q, QuerySet
from django.http import HttpResponse

from domains.access import Reach, colleagues
from domains.actions.tokens import issue_token, revoke_token
from domains.admin.choosers import Chooser, MultipleChooser, open_domains
from domains.admin.forms import reason_field
from domains.admin.markup import link, url_of
from domains.admin.pages import ActionPage
from domains.admin.registry import list_button, panel, register, row_button
from domains.admin.screens.rights import Revoke, RightAdmin, StateFilter, expiry_field
from domains.models import Token, User
from domains.models.revocable import live


def tokens(reach: Reach) -> QuerySet[Token]:
    whose = Q(organization=reach.organization_id) if reach.administers else Q(user=reach.user_id)
    return Token.objects.filter(whose).select_related("user")


def holders(reach: Reach) -> QuerySet[User]:
    """For whom the caller can issue a token."""
    agents = Q(is_agent=True, is_active=True) if reach.administers else Q()
    return colleagues(reach).filter(Q(pk=reach.user_id) | agents)


@register(Token)
class TokenAdmin(RightAdmin):
    explanation = "A token lets a program act as its holder, over REST or MCP. A use shows within 15 minutes."
    when_empty = "No token is in force."
    list_display = ["used_for", "holder", "allows", "state", "last_used", "ends"]
    list_filter = [StateFilter]
    search_fields = ["label", "user__username"]
    search_help_text = "Search by holder or use"

    def visible(self, reach: Reach) -> QuerySet[Token]:
        return tokens(reach)

    @display(description="Used for")
    def used_for(self, token: Token) -> str:
        return f"{token.label} (connected agent)" if token.client_id else token.label or token.pk

    def holder(self, token: Token) -> str:
        return link(token.user)

    def facts(self, reach: Reach, row: Any) -> dict[str, Any]:
        known = [reach.places[pk].name for pk in row.domain_ids or () if pk in reach.places]
        return {
            "Holder": link(row.user),
            "Used for": self.used_for(row),
            "Allows": row.allows,
            "Domains": ", ".join(sorted(known)),
            "Last used": self.last_used(row),
        } | super().facts(reach, row)

    @display(description="Last used")
    def last_used(self, token: Token) -> Any:
        return token.last_used_at or "Not yet"


@panel(User, "domains/tokens.html")
def tokens_of(reach: Reach, user: User) -> dict[str, Any] | None:
    if not (reach.administers or user.pk == reach.user_id):
        return None
    held = tokens(reach).filter(live(reach.now), user=user).order_by("-created_at")
    return {"tokens": held, "may_add": holders(reach).filter(pk=user.pk).exists()}


class NarrowingForm(forms.Form):
    read_only = forms.BooleanField(label="Read only", required=False)
    domains = MultipleChooser(
        gives="slug",
        label="Only these domains",
        required=False,
        help_text="Name none for every domain that is granted, now or later. Global is always readable.",
    )
    expires_at = expiry_field()

    def offer(self, reach: Reach) -> None:
        field: Any = self.fields["domains"]
        field.offer(open_domains(reach.places))


class TokenForm(NarrowingForm):
    field_order = ["user", "label"]

    user = Chooser(label="Holder")
    label = forms.CharField(label="Used for", max_length=200, help_text="So that you know which to revoke.")
    reason = reason_field(required=False)


@list_button(Token, "add")
class IssueToken(ActionPage):
    title, icon, position, form_class = "Issue a token", "add", 0, TokenForm
    explanation = (
        "People issue their own tokens. Administrators issue those of agents, and compliance is shown each. "
        "One that is read-only, or for some domains, has no roles and approves nothing."
    )

    def initial(self) -> dict[str, Any]:
        return {"user": self.request.GET.get("user", self.reach.user_id)}

    def prepare(self, form: Any) -> None:
        form.fields["user"].offer(holders(self.reach))
        form.offer(self.reach)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        # In this reply alone. A message or a redirect would put the secret in a cookie or a log.
        token, secret = issue_token(self.actor, **data)
        advice = f"Copy {token.user}'s token now. Cerebro does not keep it, and cannot show it again."
        return self.render("domains/secret.html", secret=secret, advice=advice, then=url_of(token.user))


@row_button(Token, "revoke")
class RevokeToken(Revoke):
    def perform(self, data: dict[str, Any]) -> str:
        revoke_token(self.actor, self.row, **data)
        return "The token is revoked."
