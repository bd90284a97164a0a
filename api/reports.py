"""The endpoints that list and make reports."""

from typing import Any, TypedDict

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.openapi import REFUSED, documented
from api.pages import Page
from api.rest import Endpoint
from cerebro.errors import Invalid
from domains.actors import acting
from governance.actions.reports import make_report
from governance.reports import REPORTS, report_named
from governance.reports.access import reporting_reach
from governance.reports.formats import FORMATS
from governance.reports.options import Options


class Offered(TypedDict):
    name: str
    title: str
    question: str
    filters: list[str]
    columns: list[str]


class ReportsView(Endpoint):
    @documented("reports", "The reports that you may make", Page[Offered])
    def get(self, request: Request) -> Response:
        with acting(self.actor):
            reach = reporting_reach(self.actor)
        results = [
            Offered(
                name=report.name,
                title=report.title,
                question=report.question,
                filters=list(report.filters),
                columns=[column.key for column in report.columns],
            )
            for report in REPORTS.values()
            if report.audience.includes(reach)
        ]
        return Response(Page(results=results, next=None))


def _parameters() -> list[OpenApiParameter]:
    return [
        OpenApiParameter("name", str, OpenApiParameter.PATH, enum=list(REPORTS)),
        *(
            OpenApiParameter(
                name,
                str,
                description=field.description or "",
                many=name == "domain",
                enum=list(FORMATS) if name == "format" else None,
            )
            for name, field in Options.model_fields.items()
        ),
    ]


def _responses() -> dict[Any, OpenApiResponse]:
    file = OpenApiResponse(OpenApiTypes.BINARY, "The signed report. `cerebro verify FILE` checks it.")
    return {
        **{(200, each.media_type.partition(";")[0]): file for each in FORMATS.values()},
        "default": REFUSED,
    }


class ReportView(Endpoint):
    # A HEAD would make and record a report that nobody gets.
    http_method_names = ["get"]

    @extend_schema(
        operation_id="report",
        summary="Make a signed report",
        description="`reports/` says which filters each report has. Its making is recorded in the ledger.",
        parameters=_parameters(),
        responses=_responses(),
        tags=["Cerebro"],
    )
    def get(self, request: Request, name: str) -> FileResponse:
        asked: dict[str, Any] = {}
        for key, values in request.query_params.lists():
            if len(values) > 1 and key != "domain":
                raise Invalid("Only domain can be given more than once.", field=key[:100])
            asked[key] = values if key == "domain" else values[0]
        with acting(self.actor):
            return make_report(self.actor, report_named(name), Options.parse(asked)).response()
