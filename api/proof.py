"""Checkpoints, keys and proofs for every member, and the export for auditors."""

from itertools import islice
from typing import TypedDict

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.openapi import REFUSED, documented
from api.pages import PER_PAGE, Page, first_page
from api.rest import Endpoint
from cerebro.errors import Invalid
from domains.actors import acting
from governance.actions import exports, signing
from governance.proof import checkpoints, keys
from ledger.notes import encode


class Checkpoint(TypedDict):
    size: int
    root: str
    note: str


class Key(TypedDict):
    key: str
    since: str
    current: bool
    note: str


def _shown(signed: checkpoints.Signed) -> Checkpoint:
    _, size, root = signed.checkpoint
    return Checkpoint(size=size, root=encode(root), note=signed.note.decode())


def _number(request: Request, name: str) -> int:
    given = request.query_params.get(name, "")
    if not (given.isdecimal() and len(given) < 16):
        raise Invalid(f"Give `{name}` as a whole number, in the address.", field=name)
    return int(given)


class CheckpointsView(Endpoint):
    before = OpenApiParameter("before", int, description="Only checkpoints of a smaller size.")

    @documented("checkpoints", "The signed checkpoints, newest first", Page[Checkpoint], parameters=[before])
    def get(self, request: Request) -> Response:
        sizes = (
            range(_number(request, "before")) if "before" in request.query_params else checkpoints.ANY_SIZE
        )
        found = list(islice(checkpoints.Evidence(self.actor.organization_id).standing(sizes), PER_PAGE + 1))
        page, following = first_page(request, found, lambda signed: signed.checkpoint[1], "before")
        return Response(Page(results=list(map(_shown, page)), next=following))

    @documented("make_checkpoint", "Sign the ledger as it stands (needs a role)", Checkpoint)
    def post(self, request: Request) -> Response:
        with acting(self.actor):
            return Response(_shown(signing.make_checkpoint(self.actor.with_roles())))


class KeysView(Endpoint):
    @documented("keys", "The organization's public keys, oldest first", Page[Key])
    def get(self, request: Request) -> Response:
        return self.listed()

    @documented("rotate_key", "Hand over to a new key (administrators)", Page[Key])
    def post(self, request: Request) -> Response:
        with acting(self.actor):
            signing.rotate_key(self.actor.with_roles())
        return self.listed()

    def listed(self) -> Response:
        current = keys.current(self.actor.organization_id)
        results = [
            Key(key=str(each.key), since=each.since, current=each.key == current, note=each.data.decode())
            for each in keys.key_notes(self.actor.organization_id)
        ]
        return Response(Page(results=results, next=None))


class InclusionView(Endpoint):
    receipt = [OpenApiParameter("seq", int, required=True), OpenApiParameter("chain", str, required=True)]

    @documented("inclusion", "Exchange a receipt for a proof", checkpoints.Inclusion, parameters=receipt)
    def get(self, request: Request) -> Response:
        seq, chain = _number(request, "seq"), request.query_params.get("chain", "")
        if not chain.isalnum():
            raise Invalid("Give `chain` as the receipt has it, in the address.", field="chain")
        with acting(self.actor):
            return Response(checkpoints.prove_inclusion(self.actor.organization_id, seq, chain))


class ConsistencyView(Endpoint):
    sizes = [
        OpenApiParameter("from", int, required=True, description="The size of the earlier checkpoint."),
        OpenApiParameter("to", int, description="That of the later. If omitted, the ledger as it stands."),
    ]

    @documented("consistency", "Prove that the ledger only grew", checkpoints.Consistency, parameters=sizes)
    def get(self, request: Request) -> Response:
        earlier = _number(request, "from")
        later = _number(request, "to") if "to" in request.query_params else None
        with acting(self.actor):
            return Response(checkpoints.prove_consistency(self.actor.organization_id, earlier, later))


class ExportView(Endpoint):
    @extend_schema(
        operation_id="export",
        summary="Download the export, without private text (auditors and compliance)",
        responses={(200, "application/zip"): OpenApiTypes.BINARY, "default": REFUSED},
        tags=["Cerebro"],
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        with acting(self.actor):
            return exports.download(self.actor.with_roles())
