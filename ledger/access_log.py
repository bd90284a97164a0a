from collections.abc import Iterable

from django.utils import timezone

from ledger import sql
from ledger.actors import Attributed

_INSERT = """
    INSERT INTO ledger_access
        (organization_id, user_id, credential_id, channel, at, action, subject, version, with_content)
    SELECT %s, %s, %s, %s, %s, %s, * FROM unnest(%s::varchar[], %s::integer[], %s::boolean[])
"""


def log_access(actor: Attributed, action: str, given: Iterable[tuple[str, int, bool]]) -> None:
    """Note what the actor was given: each subject's id, its version, and whether with its content."""
    if columns := [sql.array(column) for column in zip(*given, strict=True)]:
        who = [actor.organization_id, actor.user_id, actor.credential_id, actor.channel.value]
        sql.run(_INSERT, [*who, timezone.now(), action, *columns])
