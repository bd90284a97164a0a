from typing import Any

from cerebro.errors import Conflict, Invalid
from domains.access import Reach, reach_of
from domains.actors import Actor
from domains.models import Scope
from ledger import sql
from ledger.events import Event, Operation
from ledger.unit import Unit, unit_of_work
from memories import access
from memories.actions import statement_steps, steps, subjects
from memories.actions.statements import restore_statement, retire_statement
from memories.actions.steps import Outcome
from memories.drafts import Changes, json_text
from memories.facts import is_statement_id
from memories.models import IMMUTABLE_RULE, WORK_ARC, Memory, Reason, Status
from memories.placeholders import is_placeholder

_TEXT = {"title", "content"}
# A person who governs a memory changes these at any age, with a reason.
_GOVERNED = {"domain_id", "expires_at", "subject"}
_PUBLIC_NAMES = {"domain_id": "domain", "parent_id": "parent_mid"}

_IS_ANCESTOR = """
    WITH RECURSIVE line (mid) AS (
        SELECT %s::varchar COLLATE "C" UNION SELECT parent_id FROM memories_memory JOIN line USING (mid)
    )
    SELECT 1 FROM line WHERE mid = %s
"""


def update_memory(actor: Actor, changes: Changes) -> Outcome:
    if is_statement_id(changes.mid):
        if changes.status == Status.APPROVED:
            return restore_statement(actor, changes.mid, changes.reason)
        return retire_statement(actor, changes.mid, changes.reason, reversible=True)
    with unit_of_work(actor, pipelined=True) as unit:
        reach = reach_of(actor)
        if changes.subject:
            sql.lock_names([subjects.turn(reach.organization_id)])
        memory = steps.lock(reach, changes.mid)
        steps.require_writer(reach, memory)
        if changes.if_content_hash and changes.if_content_hash.lower() != memory.content_hash:
            unit.note(Event.PRECONDITION_FAILED, memory, operation=Operation.PUT_IF)
            raise Conflict(
                "The content has changed since you read it. Load it again, and redo your change.",
                code="precondition_failed",
                field="if_content_hash",
            )
        values = _new_values(reach, memory, changes)
        status = changes.status if changes.status != memory.status else None
        if not (values or status):
            return Outcome(memory)
        if values or status == Status.APPROVED:
            reach.require_open(values.get("domain_id", memory.domain_id))
        _check_arc(memory, values)
        _check_age(reach, memory, values, status, changes.reason)
        _check_values(reach, memory, values)
        return _apply(unit, reach, memory, values, status, changes)


def _new_values(reach: Reach, memory: Memory, changes: Changes) -> dict[str, Any]:
    """The fields that would really change, with their new values."""
    asked = changes.model_dump(include={"title", "content", "tags", "references"}, exclude_none=True)
    if changes.clear_references:
        asked["references"] = []
    if changes.metadata is not None:
        asked["metadata"] = json_text(changes.metadata)
    if changes.domain is not None:
        asked["domain_id"] = reach.place(changes.domain).id
    if changes.knowledge_type_id is not None:
        asked["knowledge_type_id"] = access.knowledge_type(reach, changes.knowledge_type_id).pk
    if "expires_at" in changes.model_fields_set:
        asked["expires_at"] = changes.expires_at
    if changes.subject is not None:
        asked["subject"] = subjects.named(reach.organization_id, changes.subject) if changes.subject else None
    if changes.parent_mid:
        asked["parent_id"] = access.fetch(reach, changes.parent_mid, "parent_mid").mid
    # A parent that the caller may not read looks like none, so there is nothing for them to clear.
    elif changes.parent_mid == "" and access.readable(reach).filter(mid=memory.parent_id).exists():
        asked["parent_id"] = None
    return {name: value for name, value in asked.items() if value != getattr(memory, name)}


def _check_arc(memory: Memory, values: dict[str, Any]) -> None:
    """An arc's content and metadata have a form, which only its own actions keep."""
    if values.get("knowledge_type_id") == WORK_ARC:
        raise steps.written_as_arc("knowledge_type_id")
    if memory.is_arc and memory.status_reason != Reason.ERASED:
        labels = ("title", "tags", "references") if memory.is_append_only else ()
        for name in ("content", "metadata", "knowledge_type_id", *labels):
            if name in values:
                raise steps.written_as_arc(name)


