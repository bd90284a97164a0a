"""Steps that change which statements of a locked memory stand. Only actions call them, and then commit it."""

from cerebro.errors import Conflict
from memories import access
from memories.facts import Fact, Retirement, carried_over, facts, repeats
from memories.models import IMMUTABLE_RULE, Memory, Reason, Status


def find(memory: Memory, statement_id: str, field: str) -> Fact:
    for fact in facts(memory.mid, memory.content):
        if fact.id == statement_id:
            return fact
    raise access.missing_statement(memory.mid, field)


def require_current(memory: Memory, field: str) -> None:
    if memory.status != Status.APPROVED:
        raise Conflict(
            f"{memory.mid} is {Reason(memory.status_reason).label.lower()}, and so are its statements.",
            code="not_current",
            field=field,
        )


def require_separable(memory: Memory, fact: Fact, field: str) -> None:
    """Refuse a statement that cannot end alone."""
    require_current(memory, field)
    if retirement := memory.retirement_of(fact.id):
        raise Conflict(
            f"This statement is no longer current. Load {memory.mid} to see its `retired_spans`.",
            code="already_superseded" if retirement["superseded_by"] else "not_current",
            field=field,
        )
    if memory.knowledge_type_id == IMMUTABLE_RULE:
        raise Conflict(
            f"An Immutable Rule stands or falls whole. Save its new wording to supersede {memory.mid}.",
            code="immutable",
            field=field,
        )
    if memory.is_arc:
        raise Conflict("An arc stands or falls whole. Correct it with cerebro_arcs.", code="arc", field=field)
    if _standing(memory) == 1:
        raise Conflict(
            f"No other statement of this memory stands. Retire or supersede {memory.mid} itself.",
            code="last_statement",
            field=field,
        )


def retire(memory: Memory, fact: Fact, *, superseded_by: str | None = None, reversible: bool = False) -> None:
    retirement = Retirement(
        id=fact.id, start=fact.start, end=fact.end, superseded_by=superseded_by, reversible=reversible
    )
    set_retirements(memory, [*memory.retirements, retirement])


def set_retirements(memory: Memory, retirements: list[Retirement]) -> None:
    """This counts as new text: it is indexed and screened again, and those who were given it are told."""
    memory.retirements = [
        {**each, "in_title": repeats(memory.title, memory.content[each["start"] : each["end"]])}
        for each in retirements
    ]
    memory.text_version = memory.version + 1


def follow_edit(memory: Memory, content_before: str) -> None:
    set_retirements(memory, carried_over(memory.retirements, memory.mid, content_before, memory.content))
    if memory.retired_spans and not _standing(memory):
        raise Conflict(
            "This would leave only retired statements. Retire the memory instead.",
            code="last_statement",
            field="content",
        )


def _standing(memory: Memory) -> int:
    return len(facts(memory.mid, memory.content)) - len(memory.retired_spans)
