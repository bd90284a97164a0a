"""What a restore does for each organization, once the backup's tables are in place."""

from dataclasses import dataclass
from zipfile import ZipFile

from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator
from django.core.exceptions import ValidationError

from cerebro_site.backups import archive
from domains.actors import Actor, acting
from domains.models import Organization, User
from governance.actions.replay import Applied, apply_journal
from governance.actions.signing import rotate_key
from governance.evidence import is_there
from governance.privacy import journal
from governance.proof import checkpoints, keys
from ledger.models import Ledger
from ledger.notes import Key


@dataclass(frozen=True)
class Restored:
    organization: Organization
    # Where the backup's ledger ends, and how many entries the latest kept checkpoint covers.
    seq: int
    checkpoint: int
    # None if this installation had no journal.
    applied: Applied | None
    # Set if the signing key was lost.
    new_key: Key | None
    # The people whose second steps were sealed with a key that is lost.
    locked_out: list[str]


def recover(organization: Organization, backup: ZipFile) -> Restored:
    pk, operator = organization.pk, Actor.operator(organization)
    ledger, row = Ledger.objects.get(pk=pk), Ledger.objects.filter(pk=pk)
    had_journal = is_there(journal.path_of(pk))
    # Where the evidence has survived, a backup must not add keys to it: they could vouch for anything.
    if not keys.key_notes(pk):
        archive.load_evidence(backup, pk)
    kept = checkpoints.latest(pk)
    # A store that was frozen when it was backed up stays frozen, but may not keep erased text for that.
    row.update(state=Ledger.State.READY)
    with acting(operator):
        applied = apply_journal(operator)
        _end_what_leaves_no_entry(organization)
        new_key = rotate_key(operator) if keys.is_lost(pk) else None
        locked_out = _locked_out(organization)
    row.update(state=ledger.state)
    size = kept.checkpoint.size if kept else 0
    return Restored(organization, ledger.seq, size, applied if had_journal else None, new_key, locked_out)


def _end_what_leaves_no_entry(organization: Organization) -> None:
    """A recovery code may have been used up, and the identity provider may have turned someone away."""
    codes = Authenticator.objects.filter(type=Authenticator.Type.RECOVERY_CODES)
    codes.filter(user__organization=organization).delete()
    User.objects.filter(organization=organization).exclude(identity="").update(last_login=None)


def _locked_out(organization: Organization) -> list[str]:
    names = []
    steps = Authenticator.objects.filter(user__organization=organization, user__is_active=True)
    for name, secret in steps.values_list("user__username", "data__secret"):
        try:
            get_adapter().decrypt(secret)
        except ValidationError:
            names.append(name)
    return sorted(names)
