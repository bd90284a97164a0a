"""The adapter for Claude Code. Its format is undocumented and changes, so what is unknown is passed over."""

import re
from collections import OrderedDict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, TextIO

from arcs.transcripts import jsonl
from arcs.transcripts.events import Adapter, Event, Kind, Place

# A fork or a compaction can write records again. So many of the latest ids are remembered.
REMEMBERED = 10_000

type Found = Iterator[tuple[Kind, str]]

_EDITORS = {"Edit", "MultiEdit", "Write", "NotebookEdit"}
_TITLES = {"custom-title": "customTitle", "ai-title": "aiTitle"}
# Claude Code's own tags have a hyphen or an underscore, unlike the HTML that a person may paste.
# One is left open only where a long line was cut.
_LEADING_TAG = re.compile(r"\s*<([a-z]+(?:[-_][a-z]+)+)(?: [^>]*)?>(?:(.*)</\1>|.{2000,})", re.S)
_INSERTED = re.compile(
    r"<(system-reminder|ide_\w+)>.*?(?:</\1>|\Z)|\[Image(?: #\d+|: [^\]\n]{0,300})\]", re.S
)
_NOT_TYPED = (
    "This session is being continued from a previous conversation",
    "Caveat: The messages below were generated",
    "Base directory for this skill:",
    "Another Claude session sent a message",
    "Stop hook feedback:",
)
# These agents of Claude Code's own do no work, and their files can repeat the whole session.
_ECHOES = ("acompact", "aside_question", "aprompt_suggestion")
_INTERRUPTED = "[Request interrupted by user"
_REFUSED = "The user doesn't want to proceed with this tool use"
_REASON = re.compile(r"the user said:\s*(?!\s|The user wants)(.*?)(?:\n\nNote: |\Z)", re.S)
# Approving a plan can start a new session, whose first prompt is the plan and names the old transcript.
_PLAN = "Implement the following plan:"
_PLANNED_IN = re.compile(r"read the full transcript at: [^\n]{0,500}?([\w-]{1,100})\.jsonl")


def events(file: TextIO) -> Iterator[Event]:
    seen: OrderedDict[int, None] = OrderedDict()

    def is_first(*identity: str) -> bool:
        if (key := hash(identity)) in seen:
            return False
        seen[key] = None
        if len(seen) > REMEMBERED:
            seen.popitem(last=False)
        return True

    for record in jsonl.records(file):
        if isinstance(record, int):
            yield Event(Kind.DAMAGE, str(record), Place())
        elif not _text(record, "agentId").startswith(_ECHOES) and (found := list(_read(record))):
            place = _place(record)
            if place.record and not is_first(place.record, _text(record, "timestamp")):
                continue
            for kind, text in found:
                # One message is written as a record for each of its blocks.
                if kind != Kind.MESSAGE or not text or is_first(text):
                    yield Event(kind, text, place)


def _read(record: dict[str, Any]) -> Found:
    message = _object(record, "message")
    match _text(record, "type"):
        case "user":
            yield from _from_user(record, _blocks(message.get("content")))
        # Notices such as "API Error" are written in the agent's name.
        case "assistant" if message and not record.get("isApiErrorMessage"):
            if message.get("model") != "<synthetic>":
                yield Kind.MESSAGE, _text(message, "id")
                yield from _from_agent(_blocks(message.get("content")))
        case "attachment":
            queued = _object(record, "attachment")
            is_prompt = queued.get("type") == "queued_command" and queued.get("commandMode") in (
                None,
                "prompt",
            )
            if is_prompt and _is_by_person(queued):
                yield from _typed(_blocks(queued.get("prompt")), Kind.STEER)
        case "system" if record.get("subtype") == "compact_boundary":
            yield Kind.COMPACTION, ""
        case name if name in _TITLES:
            yield Kind.TITLE, _text(record, _TITLES[name])


