from domains.access import reach_of
from domains.actors import Actor
from ledger.events import Event
from ledger.unit import unit_of_work
from memories.actions import statement_steps, steps
from memories.actions.decide import retire_memories
from memories.facts import Fact, facts
from memories.models import Memory

REASON = "It had been withdrawn from the earlier wording."


def inherit_retirements(actor: Actor, earlier: list[str], new: Memory) -> None:
    """A statement that was withdrawn alone does not come back because its section was edited.

    `earlier` has the mids of the section's last wordings. The actor has just saved `new`, which may wait.
    """
    withdrawn = {
        _words(old, fact)
        for old in Memory.objects.filter(mid__in=earlier).exclude(retirements=[])
        for fact in facts(old.mid, old.content)
        if old.retirement_of(fact.id)
    }
    every = facts(new.mid, new.content) if withdrawn else []
    if not (repeated := [fact for fact in every if _words(new, fact) in withdrawn]):
        return
    if len(repeated) == len(every):
        retire_memories(actor, [new.mid], REASON)
        return
    with unit_of_work(actor) as unit:
        new = steps.lock(reach_of(actor), new.mid)
        for fact in repeated:
            statement_steps.retire(new, fact)
            steps.commit(unit, new, Event.STATEMENT_RETIRED, REASON)


def _words(memory: Memory, fact: Fact) -> tuple[str, ...]:
    return tuple(memory.content[fact.start : fact.end].split())
