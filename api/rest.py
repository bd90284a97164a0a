"""How DRF speaks for Cerebro: bearer tokens, strict JSON, and refusals as the documented errors."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from pydantic_core import from_json, to_json
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api import gate
from cerebro.errors import Invalid
from domains.access import Reach, reach_of
from domains.actors import Actor, acting
from ledger.events import Channel


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Actor]:
        actor = gate.admit(request.META.get("HTTP_AUTHORIZATION", ""), Channel.REST)
        return actor.user, actor


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        try:
            return from_json(stream.read().removeprefix(BOM_UTF8), allow_inf_nan=False)
        except ValueError as error:
            cause = str(error)
            if "hex escape" in cause:
                cause += ". That is half of a surrogate pair, as when text is cut inside an emoji"
            raise Invalid(f"Send a JSON object in UTF-8: {cause}.", code="invalid_json") from None


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None) -> bytes:
        return to_json(data)


class AlwaysJson(BaseContentNegotiation):
    """Whatever the headers say: `curl -d` calls its body a form."""

    def select_parser(self, request: Request, parsers: Any) -> Any:
        return parsers[0]

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Endpoint(APIView):
    authentication_classes = [BearerToken]
    permission_classes = []
    parser_classes = [JsonParser]
    renderer_classes = [JsonRenderer]
    content_negotiation_class = AlwaysJson
    metadata_class = None

    @property
    def actor(self) -> Actor:
        assert isinstance(self.request.auth, Actor)
        return self.request.auth

    @property
    def query(self) -> dict[str, Any]:
        """For a payload to parse. An empty value counts as left out."""
        return {key: value or None for key, value in self.request.query_params.items()}

    @contextmanager
    def reach_with_roles(self) -> Iterator[Reach]:
        """The request's transaction, for an endpoint at which a person's roles count."""
        with acting(self.actor):
            yield reach_of(self.actor.with_roles())

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, exceptions.MethodNotAllowed):
            advice = Invalid(f"Use {self.allowed_methods[0]} here.", code="method_not_allowed")
            return Response(advice.body(), exc.status_code)
        refusal = gate.refusal_for(exc)
        return Response(refusal.body(), refusal.status, headers=refusal.headers)
