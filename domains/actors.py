"""Who acts, with which credential and through which channel."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, cast
from uuid import UUID

from django.db import DatabaseError
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from cerebro.errors import Forbidden, Unauthenticated
from domains import afterwards
from domains.models import Beacon, Organization, Token, User
from domains.models.revocable import live
from ledger.events import Channel
from ledger.sql import prepared
from ledger.tenancy import tenant

PROVIDER = "identity_provider"
USE_NOTED_EVERY = timedelta(minutes=15)


@dataclass(frozen=True)
class Actor:
    organization: Organization
    channel: Channel
    user: User | None = None
    credential_id: str = ""
    # Roles count in the admin and the governance endpoints. The agent verbs answer by grants alone.
    uses_roles: bool = False
    # The credential, if it allows less than its holder may do. `reach_of` holds the actor to it.
    narrowed_by: Token | None = None
    # False only if the lookup of this request's token found that the organization has no active alarm.
    may_be_alarmed: bool = field(default=True, compare=False)
    # The person who connected this agent. It has no account of its own, so they are its `user` too.
    on_behalf_of: str = ""
    # The caller's random name for this request and its repeats. It is never stored.
    idempotency_key: UUID | None = field(default=None, compare=False, repr=False)

    @classmethod
    def bearing(cls, token: Token, channel: Channel) -> Actor:
        user = token.user
        return cls(
            user.organization,
            channel,
            user,
            token.pk,
            narrowed_by=token if token.is_narrowed else None,
            may_be_alarmed=getattr(token, "alarmed", True),
            on_behalf_of=user.pk if token.client_id else "",
        )

    @classmethod
    def operator(cls, organization: Organization) -> Actor:
        """Whoever runs commands on the server. They manage access, as an administrator does."""
        return cls(organization, Channel.COMMAND)

    @classmethod
    def worker(cls, organization: Organization) -> Actor:
        return cls(organization, Channel.WORKER)

    @classmethod
    def provider(cls, organization: Organization) -> Actor:
        """The identity provider, on whose word people are added and given their roles."""
        return cls(organization, Channel.SYNC, credential_id=PROVIDER)

    @classmethod
    def signed_in(cls, user: User) -> Actor:
        return cls(user.organization, Channel.ADMIN, user).with_roles()

    def with_roles(self) -> Actor:
        return replace(self, uses_roles=self.is_person)

    @property
    def organization_id(self) -> str:
        return self.organization.pk

    @property
    def user_id(self) -> str:
        return self.user.pk if self.user else ""

    @property
    def is_person(self) -> bool:
        """A person's token in an agent's hands, as over MCP or when narrowed, does not make it a person."""
        in_own_hands = self.channel in (Channel.ADMIN, Channel.REST) and not self.narrowed_by
        return bool(self.user and not self.user.is_agent and in_own_hands)

    def require_person(self, what: str) -> User:
        if not (self.user and self.is_person):
            raise Forbidden(f"Only a person {what}.")
        return self.user

    @property
    def is_operator(self) -> bool:
        return self.user is None and self.channel == Channel.COMMAND

    @property
    def is_provider(self) -> bool:
        return self.credential_id == PROVIDER


@contextmanager
def acting(actor: Actor) -> Iterator[None]:
    """Serve one request in its organization's transaction and time zone."""
    with (
        afterwards.gathering(actor),
        tenant(actor.organization_id),
        timezone.override(actor.organization.zone),
    ):
        yield


def workers() -> list[Actor]:
    """The worker of each organization. No query reaches across them, so a task takes them in turn."""
    return [Actor.worker(organization) for organization in Organization.objects.order_by("pk")]


def _live(now: datetime, **matching: Any) -> QuerySet[Token]:
    tokens = Token.objects.filter(live(now), user__is_active=True, **matching)
    lit = Beacon.objects.filter(pk=OuterRef("organization_id"), lit=True)
    return tokens.select_related("user__organization").annotate(alarmed=Exists(lit))


@prepared
def _live_token(digest: str, now: datetime) -> QuerySet[Token]:
    return _live(now, digest=digest)


@prepared
def _live_connection(digest: str, now: datetime) -> QuerySet[Any]:
    """The connection under which django-oauth-toolkit issued this access token."""
    issued = "user__oauth2_provider_accesstoken__"
    of_it = {"token_checksum": digest, "expires__gt": now, "application__client_id": F("client_id")}
    return _live(now, **{issued + key: value for key, value in of_it.items()}).annotate(
        scope=F(issued + "scope")
    )


def authenticate(authorization: str, channel: Channel) -> Actor:
    """The actor behind an HTTP Authorization header."""
    scheme, _, secret = authorization.strip().partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthenticated("Send a token in the header 'Authorization: Bearer TOKEN'.")
    now = timezone.now()
    token = _token_of(secret.strip(), channel, now)
    if token.user.may_have_left(now):
        raise Unauthenticated("This token is paused until its holder signs in to Cerebro again.")
    if not token.last_used_at or token.last_used_at < now - USE_NOTED_EVERY:
        with suppress(DatabaseError):  # A database with a full disk still answers reads.
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return Actor.bearing(token, channel)


def _token_of(secret: str, channel: Channel, now: datetime) -> Token:
    digest = Token.digest_of(secret)
    if secret.startswith(Token.OAUTH_PREFIX):
        for connection in _live_connection(digest, now) if channel == Channel.MCP else ():
            connection.read_only |= "write" not in connection.scope.split()
            return cast(Token, connection)
        raise Unauthenticated("This access token has ended, or is used outside MCP. Connect again.")
    for token in _live_token(digest, now):
        return token
    raise Unauthenticated("This token is unknown, expired or revoked. Ask an administrator for a new one.")
