"""Makes reports over REST, and reads each format back with a reader that did not write it."""

import csv
import io
import json
import re
from datetime import datetime
from html.parser import HTMLParser
from zoneinfo import ZoneInfo

from python_calamine import CalamineWorkbook

from governance.reports import REPORTS
from ledger import verify

FORMATS = ("csv", "xlsx", "jsonl", "html")
ZONE = ZoneInfo("Europe/Paris")


def download(member, name, format, **filters):
    response = member.get(f"reports/{name}", format=format, **filters)
    assert response.status_code == 200, response.content
    return response.getvalue()


def documents(member, name, **filters):
    return [json.loads(line) for line in download(member, name, "jsonl", **filters).decode().splitlines()]


def rows(member, name, **filters):
    return documents(member, name, **filters)[:-1]


def about(member, name, **filters):
    return documents(member, name, **filters)[-1]["about"]


def column(member, name, key, **filters):
    return [row[key] for row in rows(member, name, **filters)]


def refusal(member, name, **filters):
    response = member.get(f"reports/{name}", **filters)
    error = response.json()["error"]
    return response.status_code, error["code"], error["field"]


def verdict(path, *options):
    """The exit status of `cerebro verify`."""
    try:
        verify.main([str(path), *options])
    except SystemExit as ending:
        return ending.code


def csv_lines(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def sheets(data):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }


class Table(HTMLParser):
    def __init__(self, data):
        super().__init__()
        self.lines, self.in_cell = [], False
        self.feed(data.decode())

    def handle_starttag(self, tag, attributes):
        if tag == "tr":
            self.lines.append([])
        elif tag in ("td", "th"):
            self.lines[-1].append("")
            self.in_cell = True

    def handle_endtag(self, tag):
        self.in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        if self.in_cell:
            self.lines[-1][-1] += data


def table(member, name, format, **filters):
    """The rows as a person in Paris would read them, each by column key."""
    columns = REPORTS[name].columns
    keys = [each.key for each in columns]
    if format == "jsonl":
        found = rows(member, name, **filters)
        assert all(list(row) == keys for row in found)
        return [{key: _read(value) for key, value in row.items()} for row in found]
    data = download(member, name, format, **filters)
    match format:
        case "csv":
            labels, *lines, _ = csv_lines(data)
        case "xlsx":
            labels, *lines = sheets(data)[REPORTS[name].title]
        case "html":
            labels, *lines = Table(data).lines
    assert labels == [each.label for each in columns]
    return [dict(zip(keys, map(_read, line), strict=True)) for line in lines]


def _read(value):
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return f"{value:g}"
        case datetime():
            return str(value.replace(tzinfo=ZONE))
        case str() if re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|\+00:00)", value):
            return str(datetime.fromisoformat(value).astimezone(ZONE))
        case list():
            return "\n\n".join(map(_read, value))
        case dict():
            return "\n".join(
                f"{k}: {json.dumps(v) if type(v) is list else _read(v)}" for k, v in value.items()
            )
    return value
