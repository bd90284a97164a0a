from collections.abc import Collection

from cerebro.errors import Conflict, NotFound
from domains.access import reach_of
from domains.actions.checks import lock_organization
from domains.actors import Actor
from domains.models.revocable import live
from governance.models import Certification
from governance.stewardship import attention
from governance.stewardship.roster import every_grant
from ledger.events import Event
from ledger.unit import unit_of_work
from memories.actions import steps


def recertify(
    actor: Actor, domain_id: str, fingerprint: str, reason: str, *, revoke: Collection[str] = ()
) -> Certification:
    """Vouch for the access that had this fingerprint, less the grants in `revoke`, which end now."""
    with unit_of_work(actor) as unit:
        organization = lock_organization(reach_of(actor))
        reach = reach_of(actor)
        if domain_id not in reach.places:
            raise NotFound("There is no such domain.")
        steps.require_governor(reach, domain_id, "recertify its access")
        steps.require_reason(reason)
        if attention.fingerprint(reach, domain_id) != fingerprint:
            raise Conflict("Access has changed since you saw it. Check it again.", code="preview_outdated")
        grants = list(every_grant([domain_id], live(reach.now)))
        certification = Certification(
            organization=organization,
            domain_id=domain_id,
            certified_by_id=reach.user_id,
            grant_ids=sorted(grant.pk for grant in grants if grant.pk not in revoke),
        )
        for grant in grants:
            if grant.pk in revoke:
                # Not `revoke_grant`, which would stop halfway once the steward's own grant was gone.
                grant.revoked_at = reach.now
                unit.record(Event.GRANT_REVOKED, grant, reason=reason)
        unit.record(Event.ACCESS_RECERTIFIED, certification, reason=reason)
    return certification
