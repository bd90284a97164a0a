"""The authorization endpoint. As a page of the admin, it is behind every step of signing in."""

import re
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from oauth2_provider.http import OAuth2ResponseRedirect
from oauth2_provider.oauth2_backends import get_oauthlib_core
from oauthlib.common import add_params_to_uri
from oauthlib.oauth2.rfc6749.errors import FatalClientError, OAuth2Error

from cerebro.errors import Invalid
from domains.actions.connections import connect_agent
from domains.admin.pages import ActionPage
from domains.admin.screens.tokens import NarrowingForm
from domains.oauth.endpoints import LOOPBACK, issuer, resource

# oauthlib makes an attribute of any parameter, so it is given only these.
PARAMETERS = (
    "response_type",
    "client_id",
    "redirect_uri",
    "scope",
    "state",
    "code_challenge",
    "code_challenge_method",
)
SUGGESTED_LIFE = timedelta(days=90)


class Consent(ActionPage):
    title, template_name, form_class = "Connect an agent", "signin/consent.html", NarrowingForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        query = request.GET
        self.server = get_oauthlib_core().server
        self.uri = f"{request.path}?{urlencode([(n, v) for n in PARAMETERS for v in query.getlist(n)])}"
        try:
            scopes, asked = self.server.validate_authorization_request(self.uri)
        except FatalClientError, ValueError:
            return self.refuse("Cerebro does not know this app, or the address that it wants an answer at.")
        except OAuth2Error as error:
            self.redirect_uri = error.redirect_uri
            return self.refuse(f"The app's request is faulty. {error.description}", error.error)
        self.client, self.redirect_uri = asked["request"].client, asked["redirect_uri"]
        self.only_reads = "read" in scopes and "write" not in scopes
        self.audience = query.getlist("resource")
        if asked["code_challenge_method"] != "S256" or not re.fullmatch(
            r"[\w-]{43}", asked["code_challenge"]
        ):
            return self.refuse("The app must use PKCE with the method S256.", "invalid_request")
        if [each.removesuffix("/") for each in self.audience] != [resource(request)]:
            return self.refuse(f"The app must ask for the resource {resource(request)}.", "invalid_target")
        return super().dispatch(request, *args, **kwargs)

    def refuse(self, message: str, error: str = "") -> HttpResponse:
        """Anyone can register an address, so the browser goes there only when the person chooses to."""
        way_back = error and self.error_url(error)
        return self.render("signin/refused.html", 400, refusal=Invalid(message), way_back=way_back)

    def error_url(self, error: str) -> str:
        state = [("state", each) for each in self.request.GET.getlist("state")]
        return str(
            add_params_to_uri(self.redirect_uri, [("error", error), *state, ("iss", issuer(self.request))])
        )

    def initial(self) -> dict[str, Any]:
        return {"read_only": self.only_reads, "expires_at": self.reach.now + SUGGESTED_LIFE}

    def prepare(self, form: Any) -> None:
        form.offer(self.reach)
        form.fields["read_only"].disabled = self.only_reads

    @property
    def denial(self) -> str:
        return self.error_url("access_denied")

    @property
    def destination(self) -> str:
        address = urlsplit(str(self.redirect_uri))
        if address.scheme == "https":
            return address.netloc
        return (
            "a program on this computer"
            if address.hostname in LOOPBACK
            else f"{address.scheme} on this computer"
        )

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        connection = connect_agent(self.actor, self.client, **data)
        headers, *_ = self.server.create_authorization_response(
            self.uri,
            scopes=["read"] if connection.read_only else ["read", "write"],
            credentials={"user": self.actor.user, "resource": self.audience},
        )
        url = add_params_to_uri(headers["Location"], [("iss", issuer(self.request))])
        response: HttpResponse = OAuth2ResponseRedirect(url, self.client.get_allowed_schemes())
        return response
