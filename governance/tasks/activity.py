"""Counts each new ledger entry and read into `Activity`, so that the home page need count none."""

from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from domains.models import Organization
from governance.models import ActivityCursor
from ledger import sql
from ledger.models import Access, Ledger
from ledger.tenancy import tenant

# Rows of the access log are numbered before they commit, so the newest wait for the next run.
SETTLED_AFTER = timedelta(seconds=30)

# Every reader of a domain sees its counts, so what only some of them may read is left out.
_COUNT = """
    INSERT INTO governance_activity AS known (organization_id, domain_id, day, saved, changed, read)
    SELECT %(organization)s, domain_id, (at AT TIME ZONE %(zone)s)::date,
        count(*) FILTER (WHERE event = 'memory.saved'),
        count(*) FILTER (WHERE event <> 'memory.saved'),
        count(*) FILTER (WHERE event IS NULL)
    FROM (
        SELECT state ->> 'domain_id' AS domain_id, at, event FROM ledger_entry
        WHERE organization_id = %(organization)s AND seq > %(seq)s AND seq <= %(last_seq)s AND operation <> ''
            AND state ->> 'scope' = 'shared' AND state ->> 'status' <> 'PENDING'
            AND state ->> 'subject_id' IS NULL
        UNION ALL
        SELECT domain_id, at, NULL FROM ledger_access AS given JOIN memories_memory ON mid = subject
        WHERE given.organization_id = %(organization)s AND id > %(id)s AND id <= %(last_id)s AND with_content
            AND channel <> 'admin' AND scope = 'shared' AND status <> 'PENDING' AND subject_id IS NULL
    ) AS events
    GROUP BY 2, 3
    ON CONFLICT (domain_id, day) DO UPDATE SET
        saved = known.saved + excluded.saved,
        changed = known.changed + excluded.changed,
        read = known.read + excluded.read
"""


def count_activity() -> None:
    settled = Access.objects.filter(at__lt=timezone.now() - SETTLED_AFTER)
    for organization_id, zone in Organization.objects.values_list("pk", "time_zone"):
        with tenant(organization_id):
            cursor, _ = ActivityCursor.objects.select_for_update().get_or_create(pk=organization_id)
            start = {"organization": organization_id, "zone": zone, "seq": cursor.seq, "id": cursor.access_id}
            unread = settled.filter(organization_id=organization_id, id__gt=cursor.access_id)
            cursor.access_id = unread.aggregate(last=Max("id"))["last"] or cursor.access_id
            cursor.seq = Ledger.objects.get(pk=organization_id).seq
            sql.run(_COUNT, start | {"last_seq": cursor.seq, "last_id": cursor.access_id})
            cursor.save()
