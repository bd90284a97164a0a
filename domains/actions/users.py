from django.contrib.auth.tokens import default_token_generator
from django.db import IntegrityError
from django.utils.http import urlsafe_base64_encode

from cerebro.errors import Conflict, Forbidden, Invalid
from domains.access import reach_of
from domains.actions.checks import lock_organization, locked, validate
from domains.actors import Actor
from domains.models import User
from ledger.events import Event
from ledger.unit import Unit, unit_of_work

# To `reverse` it, a command would have to import every view.
SIGN_IN_ROUTE = "sign-in/{}/{}/"


def add_user(actor: Actor, username: str, *, is_agent: bool, full_name: str = "", email: str = "") -> User:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        reach.require_administrator()
        user = User(
            organization=lock_organization(reach),
            username=User.normalize_username(username),
            is_agent=is_agent,
            full_name=full_name,
            email=email,
        )
        user.set_unusable_password()
        validate(user)
        try:
            unit.record(Event.USER_ADDED, user)
        except IntegrityError:  # Only the constraint sees the names in other organizations.
            raise Conflict(f"The name '{username}' is taken. Choose another.", field="username") from None
    return user


def change_user(actor: Actor, user: User, *, full_name: str, email: str) -> User:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        if not (actor.is_person and actor.user == user):
            reach.require_administrator()
        user = locked(reach, user)
        user.full_name, user.email = full_name, email
        validate(user)
        unit.record(Event.USER_CHANGED, user)
    return user


def set_active(actor: Actor, user: User, active: bool, *, reason: str = "") -> User:
    """An inactive user's tokens and sessions stop working at once. Their memories and history stay."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        reach.require_administrator()
        if user == actor.user:
            raise Forbidden("You cannot deactivate yourself. Ask another administrator.")
        user = locked(reach, user)
        if user.is_active != active:
            user.is_active = active
            unit.record(Event.USER_REACTIVATED if active else Event.USER_DEACTIVATED, user, reason=reason)
    return user


def issue_sign_in_path(actor: Actor, user: User) -> str:
    """The path of a link at which a person sets a password. Setting one uses the link up."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        reach.require_administrator()
        user = locked(reach, user)
        if user.is_agent or not user.is_active:
            raise Invalid(f"Only an active person signs in, and '{user}' is not one. Agents use tokens.")
        # Otherwise an administrator could sign in as anyone, and read what they were never granted.
        # An import or a restore can leave someone their grants, and no password.
        had_password = user.history.filter(event=Event.PASSWORD_SET)
        if not actor.is_operator and (user.can_sign_in or had_password.exists()):
            raise Forbidden(f"'{user}' has signed in before. The operator can use `cerebro login {user}`.")
        unit.record(Event.SIGN_IN_LINK_ISSUED, user)
    secret = default_token_generator.make_token(user)
    return "/" + SIGN_IN_ROUTE.format(urlsafe_base64_encode(user.pk.encode()), secret)


def set_own_password(actor: Actor, password: str) -> User:
    with unit_of_work(actor) as unit:
        user = locked(reach_of(actor), actor.require_person("has a password"))
        user.set_password(password)
        unit.record(Event.PASSWORD_SET, user)
    return user


def sign_out_everywhere(unit: Unit, user: User, reason: str = "") -> bool:
    """End a locked user's sessions, one-time links and password, and say whether they had a password.

    Sessions and links hang on the password's hash, and an unusable one is new each time too.
    """
    had_password = user.has_usable_password()
    user.set_unusable_password()
    if had_password:
        unit.record(Event.PASSWORD_REMOVED, user, reason=reason)
    else:
        user.save(update_fields=["password"])
    return had_password
