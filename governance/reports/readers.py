from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import JSONObject

from governance.reports import base
from governance.reports.base import Column, Report, Row
from ledger.models import Access
from ledger.sql import Checked
from memories import access
from memories.models import Memory


class Readers(Report):
    name, title = "readers", "Who was given a memory"
    question = "Which people and agents were shown which version of a memory, and when?"
    filters = (*base.PERIOD, "mid")
    actor_label = "Given to"
    columns = (
        base.MID,
        base.VERSION,
        base.DOMAIN,
        Column("title", "Title", 40),
        base.AT,
        Column("actor", "Given to", 18),
        Column("kind", "Kind", 9),
        Column("channel", "Through", 11),
        Column("token", "Token", 18),
        Column("action", "How", 11),
        Column("with_content", "With content", 10),
    )

    def records(self) -> QuerySet[Any]:
        that = {"mid": OuterRef("subject"), "version": OuterRef("version")}
        versions = access.versions_by_key(self.reach).filter(Checked(self.in_domains()))
        is_open = Checked(Exists(versions.filter(**that, ledger_seq__lte=self.ledger.seq)))
        said = (
            Memory.history.filter(**that).order_by().values(said=JSONObject(title="title", domain="domain"))
        )
        return (
            Access.objects.filter(is_open, organization_id=self.reach.organization_id, at__lte=self.made_at)
            .filter(self.in_period("at"), self.by_actor("user_id"), self.of_memory("subject"))
            .annotate(said=Subquery(said[:1]))
            # A version's rows stay together, so this report adds it to the access log once, not once a row.
            .order_by("subject", "version", "id")
            .values_list(named=True)
        )

    def row(self, record: Any) -> Row:
        self.note_given(record.subject, record.version)
        return {
            "mid": record.subject,
            "version": record.version,
            "domain": self.slug(record.said["domain"]),
            "title": record.said["title"],
            "at": record.at,
            "actor": self.username(record.user_id) or "the operator",
            "kind": self.kind_of(record.user_id),
            "channel": record.channel,
            "token": record.credential_id,
            "action": record.action,
            "with_content": record.with_content,
        }