def _from_agent(blocks: list[dict[str, Any]]) -> Found:
    for block in blocks:
        if block.get("type") == "text" and _text(block, "text").strip() not in ("", "(no content)"):
            yield Kind.REPLY, block["text"]
        elif block.get("type") in ("tool_use", "server_tool_use"):
            given = _object(block, "input")
            kind = Kind.EDIT if _text(block, "name") in _EDITORS else Kind.TOOL
            yield kind, _text(given, "file_path") or _text(given, "notebook_path")


def _from_user(record: dict[str, Any], blocks: list[dict[str, Any]]) -> Found:
    results = [block for block in blocks if block.get("type") == "tool_result"]
    for result in results:
        if result.get("is_error"):
            output = "".join(_text(block, "text") for block in _blocks(result.get("content")))
            if output.startswith(_REFUSED):
                reason = _REASON.search(output)
                yield Kind.REFUSAL, _INSERTED.sub("", reason[1]) if reason else ""
            elif not output.startswith(_INTERRUPTED):
                yield Kind.ERROR, ""
    if _is_by_person(record):
        # Text beside a tool's result is the tool's or a hook's.
        yield from (
            each for each in _typed(blocks, Kind.PROMPT) if not results or each[0] == Kind.INTERRUPTION
        )


def _is_by_person(record: dict[str, Any]) -> bool:
    return not (
        record.get("isMeta")
        or record.get("isCompactSummary")
        or record.get("promptSource") == "system"
        or _object(record, "origin").get("kind") not in (None, "human")
    )


def _typed(blocks: list[dict[str, Any]], kind: Kind) -> Found:
    tags: dict[str, str] = {}
    parts = []
    for block in blocks:
        text, start = _INSERTED.sub("", _text(block, "text")), 0
        while tag := _LEADING_TAG.match(text, start):
            tags[tag[1]], start = (tag[2] or "").strip(), tag.end()
        # What follows a notification is Claude Code's advice to the agent.
        text = "" if start and "task-notification" in tags else text[start:].strip()
        if text.startswith(_INTERRUPTED):
            yield Kind.INTERRUPTION, ""
            text = text.partition("]")[2].strip()
        if text and not text.startswith(_NOT_TYPED):
            parts.append(text)
    text = "\n\n".join(parts)
    if (command := tags.get("command-name", "")).removeprefix("/") in ("clear", "new", "reset"):
        yield Kind.CLEAR, ""
    elif command:
        yield Kind.COMMAND, f"{command} {tags.get('command-args', '')}".strip()
    elif text.startswith(_PLAN):
        if earlier := _PLANNED_IN.search(text):
            yield Kind.HANDOVER, earlier[1]
        yield kind, text.removeprefix(_PLAN).partition("If you need specific details from before")[0]
    elif text or any(block.get("type") in ("image", "document") for block in blocks):
        yield kind, text


def _place(record: dict[str, Any]) -> Place:
    return Place(
        _text(record, "uuid"),
        _time(_text(record, "timestamp")),
        _text(record, "sessionId"),
        _text(record, "cwd"),
        _text(record, "gitBranch"),
        record.get("isSidechain") is True,
    )


def _time(text: str) -> datetime | None:
    try:
        at = datetime.fromisoformat(text)
    except ValueError:
        return None
    # Anything else is a clock that was never set.
    return at.replace(tzinfo=at.tzinfo or UTC).astimezone(UTC) if 2000 <= at.year < 2200 else None


def _blocks(content: Any) -> list[dict[str, Any]]:
    each = content if isinstance(content, list) else [content]
    blocks = [{"type": "text", "text": block} if isinstance(block, str) else block for block in each]
    return [block for block in blocks if isinstance(block, dict)]


def _text(record: dict[str, Any], key: str) -> str:
    return value if isinstance(value := record.get(key), str) else ""


def _object(record: dict[str, Any], key: str) -> dict[str, Any]:
    return value if isinstance(value := record.get(key), dict) else {}


ADAPTER = Adapter(".jsonl", events)
