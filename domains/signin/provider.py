"""Single sign-on. allauth speaks OpenID Connect; who the person is, and what they hold, is decided here."""

import logging
import re
from datetime import timedelta
from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.core.internal import ratelimit
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, HttpResponse
from requests import RequestException

from cerebro.errors import Forbidden, NotFound, RateLimited, Unauthenticated, Unavailable
from domains.actions.identities import Vouched, admit, link_identity
from domains.actors import Actor, acting
from domains.models import Organization, Role, User
from domains.signin.steps import sign_in

logger = logging.getLogger(__name__)

PROVIDER_ID = "sso"
# Groups are read only at sign-in, so a session from the provider is short.
SESSION = timedelta(hours=12)


def _configured() -> Any:
    if not settings.OIDC:
        raise NotFound("Single sign-on is not set up here.")
    return settings.OIDC


def leave_for_provider(request: HttpRequest, linking: User | None = None) -> HttpResponse:
    provider = ProviderAdapter().get_provider(request)
    # Anyone can ask, and each time stores a session and has a thread wait for the provider.
    if not ratelimit.consume(request, app="allauth.account", action="single_sign_on", limit_get=True):
        raise RateLimited("Too many sign-ins came from your address. Try again in a minute.", retry_after=60)
    try:
        response: HttpResponse = provider.redirect(
            request, "login", next_url=get_next_redirect_url(request), data=linking and linking.pk
        )
    except RequestException as error:
        logger.warning("The identity provider cannot be reached: %s", type(error).__name__)
        raise Unavailable("Your identity provider cannot be reached. Try again later.") from None
    return response


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def get_provider(self, request: HttpRequest, *args: Any, **kwargs: Any) -> OpenIDConnectProvider:
        """From the settings alone: no row of allauth's can add a provider."""
        chosen = _configured()
        options = {"server_url": chosen.url, "scope": chosen.scopes.split(), "oauth_pkce_enabled": True}
        app = SocialApp(
            provider=OpenIDConnectProvider.id,
            provider_id=PROVIDER_ID,
            client_id=chosen.client_id,
            secret=chosen.secret,
            settings=options,
        )
        return OpenIDConnectProvider(request, app)

    def on_authentication_error(self, *args: Any, exception: Exception | None = None, **kwargs: Any) -> None:
        if exception:  # Its message may quote the provider's reply, tokens included.
            logger.warning("Single sign-on failed: %s", type(exception.__cause__ or exception).__name__)
        raise Unauthenticated("Your identity provider did not confirm who you are, or it took too long.")

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """Takes over from allauth, which would add and match accounts past the ledger."""
        vouched = _vouched(sociallogin.account.extra_data)
        if not (organization := Organization.objects.filter(slug=_configured().organization).first()):
            raise Unavailable("CEREBRO_OIDC_ORGANIZATION names no organization. Tell whoever runs Cerebro.")
        if linking := sociallogin.state.get("data"):
            person = get_user(request)
            if not (isinstance(person, User) and (person.pk, person.organization) == (linking, organization)):
                raise Forbidden("Sign in with your password, and start again.")
            with acting(Actor.signed_in(person)):
                link_identity(Actor.signed_in(person), vouched)
        provider = Actor.provider(organization)
        with acting(provider):
            user = admit(provider, vouched)
        response = sign_in(request, user, sociallogin.state.get("next"))
        request.session.set_expiry(SESSION)
        raise ImmediateHttpResponse(response)


def _vouched(said: dict[str, Any]) -> Vouched:
    token, more = said.get("id_token", {}), said["userinfo"]
    if token.get("sub") != more["sub"]:
        raise Unauthenticated("Your identity provider's ID token is missing, or is for someone else.")
    # allauth takes the issuer from the discovery document, and does not hold that against its own address.
    if token["iss"].rstrip("/") != _configured().url:
        raise Unavailable("CEREBRO_OIDC_URL is not your provider's issuer. Tell whoever runs Cerebro.")
    claims, mapping = more | token, _configured().groups
    named = claims.get(_configured().groups_claim)
    groups = [group for group in mapping if group in ["*", *(named if isinstance(named, list) else [named])]]
    name = str(claims.get("preferred_username") or claims.get("email") or token["sub"])
    return Vouched(
        identity=f"{token['iss']} {token['sub']}",
        # Providers allow more in a name than we do, and the person cannot change theirs.
        username=re.sub(r"[^\w.@+-]+", "-", User.normalize_username(name))[:150],
        full_name=str(claims.get("name") or ""),
        email=str(claims.get("email") or ""),
        is_member=bool(groups),
        roles={
            Role(role): any(role in mapping[group] for group in groups)
            for roles in mapping.values()
            for role in roles
        },
    )
