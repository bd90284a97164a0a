import hashlib
import secrets
from functools import partial

from django.contrib.postgres.fields import ArrayField
from django.db import models

from domains.models.revocable import Revocable
from domains.models.users import User
from ledger.fields import IdField, new_id


class Token(Revocable):
    """A bearer credential. Only its digest is stored; the secret is shown once, when it is issued."""

    TEXT = ("label", "digest")
    UNRECORDED = ("last_used_at",)
    PREFIX, OAUTH_PREFIX = "cerebro_", "cerebro_oauth_"

    id = IdField(primary_key=True, default=partial(new_id, "tok"), editable=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    label = models.CharField(max_length=200, blank=True, help_text="Where it is used.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    read_only = models.BooleanField(default=False)
    # Null for all of its holder's domains, present and future.
    domain_ids = ArrayField(models.CharField(), null=True, blank=True)
    # Set for an agent that a person connected with OAuth, whose passing secrets all hang on this record.
    client_id = models.CharField(blank=True, editable=False)
    # Up to a quarter of an hour behind, so that few requests pay for it.
    last_used_at = models.DateTimeField(null=True, blank=True, editable=False)

    def __str__(self) -> str:
        return f"{self.user}: {self.label or 'token'}"

    @property
    def is_narrowed(self) -> bool:
        return self.read_only or self.domain_ids is not None

    @property
    def allows(self) -> str:
        what = "Reading" if self.read_only else "Reading and writing"
        count = len(self.domain_ids or ())
        return f"{what} in {count} domain{'s' * (count > 1)}" if count else what

    @staticmethod
    def new_secret(prefix: str = PREFIX) -> str:
        return prefix + secrets.token_hex(32)

    @staticmethod
    def digest_of(secret: str) -> str:
        # The secret is 256 random bits, so a slow or salted hash would add nothing.
        return hashlib.sha256(secret.encode()).hexdigest()
