from django.db import transaction

from domains.access import reach_of
from domains.actors import Actor
from governance.proof import access, checkpoints, keys
from ledger.events import Event
from ledger.notes import Key
from ledger.unit import unit_of_work


def make_checkpoint(actor: Actor) -> checkpoints.Signed:
    access.require_overseer(reach_of(actor))
    return checkpoints.make(actor.organization_id)


def rotate_key(actor: Actor) -> Key:
    """The new public key. Whoever kept the old one can still verify, since it vouches for the new."""
    with unit_of_work(actor) as unit:
        reach_of(actor).require_administrator()
        if not actor.is_operator:
            keys.signer(actor.organization_id)  # Only the operator can tell that a missing key is lost.
        key = keys.start_new_key(actor.organization_id).key
        unit.note(Event.KEY_ROTATED, actor.organization).state = {"key": str(key)}
    transaction.on_commit(lambda: checkpoints.make_if_sound(actor.organization_id))
    return key
