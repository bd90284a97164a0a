"""A memory as it is asked for: `Draft` for a new one, `Changes` for a correction. All limits are here."""

import json
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.module_loading import import_string
from pydantic import AfterValidator, Field, model_validator

from cerebro.errors import Invalid
from domains import afterwards
from memories.credentials import credential_in
from memories.facts import is_statement_id
from memories.models import Authority, Sharing
from memories.payloads import FILLED, STORABLE, Mid, MidOrBlank, Name, Payload, TimeOrBlank, TypeId, Why
from memories.placeholders import is_blank

METADATA_BYTES, METADATA_LEVELS = 16 * 1024, 8
KIND_IS_DERIVED = "Cerebro works out the kind of a memory. Omit it, and choose a knowledge_type_id."


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or not url.isprintable() or url[0] == " ":
        raise ValueError("Give an address that starts with http:// or https://.")
    return url


def _strings(value: object, levels: int) -> list[str]:
    """Every string in a JSON value that is nested at most `levels` deep."""
    if not isinstance(value, dict | list):
        return [value] if isinstance(value, str) else []
    if levels == 0:
        raise ValueError(f"This is nested more than {METADATA_LEVELS} levels deep. Flatten it.")
    members = [*value, *value.values()] if isinstance(value, dict) else value
    return [text for member in members for text in _strings(member, levels - 1)]


def json_text(metadata: dict[str, Any]) -> str:
    return json.dumps(metadata, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def _small(metadata: dict[str, Any]) -> dict[str, Any]:
    _strings(metadata, METADATA_LEVELS)
    if len(json_text(metadata).encode()) > METADATA_BYTES:
        raise ValueError("This is larger than 16 KiB as JSON. Put long text in the content.")
    return metadata


def refuse_credentials(field: str, text: str, *, domain: str = "", mid: str = "") -> None:
    """`domain` or `mid` says where the text was going."""
    if kind := credential_in(text):
        afterwards.call(import_string(settings.TOLD_OF_CREDENTIALS), kind, domain, mid)
        raise Invalid(
            f"{field} holds {kind}. Remove it, and say where it is kept instead. Nothing was stored.",
            code="credential",
            field=field,
        )


class Reference(Payload):
    url: Annotated[str, Field(max_length=2000), AfterValidator(_web_address)]
    title: Annotated[str, Field(max_length=500), STORABLE] | None = None
    role: Annotated[str, Field(max_length=100), STORABLE] | None = None


Title = Annotated[str, Field(max_length=500), STORABLE, FILLED]
Content = Annotated[str, Field(max_length=200_000), STORABLE, FILLED]
Tag = Annotated[str, Field(max_length=200), STORABLE, FILLED]
SubjectName = Annotated[str, Field(max_length=200), STORABLE, FILLED]
SubjectOrBlank = Annotated[
    str, Field(max_length=200), STORABLE, AfterValidator(lambda name: "" if is_blank(name) else name)
]
Tags = Annotated[list[Tag], Field(max_length=50)]
References = Annotated[list[Reference], Field(max_length=50)]
Metadata = Annotated[dict[str, Any], AfterValidator(_small)]


class Writing(Payload):
    @model_validator(mode="after")
    def _without_credentials(self) -> Self:
        texts = {"title", "content", "tags", "metadata", "references", "subject", "reason"}
        written = self.model_dump(include=texts)
        for field, value in written.items():
            if value:
                where = {name: getattr(self, name, None) or "" for name in ("domain", "mid")}
                refuse_credentials(field, "\n".join(_strings(value, METADATA_LEVELS)), **where)
        return self


class Draft(Writing):
    MISPLACED = {
        "mid": "A new memory gets its mid from Cerebro. To change one, use cerebro_update.",
        "kind": KIND_IS_DERIVED,
    }

    title: Title = Field(description="Says what it is about, in a line.")
    content: Content = Field(description="Plain text or Markdown. It is stored character for character.")
    knowledge_type_id: TypeId = Field(description="An id from `available_types` in `init`.")
    domain: Name = Field(description="The slug or name of one domain that you can write to.")
    parent_mid: MidOrBlank = Field("", description="The memory that this one belongs under.")
    references: References = Field([], description="Where it comes from.")
    expires_at: TimeOrBlank = Field(None, description="When it stops being true, as ISO 8601.")
    occurred_at: TimeOrBlank = Field(None, description="When it happened, as ISO 8601. The default is now.")
    authority: Authority = Field(Authority.OFFICIAL, description="A policy waits for a person's approval.")
    scope: Sharing = Field(Sharing.SHARED, description="Only the agent that saves a private memory reads it.")
    tags: Tags = []
    metadata: Metadata = Field({}, description="Any JSON object, kept verbatim.")
    subject: SubjectOrBlank = Field(
        "", description="The person it is about. It is withheld until compliance records their consent."
    )
    supersedes: MidOrBlank = Field("", description="The mid, or the statement's id, that this replaces.")
    reason: Why = Field("", description="Why, for the history.")


class Changes(Writing):
    NEVER_NULL = {
        field: f'{field} cannot be null. Send "" to clear it, or omit it to leave it as it is.'
        for field in ("expires_at", "parent_mid")
    }
    MISPLACED = {
        field: f"{field} cannot be updated. Save a new memory with `supersedes` instead."
        for field in ("authority", "scope", "occurred_at", "supersedes")
    } | {"kind": KIND_IS_DERIVED}

    mid: Mid = Field(
        description="The memory to change, or a statement's id. Fields that you omit stay as they are."
    )
    title: Title | None = None
    content: Content | None = Field(None, description="The whole new content.")
    domain: Name | None = Field(None, description="Moves it. You need read_write in both domains.")
    knowledge_type_id: TypeId | None = None
    references: References | None = Field(None, description="Replaces the list.")
    clear_references: bool = Field(False, description="Empties the list of references.")
    expires_at: TimeOrBlank = Field(None, description='ISO 8601, or "" to clear it.')
    parent_mid: MidOrBlank | None = Field(None, description='A mid, or "" to clear it.')
    status: Literal["APPROVED", "INACTIVE"] | None = Field(
        None, description="INACTIVE retires it, at any age. APPROVED undoes that, inside the edit window."
    )
    tags: Tags | None = Field(None, description="Replaces the list.")
    metadata: Metadata | None = Field(None, description="Replaces the object.")
    subject: SubjectOrBlank | None = Field(None, description='The person it is about, or "" for nobody.')
    reason: Why = Field("", description="Why, for the history.")
    if_content_hash: Name | None = Field(
        None, description="The content_hash that you read. The update is refused if the content has changed."
    )

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.references == [] and not self.clear_references:
            raise Invalid("To empty the list, send clear_references: true.", field="references")
        if self.references and self.clear_references:
            raise Invalid("Send references or clear_references, not both.", field="clear_references")
        if is_statement_id(self.mid) and self.model_fields_set - {"reason"} != {"mid", "status"}:
            raise Invalid(
                "A statement takes only a status. To reword it, save a memory with its id in `supersedes`.",
                field="mid",
            )
        beside = {"mid", "reason", "if_content_hash", "clear_references"}
        if not (self.model_fields_set - beside or self.clear_references):
            fields = ", ".join(field for field in type(self).model_fields if field not in beside)
            raise Invalid(f"There is nothing to update. Add at least one of: {fields}.")
        return self
