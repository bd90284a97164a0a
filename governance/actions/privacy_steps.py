"""The steps that actions on erasures, holds and subjects share. Only actions call them."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from cerebro.errors import Invalid
from domains.access import Reach, colleague
from domains.actors import Actor
from governance.actions import review_steps
from ledger import sql
from ledger.unit import Unit
from memories import access
from memories.actions import subjects
from memories.drafts import SubjectName, refuse_credentials
from memories.models import Subject
from memories.payloads import Mid, Name, Payload

MOST_LISTED = 10_000


class Target(Payload):
    """Some memories, as a caller names them."""

    mids: Annotated[list[Mid], Field(min_length=1, max_length=MOST_LISTED)] | None = None
    author: Name | None = Field(None, description="All that this person or agent wrote, private memory too.")
    subject: SubjectName | None = Field(None, description="All about this person, private memory too.")
    domain: Name | None = Field(None, description="All in this domain.")

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if sum(getattr(self, name) is not None for name in Target.model_fields) != 1:
            raise Invalid(f"Give exactly one of: {', '.join(Target.model_fields)}.")
        return self


def take_turn(actor: Actor) -> None:
    """Holds, erasures and consents change one at a time, so no hold is placed while an erasure runs.

    An erasure changes reviews and subjects too, so it takes their turns.
    """
    review_steps.take_turn(actor)
    sql.lock_names([subjects.turn(actor.organization_id)])


def subject_named(unit: Unit, name: str) -> Subject:
    refuse_credentials("subject", name)
    subject = subjects.named(unit.actor.organization_id, name)
    subjects.keep(unit, subject)
    return subject


def resolve(unit: Unit, reach: Reach, target: Target) -> dict[str, Any]:
    """The target, as the fields of a `Targeted`."""
    if target.author:
        return {"author": colleague(reach, target.author)}
    if target.subject:
        return {"subject": subject_named(unit, target.subject)}
    if target.domain:
        return {"domain_id": reach.place(target.domain).id}
    mids = sorted(set(target.mids or ()))
    if access.readable(reach).filter(sql.AnyOf("mid", mids)).count() != len(mids):
        raise access.missing("mids")
    return {"mids": mids}
