"""Keeps `LastUse` up to date, from what is new in the access log and the ledger."""

from domains.models import Organization
from ledger import sql
from ledger.tenancy import tenant
from ledger.watermarks import take_unread

# A read counts for the domain that the version was in, wherever the memory has moved since.
_NOTE = """
    INSERT INTO governance_lastuse AS known (organization_id, domain_id, user_id, at)
    SELECT %(organization_id)s, domain_id, user_id, max(at) FROM (
        SELECT version.domain_id, given.user_id, given.at
        FROM ledger_access AS given
        JOIN memories_historicalmemory AS version ON (mid, version.version) = (subject, given.version)
        WHERE given.organization_id = %(organization_id)s AND given.id > %(access_id)s
        UNION ALL
        SELECT state ->> 'domain_id', user_id, at FROM ledger_entry
        WHERE organization_id = %(organization_id)s AND seq > %(seq)s
            AND operation <> '' AND state ? 'domain_id'
    ) AS uses
    WHERE user_id <> '' GROUP BY domain_id, user_id
    ON CONFLICT (domain_id, user_id) DO UPDATE SET at = greatest(known.at, excluded.at)
"""


def note_use() -> None:
    for organization_id in Organization.objects.values_list("pk", flat=True):
        with tenant(organization_id):
            sql.run(_NOTE, take_unread(organization_id, "use")._asdict())
