"""The shapes of replies. They type the code that builds them, and give OpenAPI and MCP their schemas."""

from typing import Annotated, Any, NotRequired, TypedDict

from pydantic import Field

from api import arc_replies
from api.schemas import Timestamp


class Reference(TypedDict):
    url: str
    title: NotRequired[str]
    role: NotRequired[str]


class _Span(TypedDict):
    id: str
    start: int
    end: int
    superseded_by: str | None


class RetiredSpan(_Span):
    text: NotRequired[Annotated[str, Field(description="With the whole content.")]]


class Statement(_Span):
    kind: str
    text: str
    scope: str
    authority: str
    status: str
    status_reason: str


class Source(TypedDict):
    mid: str
    version: int
    start: int
    end: int


class Listed(TypedDict):
    mid: str
    title: str
    content_hash: str
    domain: str
    knowledge_type_id: int
    kind: str
    author: str
    scope: str
    authority: str
    subject: Annotated[str | None, Field(description="The person it is about.")]
    tags: list[str]
    metadata: dict[str, Any]
    references: list[Reference]
    parent_mid: str | None
    supersedes: str | None
    superseded_by: str | None
    disputed_by: Annotated[list[str], Field(description="Current memories that contradict this one.")]
    retired_spans: Annotated[
        list[RetiredSpan], Field(description="Parts of the content that no longer hold.")
    ]
    occurred_at: Timestamp
    created_at: Timestamp
    expires_at: Timestamp | None
    editable_until: Timestamp
    tier: str
    status: str
    status_reason: str
    version: int


class Memory(Listed):
    content: NotRequired[str]
    truncated: NotRequired[Annotated[bool, Field(description="Load it by its mid to get the whole.")]]
    score: NotRequired[float]
    statements: NotRequired[list[Statement]]
    sources: NotRequired[Annotated[list[Source], Field(description="What a Schema or Intention quotes.")]]


class Version(Memory):
    event: str
    changed_by: str | None
    changed_at: Timestamp
    channel: str
    reason: str
    ledger_seq: int


class Domain(TypedDict):
    slug: str
    name: str
    scope: str | None


class KnowledgeType(TypedDict):
    id: int
    description: str
    guidance: str


class HeldBack(TypedDict):
    mid: str
    title: str
    domain: str
    status: str
    status_reason: str
    reason: str


class Correction(TypedDict):
    mid: str
    title: str
    change: Annotated[str, Field(description="corrected, or why it is no longer current.")]
    given_version: int
    version: int
    superseded_by: str | None


class Init(TypedDict):
    user: str
    domain: list[Domain]
    available_types: list[KnowledgeType]
    global_rules: list[Memory]
    last_saved_memories: list[Memory]
    pending_saves: Annotated[list[HeldBack], Field(description="Your saves that wait or were rejected.")]
    corrections: Annotated[
        list[Correction], Field(description="Stop acting on what you were given of these.")
    ]
    arcs: Annotated[list[arc_replies.Named], Field(description="The top of your focus board.")]


Degraded = Annotated[
    bool, Field(description="Not all was searched by its meaning, so matches may be missing.")
]


class DigestLine(TypedDict):
    text: str
    mids: list[str]
    ledger_seqs: list[int]


class Digest(TypedDict):
    since: Timestamp
    lines: list[DigestLine]
    truncated: bool


class Load(TypedDict):
    memories: list[Memory]
    global_rules: list[Memory]
    next_cursor: str | None
    degraded: Degraded
    titles: NotRequired[Annotated[dict[str, str], Field(description="By mid.")]]
    digest: NotRequired[Digest]


class Citation(TypedDict):
    mid: str
    version: int
    title: str
    domain: str
    authority: str
    quote: str
    start: int
    end: int
    references: list[Reference]
    disputed_by: list[str]


class Search(TypedDict):
    found: bool
    answer: str
    citations: list[Citation]
    ranking: Annotated[list[str], Field(description="The mids that were considered, best first.")]
    global_rules: list[Memory]
    degraded: Degraded


class Receipt(TypedDict):
    seq: int
    chain: str


class Written(TypedDict):
    mid: str
    status: str
    status_reason: str
    version: int
    embedding_status: str
    withheld: Annotated[
        bool, Field(description="Nobody can read it until its subject's consent is recorded.")
    ]
    receipt: Receipt


class Save(Written):
    duplicate: bool


class Update(Written):
    updated_fields: list[str]
    references_saved: int | str
    parent_mid: str | None


class Grant(TypedDict):
    user: str
    scope: Annotated[str | None, Field(description="Null once revoked.")]
    expires_at: Timestamp | None


class Config(TypedDict):
    action: str
    domain: Domain
    grant: Grant | None


class Problem(TypedDict):
    code: str
    message: str
    field: str | None
    mid: NotRequired[str]
    retry_after: NotRequired[Annotated[int, Field(description="With 429: the seconds to wait.")]]


class Error(TypedDict):
    error: Problem


class Batch(TypedDict):
    results: list[Save | Error]


class Status(TypedDict):
    state: str
    backlog: Annotated[int, Field(description="How many changes the worker has yet to deal with.")]
