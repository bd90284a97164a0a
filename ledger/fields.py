import secrets
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    CharField = models.CharField[str, str]
else:
    CharField = models.CharField


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(12)}"


class IdField(CharField):
    """An opaque id such as `mid_…`. It means the same in every store, so the ledger can name it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"max_length": 40, **kwargs})

    def db_type(self, connection: Any) -> str:
        # Compared byte by byte, which is quicker and needs no second index for LIKE.
        return 'character varying(40) COLLATE "C"'

    def cast_db_type(self, connection: Any) -> str:
        return "varchar"
