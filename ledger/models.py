from typing import Any

import pgtrigger
from django.db import models

from ledger import chain
from ledger.events import Channel, Operation, event_choices
from ledger.fields import IdField


class Ledger(models.Model):
    """The end of one organization's chain. Writers take turns by locking this row."""

    class State(models.TextChoices):
        READY = "READY"
        FROZEN_RECOVERABLE = "FROZEN_RECOVERABLE"
        FROZEN_HUMAN = "FROZEN_HUMAN"

    organization_id = IdField(primary_key=True)
    seq = models.BigIntegerField(default=0)
    chain = models.CharField(max_length=64, default=chain.GENESIS)
    state = models.CharField(choices=State, default=State.READY)

    def __str__(self) -> str:
        return f"Ledger of {self.organization_id}"


class Entry(models.Model):
    """One change. It holds ids and state, and text only as a commitment."""

    pk = models.CompositePrimaryKey("organization_id", "seq")
    organization_id = IdField()
    seq = models.BigIntegerField()
    format = models.PositiveSmallIntegerField(default=chain.FORMAT)
    at = models.DateTimeField()
    event = models.CharField(choices=event_choices)
    operation = models.CharField(choices=Operation, blank=True)
    user_id = IdField(blank=True)
    on_behalf_of = IdField(blank=True)
    credential_id = IdField(blank=True)
    channel = models.CharField(choices=Channel)
    subject = IdField()
    state = models.JSONField()
    commitment = models.CharField(max_length=64, blank=True)
    chain = models.CharField(max_length=64)

    class Meta:
        verbose_name_plural = "entries"
        triggers = [
            pgtrigger.Protect(name="append_only", operation=pgtrigger.Update | pgtrigger.Delete),
            pgtrigger.Trigger(
                name="never_emptied",
                level=pgtrigger.Statement,
                when=pgtrigger.Before,
                operation=pgtrigger.Truncate,
                func="RAISE EXCEPTION 'The ledger cannot be emptied';",
            ),
            pgtrigger.Trigger(
                name="gapless",
                when=pgtrigger.Before,
                operation=pgtrigger.Insert,
                func="""
                    IF NEW.seq <> 1 + coalesce(
                        (SELECT max(seq) FROM ledger_entry WHERE organization_id = NEW.organization_id), 0
                    ) THEN
                        RAISE EXCEPTION 'A ledger entry must follow the last one';
                    END IF;
                    RETURN NEW;
                """,
            ),
        ]

    def __str__(self) -> str:
        return f"{self.seq}: {self.event}"

    def document(self) -> dict[str, Any]:
        """The entry as it is hashed and exported."""
        return {
            "format": self.format,
            "organization": self.organization_id,
            "seq": self.seq,
            "at": chain.timestamp(self.at),
            "event": self.event,
            "operation": self.operation or None,
            "actor": {
                "user": self.user_id or None,
                "on_behalf_of": self.on_behalf_of or None,
                "credential": self.credential_id or None,
                "channel": self.channel,
            },
            "subject": self.subject,
            "state": self.state,
            "commitment": self.commitment or None,
            "chain": self.chain,
        }


class Cursor(models.Model):
    """How far a follower has read one organization's ledger."""

    pk = models.CompositePrimaryKey("organization_id", "follower")
    organization_id = IdField()
    follower = models.CharField()
    seq = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.follower} at {self.seq}"


class Watermark(models.Model):
    """How far a scheduled task has read one organization's ledger and access log."""

    pk = models.CompositePrimaryKey("organization_id", "reader")
    organization_id = IdField()
    reader = models.CharField()
    seq = models.BigIntegerField(default=0)
    access_id = models.BigIntegerField(default=0)
    # Where the access log ended at the last run.
    unsettled_id = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.reader} at {self.seq}"


class Access(models.Model):
    """One version that someone was given. The access log keeps no text and no query."""

    organization_id = IdField()
    at = models.DateTimeField()
    user_id = IdField()
    credential_id = IdField(blank=True)
    channel = models.CharField(choices=Channel)
    action = models.CharField()
    subject = IdField()
    version = models.PositiveIntegerField()
    with_content = models.BooleanField()

    class Meta:
        # `init` asks of every changed memory whether the caller was given its text. The index alone answers.
        indexes = [
            models.Index(
                fields=["subject", "user_id", "with_content", "id"],
                include=["organization_id"],  # Which row-level security reads.
                name="access_by_subject",
            )
        ]

    def __str__(self) -> str:
        return f"{self.subject} given to {self.user_id}"
