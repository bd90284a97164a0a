"""Arcs as resources. The verb `arcs` does all of this too."""

from django.urls import re_path
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from api.arc_replies import Listed
from api.openapi import documented
from api.pages import Page
from api.rest import Endpoint
from api.verbs import arcs
from api.verbs.table import ARCS
from api.views import posting
from arcs.models import ArcStatus, Region
from domains.access import reach_of
from domains.actors import acting

DOMAIN = OpenApiParameter("domain", description="A slug or name.")
NAME = OpenApiParameter("name", location=OpenApiParameter.PATH, description="Its cluster_id or mid.")


class ArcsView(Endpoint):
    post = posting(ARCS)
    parameters = [
        DOMAIN,
        OpenApiParameter("status", enum=ArcStatus.values),
        OpenApiParameter("region", enum=Region.values),
        OpenApiParameter("tags", many=True, description="It must have all of these."),
        OpenApiParameter("limit", {"type": "integer", "minimum": 1, "maximum": 100}, default=50),
        OpenApiParameter("cursor", description="Set in `next`."),
    ]

    @documented("list_arcs", "The arcs that you may read, latest first", Page[Listed], parameters=parameters)
    def get(self, request: Request) -> Response:
        fixed = {"action": "list", "tags": request.query_params.getlist("tags")}
        asked = arcs.Arcs.parse({"limit": 50} | self.query | fixed)
        with acting(self.actor):
            found = arcs.page(reach_of(self.actor), asked, whole=True)
        cursor = found["next_cursor"]
        following = cursor and replace_query_param(request.build_absolute_uri(), "cursor", cursor)
        return Response(Page(results=found["results"], next=following))


class OneArcView(Endpoint):
    def answer(self, action: str, name: str) -> Response:
        named = {"mid" if name.startswith("mid_") else "cluster_id": name}
        return Response(ARCS(self.actor, self.query | named | {"action": action}))


class ReadView(OneArcView):
    @documented("read_arc", "One arc, with its story", arcs.Reply, parameters=[NAME, DOMAIN])
    def get(self, request: Request, name: str) -> Response:
        return self.answer("read", name)


class ResumeView(OneArcView):
    @documented("resume_arc", "Pick an arc up again", arcs.Reply, parameters=[NAME, DOMAIN])
    def post(self, request: Request, name: str) -> Response:
        return self.answer("resume", name)


urlpatterns = [
    re_path(r"^arcs/?$", ArcsView.as_view(), name="arcs"),
    re_path(r"^arcs/(?P<name>[\w-]+)/?$", ReadView.as_view(), name="arc"),
    re_path(r"^arcs/(?P<name>[\w-]+)/resume/?$", ResumeView.as_view(), name="resume"),
]
