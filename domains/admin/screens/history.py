"""Who changed a record, when and why, at the foot of its page."""

from typing import Any

from domains.access import Reach
from domains.admin.registry import panel
from domains.models import Domain, Grant, RoleAssignment, Team, TeamGrant, Token, User

LATEST = 20


@panel(Domain, "domains/history.html", position=90)
@panel(Grant, "domains/history.html", position=90)
@panel(TeamGrant, "domains/history.html", position=90)
@panel(RoleAssignment, "domains/history.html", position=90)
@panel(Token, "domains/history.html", position=90)
def history_of(reach: Reach, row: Any) -> dict[str, Any]:
    return {"versions": row.history.select_related("history_user")[:LATEST]}


@panel(User, "domains/history.html", position=90)
@panel(Team, "domains/history.html", position=90)
def personnel_history_of(reach: Reach, row: Any) -> dict[str, Any] | None:
    """Why someone was deactivated is not for every colleague."""
    return history_of(reach, row) if reach.roles else None
