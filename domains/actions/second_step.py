from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret

from cerebro.errors import Conflict, Forbidden
from domains.access import has_second_step, reach_of
from domains.actions.checks import locked
from domains.actors import Actor
from domains.models import User
from ledger.events import Event
from ledger.unit import unit_of_work


def add_second_step(actor: Actor, secret: str, used_code: str = "") -> list[str]:
    """Have the actor's sign-ins ask for a code from now on. Returns their recovery codes."""
    with unit_of_work(actor) as unit:
        user = locked(reach_of(actor), actor.require_person("signs in"))
        if has_second_step(user):
            raise Conflict("You have a second step already. Remove it first.")
        TOTP.activate(user, secret).validate_code(used_code)  # Which uses it up.
        codes: list[str] = RecoveryCodes.activate(user).get_unused_codes()
        unit.note(Event.SECOND_STEP_ADDED, user)
    return codes


def jam_second_step(user: User) -> None:
    """For a second step whose secret is lost: nobody can pass this one, until the operator removes it."""
    Authenticator.objects.filter(user=user).delete()
    TOTP.activate(user, generate_totp_secret())


def remove_second_step(actor: Actor, user: User) -> None:
    with unit_of_work(actor) as unit:
        if not (actor.is_operator or (actor.is_person and actor.user == user)):
            raise Forbidden("Only the operator removes someone else's second step.")
        user = locked(reach_of(actor), user)
        removed, _ = Authenticator.objects.filter(user=user).delete()
        if removed:
            unit.note(Event.SECOND_STEP_REMOVED, user)
