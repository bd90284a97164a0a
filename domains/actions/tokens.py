from collections.abc import Sequence
from datetime import datetime

from cerebro.errors import Forbidden, Invalid
from domains.access import reach_of
from domains.actions.checks import locked, require_future, take_back, validate
from domains.actors import Actor
from domains.models import Token, User
from ledger.events import Event
from ledger.unit import unit_of_work


def issue_token(
    actor: Actor,
    user: User,
    *,
    label: str = "",
    expires_at: datetime | None = None,
    read_only: bool = False,
    domains: Sequence[str] = (),
    client_id: str = "",
    reason: str = "",
) -> tuple[Token, str]:
    """The new token, and its secret, which cannot be had again. Naming domains confines it to them."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        user = locked(reach, user)
        if user.is_agent:
            reach.require_administrator()
        elif not (actor.is_operator or (actor.is_person and actor.user == user)):
            raise Forbidden("People issue their own tokens.", field="user")
        if not user.is_active:
            raise Invalid(f"'{user}' is deactivated. Reactivate them first.", field="user")
        require_future(reach, expires_at)
        secret = Token.new_secret()
        token = Token(
            organization=actor.organization,
            user=user,
            label=label,
            digest=Token.digest_of(secret),
            expires_at=expires_at,
            read_only=read_only,
            domain_ids=sorted({reach.place(name, "domains").id for name in domains}) or None,
            client_id=client_id,
        )
        validate(token)
        unit.record(Event.TOKEN_ISSUED, token, reason=reason)
    return token, secret


def revoke_token(actor: Actor, token: Token, *, reason: str = "") -> Token:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        if token.pk != actor.credential_id:
            reach.require_unnarrowed("revoke another token")
        token = locked(reach, token)
        if token.user_id != actor.user_id:
            reach.require_administrator()
        take_back(unit, token, Event.TOKEN_REVOKED, reason)
    return token
