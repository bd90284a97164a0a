"""The verbs over REST, the endpoints that go with them, and what answers when none does."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from api import replies
from api.openapi import documented
from api.pages import Page, first_page
from api.presenter import presenting
from api.rest import Endpoint
from api.verbs.verb import Verb
from api.verbs.write import Batch
from cerebro.errors import Internal, Invalid, NotFound
from domains.actors import Actor, acting
from ledger.followers import backlog
from ledger.models import Ledger
from memories import access, reading
from memories.drafts import Draft

KEY = OpenApiParameter(
    "Idempotency-Key",
    UUID,
    OpenApiParameter.HEADER,
    description="A random UUID (version 4). A repeat with the same key and payload saves nothing, "
    "even if the first was changed or erased since.",
)


def _with_key(actor: Actor, given: str | None) -> Actor:
    """The mid comes from the key and the text, so a key that can be guessed would give erased text away."""
    if not given:
        return actor
    with suppress(ValueError):
        if (key := UUID(given.strip('"'))).version == 4:
            return replace(actor, idempotency_key=key)
    raise Invalid("Idempotency-Key must be a random UUID (version 4), new for each save.")


def posting(verb: Verb[Any, Any]) -> Callable[[Endpoint, Request], Response]:
    """The `post` of an endpoint that carries out this verb."""
    saves = verb.payload in (Draft, Batch)

    @documented(
        verb.name.replace("/", "_"),
        verb.title,
        verb.output,
        description=verb.description,
        takes=verb.payload,
        parameters=[KEY] if saves else [],
    )
    def post(self: Endpoint, request: Request) -> Response:
        actor = _with_key(self.actor, request.META.get("HTTP_IDEMPOTENCY_KEY")) if saves else self.actor
        reply = verb(actor, request.data)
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

    @documented(
        "history", "Every version of a memory, oldest first", Page[replies.Version], parameters=[after]
    )
    def get(self, request: Request, mid: str) -> Response:
        after = request.query_params.get("after", "0")
        if not (after.isdecimal() and len(after) < 10):
            raise Invalid("after must be a version number. Follow `next` instead.", field="after")
        with self.reach_with_roles() as reach:
            access.fetch(reach, mid)
            later = reading.described(access.versions(reach)).filter(mid=mid, version__gt=int(after))
            ordered = later.select_related("history_user").order_by("version")
            rows, following = first_page(request, ordered, lambda row: row.version)
            page = {row: reading.as_memory(row) for row in rows}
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
        return Response(Page(results=results, next=following))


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
