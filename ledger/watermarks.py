"""For scheduled tasks that sum up what is new in the ledger and the access log."""

from typing import NamedTuple

from ledger import sql
from ledger.models import Ledger, Watermark

# Of any organization, so that an idle one does not pass over the others' rows again and again.
_LAST_ACCESS_ID = "SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence('ledger_access', 'id')), 0)"


class Unread(NamedTuple):
    """Entries after `seq` up to `last_seq`, and rows of the access log after `access_id`.

    Rows are numbered before they commit, so those after `settled_id` are given again the next time.
    """

    organization_id: str
    seq: int
    last_seq: int
    access_id: int
    settled_id: int


def take_unread(organization_id: str, reader: str) -> Unread:
    """Moves the reader's watermark, in the caller's transaction."""
    mark, _ = Watermark.objects.select_for_update().get_or_create(
        organization_id=organization_id, reader=reader
    )
    last_seq = Ledger.objects.get(pk=organization_id).seq
    unread = Unread(organization_id, mark.seq, last_seq, mark.access_id, mark.unsettled_id)
    mark.seq, mark.access_id = last_seq, mark.unsettled_id
    [(mark.unsettled_id,)] = sql.run(_LAST_ACCESS_ID)
    mark.save()
    return unread
