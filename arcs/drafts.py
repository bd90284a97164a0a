"""An arc as it is asked for. `Details` is all that it says, and `ArcDraft` a request to record some of it."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import Annotated, Any

from django.utils.text import slugify
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_validator

from arcs.models import ArcStatus, EdgeType, Region
from memories.drafts import Metadata, Tags, Title
from memories.payloads import FILLED, ONE_OR_MANY, STORABLE, Name, Payload, Time, Whole, Why

_CLUSTER_ID = re.compile(r"(\d{4}-\d\d-\d\d|\d{8})[-_]\w[\w-]*")
# It names a file in a vault.
_CLUSTER_ID_BYTES = 200
# The key in `extra` for the edges that a vault's file names, but whose other end its importer does not have.
UNLINKED = "unlinked"
_UNLINKED_EDGE = re.compile(rf"({'|'.join(EdgeType.values)}): ([^\[\]|#/\n]+)")
_TIMED = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]*) [—–-] (.+)", re.S)


def day_of(cluster_id: str) -> date:
    with suppress(ValueError):
        if (match := _CLUSTER_ID.fullmatch(cluster_id)) and len(cluster_id.encode()) <= _CLUSTER_ID_BYTES:
            return date.fromisoformat(match[1])
    raise ValueError("Give a date and a short slug, such as 2026-03-14-fix-login.")


def cluster_id_for(day: date, title: str) -> str:
    slug = slugify(title, allow_unicode=True)[:48].strip("-_")
    return f"{day.isoformat()[:10]}-{slug or 'arc'}"


def _cluster_id(text: str) -> str:
    day_of(cluster_id := text.strip().lower())
    return cluster_id


def _tidy(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.strip().splitlines())


ClusterId = Annotated[str, AfterValidator(_cluster_id)]
Line = Annotated[str, Field(max_length=2000), STORABLE, AfterValidator(lambda text: " ".join(text.split()))]
Text = Annotated[str, Field(max_length=100_000), STORABLE, AfterValidator(_tidy)]
Item = Annotated[Text, FILLED]
Instant = Annotated[Time, PlainSerializer(lambda moment: moment, return_type=datetime)]
Amount = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False)]
Count = Annotated[Whole, Field(ge=0, le=10**9)]


class Moment(Payload):
    """One line of a timeline. Plain text is taken for one, and so is "TIME — text"."""

    text: Item
    at: Instant | None = None

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        data = super()._known_keys({"text": data} if isinstance(data, str) else data)  # type: ignore[operator]
        if "at" not in data and (timed := _TIMED.fullmatch(str(data.get("text")).strip())):
            with suppress(ValueError):
                return data | {"at": datetime.fromisoformat(timed[1]), "text": timed[2]}
        return data


class Cadence(Payload):
    length_h: Amount = 0
    interruptions: Count = 0
    friction: Amount = Field(default=0, description="Corrections and errors, over turns.")
    tool_churn: Amount = Field(default=0, description="Tool calls, over turns.")
    compactions: Count = 0
    turns: Count = Field(default=0, description="A person's prompts.")
    agent_messages: Count = 0
    tool_calls: Count = 0
    delegated_tool_calls: Count = 0
    corrections: Count = 0
    errors: Count = 0


class Details(Payload):
    cluster_id: ClusterId = Field(
        default="", description="A date and a slug. The default is made from the title."
    )
    title: Title = ""
    ignition: Line = Field(default="", description="One line: why it began.")
    timeline: Annotated[
        list[Annotated[Moment, BeforeValidator(lambda given: given, json_schema_input_type=Moment | str)]],
        Field(max_length=5000),
    ] = []
    lessons: Annotated[list[Item], Field(max_length=1000), ONE_OR_MANY] = []
    resolution: Text = Field(default="", description="How it ended.")
    notes: Text = Field(default="", description="Anything else, such as what to do next.")
    status: ArcStatus = ArcStatus.ACTIVE
    region: Region = Field(
        default=Region.RAW,
        description="left: technical; right: creative; bridge: both; amygdala: an incident; "
        "pineal: a breakthrough, which can only be added to; raw: unplaced.",
    )
    started_at: Instant | None = None
    ended_at: Instant | None = None
    duration_hours: Amount | None = Field(default=None, description="The default is from start to end.")
    tags: Tags = []
    source_sessions: Annotated[list[Name], Field(max_length=300), ONE_OR_MANY] = Field(
        default=[], description="The ids of its transcripts. Only a raw arc may have none."
    )
    cadence: Cadence = Cadence()
    extra: Metadata = Field(default={}, description="Any JSON object, kept verbatim.")

    @property
    def hours(self) -> float:
        if self.duration_hours is None and self.started_at and self.ended_at:
            return round((self.ended_at - self.started_at).total_seconds() / 3600, 2)
        return self.duration_hours or self.cadence.length_h

    @property
    def last_work(self) -> datetime:
        """The latest time that it names. A recorded arc names at least its start."""
        times = (self.started_at, self.ended_at, *(moment.at for moment in self.timeline))
        return max(at for at in times if at)


def unlinked_edges(extra: dict[str, Any]) -> list[tuple[str, str]]:
    """The type of each, and the name of its other end. Anyone may have written `extra`."""
    noted = extra.get(UNLINKED)
    found = (_UNLINKED_EDGE.fullmatch(str(each)) for each in noted) if isinstance(noted, list) else ()
    return [(each[1], each[2]) for each in found if each]


class EdgeDraft(Payload):
    type: EdgeType = EdgeType.RELATED
    to: Name = Field(description="The other arc's cluster_id or mid.")
    remove: bool = False


class ArcDraft(Details):
    """Fields that are left out stay as they are, so build one with only what is known."""

    domain: Name = Field("", description="Where it is kept. A new arc needs one.")
    heat: Annotated[float, Field(ge=0, le=10)] | None = Field(
        None, description="Omit it to have it worked out."
    )
    edges: Annotated[list[EdgeDraft], Field(max_length=200)] = []
    replace: bool = Field(False, description="Replace the lists that you send, instead of adding to them.")
    reason: Why = Field("", description="Why, for the history.")
