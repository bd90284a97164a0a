from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, TypeVar

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from api import replies
from api.presenter import presenting
from api.rest import Endpoint, json_body
from api.schemas import schema_of
from api.verbs.verb import Verb
from cerebro.errors import Internal, Invalid, NotFound
from domains.access import reach_of
from domains.actors import acting
from ledger.followers import backlog
from ledger.models import Ledger
from memories import access, reading

Handler = TypeVar("Handler", bound=Callable[..., Response])

VERSIONS_PER_PAGE = 100
REFUSED = OpenApiResponse(schema_of(replies.Error), "Refused. The message says what to do next.")


def documented(name: str, summary: str, reply: type, **more: Any) -> Callable[[Handler], Handler]:
    success = OpenApiResponse(schema_of(reply), "Done.")
    responses: dict[int | str, OpenApiResponse] = {
        200: success,
        "default": REFUSED,
    }
    if more.get("request") and success.response.get("properties", {}).keys() & {"duplicate", "created"}:
        responses[201] = success
    return extend_schema(operation_id=name, summary=summary, responses=responses, tags=["Cerebro"], **more)


def posting(verb: Verb[Any, Any]) -> Callable[[Endpoint, Request], Response]:
    """The `post` of an endpoint that carries out this verb."""

    @documented(
        verb.name.replace("/", "_"),
        verb.title,
        verb.output,
        description=verb.description,
        request=json_body(schema_of(verb.payload)),
    )
    def post(self: Endpoint, request: Request) -> Response:
        reply = verb(self.actor, request.data)
        return Response(reply, 201 if reply.get("duplicate") is False or reply.get("created") else 200)

    return post


def verb_view(verb: Verb[Any, Any]) -> Any:
    class VerbView(Endpoint):
        post = posting(verb)

    return VerbView.as_view()


class StatusView(Endpoint):
    @documented("status", "The store's state, and how far the worker lags", replies.Status)
    def get(self, request: Request) -> Response:
        with acting(self.actor):
            ledger = Ledger.objects.get(pk=self.actor.organization_id)
            return Response(replies.Status(state=ledger.state, backlog=backlog(ledger)))


class HistoryView(Endpoint):
    after = OpenApiParameter("after", int, description="Only versions later than this one.")

    @documented("history", "Every version of a memory, oldest first", replies.History, parameters=[after])
    def get(self, request: Request, mid: str) -> Response:
        after = request.query_params.get("after", "0")
        if not (after.isdecimal() and len(after) < 10):
            raise Invalid("after must be a version number. Follow `next` instead.", field="after")
        with acting(self.actor):
            reach = reach_of(self.actor.with_roles())
            access.fetch(reach, mid)
            later = reading.described(access.versions(reach)).filter(mid=mid, version__gt=int(after))
            rows = list(later.select_related("history_user").order_by("version")[: VERSIONS_PER_PAGE + 1])
            page = {row: reading.as_memory(row) for row in rows[:VERSIONS_PER_PAGE]}
            with presenting(reach, "history", page.values()) as show:
                results = [
                    replies.Version(
                        **show.read(memory, memory.content, row.history_date),
                        event=row.event,
                        changed_by=row.history_user and row.history_user.username,
                        changed_at=row.history_date,
                        channel=row.channel,
                        reason=row.history_change_reason,
                        ledger_seq=row.ledger_seq,
                    )
                    for row, memory in page.items()
                ]
        following = None
        if len(rows) > len(page):
            following = replace_query_param(request.build_absolute_uri(), "after", results[-1]["version"])
        return Response(replies.History(results=results, next=following))


@cache
def _openapi_document() -> bytes:
    """Made once: it is slow to make, and anyone may ask for it."""
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return bytes(OpenApiJsonRenderer().render(schema, renderer_context={}))


@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_openapi_document(), content_type="application/json")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`. An agent gets its errors in one shape, a bug's too."""
    if not request.path.startswith("/api/"):
        return defaults.server_error(request)
    fault = Internal("Cerebro failed on this request. Give its operator the reply's X-Request-ID.")
    return JsonResponse(fault.body(), status=fault.status)


class UnknownView(Endpoint):
    authentication_classes: ClassVar[list[Any]] = []  # type: ignore[misc]
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise NotFound("There is no such endpoint. /api/v1/docs/ lists them.")
