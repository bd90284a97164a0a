"""CSV, workbooks and JSON Lines: a memory for each row."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from cerebro.errors import Invalid, suggestion
from sources.reading import values
from sources.reading.sections import Document, Options, Section, Unreadable

# For each field, the names of the columns that hold it, the likeliest first.
COLUMNS = {
    "title": ("title", "question", "name", "summary", "term"),
    "content": ("content", "answer", "body", "text", "description", "definition", "notes"),
    "id": ("id", "key"),
    "tags": ("tags", "labels", "keywords"),
    "type": ("knowledge type id", "knowledge type"),
    "authority": ("authority",),
    "date": ("occurred at", "date", "created at", "created"),
    "expires": ("expires at", "expires"),
    "url": ("url", "link", "references"),
    "metadata": ("metadata",),
    "subject": ("subject",),
    "scope": ("scope",),
}
# How far down the header may be.
HEADER_WITHIN = 30
_NO_HEADER = (
    "No row names a title column and a content column. Call them 'title' and 'content', "
    "or name yours, as in title=Topic and content=Details (--column)."
)

csv.field_size_limit(2**31 - 1)  # A long cell is refused as a row, not as a file.


def column_map(pairs: Iterable[str]) -> dict[str, str]:
    """From entries such as "title=Topic"."""
    columns = {}
    for pair in filter(str.strip, pairs):
        field, _, column = (part.strip() for part in pair.partition("="))
        if field.lower() not in COLUMNS or not column:
            advice = f"Write FIELD=COLUMN, where FIELD is one of: {', '.join(COLUMNS)}."
            raise Invalid(advice + (suggestion(field, COLUMNS) if column else ""), field="columns")
        columns[field.lower()] = column
    return columns


def read_csv(text: str, options: Options) -> Document:
    for delimiter in ",;\t|":
        with suppress(csv.Error):
            if _header(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), options):
                break
    else:
        raise Unreadable(_NO_HEADER)
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise Unreadable(f"Row {len(rows) + 1} has a quotation mark out of place: {error}.") from None
    document = Document()
    _add_table(document, rows, options)
    return document


def read_workbook(data: bytes, options: Options) -> Document:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in shown
        }
    except CalamineError as error:
        raise Unreadable(f"It is not a workbook that can be opened: {error}.") from None
    document = Document()
    for name, rows in sheets.items():
        if _header(rows, options):
            _add_table(document, rows, options, f"sheet {name}, ")
        elif rows:
            document.notes.append(f"The sheet {name} has no title and content columns, and was left out.")
    if not any(_header(rows, options) for rows in sheets.values()):
        raise Unreadable(_NO_HEADER)
    return document


def read_json_lines(text: str, options: Options) -> Document:
    document = Document()
    unread: dict[str, None] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            names, cells = list(record), list(record.values())
        except ValueError, TypeError, AttributeError, RecursionError:
            document.failures.append((f"line {number}", "It is not one JSON object on one line."))
            continue
        places = _places(names, options)
        _require_meant(places, options)
        unread |= dict.fromkeys(_unread(names, places))
        _add_row(document, f"line {number}", {field: cells[at] for field, at in places.items()}, options)
    _note_unread(document, list(unread))
    return document


def _places(names: Sequence[object], options: Options) -> dict[str, int]:
    """For each field that these columns have, the position of its column."""
    plain = [values.plain_name(name) for name in names]
    chosen = {field: values.plain_name(column) for field, column in options.columns.items()}
    places = {}
    for field, usual in COLUMNS.items():
        wanted = [chosen[field]] if field in chosen else [n for n in usual if n not in chosen.values()]
        if name := next((name for name in wanted if name in plain), None):
            places[field] = plain.index(name)
    return places


def _header(rows: Iterable[Sequence[object]], options: Options) -> tuple[int, dict[str, int]] | None:
    for at, row in enumerate(islice(rows, HEADER_WITHIN)):
        if (places := _places(row, options)).keys() >= {"title", "content"}:
            return at, places
    return None


def _require_meant(places: dict[str, int], options: Options) -> None:
    """A topic that was taken for a person would withhold its rows, and the reverse would not."""
    if "subject" in places and "subject" not in options.columns:
        raise Unreadable(
            "Its column 'subject' could hold a topic, or the person that a row is about. "
            "Say which: title=subject or tags=subject, or else subject=subject (--column)."
        )


def _unread(names: Sequence[object], places: dict[str, int]) -> Iterator[str]:
    return (name for at, each in enumerate(names) if at not in places.values() and (name := _text(each)))


def _note_unread(document: Document, names: list[str]) -> None:
    if names:
        document.notes.append(f"Columns that were not read: {', '.join(names)[:500]}.")


def _add_table(document: Document, rows: Sequence[Sequence[Any]], options: Options, sheet: str = "") -> None:
    header = _header(rows, options)
    assert header
    top, places = header
    if missing := [column for field, column in options.columns.items() if field not in places]:
        raise Unreadable(f"It has no column '{missing[0]}'.")
    _require_meant(places, options)
    # A spreadsheet pads its header with empty cells, to the width of the longest row.
    used = {at for row in rows[top + 1 :] for at, cell in enumerate(row) if _text(cell)}
    names = [_text(name) or (f"number {at + 1}" if at in used else "") for at, name in enumerate(rows[top])]
    _note_unread(document, list(_unread(names, places)))
    for number, row in enumerate(rows[top + 1 :], start=top + 2):
        where = f"{sheet}row {number}"
        if any(map(_text, row[len(rows[top]) :])):
            document.failures.append(
                (where, "It has more cells than the header. Put quotes around its text.")
            )
        elif any(map(_text, row)) and row != rows[top]:
            _add_row(document, where, {f: row[at] for f, at in places.items() if at < len(row)}, options)


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).replace("\r\n", "\n").strip()


def _add_row(document: Document, where: str, cells: dict[str, Any], options: Options) -> None:
    text = {field: _text(cells.get(field)) for field in COLUMNS}
    try:
        for field in ("title", "content"):
            if not text[field] or isinstance(cells[field], dict | list):
                raise Unreadable(f"It has no {field}.")
        if text["scope"].lower() == "private":
            raise Unreadable("It is marked private, and what is imported is always shared.")
        links = cells.get("url")
        fields: dict[str, Any] = {
            "tags": values.tags(cells["tags"] if isinstance(cells.get("tags"), list) else text["tags"]),
            "knowledge_type_id": text["type"],
            "authority": text["authority"].lower(),
            "occurred_at": text["date"] and values.moment(text["date"], options.dates),
            "expires_at": text["expires"] and values.moment(text["expires"], options.dates),
            "references": links if isinstance(links, list) else text["url"] and [{"url": text["url"]}],
            "metadata": cells.get("metadata") if isinstance(cells.get("metadata"), dict) else {},
            "subject": text["subject"],
        }
    except Unreadable as problem:
        document.failures.append((where, str(problem)))
    else:
        title = " ".join(text["title"].split())
        document.sections.append(Section(text["id"] or title, where, title, text["content"], fields=fields))
