import secrets

from cerebro.errors import Conflict, Invalid
from domains.access import reach_of
from domains.actions.checks import lock_organization, validate
from domains.actors import Actor
from ledger.events import Event
from ledger.unit import unit_of_work
from memories.access import knowledge_types
from memories.models import KnowledgeType


def add_knowledge_type(actor: Actor, name: str, *, guidance: str = "", priority: int = 50) -> KnowledgeType:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        reach.require_administrator()
        added = KnowledgeType(
            organization=lock_organization(reach), name=name.strip(), guidance=guidance, priority=priority
        )
        validate(added)
        if added.name.isdigit():
            raise Invalid("A number would be taken for an id. Give the type a name in words.", field="name")
        if knowledge_types(reach).filter(name__iexact=added.name).exists():
            raise Conflict(f"There is a type '{added}'. Choose another name.", field="name")
        added.pk = _free_id()
        unit.record(Event.TYPE_ADDED, added)
    return added


def _free_id() -> int:
    """Random, so that an export from another store is unlikely to bring the same one."""
    while KnowledgeType.objects.filter(pk=(pk := 1000 + secrets.randbelow(999_000))).exists():
        pass
    return pk
