"""Records whose every change leaves a version beside its ledger entry.

The version keeps what the record said, and the salt; the entry proves it.
"""

from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar

from django.db import models
from simple_history.manager import HistoryDescriptor
from simple_history.models import HistoricalRecords

from ledger import chain
from ledger.events import Channel, event_choices


class Version(models.Model):
    """What each history row has besides the record's own fields."""

    ledger_seq = models.BigIntegerField()
    salt = models.CharField(max_length=64)
    event = models.CharField(choices=event_choices)
    channel = models.CharField(choices=Channel)

    class Meta:
        abstract = True


class _QuickDescriptor(HistoryDescriptor):  # type: ignore[misc]
    """simple-history's own makes a manager class at every use, which took a fifth of a save's time."""

    @cached_property
    def manager(self) -> Any:
        return self.manager_class.from_queryset(self.queryset_class)

    def __get__(self, instance: models.Model | None, owner: type) -> Any:
        return self.manager(self.model, instance)


class UnitHistory(HistoricalRecords):  # type: ignore[misc]
    """History rows are written by the unit of work, which alone knows their ledger position."""

    def finalize(self, sender: type[models.Model], **kwargs: Any) -> None:
        super().finalize(sender, **kwargs)
        if isinstance(made := vars(sender).get(self.manager_name), HistoryDescriptor):
            setattr(sender, self.manager_name, _QuickDescriptor(made.model))

    def post_save(self, *args: Any, **kwargs: Any) -> None:
        pass

    def _get_history_change_reason_field(self) -> models.TextField[str, str]:
        # The option for this gives all history models one field, whose `update` then goes to the wrong table.
        return models.TextField(blank=True)

    def fields_included(self, model: type[Recorded]) -> list[Any]:
        return [field for field in model._meta.fields if field.name not in model.UNRECORDED]

    def copy_fields(self, model: type[Recorded]) -> dict[str, Any]:
        # Every index slows every write, and history is only looked up in the ways named below.
        fields: dict[str, Any] = super().copy_fields(model)
        for field in fields.values():
            field.db_index = False
        return fields

    def get_meta_options(self, model: type[Recorded]) -> dict[str, Any]:
        lookups = [(model._meta.pk.name, "ledger_seq"), *model.HISTORY_LOOKUPS]
        indexes = [*(models.Index(fields=fields) for fields in lookups), *model.HISTORY_INDEXES]
        return {**super().get_meta_options(model), "ordering": ["-ledger_seq"], "indexes": indexes}


def text_key(field: str) -> str:
    """A field's name in a commitment, where `reason` is taken by the reason for the change."""
    return "own_reason" if field == "reason" else field


class Recorded(models.Model):
    # Fields that people write, or that reveal what they wrote. They reach the ledger only as a commitment.
    # A field that a later release adds goes last, so that older versions can be checked without it.
    TEXT: ClassVar[tuple[str, ...]] = ()
    # Fields that neither history nor the ledger sees.
    UNRECORDED: ClassVar[tuple[str, ...]] = ()
    HISTORY_LOOKUPS: ClassVar[tuple[tuple[str, ...], ...]] = ()
    HISTORY_INDEXES: ClassVar[tuple[models.Index, ...]] = ()

    history = UnitHistory(
        inherit=True,
        bases=[Version],
        history_id_field=models.BigAutoField(),
        user_db_constraint=False,
    )

    class Meta:
        abstract = True

    def recorded_values(self) -> dict[str, Any]:
        return {field.attname: getattr(self, field.attname) for field in self.history.model.tracked_fields}

    def ledger_state(self) -> dict[str, Any]:
        return {
            name: chain.timestamp(value) if isinstance(value, datetime) else value
            for name, value in self.recorded_values().items()
            if name not in (*self.TEXT, "organization_id", self._meta.pk.attname)
        }

    def ledger_text(self) -> dict[str, Any]:
        return {text_key(name): getattr(self, name) for name in self.TEXT}

    def commitment(self, reason: str, salt: str) -> str:
        return chain.commit({**self.ledger_text(), "reason": reason}, salt)
