"""The OpenAPI document, and how an endpoint describes itself in it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.response import Response

from api import replies
from api.rest import BearerToken, JsonParser
from api.schemas import schema_of

REFUSED = OpenApiResponse(schema_of(replies.Error), "Refused. The message says what to do next.")


class BearerTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def documented[Handler: Callable[..., Response]](
    name: str, summary: str, reply: type, *, takes: type | None = None, **more: Any
) -> Callable[[Handler], Handler]:
    success = OpenApiResponse(schema_of(reply), "Done.")
    responses: dict[int | str, OpenApiResponse] = {200: success, "default": REFUSED}
    if takes and success.response["properties"].keys() & {"duplicate", "created"}:
        responses[201] = success
    body = {JsonParser.media_type: schema_of(takes)} if takes else None
    return extend_schema(name, summary=summary, request=body, responses=responses, tags=["Cerebro"], **more)


@cache
def _rendered() -> bytes:
    """Made once: it is slow to make, and anyone may ask for it."""
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return bytes(OpenApiJsonRenderer().render(schema, renderer_context={}))


@require_safe
def document(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_rendered(), content_type="application/json")
