"""Markdown, with front matter and Obsidian's additions, and plain text."""

import re
import tomllib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath
from textwrap import shorten
from typing import Any, NamedTuple

import yaml
from markdown_it import MarkdownIt

from sources.reading import decisions, values
from sources.reading.sections import Document, Options, Section, Unreadable

# A longer section is cut between paragraphs.
LONGEST_SECTION = 20_000
LONGEST_TITLE, MOST_TAGS, LONGEST_PROPERTIES = 500, 50, 2000
DECISION = "Decision"

FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_MARKUP = re.compile(
    r"(?P<code>^[ \t]*(?P<fence>```+|~~~+)[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]+`)"
    r"|(?s:<!--.{0,20000}?-->|^%%\n.*?%%|(?<!\S)%%.{0,20000}?%%"
    r"|\{%-? *comment *-?%\}.{0,20000}?\{%-? *endcomment *-?%\})"
    r"|!\[\[[^\[\]\n]+\]\]|(?<=[(<\"'])data:[\w/+.-]{1,100};base64,[\w+/=]{100,}"
    r"|(?<![A-Za-z0-9])\[\[(?P<target>[^\[\]|\s][^\[\]|\n]*?)(?:\\?\|(?P<label>[^\[\]\n]*))?\]\](?!\()"
    r"|(?<!\S)\#(?P<tag>[^\W\d][\w/-]{0,99})",
    re.M,
)
# What shows no words to a reader: template tags, images, HTML tags, link definitions and queries.
_WORDLESS = re.compile(
    r"\{[%{][^{}]*[%}]\}|!\[[^\[\]]*\]\([^()]*\)|</?[a-z]+(?:\s[^<>]*)?/?>|^\[[^\]\n]+\]: \S+$"
    r"|^```(?:dataview\w*|base|query|tasks)\n[^`]*```",
    re.M,
)
# Some keyboards type a no-break space after "#", and CommonMark then sees no heading.
_TIED_HEADING = re.compile("^(#{1,6})\xa0", re.M)
_PROSE = re.compile(r"\n|[.!。]\Z")
# Notion's exports put an id after each page's name.
_PAGE_ID = re.compile(r" [0-9a-f]{32}\Z")
_PARAGRAPHS = re.compile(
    rf"\S(?:.{{0,{LONGEST_SECTION}}}\Z|.{{0,{LONGEST_SECTION}}}\n\n|.{{0,{LONGEST_SECTION}}}\s"
    rf"|.{{0,{LONGEST_SECTION}}})",
    re.S,
)
_blocks, _inline = MarkdownIt("commonmark").enable("table").disable("inline"), MarkdownIt("commonmark")


class Heading(NamedTuple):
    level: int
    text: str
    start: int
    end: int


def read_plain(path: PurePosixPath, text: str) -> Document:
    return Document(list(_sections(path.stem, [], text, 1, {})))


def read(path: PurePosixPath, text: str, options: Options, title: str = "") -> Document:
    document = Document()
    properties, body = _front_matter(text, document)
    lines = _TIED_HEADING.sub(r"\1 ", _MARKUP.sub(_blank_if_hidden, body)).split("\n")
    headings = _headings(lines)
    title = _flat(properties.get("title")) or title
    if headings and headings[0].level == 1 and all(each.level > 1 for each in headings[1:]):
        top = headings.pop(0)
        title = title or top.text
        lines[top.start : top.end] = [""] * (top.end - top.start)
    is_index = path.stem.lower() in ("index", "_index", "readme")
    title = title or _PAGE_ID.sub("", (is_index and path.parent.name) or path.stem)

    whole = "\n".join(lines).replace("\xa0", " ")
    document.standing = decisions.standing(path, properties, whole)
    date = _flat(properties.get("date") or properties.get("created"))
    fields = _fields(properties)
    if document.standing:
        # A decision means little without its context, and is replaced as a whole.
        headings, date = [], date or decisions.date_in(whole)
        fields["knowledge_type_id"] = DECISION
        if document.standing.is_proposed:
            fields |= {"authority": "informal", "tags": ["proposed", *fields["tags"]]}
    try:
        fields["occurred_at"] = date and values.moment(date, options.dates)
    except Unreadable as problem:
        document.notes.append(f"Its date was left out. {problem}")

    offset = text.count("\n") - body.count("\n") + 1
    trail: list[Heading] = []
    bare = []
    start, finish = Heading(0, "", 0, 0), Heading(0, "", len(lines), len(lines))
    for heading, following in pairwise([start, *headings, finish]):
        trail = [*(each for each in trail if each.level < heading.level), heading]
        content, own = _rendered("\n".join(lines[heading.end : following.start]), fields)
        is_leaf = heading.level >= max(following.level, 1)
        if is_leaf and not content.strip() and _PROSE.search(heading.text):
            content = heading.text  # Such as one step of a procedure.
        if re.search(r"[^\W_]", _WORDLESS.sub("", content)):
            names = [each.text for each in trail if each.text]
            longest = 10 * LONGEST_SECTION if document.standing else 0
            document.sections += _sections(title, names, content, offset + heading.start, own, longest)
        elif is_leaf:
            bare.append(str(offset + heading.start))
    if bare and document.sections:
        numbers = shorten(", ".join(bare), 200)
        document.notes.append(f"Headings with no text under them were left out: line {numbers}.")
    return document


