"""Who may see the store's integrity, and act on it. Checkpoints and public keys are for every member."""

from cerebro.errors import Forbidden
from domains.access import Reach
from domains.models import Role, RoleAssignment
from domains.models.revocable import live


def audits_everything(reach: Reach) -> bool:
    """The ledger tells of every domain, so it is not for an auditor who is confined to some."""
    if Role.COMPLIANCE in reach.roles:
        return True
    unconfined = RoleAssignment.objects.filter(
        live(reach.now), user=reach.user_id, role=Role.AUDITOR, domain=None
    )
    return Role.AUDITOR in reach.roles and unconfined.exists()


def sees_findings(reach: Reach) -> bool:
    return reach.administers or audits_everything(reach)


def require_exporter(reach: Reach) -> None:
    if not (reach.actor.is_operator or audits_everything(reach)):
        raise Forbidden("Only compliance, or an auditor of all domains, can download an export.")


def require_overseer(reach: Reach) -> None:
    if not (reach.roles or reach.actor.is_operator):
        raise Forbidden("Only an administrator, compliance or an auditor can do this.")
