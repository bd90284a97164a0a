"""A review's sides and possible decisions, as its page shows them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.template.defaultfilters import pluralize
from django.utils.html import escape, format_html
from django.utils.text import Truncator

from domains.admin import word_diff
from governance.actions.decisions import decisions_for
from governance.models import Cause, Kind, Resolution, Review
from governance.reviews.explanation import is_as_found
from ledger.events import Channel
from ledger.models import Access
from memories import facts
from memories.models import Memory

# Of a larger group, the first ones and the last are shown in full, and the others by title.
IN_FULL = 10
# How many characters are shown on each side of a disputed statement.
CONTEXT = 300
MOST_READS = 1000


@dataclass(frozen=True)
class Side:
    memory: Memory
    label: str
    # HTML, with the words marked in which it differs.
    text: str
    is_excerpt: bool
    reads: str


@dataclass(frozen=True)
class Option:
    # A decision, and after a colon the mid to keep.
    value: str
    label: str
    effect: str


def shown_sides(review: Review, memories: Sequence[Memory]) -> list[Side]:
    labelled = _labelled(review, memories)
    labelled = labelled[: IN_FULL - 1] + labelled[IN_FULL - 1 :][-1:]
    spans = dict(zip(review.mids, review.spans, strict=False)) if is_as_found(review, memories) else {}
    bounds = [spans.get(memory.mid, (0, len(memory.content))) for _, memory in labelled]
    first, *others = (m.content[start:end] for (_, m), (start, end) in zip(labelled, bounds, strict=True))
    diffs = [word_diff(first, other) for other in others]
    marked = [diffs[0].old if len(diffs) == 1 else escape(first), *(diff.new for diff in diffs)]
    sides = []
    for (label, memory), (start, end), statement in zip(labelled, bounds, marked, strict=True):
        before, after = memory.content[:start], memory.content[end:]
        text = format_html(
            '<span class="quiet">{}</span>{}<span class="quiet">{}</span>',
            f"…{before[-CONTEXT:]}" if len(before) > CONTEXT else before,
            statement,
            Truncator(after).chars(CONTEXT),
        )
        sides.append(Side(memory, label, text, max(len(before), len(after)) > CONTEXT, _reads(memory)))
    return sides


def _labelled(review: Review, memories: Sequence[Memory]) -> list[tuple[str, Memory]]:
    if Cause(review.cause).is_held_back:
        return list(zip(["Current", "Proposed"][-len(memories) :], memories, strict=True))
    labels = {1: [""], 2: ["Older", "Newer"]}.get(len(memories)) or [
        f"Copy {number}" for number in range(1, len(memories) + 1)
    ]
    return list(zip(labels, sorted(memories, key=lambda memory: memory.created_at), strict=True))


def _reads(memory: Memory) -> str:
    """How often it was given out. Reviewing it is no use of it."""
    given = Access.objects.filter(subject=memory.mid, with_content=True).exclude(channel=Channel.ADMIN)
    count = given[: MOST_READS + 1].count()
    if count > MOST_READS:
        return f"More than {MOST_READS:,} times"
    return {0: "Never", 1: "Once", 2: "Twice"}.get(count, f"{count:,} times")


def options(review: Review, memories: Sequence[Memory], sides: Sequence[Side]) -> list[Option]:
    """All the decisions but merging, which has a page of its own."""
    is_pair, wording = len(memories) == 2, _wording(review, len(memories))
    found = []
    for decision in decisions_for(review, memories):
        if decision == Resolution.KEEP_ONE:
            found += [
                Option(
                    f"{decision}:{side.memory.mid}",
                    f"Keep {'the ' * is_pair}{side.label.lower()}",
                    _effect_of_keeping(review, side.memory, memories),
                )
                for side in sides
            ]
        elif decision in wording:
            found.append(Option(decision, *wording[decision]))
    return found


def _effect_of_keeping(review: Review, kept: Memory, memories: Sequence[Memory]) -> str:
    """A conflict is about one statement, but the decision is about whole memories."""
    other, *more = (memory for memory in memories if memory != kept)
    if more:
        return "It replaces all the others."
    undisputed = len(_said(other) - _said(kept)) - 1 if review.cause == Cause.DISAGREEMENT else 0
    if undisputed < 1:
        return "It replaces the other."
    return (
        f"It replaces all of the other, with {undisputed:,} undisputed statement{pluralize(undisputed)}. "
        "To withdraw only the disputed one, open that memory and retire the statement."
    )


def _said(memory: Memory) -> set[str]:
    content = memory.live_content
    return {facts.wording(content[start:end]) for start, end, *_ in facts.assertions(content)}


def _wording(review: Review, count: int) -> dict[Resolution, tuple[str, str]]:
    if Cause(review.cause).is_held_back:
        what = "that statement of the current one" if review.spans else "the current one"
        it, replacing = ("the proposal", f" and replaces {what}") if count > 1 else ("it", "")
        return {
            Resolution.APPROVE: (f"Approve {it}", f"It takes effect{replacing}."),
            Resolution.KEEP_BOTH: ("Approve, and replace nothing", "It takes effect beside what is there."),
            Resolution.REJECT: (f"Reject {it}", "It never takes effect. Its author is told your reason."),
        }
    them = {1: "it", 2: "both"}.get(count, f"all {count}")
    until = "the review interval has passed" if review.kind == Kind.STALE else "the text changes"
    return {
        Resolution.CONFIRM: ("Confirm it", f"It stays, and you are not asked again until {until}."),
        Resolution.KEEP_BOTH: (
            f"Keep {them}",
            f"Nothing changes, and you are not asked again until {until}.",
        ),
        Resolution.RETIRE: (f"Retire {them}", "No longer listed or searched. This can be undone."),
    }
