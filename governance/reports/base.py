"""What every report has: a ledger position, filters, columns and rows."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Any, ClassVar, NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from cerebro.errors import Forbidden, Invalid, NotFound
from domains.access import colleague, colleagues
from domains.actors import Actor
from governance.reports.access import Audience, reporting_reach
from governance.reports.options import Options
from ledger.events import Channel, Event
from ledger.fields import new_id
from ledger.models import Ledger
from ledger.sql import AnyOf
from memories import access

type Row = dict[str, Any]

# A row can hold two texts of 200,000 characters.
FETCHED_AT_ONCE = 100
PERIOD = ("since", "until", "domain", "actor")
MOMENT = ("as_of", "domain", "actor")
ERASED = "Its text was erased."


class Column(NamedTuple):
    key: str
    label: str
    # In characters, for a spreadsheet. A page divides its width in like proportions.
    width: int = 14


POSITION, AT = Column("seq", "Ledger entry", 9), Column("at", "When", 19)
DOMAIN, REASON = Column("domain", "Domain", 12), Column("reason", "Reason", 26)
MID, VERSION = Column("mid", "Memory", 22), Column("version", "Version", 9)
TITLE = Column("title", "Title", 24)
# With `Report.change`, how a report of changes starts each row.
CHANGE = (
    POSITION,
    AT,
    Column("actor", "Who"),
    Column("channel", "Through", 11),
    Column("event", "What", 16),
)
CHANGE_FIELDS = ("ledger_seq", "history_date", "history_user_id", "channel", "event", "history_change_reason")


class Report(ABC):
    """One making of a report. Subclasses name their filters and columns, and write `records` and `row`.

    History only grows, in the order of the ledger. So whatever is read through `history` is as it stood at
    `ledger.seq`, however long the reading takes and whatever is written meanwhile, and nobody waits for it.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    question: ClassVar[str]
    audience: ClassVar[Audience] = Audience()
    filters: ClassVar[tuple[str, ...]] = PERIOD
    actor_label: ClassVar[str]
    columns: ClassVar[tuple[Column, ...]]
    # What the reader must not conclude from a row's absence.
    leaves_out = "Private memory, and any memory or version that its maker may not read."

    def __init__(self, actor: Actor, options: Options) -> None:
        # The position comes first, so that every domain and user up to it is among those read next.
        self.ledger = Ledger.objects.get(pk=actor.organization_id)
        self.made_at = timezone.now()
        self.id, self.options = new_id("rpt"), options
        self.reach = reach = reporting_reach(actor)
        self.remit = self.audience.remit(reach)
        if name := min(options.model_fields_set - {"format", *self.filters}, default=None):
            raise Invalid(f"This report has no filter {name}. It has: {', '.join(self.filters)}.", field=name)
        self.domain_ids = [self._domain_id(name) for name in options.domain] or self.remit.domain_ids
        self.actor_id = self._actor_id(options.actor) if options.actor else None
        if options.mid:
            access.fetch(reach, options.mid)
        # The end of today is still to come, and means now.
        if options.as_of and options.as_of > self.made_at + timedelta(hours=25):
            raise Invalid("This day is still to come. Give today or an earlier day.", field="as_of")
        self.as_of = min(options.as_of or self.made_at, self.made_at)
        self.users = {user.pk: user for user in colleagues(reach).only("username", "is_agent")}
        self.row_count = 0
        # The versions that rows have shown and the access log has yet to note, and whether with content.
        self.given: dict[tuple[str, int], bool] = {}

    @abstractmethod
    def records(self) -> Iterable[Any]:
        """A queryset, or records that `streamed` yields from several."""

    @abstractmethod
    def row(self, record: Any) -> Row | None:
        """A value for each column's key, or None to leave the record out."""

    def history(self, versions: Any) -> QuerySet[Any]:
        ours = {"organization": self.reach.organization_id, "ledger_seq__lte": self.ledger.seq}
        found: QuerySet[Any] = versions.filter(**ours).order_by("ledger_seq")
        return found

    def in_domains(self, field: str = "domain") -> Q:
        return Q(AnyOf(field, self.domain_ids))

    def in_period(self, field: str = "history_date") -> Q:
        return _where(**{f"{field}__gte": self.options.since, f"{field}__lte": self.options.until})

    def by_actor(self, field: str = "history_user") -> Q:
        return _where(**{field: self.actor_id})

    def of_memory(self, field: str = "mid") -> Q:
        return _where(**{field: self.options.mid})

    def change(self, version: Any) -> Row:
        unnamed = "the operator" if version.channel == Channel.COMMAND else "the system"
        return {
            "seq": version.ledger_seq,
            "at": version.history_date,
            "actor": self.username(version.history_user_id) or unnamed,
            "channel": version.channel,
            "event": Event(version.event).label.capitalize(),
            "reason": version.history_change_reason,
        }

    def note_given(self, mid: str, version: int, with_content: bool = False) -> None:
        self.given[mid, version] = with_content or self.given.get((mid, version), False)

    def username(self, user_id: str | None) -> str | None:
        # A frozen store's history can name someone who does not exist.
        return self.users[user_id].username if user_id in self.users else user_id or None

    def kind_of(self, user_id: str) -> str | None:
        if user := self.users.get(user_id):
            return "agent" if user.is_agent else "person"
        return None

    def slug(self, domain_id: str) -> str:
        return self.reach.places[domain_id].slug

    def _domain_id(self, name: str) -> str:
        place = self.reach.place(name)
        if place.id not in self.remit.domain_ids:
            raise Forbidden(f"You cannot make this report for '{place.slug}'. Leave it out.", field="domain")
        return place.id

    def _actor_id(self, name: str) -> str:
        try:
            return colleague(self.reach, name).pk
        except NotFound as refusal:
            refusal.field = "actor"
            raise


def as_records(found: QuerySet[Any], *fields: str) -> QuerySet[Any]:
    """Named tuples of these fields, which cost far less than model instances."""
    return found.values_list(*fields, named=True)


def streamed(records: Iterable[Any]) -> Iterator[Any]:
    return records.iterator(FETCHED_AT_ONCE) if isinstance(records, QuerySet) else iter(records)


def _where(**wanted: str | datetime | None) -> Q:
    return Q(**{lookup: value for lookup, value in wanted.items() if value})


def moment(text: str | None) -> datetime | None:
    """A time that came from the database inside JSON."""
    return datetime.fromisoformat(text) if text else None
