from datetime import datetime, timedelta
from functools import partial

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Upper
from django.utils import timezone

from domains.models.organizations import Owned
from ledger.fields import IdField, new_id

# The identity provider does not tell us who has left. It only stops letting them sign in.
VOUCHED_FOR = timedelta(days=30)


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(username__iexact=username)


class User(Owned, AbstractBaseUser, PermissionsMixin):
    """A person or an agent. Grants and roles say what it may do; Django's own permissions open nothing."""

    TEXT = ("username", "full_name", "email", "identity")
    UNRECORDED = ("password", "last_login")
    USERNAME_FIELD = "username"

    id = IdField(primary_key=True, default=partial(new_id, "usr"), editable=False)
    username = models.CharField("name", max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    full_name = models.CharField(max_length=200, blank=True)
    email = models.EmailField("e-mail", blank=True)
    # The issuer and the subject by which the identity provider knows them.
    identity = models.CharField(blank=True, editable=False)
    is_agent = models.BooleanField("agent", default=False)
    is_active = models.BooleanField("active", default=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = UserManager()

    class Meta:
        verbose_name = "person or agent"
        verbose_name_plural = "people and agents"
        constraints = [
            models.UniqueConstraint(Upper("username"), name="username_unique_in_any_case"),
            models.UniqueConstraint(
                fields=["organization", "identity"],
                condition=~models.Q(identity=""),
                name="one_account_per_identity",
            ),
        ]

    def __str__(self) -> str:
        return self.username

    @property
    def can_sign_in(self) -> bool:
        return bool(self.identity) or self.has_usable_password()

    def may_have_left(self, now: datetime) -> bool:
        """Whether this is a person whom only the provider lets in, and it has not done so lately."""
        is_recent = self.last_login and self.last_login > now - VOUCHED_FOR
        return bool(self.identity) and not (is_recent or self.has_usable_password())

    @property
    def is_staff(self) -> bool:
        """Every person may sign in to the admin, where they see what their grants and roles allow."""
        return not self.is_agent
