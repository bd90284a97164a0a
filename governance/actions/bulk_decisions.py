from collections.abc import Mapping, Sequence

from cerebro.errors import Invalid
from domains.access import reach_of
from domains.actors import Actor
from governance.actions import decisions, review_steps
from governance.models import Resolution
from governance.reviews import access
from ledger.unit import unit_of_work
from memories.actions import steps

# Ways of keeping one that apply to many reviews, each with the place of the side that stays, by age.
KEEP = {"keep_oldest": 0, "keep_newest": -1}
MOST = 500


def decide_all(
    actor: Actor, review_ids: Sequence[str], decision: str, reason: str, versions: Mapping[str, int]
) -> int:
    """Decide all of these or none. Returns how many, less those that an earlier decision made needless."""
    require_few(review_ids)
    decisions.require_person(actor)
    with unit_of_work(actor):
        review_steps.take_turn(actor)
        reach = reach_of(actor)
        memories = steps.lock_all(reach, versions)
        decided = 0
        for review_id in review_ids:
            review = access.fetch(reach, review_id)
            if decided and review.resolution == Resolution.LAPSED:
                continue
            seen = {mid: versions[mid] for mid in review.mids if mid in memories}
            by_age = sorted(seen, key=lambda mid: memories[mid].created_at)
            if decision in KEEP and by_age:
                decisions.decide(actor, review_id, "keep_one", reason, seen, keep=by_age[KEEP[decision]])
            else:
                decisions.decide(actor, review_id, decision, reason, seen)
            decided += 1
    return decided


def require_few(review_ids: Sequence[str]) -> None:
    if len(review_ids) > MOST:
        raise Invalid(f"Select at most {MOST} reviews at a time. Go back and narrow the list.")
