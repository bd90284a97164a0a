from typing import Annotated, Any, Literal, Self, TypedDict

from django.db.models import Q, QuerySet
from pydantic import Field, model_validator

from api import replies
from api.arc_presenter import presenting_arcs
from api.arc_replies import Chapter, Listed, Named
from arcs import access, text
from arcs.actions.attention import arrange, refer_to
from arcs.actions.record import record_arc
from arcs.briefing import briefing
from arcs.drafts import ArcDraft
from arcs.models import Arc, Focus
from cerebro.errors import Invalid
from domains.access import Reach, reach_of
from domains.actors import Actor
from ledger import sql
from memories.payloads import Name, Whole

IN_INIT = 5
_ONE_ARC = {"cluster_id", "mid", "domain"}
# Without an action, it is the first here that takes all the fields.
_FIELDS = {
    "list": {"domain", "status", "region", "tags", "limit", "cursor"},
    "read": _ONE_ARC,
    "record": {"mid", *ArcDraft.model_fields},
    "resume": _ONE_ARC,
    "promote": _ONE_ARC,
    "demote": _ONE_ARC,
    "board": set(),
}


class Arcs(ArcDraft):
    action: Literal["list", "read", "record", "resume", "board", "promote", "demote"] | None = None
    mid: Name = Field("", description="Instead of cluster_id.")
    limit: Annotated[Whole, Field(ge=1, le=100)] = 20
    cursor: Name = Field("", description="The last reply's next_cursor.")

    @property
    def chosen(self) -> str:
        given = self.model_fields_set - {"action"}
        return self.action or next((name for name, taken in _FIELDS.items() if given <= taken), "record")

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        if stray := sorted(self.model_fields_set - {"action"} - _FIELDS[self.chosen]):
            raise Invalid(f"The action {self.chosen} takes no {stray[0]}. Omit it.", field=stray[0])
        is_unnamed = _FIELDS[self.chosen] == _ONE_ARC and not (self.cluster_id or self.mid)
        if is_unnamed or (self.cluster_id and self.mid):
            raise Invalid("Name the arc by cluster_id or by mid.", code="required", field="cluster_id")
        return self


class Reply(TypedDict, total=False):
    results: list[Listed]
    next_cursor: str | None
    arc: Listed
    story: Annotated[
        list[Chapter], Field(description="Its parent chain, from the beginning to the arc itself.")
    ]
    briefing: Annotated[str, Field(description="What you need to pick the work up again.")]
    created: bool
    receipt: Annotated[replies.Receipt | None, Field(description="null if its text did not change.")]
    conscious: list[Named]
    unconscious: list[Named]


def arcs(actor: Actor, request: Arcs) -> Reply:
    if request.chosen == "record":
        return _record(actor, request)
    reach = reach_of(actor)
    if request.chosen == "list":
        return page(reach, request, whole=False)
    if request.chosen == "board":
        with presenting_arcs(reach) as show:
            board = {focus: [show.named(arc) for arc in some] for focus, some in access.board(reach).items()}
        return {"conscious": board[Focus.CONSCIOUS], "unconscious": board[Focus.UNCONSCIOUS]}
    name = request.mid or request.cluster_id
    domain_id = reach.place(request.domain).id if request.domain else ""
    if focus := {"promote": Focus.CONSCIOUS, "demote": Focus.DISMISSED}.get(request.chosen):
        return {"arc": _in_brief(reach, arrange(actor, name, focus, domain_id))}
    return read(reach, access.fetch(reach, name, domain_id), resuming=request.chosen == "resume")


def _in_brief(reach: Reach, arc: Arc) -> Listed:
    with presenting_arcs(reach) as show:
        return show.listed([arc], whole=False)[0]


def _record(actor: Actor, request: Arcs) -> Reply:
    done = record_arc(actor, request, request.mid)
    receipt = replies.Receipt(seq=done.entry.seq, chain=done.entry.chain) if done.entry else None
    return {"arc": _in_brief(reach_of(actor), done.arc), "created": done.created, "receipt": receipt}


def page(reach: Reach, request: Arcs, *, whole: bool) -> Reply:
    """The latest to start come first."""
    wanted: dict[str, Any] = request.model_dump(include={"status", "region"}, exclude_unset=True)
    found = access.current(reach).filter(**wanted).order_by("-started_at", "-memory_id")
    if request.domain:
        found = found.filter(memory__domain=reach.place(request.domain).id)
    if request.tags:
        found = found.filter(memory__tags__contains=request.tags)
    if request.cursor:
        if not (last := access.find(reach, request.cursor)):
            raise Invalid("This cursor is of no use any more. Start again without it.", field="cursor")
        later = Q(started_at=last.started_at, memory__gte=last.pk)
        found = found.filter(started_at__lte=last.started_at).exclude(later)
    rows = list(found[: request.limit + 1])
    with presenting_arcs(reach) as show:
        results = show.listed(rows[: request.limit], whole=whole)
    return {"results": results, "next_cursor": results[-1]["mid"] if len(rows) > request.limit else None}


def read(reach: Reach, arc: Arc, *, resuming: bool) -> Reply:
    refer_to(reach, arc, resuming=resuming)
    earlier = access.story_before(reach, arc.pk)
    with presenting_arcs(reach) as show:
        reply: Reply = {
            "arc": show.listed([arc], whole=True)[0],
            "story": [show.chapter(each) for each in (*earlier, arc)],
        }
    if resuming:
        story = [text.details_of(each.memory) for each in earlier]
        reply["briefing"] = briefing(
            text.details_of(arc.memory), story, access.links(reach, [arc.pk])[arc.pk]
        )
    return reply


@sql.prepared
def _top(reach: Reach) -> QuerySet[Arc]:
    return access.in_focus(reach).order_by("focus", *access.HOTTEST_FIRST)[:IN_INIT]


def top_of_board(reach: Reach) -> list[Named]:
    """For `init`: the conscious first, and then by heat."""
    with presenting_arcs(reach, "init") as show:
        return [show.named(arc) for arc in _top(reach)]
