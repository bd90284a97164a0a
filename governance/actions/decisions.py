"""What people do with a review: decide it, hand it to someone, or undo an automatic replacement."""

from collections.abc import Mapping, Sequence

from cerebro.errors import Conflict, Forbidden, Invalid
from domains.access import Reach, reach_of
from domains.actors import Actor
from domains.models import User
from governance.actions import review_steps
from governance.models import Cause, Resolution, Review
from governance.reviews import access
from ledger.events import Event
from ledger.unit import Unit, unit_of_work
from memories.actions import steps
from memories.actions.decide import approve_memory, reject_memory, restore_memory, retire_memories
from memories.actions.save import save_memory
from memories.drafts import Draft
from memories.models import Authority, Memory, Reason, Status


def decisions_for(review: Review, sides: Sequence[Memory]) -> list[Resolution]:
    cause = Cause(review.cause)
    if not review.is_open:
        return []
    if cause.is_held_back:
        replaces = sides[-1].supersedes_version is not None
        return [Resolution.APPROVE, *[Resolution.KEEP_BOTH] * replaces, Resolution.REJECT]
    if len(sides) == 1:
        return [Resolution.CONFIRM, Resolution.RETIRE]
    # A rule's wording needs approval of its own, and a merged memory has one domain and one subject.
    mergeable = len({(side.domain_id, side.subject_id) for side in sides}) == 1 and not any(
        side.is_rule for side in sides
    )
    return [Resolution.KEEP_ONE, Resolution.KEEP_BOTH, *[Resolution.MERGE] * mergeable, Resolution.RETIRE]


def decide(
    actor: Actor,
    review_id: str,
    decision: str,
    reason: str,
    versions: Mapping[str, int],
    *,
    keep: str = "",
    title: str = "",
    content: str = "",
) -> Review:
    """Decide on exactly these `versions` of the sides. `keep` is a mid; a merge has a title and content."""
    with unit_of_work(actor) as unit:
        reach, review = _locked(actor, review_id)
        _require_open(review)
        steps.require_reason(reason)
        found = steps.lock_all(reach, review.mids)
        sides = [found[mid] for mid in review.mids if mid in found]
        if versions != {side.mid: side.version for side in sides} or not _stands(actor, review, sides):
            raise Conflict(
                "These memories have changed since you saw them. Look at the review again.",
                code="version_changed",
                field="versions",
            )
        if decision not in (possible := decisions_for(review, sides)):
            raise Invalid(f"This review is decided with one of: {', '.join(possible)}.", field="decision")
        if (keep and decision != Resolution.KEEP_ONE) or (title + content and decision != Resolution.MERGE):
            raise Invalid("`keep` goes with keep_one, and a title and content with merge.", field="decision")
        last = sides[-1]
        match decision:
            case Resolution.APPROVE | Resolution.KEEP_BOTH if Cause(review.cause).is_held_back:
                approve_memory(actor, last.mid, last.version, reason, replace=decision == Resolution.APPROVE)
            case Resolution.REJECT:
                reject_memory(actor, last.mid, last.version, reason)
            case Resolution.RETIRE:
                retire_memories(actor, review.mids, reason)
            case Resolution.KEEP_ONE:
                if keep not in review.mids:
                    raise Invalid("Say which of the review's memories to keep.", field="keep")
                retire_memories(actor, [mid for mid in review.mids if mid != keep], reason, replacement=keep)
            case Resolution.MERGE:
                _merge(unit, reach, review, sides, {"title": title, "content": content, "reason": reason})
        review_steps.end(unit, review, Resolution(decision), reason)
        review_steps.tidy(unit, actor, review.mids)
    return review


def assign(actor: Actor, review_id: str, assignee: User | None) -> Review:
    """Ask one person to decide it. Any other who may decide it still can."""
    with unit_of_work(actor) as unit:
        _, review = _locked(actor, review_id)
        _require_open(review)
        if assignee and not (
            assignee.is_active
            and access.decidable(reach_of(Actor.signed_in(assignee))).filter(pk=review.pk).exists()
        ):
            raise Invalid("Choose a person who may decide this review.", field="assignee")
        if assignee != review.assignee:
            review.assignee = assignee
            unit.record(Event.REVIEW_ASSIGNED, review)
    return review


def undo_replacement(actor: Actor, review_id: str, reason: str) -> Review:
    """Restore what was replaced automatically. If its replacement still stands, the two are in conflict."""
    with unit_of_work(actor) as unit:
        reach, review = _locked(actor, review_id)
        old = steps.lock_all(reach, review.mids)[review.mids[0]]
        if not can_undo(review, old):
            raise Conflict("There is no automatic replacement to undo here.", code="wrong_status")
        restore_memory(actor, old.mid, reason)
        review_steps.begin(unit, review, Event.REVIEW_REOPENED, reason)
        review_steps.tidy(unit, actor, review.mids)
    return review


def can_undo(review: Review, old: Memory) -> bool:
    return (
        review.resolution == Resolution.AUTOMATIC
        and old.status_reason == Reason.SUPERSEDED
        and old.superseded_by_id == review.mids[-1]
    )


def require_person(actor: Actor) -> None:
    if not actor.is_person:
        raise Forbidden("Only a person decides reviews. Ask a steward of the domain.", code="needs_person")


def _locked(actor: Actor, review_id: str) -> tuple[Reach, Review]:
    require_person(actor)
    review_steps.take_turn(actor)
    reach = reach_of(actor)
    return reach, access.fetch(reach, review_id)


def _require_open(review: Review) -> None:
    if not review.is_open:
        ending = Resolution(review.resolution).label.lower()
        raise Conflict(f"This review is no longer open: {ending}.", code="already_closed")


def _stands(actor: Actor, review: Review, sides: Sequence[Memory]) -> bool:
    """Whether the finding is still true, which the worker may not have checked yet."""
    return (
        review.texts == review_steps.texts_of(sides)
        and review_steps.venue(Cause(review.cause), sides, review_steps.global_id(actor)) == review.domain_id
    )


def _merge(unit: Unit, reach: Reach, review: Review, sides: Sequence[Memory], text: dict[str, str]) -> None:
    """The merged memory has the highest authority among the sides, and all their tags and references."""
    if any((side.title, side.content) == (text["title"], text["content"]) for side in sides):
        raise Invalid("This is what one of them says already. Keep that one instead.", field="content")
    highest = min(sides, key=lambda side: Authority(side.authority).rank)
    expiries = [side.expires_at for side in sides if side.expires_at]
    inherited = {
        "domain": reach.places[review.domain_id].slug,
        "knowledge_type_id": highest.knowledge_type_id,
        "authority": highest.authority,
        "subject": highest.subject.name if highest.subject else "",
        "tags": list(dict.fromkeys(tag for side in sides for tag in side.tags)),
        "references": list({each["url"]: each for side in sides for each in side.references}.values()),
        "expires_at": max(expiries).isoformat() if len(expiries) == len(sides) else None,
    }
    merged = save_memory(reach.actor, Draft.parse(text | inherited)).memory
    if merged.status != Status.APPROVED:
        raise Invalid("This is only a placeholder. Write what the merged memory says.", field="content")
    for side in sides:
        steps.replace(unit, side, merged, text["reason"], Reason.MERGED)
