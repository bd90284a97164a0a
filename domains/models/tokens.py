import hashlib
from functools import partial

from django.db import models

from domains.models.revocable import Revocable
from domains.models.users import User
from ledger.fields import IdField, new_id


class Token(Revocable):
    """A bearer credential. Only its digest is stored; the secret is shown once, when it is issued."""

    TEXT = ("label", "digest")
    PREFIX = "cerebro_"

    id = IdField(primary_key=True, default=partial(new_id, "tok"), editable=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    label = models.CharField(max_length=200, blank=True, help_text="Where it is used.")
    digest = models.CharField(max_length=64, unique=True, editable=False)

    def __str__(self) -> str:
        return f"{self.user}: {self.label or self.pk}"

    @staticmethod
    def digest_of(secret: str) -> str:
        # The secret is 256 random bits, so a slow or salted hash would add nothing.
        return hashlib.sha256(secret.encode()).hexdigest()