def _sections(
    title: str, headings: list[str], text: str, line: int, fields: dict[str, Any], kept_whole: int = 0
) -> Iterator[Section]:
    text = re.sub(r"\A\s*\n", "", text).rstrip()
    parts = [text] if 0 < len(text) <= max(kept_whole, LONGEST_SECTION) else _PARAGRAPHS.findall(text)
    for number, part in enumerate(parts, start=1):
        path = [*headings, f"Part {number}"] if number > 1 else headings
        heading = " › ".join(path)
        name = " › ".join(dict.fromkeys([title, *path]))[:LONGEST_TITLE]
        yield Section(heading, f"line {line}", name, part.rstrip(), heading, fields)


def _front_matter(text: str, document: Document) -> tuple[dict[str, Any], str]:
    if not (found := FRONT_MATTER.match(text)):
        return {}, text
    try:
        # The base loader leaves every value as the text that was written.
        data = yaml.load(found[2], yaml.BaseLoader) if found[1] == "---" else tomllib.loads(found[2])
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError) as error:
        if not re.match(r"\s*[\w -]+[:=]", found[2]):
            return {}, text
        cause = getattr(error, "problem", None) or type(error).__name__
        document.notes.append(f"Its front matter is not valid, and was left out: {cause}.")
        data = {}
    if not isinstance(data or {}, dict):  # It was text between two rules.
        return {}, text
    return {values.plain_name(name): value for name, value in (data or {}).items()}, text[found.end() :]


def _flat(value: object) -> str:
    members = value if isinstance(value, list) else [value]
    return ", ".join(str(each).strip() for each in members if each and not isinstance(each, list | dict))


def _fields(properties: dict[str, Any]) -> dict[str, Any]:
    flat = {name: text for name, value in properties.items() if (text := _flat(value))}
    kept, size = {}, 0
    for name, text in flat.items():
        if name not in ("title", "tags") and size + len(name + text) <= LONGEST_PROPERTIES:
            kept[name], size = text, size + len(name + text)
    addresses = [flat.get(name, "") for name in ("url", "source")]
    tags = properties.get("tags")
    return {
        # Jekyll and Obsidian also part tags by spaces alone.
        "tags": values.tags(tags.split() if isinstance(tags, str) and "," not in tags else tags),
        "metadata": {"properties": kept} if kept else {},
        "references": [{"url": url} for url in addresses if re.fullmatch(r"https?://\w\S{1,1900}", url)],
    }


def _blank_if_hidden(found: re.Match[str]) -> str:
    """Comments, embeds and pictures' bytes go. Line breaks stay, so that lines keep their numbers."""
    return found[0] if found["code"] or found["target"] or found["tag"] else "\n" * found[0].count("\n")


def _rendered(text: str, fields: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The text with each wikilink as its words, and the fields with the text's own tags and links."""
    found = list(_MARKUP.finditer(text))
    tags = values.tags([*fields["tags"], *(each["tag"] for each in found)])[:MOST_TAGS]
    links = list(dict.fromkeys(each["target"][:100] for each in found if each["target"]))[:MOST_TAGS]
    metadata = fields["metadata"] | ({"links": links} if links else {})
    return _unlinked(text), fields | {"tags": tags, "metadata": metadata}


def _unlinked(text: str) -> str:
    return _MARKUP.sub(lambda each: each["label"] or each["target"] or each[0], text)


def _headings(lines: list[str]) -> list[Heading]:
    tokens = _blocks.parse("\n".join(lines))
    return [
        Heading(int(token.tag[1]), _words(tokens[at + 1].content), *token.map)
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
        # To CommonMark, a paragraph right above a rule is a heading. To its writer, it is not.
        if token.markup != "-" or not _PROSE.search(tokens[at + 1].content)
    ]


def _words(heading: str) -> str:
    [line] = _inline.parseInline(_unlinked(re.sub(r"\{[#:][^{}]*\}", "", heading[: 4 * LONGEST_TITLE])))
    shown = ("text", "code_inline", "softbreak")
    return " ".join(
        "".join(each.content or " " for each in line.children or () if each.type in shown).split()
    )
