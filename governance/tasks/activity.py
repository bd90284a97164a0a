"""Counts each new ledger entry and read into `Activity`, so that the home page need count none."""

from domains.models import Organization
from ledger import sql
from ledger.tenancy import tenant
from ledger.watermarks import take_unread

# Every reader of a domain sees its counts, so what only some of them may read is left out.
_COUNT = """
    INSERT INTO governance_activity AS known (organization_id, domain_id, day, saved, changed, read)
    SELECT %(organization_id)s, domain_id, (at AT TIME ZONE %(zone)s)::date,
        count(*) FILTER (WHERE event = 'memory.saved'),
        count(*) FILTER (WHERE event <> 'memory.saved'),
        count(*) FILTER (WHERE event IS NULL)
    FROM (
        SELECT state ->> 'domain_id' AS domain_id, at, event FROM ledger_entry
        WHERE organization_id = %(organization_id)s AND seq > %(seq)s AND seq <= %(last_seq)s
            AND operation <> '' AND state ->> 'scope' = 'shared' AND state ->> 'status' <> 'PENDING'
            AND state ->> 'subject_id' IS NULL
        UNION ALL
        SELECT domain_id, at, NULL FROM ledger_access AS given JOIN memories_memory ON mid = subject
        WHERE given.organization_id = %(organization_id)s AND id > %(access_id)s AND id <= %(settled_id)s
            AND with_content AND channel <> 'admin'
            AND scope = 'shared' AND status <> 'PENDING' AND subject_id IS NULL
    ) AS events
    GROUP BY 2, 3
    ON CONFLICT (domain_id, day) DO UPDATE SET
        saved = known.saved + excluded.saved,
        changed = known.changed + excluded.changed,
        read = known.read + excluded.read
"""


def count_activity() -> None:
    for organization_id, zone in Organization.objects.values_list("pk", "time_zone"):
        with tenant(organization_id):
            sql.run(_COUNT, take_unread(organization_id, "activity")._asdict() | {"zone": zone})
