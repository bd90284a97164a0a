"""The shapes of arcs in replies. The Python client imports them, so they need no Django."""

from typing import Annotated, Any, NotRequired, TypedDict

from pydantic import Field

from api.schemas import Timestamp


class Named(TypedDict):
    cluster_id: str
    mid: str
    title: str
    domain: str
    status: str
    region: str
    heat: float


class Edge(TypedDict):
    type: str
    to: Annotated[str, Field(description="The other arc's cluster_id.")]
    mid: str
    title: str
    status: str


class Moment(TypedDict):
    at: Timestamp | None
    text: str


class Chapter(Named):
    ignition: str
    lessons: list[str]
    resolution: str


class Listed(Named):
    ignition: str
    started_at: Timestamp
    ended_at: Timestamp | None
    duration_hours: float
    tags: list[str]
    source_sessions: list[str]
    cadence: dict[str, float]
    heat_change: Annotated[float, Field(description="Since a week ago.")]
    focus: Annotated[str | None, Field(description="conscious or unconscious, if it is on your board.")]
    edges: list[Edge]
    version: int
    timeline: NotRequired[list[Moment]]
    lessons: NotRequired[list[str]]
    resolution: NotRequired[str]
    notes: NotRequired[str]
    extra: NotRequired[dict[str, Any]]
