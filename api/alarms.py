"""Alarms over REST. Their event stream is served by `alarms_stream`, in front of Django."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypedDict

from django.db.models import Q
from django.urls import re_path
from drf_spectacular.utils import OpenApiParameter
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from api.alarm_replies import Carried, Shown
from api.alarms_shapes import carried, shown
from api.openapi import documented
from api.pages import Page, first_page
from api.rest import Endpoint
from api.verbs.table import ALARM
from api.views import posting
from arcs.actions.alarms import acknowledge_alarm, raise_alarms, resolve_alarm
from arcs.alarms import access
from arcs.alarms.alertmanager import MOST_ALERTS, Notification
from arcs.alarms.payloads import Answer
from arcs.models.alarms import ACTIVE, Alarm
from domains.access import reach_of
from domains.actors import Actor, acting
from memories.payloads import Name, Payload

STATUSES = {"active": ACTIVE, "resolved": ~ACTIVE, "all": Q()}


class Received(TypedDict):
    results: list[Shown]
    skipped: Annotated[int, Field(description=f"Firing alerts beyond the gravest {MOST_ALERTS}.")]


class Where(Payload):
    domain: Name | None = None


class Filters(Where):
    status: Literal["active", "resolved", "all"] = "active"
    after: Name | None = None


DOMAIN = OpenApiParameter("domain", description="A slug or name. `global` is the whole organization.")


class AlarmsView(Endpoint):
    post = posting(ALARM)

    @documented(
        "alarms",
        "The alarms that concern you, newest first",
        Page[Shown],
        description="`GET alarms/stream/` sends each change to them as a server-sent event.",
        parameters=[
            DOMAIN,
            OpenApiParameter("status", enum=list(STATUSES), default="active"),
            OpenApiParameter("after", description="Set in `next`."),
        ],
    )
    def get(self, request: Request) -> Response:
        filters = Filters.parse(self.query)
        with self.reach_with_roles() as reach:
            found = access.heard(reach).filter(STATUSES[filters.status])
            if filters.domain:
                found = found.filter(domain=reach.place(filters.domain).id)
            if filters.after:
                last = access.fetch(reach, filters.after)
                found = found.filter(
                    Q(raised_at__lt=last.raised_at) | Q(raised_at=last.raised_at, pk__lt=last.pk)
                )
            page, following = first_page(request, found.order_by("-raised_at", "-pk"), lambda each: each.pk)
            return Response(Page(results=[shown(reach, alarm) for alarm in page], next=following))


class ActiveView(Endpoint):
    @documented("active_alarms", "The alarms that a verb's reply would carry, and nothing else", Carried)
    def get(self, request: Request) -> Response:
        with acting(self.actor):
            return Response(Carried(alarms=carried(self.actor)))


class AlarmView(Endpoint):
    @documented("one_alarm", "One alarm, active or resolved", Shown)
    def get(self, request: Request, alarm_id: str) -> Response:
        with self.reach_with_roles() as reach:
            return Response(shown(reach, access.fetch(reach, alarm_id)))


def _answer_view(action: Callable[[Actor, str, Answer], Alarm], summary: str) -> Any:
    class AnswerView(Endpoint):
        @documented(action.__name__, summary, Shown, takes=Answer)
        def post(self, request: Request, alarm_id: str) -> Response:
            actor = self.actor.with_roles()
            with acting(actor):
                alarm = action(actor, alarm_id, Answer.parse(request.data))
                return Response(shown(reach_of(actor), alarm))

    return AnswerView.as_view()


class AlertmanagerView(Endpoint):
    @documented(
        "alertmanager",
        "Raise an alarm for each firing alert in Alertmanager's webhook",
        Received,
        takes=Notification,
        parameters=[DOMAIN],
    )
    def post(self, request: Request) -> Response:
        actor, domain = self.actor.with_roles(), Where.parse(self.query).domain
        firing = Notification.parse(request.data).firing()
        with acting(actor):
            asked = [alert.raising(domain) for alert in firing[:MOST_ALERTS]]
            raised = raise_alarms(actor, domain, asked, Alarm.Origin.MONITORING)
            reach = reach_of(actor)
            results = [shown(reach, each.alarm) for each in raised]
        return Response(Received(results=results, skipped=len(firing) - len(asked)))


_ONE = r"^alarms/(?P<alarm_id>\w+)"
urlpatterns = [
    re_path(r"^alarms/?$", AlarmsView.as_view(), name="alarms"),
    re_path(r"^alarms/active/?$", ActiveView.as_view()),
    re_path(r"^alarms/alertmanager/?$", AlertmanagerView.as_view()),
    re_path(rf"{_ONE}/?$", AlarmView.as_view()),
    re_path(rf"{_ONE}/acknowledge/?$", _answer_view(acknowledge_alarm, "Say that a person has it in hand")),
    re_path(rf"{_ONE}/resolve/?$", _answer_view(resolve_alarm, "End an alarm")),
]
