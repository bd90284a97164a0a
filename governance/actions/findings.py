"""What the worker does with what screening found: open reviews, group copies, and replace changed values."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from cerebro.errors import Forbidden
from domains.actors import Actor
from governance.actions import review_steps
from governance.models import Cause, Kind, Resolution, Review, ReviewSettings
from governance.models.reviews import DISMISSED, OPEN
from governance.reviews.detection import Case
from ledger.events import Channel, Event
from ledger.unit import Unit, unit_of_work
from memories.actions import steps
from memories.models import Authority, Memory

# Each change to a review records all its sides, so a flood of copies is spread over several reviews.
MOST_COPIES = 300


def record_findings(actor: Actor, cases: Sequence[Case], changed: Iterable[str] = ()) -> None:
    """Tidy the reviews of the `changed` memories, then open those of `cases` that nobody has seen yet."""
    if actor.channel != Channel.WORKER:
        raise Forbidden("Only the worker opens reviews.")
    with unit_of_work(actor) as unit:
        review_steps.take_turn(actor)
        review_steps.tidy(unit, actor, changed)
        if cases:
            docket = _Docket(unit, actor, cases)
            for case in cases:
                docket.enter(case)
            docket.record()


class _Docket:
    """The reviews that a batch of cases touches. Each is recorded once, however many cases join it."""

    def __init__(self, unit: Unit, actor: Actor, cases: Sequence[Case]) -> None:
        self.unit, self.global_id = unit, review_steps.global_id(actor)
        automatic = ReviewSettings.objects.filter(
            organization=actor.organization, supersedes_automatically=True
        )
        self.automatic = set(automatic.values_list("domain", flat=True))
        self.replaced: set[str] = set()
        self.changed: dict[str, Review] = {}
        self.known: dict[str, list[Review]] = defaultdict(list)
        mids = {side.mid for case in cases for side in case.sides}
        reviews = review_steps.about(mids, OPEN | DISMISSED)
        if anchors := {review.mids[0] for review in reviews if len(review.mids) >= MOST_COPIES}:
            reviews = review_steps.about(mids | anchors, OPEN | DISMISSED)
        for review in reviews:
            for mid in review.mids:
                self.known[mid].append(review)

    def enter(self, case: Case) -> None:
        domain_id = review_steps.venue(case.cause, case.sides, self.global_id)
        if domain_id is None or self._is_known(case) or any(s.mid in self.replaced for s in case.sides):
            return
        review = Review(
            organization_id=self.unit.actor.organization_id,
            domain_id=domain_id,
            kind=case.cause.kind.value,
            cause=case.cause.value,
            spans=list(case.spans),
            cosine=case.cosine,
        )
        review.texts = review_steps.texts_of(case.sides)
        if case.only_value_changed and domain_id in self.automatic and self._replace(*case.sides):
            review_steps.end(self.unit, review, Resolution.AUTOMATIC)
            return
        if review.kind == Kind.DUPLICATE:
            review = self._group(review)
        self.changed[review.pk] = review
        for mid in review.mids:
            if review not in self.known[mid]:
                self.known[mid].append(review)

    def record(self) -> None:
        for review in self.changed.values():
            if review._state.adding:
                if review.is_open:
                    review_steps.begin(self.unit, review)
            elif review.is_open:
                self.unit.record(Event.REVIEW_CHANGED, review)
            else:
                review_steps.end(self.unit, review, Resolution.LAPSED)

    def _is_known(self, case: Case) -> bool:
        """Whether these very texts are under review, or were judged before."""
        texts = review_steps.texts_of(case.sides)
        for review in self.known[case.sides[-1].mid]:
            if review.resolution == Resolution.LAPSED:
                continue
            if case.cause.is_held_back or case.cause == Cause.OVERDUE:
                if review.is_open and review.cause == case.cause and review.mids[-1] == case.sides[-1].mid:
                    return True
            elif texts.items() <= review.texts.items() and (len(texts) > 1 or review.cause == case.cause):
                return True
        return False

    def _group(self, review: Review) -> Review:
        """Fold `review`, and the groups that it links, into the oldest of them."""
        texts: dict[str, int] = {}
        for mid, text_version in review.texts.items():
            # A full group takes no more, and its first side stands for it in the next.
            full = next((g for g in self._groups(mid, review) if len(g.mids) >= MOST_COPIES), None)
            texts |= {full.mids[0]: full.text_versions[0]} if full else {mid: text_version}
        linked = {g for mid in texts for g in self._groups(mid, review) if len(g.mids) < MOST_COPIES}
        if len(texts) < len(review.mids):  # Both sides were in full groups that are linked already.
            review.resolution = Resolution.LAPSED.value
            return review
        review.texts = texts
        first, *others = [*sorted(linked, key=lambda group: (group.opened_at, group.pk)), review]
        for other in others:
            first.texts |= other.texts
            other.resolution = Resolution.LAPSED.value
            self.changed[other.pk] = other
        return first

    def _groups(self, mid: str, like: Review) -> list[Review]:
        alike = (like.cause, like.domain_id)
        return [each for each in self.known[mid] if each.is_open and (each.cause, each.domain_id) == alike]

    def _replace(self, old: Memory, new: Memory) -> bool:
        """Supersede `old` if nothing speaks against it."""
        if not (
            (old.domain_id, old.subject_id) == (new.domain_id, new.subject_id)
            and not (old.is_rule or new.is_rule)
            and Authority(new.authority).rank <= Authority(old.authority).rank
            # Only a fresh save is news, and neither a passing value nor one from the past replaces another.
            and new.version == 1
            and new.created_at >= old.updated_at
            and new.occurred_at >= old.occurred_at
            and new.expires_at is None
        ):
            return False
        rows = Memory.objects.filter(mid__in=[old.mid, new.mid]).order_by("mid")
        locked = {row.mid: row for row in rows.select_for_update(no_key=True)}
        if any(locked[side.mid].version != side.version for side in (old, new)):
            return False
        reason = "Replaced automatically by a newer memory in which only a value differs."
        steps.replace(self.unit, locked[old.mid], new, reason)
        self.replaced.add(old.mid)
        return True
