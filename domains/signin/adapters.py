from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from cryptography.fernet import InvalidToken
from django.core.exceptions import ValidationError

from cerebro.errors import Unavailable
from domains.models import User
from domains.signin.cipher import cipher, make_key


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | dict.fromkeys(
        ("too_many_login_attempts", "rate_limited"), "Too many attempts have failed. Try again later."
    )

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """The pages say what happened in their own words."""


class SecondStepAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    """Keeps the secrets encrypted, so that a backup alone gives nobody a code."""

    error_messages = DefaultMFAAdapter.error_messages | {"incorrect_code": "This code is wrong, or was used."}

    def get_totp_label(self, user: User) -> str:
        return f"Cerebro:{user}"

    def encrypt(self, text: str) -> str:
        try:
            make_key()
        except OSError:
            raise Unavailable("The key folder cannot be written. Tell whoever runs Cerebro.") from None
        return cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        """It is called while a code's form is checked, which shows the error."""
        try:
            return cipher().decrypt(encrypted_text).decode()
        except OSError, InvalidToken:
            raise ValidationError(
                "No code can be checked, because the key folder lacks the key of this second step. "
                "Ask whoever runs Cerebro to put it back, or to reset your second step."
            ) from None
