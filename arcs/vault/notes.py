"""The text of a vault's files."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, NamedTuple

import yaml

from arcs import heat, text
from arcs.drafts import Details, unlinked_edges
from arcs.models import Arc, EdgeType, Focus, Region

BOARD = "frontal-lobe"
DASHBOARD = f"{BOARD}/_dashboard.md"
# Marks the files of the board, which each export writes anew.
GENERATED = "%% Each export from Cerebro writes this file anew. %%\n"
# What front matter may have besides the arc's details. Any other property is one of its `extra`.
BESIDE = ("domain", "heat", "heat_on", "focus", "edges", "fingerprint")
PROPERTIES = {*Details.model_fields, *BESIDE, *EdgeType.values, "children", "siblings"}

_FOLDERS = {
    Region.LEFT: "left/clusters/{}",
    Region.RIGHT: "right/clusters/{}",
    Region.BRIDGE: "bridge/{}",
    Region.AMYGDALA: "amygdala",
    Region.PINEAL: "pineal/{}",
    Region.RAW: "raw",
}


class Card(NamedTuple):
    """An arc on the board, and the name of its file."""

    arc: Arc
    name: str


def fingerprint(details: Details) -> str:
    """A file carries this, which tells later whether the file was edited, and whether the arc was."""
    return sha256(
        json.dumps(details.model_dump(mode="json", exclude_defaults=True), sort_keys=True).encode()
    ).hexdigest()[:16]


def property_name(key: str) -> str:
    return re.sub(r"[ -]+", "_", key.strip().lower())


def path_of(details: Details, name: str) -> str:
    assert details.started_at
    return f"{_FOLDERS[details.region].format(details.started_at.isoformat()[:7])}/{name}.md"


def _front_matter(properties: Mapping[str, Any]) -> str:
    # YAML takes a few rare characters for line breaks, and keeps them only where they are escaped.
    is_plain = not re.search("[\x85\u2028\u2029]", json.dumps(properties, ensure_ascii=False, default=str))
    style: dict[str, Any] = {"sort_keys": False, "allow_unicode": is_plain, "width": 10**6}
    return f"---\n{yaml.dump(dict(properties), Dumper=yaml.CSafeDumper, **style)}---\n"


def _plain(words: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#%$=~&]", r"\\\g<0>", " ".join(words.split()))


def arc_note(
    arc: Arc, domain: str, focus: str | None, edges: Sequence[tuple[str, str]], now: datetime
) -> str:
    details = text.details_of(arc.memory)
    said = details.model_dump(mode="json", exclude={*text.SECTIONS, "extra"}, exclude_none=True)
    linked: dict[str, list[str]] = {}
    for kind, name in sorted({*edges, *unlinked_edges(details.extra)}):
        linked.setdefault(kind, []).append(f"[[{name}]]")
    beside = {"domain": domain, "heat": heat.heat_of(arc, now), "heat_on": now.astimezone(UTC).date()}
    properties = said | beside | ({"focus": focus} if focus else {}) | {"edges": linked}
    is_free = PROPERTIES.isdisjoint(map(property_name, details.extra))
    properties |= details.extra if is_free else {"extra": details.extra}
    # Obsidian's graph follows links in the text, but none in nested properties.
    links = "".join(f"{kind}:: {name}\n" for kind, names in linked.items() for name in names)
    parts = [f"# {_plain(details.title)}\n", links, f"{arc.memory.content}\n"]
    return _front_matter(properties | {"fingerprint": fingerprint(details)}) + "\n".join(filter(None, parts))


def board_notes(board: Mapping[Focus, Sequence[Card]], now: datetime) -> dict[str, str]:
    """By path. The board holds arcs by reference."""
    notes, dashboard = {}, [GENERATED, "# Focus board\n"]
    for focus, cards in board.items():
        rows = ["| Arc | Title | Status | Heat | In a week |", "| --- | --- | --- | --- | --- |"]
        for arc, name in cards:
            notes[f"{BOARD}/{focus}/focus-{name}.md"] = f"{GENERATED}\n![[{name}]]\n"
            figures = f"{heat.heat_of(arc, now)} | {heat.weekly_change(arc, now):+}"
            rows.append(f"| [[{name}]] | {_plain(arc.memory.title)} | {arc.status} | {figures} |")
        dashboard += [f"## {focus.label}\n", *(rows if cards else ["None."]), ""]
    return notes | {DASHBOARD: "\n".join(dashboard)}
