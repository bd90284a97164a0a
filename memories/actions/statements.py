"""Retiring one statement of a memory, or bringing it back. `save` supersedes one."""

from domains.access import Reach, reach_of
from domains.actors import Actor
from ledger.events import Event
from ledger.unit import unit_of_work
from memories.actions import statement_steps, steps
from memories.actions.steps import Outcome
from memories.drafts import refuse_credentials
from memories.facts import mid_of
from memories.models import Memory


def retire_statement(actor: Actor, statement_id: str, reason: str, *, reversible: bool = False) -> Outcome:
    """At any age. The memory's text stays as it is, and so do its other statements."""
    with unit_of_work(actor) as unit:
        memory = _writable(reach_of(actor), statement_id, reason)
        fact = statement_steps.find(memory, statement_id, "mid")
        if memory.retirement_of(statement_id):
            return Outcome(memory)
        statement_steps.require_separable(memory, fact, "mid")
        statement_steps.retire(memory, fact, reversible=reversible)
        return Outcome(memory, steps.commit(unit, memory, Event.STATEMENT_RETIRED, reason), ["retired_spans"])


def restore_statement(actor: Actor, statement_id: str, reason: str) -> Outcome:
    """A writer undoes a retirement through `update`, inside the edit window. The rest takes a person."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        memory = _writable(reach, statement_id, reason)
        statement_steps.find(memory, statement_id, "mid")
        if not (retirement := memory.retirement_of(statement_id)):
            return Outcome(memory)
        statement_steps.require_current(memory, "mid")
        if not (retirement["reversible"] and reach.now < memory.editable_until(actor.organization)):
            what = (
                "restore a statement that was replaced, was retired in the admin or is past its edit window"
            )
            steps.require_governor(reach, memory.domain_id, what)
            steps.require_reason(reason)
        statement_steps.set_retirements(memory, [each for each in memory.retirements if each != retirement])
        return Outcome(
            memory, steps.commit(unit, memory, Event.STATEMENT_RESTORED, reason), ["retired_spans"]
        )


def _writable(reach: Reach, statement_id: str, reason: str) -> Memory:
    refuse_credentials("reason", reason)
    memory = steps.lock(reach, mid_of(statement_id))
    steps.require_writer(reach, memory)
    return memory
