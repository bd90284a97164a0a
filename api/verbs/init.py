from datetime import timedelta
from typing import Any, Literal

from api import replies
from api.presenter import Presenter, presenting
from api.verbs.arcs import top_of_board
from domains.access import Place, Reach
from memories import access, reading
from memories.models import Reason
from memories.payloads import Payload

NEWS_PERIOD = timedelta(days=90)
WHY_IT_WAITS = {
    Reason.AWAITING_APPROVAL: "It waits for a person's approval, as a rule or policy always does.",
    Reason.CONFLICT: "It has a lower authority than the memory that it would replace. A person will decide.",
    Reason.PHANTOM: "It looks like a placeholder. Update it with real content.",
}


class Init(Payload):
    action: Literal["initialize", "initalize"] = "initialize"


def init(reach: Reach, _: Init) -> replies.Init:
    rules = reading.global_rules(reach)
    places = sorted((p for p in reach.places.values() if not p.archived_at), key=lambda p: p.slug)
    latest = reading.latest(reach)
    since = reach.now - NEWS_PERIOD
    corrected = reading.corrections(reach, since)
    with presenting(reach, "init", [*rules, *latest, *corrected]) as show:
        return {
            "user": str(reach.actor.user),
            "domain": [domain(reach, place) for place in places],
            "available_types": [
                {"id": each.pk, "description": each.name, "guidance": each.guidance}
                for each in access.types_to_save(reach)
            ],
            "global_rules": show.whole(rules),
            "last_saved_memories": [show.listed(memory) for memory in latest],
            "pending_saves": [_held_back(reach, memory) for memory in reading.held_back(reach, since)],
            "corrections": [_correction(show, memory) for memory in corrected],
            "arcs": top_of_board(reach),
        }


def domain(reach: Reach, place: Place) -> replies.Domain:
    scope = reach.scope_in(place.id)
    return {"slug": place.slug, "name": place.name, "scope": scope.value if scope else None}


def _held_back(reach: Reach, memory: Any) -> replies.HeldBack:
    return {
        "mid": memory.mid,
        "title": memory.title,
        "domain": reach.places[memory.domain_id].slug,
        "status": memory.status,
        "status_reason": memory.status_reason,
        "reason": WHY_IT_WAITS.get(memory.status_reason) or memory.explanation,
    }


def _correction(show: Presenter, memory: Any) -> replies.Correction:
    listed = show.listed(memory)
    return {
        "mid": memory.mid,
        "title": memory.title,
        "change": listed["status_reason"] or "corrected",
        "given_version": memory.given_version,
        "version": memory.version,
        "superseded_by": listed["superseded_by"],
    }
