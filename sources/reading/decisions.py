"""Decision records, in Nygard's form, in MADR's, or with their status in front matter."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from sources.reading.sections import Standing
from sources.reading.values import plain_name

_NAMED_AS_ONE = re.compile(r"(?<![a-z])(?:m?adrs?|decisions?)(?![a-z])|(?:\A|/)0\d{2,4}[-_ ][^/]*\Z", re.I)
_HEADED_AS_ONE = re.compile(r"^(?:#+[ *\d.]*)?decision(?: outcome)?[ *:]*$", re.I | re.M)
_SECTION = r"^(?:#+[ *\d.]*{0}[ *:#]*|[*_]*{0}[*_:]*(?:\n[-=]+)?) *\n((?:(?!#|.+\n[-=]{{3}}).*\n?)*)"
_STATUS_SECTION = re.compile(_SECTION.format("status"), re.I | re.M)
_LINKS_SECTION = re.compile(_SECTION.format("(?:links|more information)"), re.I | re.M)
_LABELLED = r"(?:^[-*+|>#_ \t]*| \*\*)(?:{0})[*_ \t]*[:|][*_ \t]*(.+)"
_STATUS_LINE = re.compile(_LABELLED.format("status"), re.I | re.M)
_DATE_LINE = re.compile(_LABELLED.format("date"), re.I | re.M)

_BY = (
    r"(?:super[sc]e+ded|replaced|obsoleted|deprecated)(?:[ *_-]+(?:on|in) [\w ,/-]{4,20}?)?"
    r"(?:[\s*_-]+(?:by|in favou?r of)|(?<=ded)[\s*_,.:;(–—-]+see)"
)
_OF = r"super[sc]e+des|replaces|obsoletes"
_RELATION_LINE = re.compile(
    r"^[-*+|>_ \t]*(?:(?:note|update|warning)[*_: ]+)?(?:this \w+ (?:record )?(?:is |was |has been )?)?"
    rf"(?:{_BY}|{_OF}).+",
    re.I | re.M,
)
_RELATION_SECTION = re.compile(r"^#+ (super[sc]e+de(?:s|d by):? *\n(?:(?!#).+|\n)*+)", re.I | re.M)
_TABLE = re.compile(r"^(\|.*)\n\|[-:| ]+\n(\|.*)$(?!\n\|)", re.M)
# A bare number could be a year, or count something.
_NO_NAME = r"(?:19|20)\d\d\b|[1-9]\d* (?!(?:and|in|on)\b)(?-i:[a-z])"
_NAME = (
    r"\[\[[^\[\]]+\]\]|\[[^\[\]]*\](?:\([^()]*\)|\[\w*\])?|[\w./-]+\.md\b"
    rf"|(?:(?:m?adr|dr|rfc|decision|record)[ #_-]*|\#|(?!{_NO_NAME}))\d{{1,14}}\b(?!-\d\d-)"
)
# Only the names that follow at once count: what comes after them is comment.
_RELATION = re.compile(
    rf"(?:(?P<by>{_BY})|{_OF})(?P<names>(?:(?:[-*_:|`,&\s]|and\b|the (?=\[))*+(?:{_NAME}))+)", re.I
)
_PART = r"\b(?:partial(?:ly)?|partly|parts?|sections?|points?|clauses?)\b"
_IN_PART = re.compile(
    rf"(?:{_PART}|\bnot\b)[^.\n]{{0,30}}?(?:{_BY}|{_OF}|super[sc]eded).*"
    rf"|(?:{_OF})(?:\[[^\]\n]*\](?:\([^)\n]*\))?|[^.\[\n])*?{_PART}.*|super[sc]eded in part.*",
    re.I,
)
_UNFILLED = re.compile(
    rf"(?:{_BY}|{_OF})[-–—*_:|( ]*(?:none|n/a|nothing|null|$(?!\s*[-* ]*(?:{_NAME})))", re.I | re.M
)
_LINK = re.compile(r"\[\[([^\[\]|]+)[^\[\]]*\]\]|\[([^\[\]]*)\](?:\(<?([^()#>]*)[^()]*\))?")
_OVER = re.compile(
    r"^[\W\d_]*(?:super[sc]e+ded|deprecated|rejected|obsolete|withdrawn|retired|replaced"
    r"|accepted[\W\d_]+(?:(?:later|now|then) )?super[sc]e+ded[\W\d_]*$)",
    re.I | re.M,
)
_PROPOSED = re.compile(r"^[\W\d_]*(?:proposed|draft|pending|in review|under review)", re.I | re.M)
_ACCEPTED = re.compile(r"^[\W\d_]*(?:accepted|approved|adopted|decided|implemented|active)", re.I | re.M)
_NOT_CHOSEN = re.compile(r"~~[^~]*~~|^[-*] \[ \].*|^\d+[.)] ", re.M)


def standing(path: PurePosixPath, properties: Mapping[str, Any], text: str) -> Standing | None:
    """None for a document that is no decision record."""
    is_named, is_headed = _NAMED_AS_ONE.search(str(path)), _HEADED_AS_ONE.search(text)
    is_index = path.stem.lower() in ("readme", "index") and _number(path.parent.name) is None
    if is_index or not (is_named or is_headed):
        return None
    preamble = re.split(r"^#+ ", text, maxsplit=1, flags=re.M)[0]
    properties = {**_under_header(preamble), **properties}
    said = (
        _texts(properties.get("status"))
        or _STATUS_SECTION.findall(text)[:1]
        or _STATUS_LINE.findall(text)[:1]
    )
    relations = [
        f"{name} {each}"
        for name, value in properties.items()
        if re.fullmatch(f"{_BY}|{_OF}", name)
        for each in _texts(value)
    ]
    relations += _RELATION_LINE.findall("\n".join([preamble, *_LINKS_SECTION.findall(text)]))
    relations += _RELATION_SECTION.findall(text)
    status, related = (_asserted(each) for each in (said, relations))
    found = Standing(is_over=bool(_OVER.search(status)))
    for relation in _RELATION.finditer(f"{status}\n\n{related}"):
        (found.successors if relation["by"] else found.predecessors).extend(_names(relation["names"]))
    found.is_over |= bool(found.successors)
    is_accepted = _ACCEPTED.search(status)
    found.is_proposed = bool(_PROPOSED.search(status)) and not (is_accepted or found.is_over)
    if found.is_proposed or re.match(r"\W*(?:rejected|withdrawn)", status, re.I):
        found.predecessors = []
    is_record = found.is_over or found.is_proposed or is_accepted or (is_named and is_headed)
    return found if is_record else None


def _under_header(preamble: str) -> dict[str, str]:
    """The only row of a table that has the status as a column. With more, it lists other records."""
    header, row = table.groups() if (table := _TABLE.search(preamble)) else ("", "")
    cells = dict(zip(map(plain_name, header.split("|")), row.split("|"), strict=False))
    status = _asserted([cells.get("status", "")])
    return cells if any(word.search(status) for word in (_OVER, _PROPOSED, _ACCEPTED)) else {}


def _asserted(texts: list[str]) -> str:
    """Without a list's numbers, and what is struck out, left unfilled or said of only a part."""
    return _IN_PART.sub("", _UNFILLED.sub("", _NOT_CHOSEN.sub("", "\n\n".join(texts)[:5000])))


