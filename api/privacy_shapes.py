"""What the endpoints for erasure, holds, retention and subjects take and give."""

from datetime import datetime
from typing import Annotated, TypedDict

from pydantic import Field

from domains.access import Reach
from governance import models
from governance.actions.privacy_steps import Target
from governance.privacy import access, certificates, dossier
from memories.drafts import SubjectName
from memories.models import Basis
from memories.models import Subject as SubjectRow
from memories.payloads import FILLED, Name, Payload, TimeOrBlank, Whole, Why


class Nothing(Payload):
    pass


class Reasoned(Payload):
    reason: Why


class NewErasure(Target):
    reason: Why = Field(description="It outlasts the erasure, so do not repeat the text in it.")


class NewHold(Target):
    case: Annotated[Name, FILLED]
    reason: Why


class NewRetention(Reasoned):
    domain: Name
    days: Whole | None = Field(None, description="Omit it to keep inactive memories for ever.")


class NewConsent(Payload):
    subject: SubjectName
    basis: Basis = Basis.CONSENT
    evidence: Why = Field("", description="How it was given, or where that is on record.")
    expires_at: TimeOrBlank = None


class SubjectQuery(Payload):
    name: SubjectName


class Targeted(TypedDict):
    id: str
    mids: list[str]
    author: str | None
    subject_id: str | None
    subject: Annotated[str | None, Field(description="Only compliance is told the name.")]
    domain: str | None
    reason: str


class ListedErasure(Targeted):
    status: str
    origin: str
    requested_by: str | None
    requested_at: datetime
    decided_by: str | None
    decided_at: datetime | None
    answer: Annotated[str, Field(description="Why it was declined.")]


class Erasure(ListedErasure):
    certificate: certificates.Certificate | None


class Hold(Targeted):
    case: str
    placed_by: str
    placed_at: datetime
    released_by: str | None
    released_at: datetime | None


class Retention(TypedDict):
    domain: str
    days: int | None


class Subject(TypedDict):
    id: str
    name: str
    retrievable: bool
    consents: list[dossier.Ground]


def _name(row: object) -> str | None:
    return None if row is None else str(row)


def _targeted(reach: Reach, row: models.Erasure | models.Hold) -> Targeted:
    return {
        "id": row.pk,
        "mids": access.listed_mids(row),
        "author": _name(row.author),
        "subject_id": row.subject_id,
        "subject": access.subject_name(reach, row),
        "domain": place.slug if (place := reach.places.get(row.domain_id or "")) else None,
        "reason": row.reason,
    }


def listed_erasure(reach: Reach, row: models.Erasure) -> ListedErasure:
    return {
        **_targeted(reach, row),
        "status": str(row.stage),
        "origin": str(row.origin),
        "requested_by": _name(row.requested_by),
        "requested_at": row.requested_at,
        "decided_by": _name(row.decided_by),
        "decided_at": row.decided_at,
        "answer": row.answer,
    }


def erasure(reach: Reach, row: models.Erasure) -> Erasure:
    return {**listed_erasure(reach, row), "certificate": certificates.certificate(row)}


def hold(reach: Reach, row: models.Hold) -> Hold:
    return {
        **_targeted(reach, row),
        "case": row.case,
        "placed_by": str(row.placed_by),
        "placed_at": row.placed_at,
        "released_by": _name(row.released_by),
        "released_at": row.released_at,
    }


def retention(reach: Reach, row: models.Retention) -> Retention:
    return {"domain": reach.places[row.domain_id].slug, "days": row.days}


def subject(reach: Reach, row: SubjectRow) -> Subject:
    consents = sorted(row.consents.all(), key=lambda consent: consent.created_at)
    return {
        "id": row.pk,
        "name": row.name,
        "retrievable": any(consent.is_live for consent in consents),
        "consents": [dossier.ground(consent) for consent in consents],
    }