def _check_age(reach: Reach, memory: Memory, values: dict[str, Any], status: str | None, reason: str) -> None:
    if memory.status_reason == Reason.ERASED:
        raise Conflict("This memory was erased. Save a new one.", code="erased", field="mid")
    if reach.now < memory.editable_until(reach.actor.organization):
        return
    if status == Status.APPROVED or values.keys() - (_GOVERNED if reach.governs(memory.domain_id) else ()):
        raise Conflict(
            "This memory is past its edit window. Save a new one with `supersedes` set to its mid, "
            "or retire it with status INACTIVE.",
            code="frozen",
        )
    if values:
        steps.require_reason(reason)


def _check_values(reach: Reach, memory: Memory, values: dict[str, Any]) -> None:
    if values.keys() - _GOVERNED:
        reach.require(Scope.READ_WRITE, memory.domain_id, "mid")
    if memory.knowledge_type_id == IMMUTABLE_RULE and values.keys() & {*_TEXT, "knowledge_type_id"}:
        raise Conflict(
            "An Immutable Rule is never edited. Save its new wording with `supersedes` set to its mid.",
            code="immutable",
        )
    if values.get("knowledge_type_id") == IMMUTABLE_RULE and memory.retirements:
        raise Conflict(
            "An Immutable Rule has no retired statements. Save what stands as a rule, with `supersedes`.",
            code="immutable",
        )
    if target := values.get("domain_id"):
        if not reach.governs(target):
            reach.require(Scope.READ_WRITE, target)
        if memory.is_rule and memory.status != Status.PENDING:
            steps.require_governor(reach, target, "move a rule or policy into it")
    if parent := values.get("parent_id"):
        # Two changes that are each harmless could close a cycle between them.
        sql.lock_names([f"parents in {reach.organization_id}"])
        if sql.run(_IS_ANCESTOR, [parent, memory.mid]):
            raise Invalid("A memory cannot be its own ancestor. Choose another parent.", field="parent_mid")


def _apply(
    unit: Unit, reach: Reach, memory: Memory, values: dict[str, Any], status: str | None, changes: Changes
) -> Outcome:
    was_rule, status_before, content_before = memory.is_rule, memory.status, memory.content
    if status == Status.APPROVED and not memory.reversible:
        raise Conflict(
            f"This memory is {Reason(memory.status_reason).label.lower()}, and `update` undoes only its own "
            "retirement. A person who stewards the domain can decide on it in the admin.",
            code="not_reversible",
            field="status",
        )
    for name, value in values.items():
        setattr(memory, name, value)
    steps.require_shared_if_rule(memory)
    new_text = not _TEXT.isdisjoint(values)
    if new_text:
        memory.content_hash, memory.text_version = Memory.hash_of(memory.content), memory.version + 1
    if new_text and memory.retirements:
        statement_steps.follow_edit(memory, content_before)

    old = None
    if status == Status.INACTIVE:
        memory.become(Reason.RETIRED)
        memory.reversible = True
    elif status or (memory.status != Status.INACTIVE and (new_text or memory.is_rule != was_rule)):
        old = _admit_again(reach, memory, was_rule, new_text)
    memory.settle(reach.now)

    replaces_now = old is not None and memory.status == Status.APPROVED
    if replaces_now:
        memory.supersedes_version = None
    event = _event(status, values)
    conditional = changes.if_content_hash and event == Event.MEMORY_CHANGED
    subjects.keep(unit, values.get("subject"))
    entry = steps.commit(unit, memory, event, changes.reason, Operation.PUT_IF if conditional else None)
    if old and replaces_now:
        steps.take_over(unit, old, memory, changes.reason)
    changed = [_PUBLIC_NAMES.get(name, name) for name in values]
    return Outcome(memory, entry, changed + ["status"] * (memory.status != status_before))


def _admit_again(reach: Reach, memory: Memory, was_rule: bool, new_text: bool) -> Memory | None:
    """Judge a changed or reactivated memory as a new one is judged. Returns what it is to replace."""
    old = steps.waiting_to_replace(reach, memory)
    if old:
        reach.require(Scope.READ_WRITE, old.domain_id, "mid")
    # A person may have approved a placeholder, and then only new text is looked at again.
    doubtful = new_text or memory.status != Status.APPROVED
    # What waits for approval gets it only by name and version, never as the side effect of an edit.
    trusted = memory.status != Status.PENDING and old is None
    trusted &= reach.governs(memory.domain_id) if was_rule else steps.stewards(reach, memory.domain_id)
    placeholder = doubtful and is_placeholder(memory.title, memory.content)
    memory.become(steps.admission(memory, old, is_placeholder=placeholder, trusted=trusted))
    return old


def _event(status: str | None, values: dict[str, Any]) -> Event:
    if status:
        return Event.MEMORY_RETIRED if status == Status.INACTIVE else Event.MEMORY_RESTORED
    return Event.MEMORY_MOVED if "domain_id" in values else Event.MEMORY_CHANGED