def date_in(text: str) -> str:
    found = _DATE_LINE.search(text)
    return found[1].strip(" |*_") if found else ""


def _texts(value: object) -> list[str]:
    """YAML reads an unquoted `[[link]]` as a list in a list."""
    members = value if isinstance(value, list) else [value]
    names = (each[0] if each and isinstance(each, list) else each for each in members)
    return [str(each) for each in names if isinstance(each, str | int) and each]


def _names(text: str) -> Iterator[str]:
    for name in re.findall(_NAME, text, re.I):
        note, label, address = link.groups("") if (link := _LINK.match(name)) else ("", name, name)
        file = PurePosixPath(unquote(address or note)).name
        yield file if re.search(r"\d|\.md", file) else note or label


def _number(name: str) -> int | None:
    found = re.match(r"[a-z]{0,8}[ #_-]*(\d{1,14}+)(?!-\d\d-\d\d)", name, re.I)
    return int(found[1]) if found else None


def successions(records: Mapping[str, Standing]) -> dict[str, str]:
    """For the path of each superseded record, that of its successor. Either of the two may say so."""
    found: dict[str, str] = {}
    for path, record in records.items():
        found |= {old: path for name in record.predecessors if (old := _resolve(name, path, records))}
    for path, record in records.items():
        if new := next(filter(None, (_resolve(name, path, records) for name in record.successors)), None):
            found[path] = new
    return found


def _resolve(name: str, named_in: str, paths: Collection[str]) -> str | None:
    """By file name, or else by number. A record in the same folder comes first, and doubt finds none."""
    folder, stem, number = PurePosixPath(named_in).parent, name.removesuffix(".md").casefold(), _number(name)
    others = [PurePosixPath(path) for path in paths if path != named_in]
    by_name = [path for path in others if path.stem.casefold() == stem]
    by_number = [path for path in others if number is not None and _number(path.stem) == number]
    found = by_name or by_number
    found = [path for path in found if path.parent == folder] or found
    return str(found[0]) if len(found) == 1 else None
