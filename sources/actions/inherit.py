from cerebro.errors import Refusal
from domains.actors import Actor
from memories.actions.decide import retire_memories
from memories.actions.statements import retire_statement
from memories.facts import facts
from memories.models import Memory, Status

REASON = "It had been withdrawn from the earlier wording."


def inherit_retirements(actor: Actor, old: Memory, new: Memory) -> None:
    """A statement that was withdrawn alone does not come back because its section was edited."""
    if not old.retirements or new.status != Status.APPROVED:
        return
    withdrawn = {
        tuple(old.content[fact.start : fact.end].split())
        for fact in facts(old.mid, old.content)
        if old.retirement_of(fact.id)
    }
    for fact in facts(new.mid, new.content):
        if tuple(new.content[fact.start : fact.end].split()) in withdrawn:
            try:
                retire_statement(actor, fact.id, REASON)
            except Refusal:  # No other statement stands.
                retire_memories(actor, [new.mid], REASON)
                return
