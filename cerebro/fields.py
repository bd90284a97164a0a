"""The fields of the verbs, for type checkers and editors. The server checks them."""

from datetime import date
from typing import Any, Literal, Required, TypedDict

Time = date | str
Sharing = Literal["shared", "private"]
Tier = Literal["hot", "warm", "cold"]
Action = Literal["create_domain", "rename_domain", "add_user_domain", "remove_user_domain"]
ArcAction = Literal["list", "read", "record", "resume", "board", "promote", "demote"]


class Reference(TypedDict, total=False):
    url: Required[str]
    title: str
    role: str


class Search(TypedDict, total=False):
    domain: str | list[str]
    limit: int
    scope: Sharing
    tags: list[str]
    knowledge_type_id: int | str
    kind: str
    occurred_after: Time
    occurred_before: Time
    tier: Tier | list[Tier]
    max_chars: int


class Load(Search, total=False):
    mid: str
    mode: Literal["titles", "list", "digest"]
    statements: bool
    cursor: str | None
    as_of: Time


class _Written(TypedDict, total=False):
    parent_mid: str
    references: list[Reference]
    expires_at: Time
    tags: list[str]
    metadata: dict[str, Any]
    subject: str
    reason: str


class Save(_Written, total=False):
    title: Required[str]
    content: Required[str]
    knowledge_type_id: Required[int | str]
    domain: Required[str]
    occurred_at: Time
    authority: Literal["policy", "official", "team", "informal"]
    scope: Sharing
    supersedes: str


class Update(_Written, total=False):
    title: str
    content: str
    knowledge_type_id: int | str
    domain: str
    clear_references: bool
    status: Literal["APPROVED", "INACTIVE"]
    if_content_hash: str


class Config(TypedDict, total=False):
    domain_slug: str
    domain_name: str
    restricted: bool
    existing_domain: str
    domain: str
    user: str
    scope: Literal["read_only", "read_write", "steward"]
    expires_at: Time
    reason: str


class Alarm(TypedDict, total=False):
    severity: Required[Literal["alert", "urgent", "nuclear"]]
    title: Required[str]
    detail: str
    domain: str
    signal: str
