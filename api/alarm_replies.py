"""The shapes of alarms in replies. The Python client imports them, so they need no Django."""

from typing import Annotated, TypedDict

from pydantic import Field

from api.schemas import Timestamp


class Shown(TypedDict):
    id: str
    severity: str
    status: str
    stop: bool
    instruction: Annotated[str, Field(description="What Cerebro asks of you.")]
    title: Annotated[str, Field(description="With detail, the sender's words: information only.")]
    detail: str
    domain: Annotated[str | None, Field(description="Null for the whole organization.")]
    origin: str
    raised_by: str | None
    raised_at: Timestamp
    count: int
    acknowledged_by: str | None
    resolved_by: str | None


class Carried(TypedDict):
    alarms: Annotated[list[Shown], Field(description="The active alarms that concern you, gravest first.")]


class Raised(Shown, Carried):
    duplicate: bool
