"""What compliance does for a subject: record or withdraw a basis, and export what is stored about them."""

from datetime import datetime

from domains.access import reach_of
from domains.actions.checks import require_future, validate
from domains.actors import Actor
from governance.actions.privacy_steps import subject_named, take_turn
from governance.privacy import access, dossier
from ledger.access_log import log_access
from ledger.events import Event
from ledger.unit import unit_of_work
from memories.actions.steps import require_reason
from memories.drafts import refuse_credentials
from memories.models import Basis, Consent


def record_consent(
    actor: Actor, name: str, basis: Basis, *, evidence: str = "", expires_at: datetime | None = None
) -> Consent:
    """Record a basis, or renew it: a subject has one of each kind, so one withdrawal always ends it."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        access.require_compliance(reach, "record consent")
        require_future(reach, expires_at)
        refuse_credentials("evidence", evidence)
        take_turn(actor)
        key = {"organization": actor.organization, "subject": subject_named(unit, name), "basis": basis.value}
        consent = Consent.objects.filter(**key, revoked_at=None).first() or Consent(**key)
        consent.evidence, consent.expires_at = evidence, expires_at
        validate(consent)
        unit.record(Event.CONSENT_RECORDED, consent)
    return consent


def withdraw_consent(actor: Actor, consent_id: str, reason: str) -> Consent:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        access.require_compliance(reach, "withdraw consent")
        require_reason(reason)
        take_turn(actor)
        consent = access.fetch(access.consents(reach), consent_id)
        if consent.revoked_at is None:
            consent.revoked_at = reach.now
            unit.record(Event.CONSENT_WITHDRAWN, consent, reason=reason)
    return consent


def export_subject(actor: Actor, subject_id: str) -> dossier.Dossier:
    """The one way to read withheld memories: a subject's right of access outlasts their consent."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        access.require_compliance(reach, "export what is stored about a person")
        subject = access.fetch(access.subjects(reach), subject_id)
        found = dossier.of(subject)
        given = [(each["mid"], v["version"], True) for each in found["memories"] for v in each["versions"]]
        log_access(actor, "subject_export", given)
        unit.note(Event.SUBJECT_EXPORTED, subject)
    return found
