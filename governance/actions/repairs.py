"""Mending a frozen store. A repair deletes no record, and leaves nothing in force that it cannot prove."""

import hashlib

from arcs.actions.derive import mend_arcs
from cerebro.errors import Conflict
from domains.actors import Actor
from domains.models import Organization
from governance import evidence
from governance.actions.checkups import QUOTED, alone, found_since_last_repair, settle
from governance.actions.mending import Mender
from governance.actions.replay import apply_journal
from governance.models import Checkup, Repair
from governance.proof import checkpoints, keys, search_index
from governance.proof.examination import Examination, examine
from governance.proof.tree import Tree
from ledger import chain, signed
from ledger.events import Channel, Event
from ledger.findings import Damage, messages_of
from ledger.models import Ledger
from ledger.progress import Watch, unwatched
from ledger.tenancy import tenant
from ledger.unit import unit_of_work
from memories.actions import steps

# Putting these on record would blind the doctor to them for good.
_NEVER_ACCEPTED = (Damage.ROW_CHANGED, Damage.ROW_INSERTED, Damage.HEAD, Damage.UNREADABLE)


def repair_store(
    organization_id: str, reason: str = "", watch: Watch = unwatched
) -> tuple[Checkup, list[str]]:
    """The operator's repair: how the store is afterwards, and what was found and done.

    Without a reason, it mends only a store whose derived data alone is damaged.
    """
    if reason:
        steps.require_reason(reason)
    with alone(organization_id):
        checkup, story = _mend(organization_id, reason, watch)
        if Ledger.objects.get(pk=organization_id).state == Ledger.State.READY:
            # The database may have been put back by other means than `restore`.
            with tenant(organization_id):
                story += apply_journal(Actor.operator(Organization.objects.get(pk=organization_id))).summary()
            with tenant(organization_id):  # Apart, since the worker takes its cursor before other locks.
                search_index.seek_missing_vectors(organization_id)
            checkpoints.make_if_sound(organization_id)
    return checkup, story


def _mend(organization_id: str, reason: str, watch: Watch) -> tuple[Checkup, list[str]]:
    found = examine(organization_id, watch)
    checkup = settle(organization_id, Channel.COMMAND, found)
    state = Ledger.objects.get(pk=organization_id).state
    if state == Ledger.State.FROZEN_RECOVERABLE:
        done = _rebuild_derived(organization_id, watch)
    elif state == Ledger.State.FROZEN_HUMAN and reason:
        done = _mend_and_record(organization_id, found, reason, watch)
    else:
        return checkup, []
    after = settle(organization_id, Channel.COMMAND, examine(organization_id, watch))
    return after, [*checkup.findings, *done]


def _rebuild_derived(organization_id: str, watch: Watch) -> list[str]:
    with tenant(organization_id):
        Tree(organization_id).stored.delete()  # The next checkpoint stores them again.
        domain_ids = sorted({finding.subject for finding in search_index.findings(organization_id)})
        if domain_ids:
            search_index.rebuild(organization_id, domain_ids, watch)
        mids = mend_arcs(organization_id)
    return [
        *(f"Rebuilt the search index of {domain_id}." for domain_id in domain_ids if domain_id),
        *(f"Put {mid} right in the list of arcs." for mid in mids),
    ]


def _mend_and_record(organization_id: str, found: Examination, reason: str, watch: Watch) -> list[str]:
    if any(finding.damage == Damage.UNREADABLE for finding in found.findings):
        raise Conflict("Some values cannot be read. Correct them in `cerebro dbshell`, or restore a backup.")
    signer = keys.signer(organization_id)
    mender = Mender(organization_id, found)
    with tenant(organization_id):
        mender.put_back_what_is_proved()
        mender.erase_again()
    mender.done += _rebuild_derived(organization_id, watch)
    operator = Actor.operator(Organization.objects.get(pk=organization_id))
    with tenant(organization_id), unit_of_work(operator) as unit:
        mender.adopt_the_rest(unit, reason)

    lasting = [
        each for each in examine(organization_id, watch).tampering if each.damage not in _NEVER_ACCEPTED
    ]
    earlier = found_since_last_repair(organization_id)
    messages = list(dict.fromkeys([*earlier, *messages_of([*found.findings, *lasting])]))
    repair = Repair(
        organization_id=organization_id,
        explanation=reason,
        finding_count=len(messages),
        findings=messages[:QUOTED],
    )
    facts = {
        "repair": repair.pk,
        "at": chain.timestamp(repair.created_at),
        "found": messages,
        "done": mender.done,
        "accepted": [finding.fingerprint for finding in lasting],
    }
    note = signed.statement(signed.BREAK, facts, signer)
    repair.record = hashlib.sha256(note).hexdigest()
    # Written first. After a crash here the store is still frozen, and the repair can be run again.
    evidence.keep(organization_id, f"breaks/{repair.record}.txt", note)
    with tenant(organization_id):
        with unit_of_work(operator) as unit:
            unit.record(Event.STORE_REPAIRED, repair, reason=reason)
        # The last examination thaws it, if it finds nothing.
        Ledger.objects.filter(pk=organization_id).update(state=Ledger.State.FROZEN_RECOVERABLE)
    return [*mender.done, f"Put the break on record as {repair.pk}."]
