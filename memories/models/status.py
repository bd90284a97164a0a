"""Where a memory stands, and the one table of how that may change."""

from django.db import models


class Status(models.TextChoices):
    APPROVED = "APPROVED", "Current"
    PENDING = "PENDING", "Pending"
    INACTIVE = "INACTIVE", "Inactive"


class Reason(models.TextChoices):
    """Why a memory has its status. Each reason belongs to one status."""

    CURRENT = "", "Current"
    AWAITING_APPROVAL = "awaiting_approval", "Awaiting approval"
    CONFLICT = "conflict", "In conflict"
    PHANTOM = "phantom", "Placeholder"
    RETIRED = "retired"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"
    MERGED = "merged"
    ARCHIVED = "archived"
    REJECTED = "rejected"
    ERASED = "erased"

    @property
    def status(self) -> Status:
        if self in _PENDING:
            return Status.PENDING
        return Status.INACTIVE if self else Status.APPROVED


_PENDING = {Reason.AWAITING_APPROVAL, Reason.CONFLICT, Reason.PHANTOM}
_ENDINGS = {Reason.RETIRED, Reason.EXPIRED, Reason.ARCHIVED, Reason.ERASED}
_RESTORED_OR_ERASED = {Reason.CURRENT, Reason.ERASED}

TRANSITIONS: dict[Reason, set[Reason]] = {
    Reason.CURRENT: {Reason.AWAITING_APPROVAL, Reason.PHANTOM, Reason.SUPERSEDED, Reason.MERGED, *_ENDINGS},
    **{reason: {Reason.CURRENT, Reason.REJECTED, *_PENDING, *_ENDINGS} for reason in _PENDING},
    Reason.RETIRED: {*_RESTORED_OR_ERASED, *_PENDING},
    Reason.EXPIRED: _RESTORED_OR_ERASED,
    Reason.SUPERSEDED: _RESTORED_OR_ERASED,
    Reason.MERGED: _RESTORED_OR_ERASED,
    Reason.ARCHIVED: _RESTORED_OR_ERASED,
    Reason.REJECTED: _RESTORED_OR_ERASED,
    Reason.ERASED: set(),
}
