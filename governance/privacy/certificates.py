from datetime import datetime
from typing import TypedDict

from governance.models import Erasure
from governance.privacy import access
from ledger.models import Entry


class Certificate(TypedDict):
    erased_at: datetime
    mids: list[str]
    # The ledger entry that records the erasure. It can be exchanged for an inclusion proof.
    seq: int
    chain: str


def certificate(erasure: Erasure) -> Certificate | None:
    if erasure.stage != Erasure.Stage.COMPLETED:
        return None
    seq = erasure.history.order_by("-ledger_seq").values_list("ledger_seq", flat=True)[0]
    entry = Entry.objects.get(organization_id=erasure.organization_id, seq=seq)
    mids = access.shared_memories(erasure).order_by("mid").values_list("mid", flat=True)
    return {"erased_at": entry.at, "mids": list(mids), "seq": entry.seq, "chain": entry.chain}
