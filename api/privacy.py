"""Erasure, holds, retention and subjects over REST. Names travel in bodies, since proxies log addresses."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.urls import URLPattern, re_path
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from api import privacy_shapes as shapes
from api.openapi import documented
from api.pages import Page, first_page
from api.rest import Endpoint
from cerebro.errors import Invalid
from domains.access import Reach
from governance.actions import consents, erasure, holds, retention
from governance.privacy import access, dossier
from memories.actions import subjects
from memories.payloads import Payload

type Handler = Callable[..., Response]


def _answering(answer: Callable[..., Any]) -> Handler:
    def handle(view: Endpoint, request: Request, **ids: str) -> Response:
        with view.reach_with_roles() as reach:
            return Response(answer(reach, request, *ids.values()))

    return handle


def _list(name: str, shape: Any, rows: Callable[[Reach], QuerySet[Any]], show: Callable[..., Any]) -> Handler:
    def answer(reach: Reach, request: Request) -> Page[Any]:
        after = request.query_params.get("after", "")
        if request.query_params.keys() - {"after"} or not after.isprintable():
            raise Invalid("This list takes no filters. Follow `next` for more.")
        page, following = first_page(
            request, rows(reach).filter(pk__gt=after).order_by("pk"), lambda row: row.pk
        )
        return {"results": [show(reach, row) for row in page], "next": following}

    after = OpenApiParameter("after", str, description="Set by `next`.")
    return documented(name, f"The {name} that you may see", Page[shape], parameters=[after])(
        _answering(answer)
    )


def _get(name: str, summary: str, shape: type, answer: Callable[[Reach, str], Any]) -> Handler:
    return documented(name, summary, shape)(_answering(lambda reach, _, pk: answer(reach, pk)))


def _post(summary: str, payload: type[Payload], shape: type) -> Callable[[Callable[..., Any]], Handler]:
    def decorate(act: Callable[..., Any]) -> Handler:
        handler = _answering(lambda reach, request, *ids: act(reach, payload.parse(request.data), *ids))
        return documented(act.__name__, summary, shape, takes=payload)(handler)

    return decorate


@_post("Ask for an erasure", shapes.NewErasure, shapes.Erasure)
def request_erasure(reach: Reach, asked: shapes.NewErasure) -> shapes.Erasure:
    return shapes.erasure(reach, erasure.request_erasure(reach.actor, asked, asked.reason))


@_post("Approve another person's request, and so erase", shapes.Nothing, shapes.Erasure)
def approve_erasure(reach: Reach, _: shapes.Nothing, pk: str) -> shapes.Erasure:
    return shapes.erasure(reach, erasure.approve_erasure(reach.actor, pk))


@_post("Decline a request, or withdraw your own", shapes.Reasoned, shapes.Erasure)
def decline_erasure(reach: Reach, asked: shapes.Reasoned, pk: str) -> shapes.Erasure:
    return shapes.erasure(reach, erasure.decline_erasure(reach.actor, pk, asked.reason))


@_post("Place a legal hold", shapes.NewHold, shapes.Hold)
def place_hold(reach: Reach, asked: shapes.NewHold) -> shapes.Hold:
    return shapes.hold(reach, holds.place_hold(reach.actor, asked, asked.case, asked.reason))


@_post("Release a legal hold", shapes.Reasoned, shapes.Hold)
def release_hold(reach: Reach, asked: shapes.Reasoned, pk: str) -> shapes.Hold:
    return shapes.hold(reach, holds.release_hold(reach.actor, pk, asked.reason))


@_post("Set how long a domain keeps inactive memories", shapes.NewRetention, shapes.Retention)
def set_retention(reach: Reach, asked: shapes.NewRetention) -> shapes.Retention:
    return shapes.retention(
        reach, retention.set_retention(reach.actor, asked.domain, asked.days, asked.reason)
    )


@_post("Record a subject's consent or other basis", shapes.NewConsent, shapes.Subject)
def record_consent(reach: Reach, asked: shapes.NewConsent) -> shapes.Subject:
    consent = consents.record_consent(
        reach.actor, asked.subject, asked.basis, evidence=asked.evidence, expires_at=asked.expires_at
    )
    return shapes.subject(reach, consent.subject)


@_post("Withdraw a consent or other basis", shapes.Reasoned, shapes.Subject)
def withdraw_consent(reach: Reach, asked: shapes.Reasoned, pk: str) -> shapes.Subject:
    return shapes.subject(reach, consents.withdraw_consent(reach.actor, pk, asked.reason).subject)


@_post("Find a subject by name", shapes.SubjectQuery, Page[shapes.Subject])
def find_subject(reach: Reach, asked: shapes.SubjectQuery) -> Page[shapes.Subject]:
    found = access.subjects(reach).filter(pk=subjects.named(reach.organization_id, asked.name).pk)
    return {"results": [shapes.subject(reach, row) for row in found], "next": None}


@_post("Export what shared memory holds about a subject", shapes.Nothing, dossier.Dossier)
def export_subject(reach: Reach, _: shapes.Nothing, pk: str) -> dossier.Dossier:
    return consents.export_subject(reach.actor, pk)


def _erasure(reach: Reach, pk: str) -> shapes.Erasure:
    return shapes.erasure(reach, access.fetch(access.erasures(reach), pk))


def _subjects(reach: Reach) -> QuerySet[Any]:
    return access.subjects(reach).prefetch_related("consents")


def _route(path: str, **handlers: Handler) -> URLPattern:
    view: type[Endpoint] = type("PrivacyView", (Endpoint,), handlers)
    return re_path("^" + path.replace("ID", r"(?P<id>\w+)") + "/?$", view.as_view())


urlpatterns = [
    _route(
        "erasures",
        get=_list("erasures", shapes.ListedErasure, access.erasures, shapes.listed_erasure),
        post=request_erasure,
    ),
    _route("erasures/ID", get=_get("erasure", "An erasure, with its certificate", shapes.Erasure, _erasure)),
    _route("erasures/ID/approve", post=approve_erasure),
    _route("erasures/ID/decline", post=decline_erasure),
    _route("holds", get=_list("holds", shapes.Hold, access.holds, shapes.hold), post=place_hold),
    _route("holds/ID/release", post=release_hold),
    _route(
        "retention",
        get=_list("periods", shapes.Retention, access.retentions, shapes.retention),
        post=set_retention,
    ),
    _route("subjects", get=_list("subjects", shapes.Subject, _subjects, shapes.subject)),
    _route("subjects/find", post=find_subject),
    _route("subjects/ID/export", post=export_subject),
    _route("consents", post=record_consent),
    _route("consents/ID/withdraw", post=withdraw_consent),
]
