"""The reports of what memories said."""

from functools import cached_property
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import JSONObject, NullIf

from governance.reports import base
from governance.reports.base import ERASED, Column, Report, Row
from memories import access
from memories.models import Memory, Subject

NOTE = Column("note", "Note", 12)
_EMPTY: tuple[Any, ...] = (None, "", [], "{}")


class VersionReport(Report):
    def said(self) -> JSONObject:
        """A version's fields. A link to what the caller may not read is no link."""
        links = {
            link: Subquery(access.readable_by_key(self.reach).filter(mid=OuterRef(link)).values("mid"))
            for link in ("parent", "supersedes", "superseded_by")
        }
        # An erased version has no salt, and no longer says whom it was about.
        subject = Subject.objects.filter(pk=OuterRef("subject")).values("name")
        own = ("version", "title", "content", "domain", "knowledge_type", "authority", "status_reason")
        more = ("tags", "references", "metadata", "expires_at")
        return JSONObject(
            **{name: F(name) for name in (*own, *more)},
            **links,
            subject=Case(When(~Q(salt=""), then=Subquery(subject))),
            occurred_at=NullIf("occurred_at", "created_at"),
            erased=Q(salt=""),
        )

    def fields(self, said: dict[str, Any]) -> Row:
        """The content comes last, so that none of its lines can pass for another field."""
        shown = {
            "title": said["title"],
            "domain": self.slug(said["domain"]),
            "type": self.types[said["knowledge_type"]],
            "authority": said["authority"],
            "status": said["status_reason"] or "current",
            **{name: said[name] for name in ("subject", "tags", "references", "metadata")},
            **{name: said[name] for name in ("parent", "supersedes", "superseded_by")},
            **{name: base.moment(said[name]) for name in ("occurred_at", "expires_at")},
            "content": said["content"],
        }
        return {name: None if value in _EMPTY else value for name, value in shown.items()}

    @cached_property
    def types(self) -> dict[int, str]:
        return dict(access.knowledge_types(self.reach).values_list("pk", "name"))


class Changes(VersionReport):
    name, title = "changes", "Change history"
    question = "Who changed which memory, from what to what, and why?"
    filters = (*base.PERIOD, "mid")
    actor_label = "Changed by"
    columns = (
        *base.CHANGE,
        base.DOMAIN,
        base.MID,
        base.VERSION,
        base.TITLE,
        Column("before", "Before", 42),
        Column("after", "After", 42),
        base.REASON,
        NOTE,
    )

    def records(self) -> QuerySet[Any]:
        earlier = access.versions_by_key(self.reach).filter(
            mid=OuterRef("mid"), ledger_seq__lt=OuterRef("ledger_seq")
        )
        last = earlier.order_by("-ledger_seq")[:1]
        left = Q(version__gt=1) & self.in_domains("last_domain")
        found = (
            self.history(access.versions_by_key(self.reach))
            .alias(last_domain=Subquery(last.values("domain")))
            .filter(self.in_domains() | left, self.in_period(), self.by_actor(), self.of_memory())
            .annotate(
                said=self.said(),
                before=Case(When(version__gt=1, then=Subquery(last.values(said=self.said())))),
            )
        )
        return base.as_records(found, *base.CHANGE_FIELDS, "mid", "version", "said", "before")

    def row(self, record: Any) -> Row:
        now, notes = self.fields(record.said), []
        if record.before and record.before["version"] == record.version - 1:
            then = self.fields(record.before)
            changed = [name for name in now if then[name] != now[name]]
            before = {name: then[name] for name in changed}
            self.note_given(record.mid, record.version - 1, "content" in changed)
        else:
            before, changed = {}, [name for name in now if now[name] is not None]
            notes += ["The version before is not open to you."] * (record.version > 1)
        notes += [ERASED] * record.said["erased"]
        self.note_given(record.mid, record.version, "content" in changed)
        return self.change(record) | {
            "domain": now["domain"],
            "mid": record.mid,
            "version": record.version,
            "title": now["title"],
            "before": before,
            "after": {name: now[name] for name in changed},
            "note": " ".join(notes),
        }


class Knowledge(VersionReport):
    name, title = "knowledge", "Knowledge on a date"
    question = "Which memories were current on that date, and what did they say?"
    filters = base.MOMENT
    actor_label = "Written by"
    columns = (
        base.POSITION,
        Column("at", "Unchanged since", 19),
        base.DOMAIN,
        base.MID,
        base.VERSION,
        Column("type", "Type", 12),
        Column("authority", "Authority", 11),
        Column("author", "Author"),
        base.TITLE,
        Column("content", "Content", 64),
        Column("details", "Details", 28),
        NOTE,
    )

    def records(self) -> QuerySet[Any]:
        by_then = Q(history_date__lte=self.as_of)
        later = Memory.history.filter(
            by_then,
            mid=OuterRef("mid"),
            ledger_seq__gt=OuterRef("ledger_seq"),
            ledger_seq__lte=self.ledger.seq,
        )
        found = (
            self.history(access.versions_by_key(self.reach))
            .filter(by_then, ~Exists(later), access.is_current(self.as_of))
            .filter(self.in_domains(), self.by_actor("author"))
            .annotate(said=self.said())
        )
        return base.as_records(found, "ledger_seq", "history_date", "mid", "version", "author", "said")

    def row(self, record: Any) -> Row:
        fields = self.fields(record.said)
        own = {name: fields.pop(name) for name in ("domain", "type", "authority", "title", "content")}
        self.note_given(record.mid, record.version, not record.said["erased"])
        return own | {
            "seq": record.ledger_seq,
            "at": record.history_date,
            "mid": record.mid,
            "version": record.version,
            "author": self.username(record.author),
            "details": {name: value for name, value in fields.items() if value and name != "status"},
            "note": ERASED * record.said["erased"],
        }
