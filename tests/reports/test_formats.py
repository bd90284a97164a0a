"""People's text stays text, and whole."""

import csv
import io
import re

import openpyxl
import pytest

from governance.reports.formats import spreadsheets
from memories.models import Memory
from tests.reports.helpers import FORMATS, Table, column, csv_lines, download, sheets, table

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "\r=1+1", "\n=1+1", " =1+1", "＝1+1", "'quoted"]
AWKWARD = [
    'Ça, "déjà" vu; 東京 🙂\r\nnext\nline ',
    "bell\x07 escape\x1b feed\x0c \ufffe \u2028 end",
    "_x0041_x0042_ and _x0041\x01",
    "<r><t>rich</t></r>",
    "{=SUM(A1)} https://example.org/ 007",
]


def save_all(world, texts):
    for number, text in enumerate(texts):
        world.writer.save(text, title=f"Text {number}")


def contents(world, format):
    return [row["content"] for row in table(world.auditor, "knowledge", format)]


def test_a_formula_stays_text(world):
    save_all(world, FORMULAS)
    assert all(cell.startswith("'") for cell in contents(world, "csv"))
    assert contents(world, "xlsx") == contents(world, "jsonl") == FORMULAS
    sheet = openpyxl.load_workbook(io.BytesIO(download(world.auditor, "knowledge", "xlsx"))).active
    assert {(cell.data_type, cell.quotePrefix) for cell in sheet["J"][1:]} == {("s", True)}


def test_no_list_separator_starts_a_formula_inside_a_csv_cell(world):
    texts = FORMULAS + [f"a{cut}{start}" for cut in ";\t\n\r" for start in ("=1+1;", '"=1+1"', " @A1", "'")]
    save_all(world, texts)
    text = download(world.auditor, "knowledge", "csv").decode("utf-8-sig")
    for separator in ",;\t":
        cells = [
            cell for line in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in line
        ]
        assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []
    assert [re.sub(r"(^|[;\t\r\n])'", r"\1", cell) for cell in contents(world, "csv")] == texts


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
def test_every_character_comes_back(world, format):
    save_all(world, AWKWARD)
    assert contents(world, format) == AWKWARD


def test_csv_tells_excel_its_encoding_once(world):
    save_all(world, ["Café", "Thé"])
    text = download(world.auditor, "knowledge", "csv").decode()
    assert text.rindex("\ufeff") == 0


def test_the_page_shows_markup_and_unseen_characters_as_text(world):
    script = "</td><script>alert(1)</script><!--"
    mid = world.writer.save(f"{script} bell\x07 \u202eback\r", title=script, tags=[script])
    world.writer.call("update", mid=mid, title="Plain", reason=script)
    page = download(world.auditor, "changes", "html")
    assert b"<script" not in page
    saved, corrected = table(world.auditor, "changes", "html")
    assert saved["after"].endswith(f'tags: ["{script}"]\ncontent: {script} bellU+0007 U+202Eback\r')
    assert (corrected["before"], corrected["reason"]) == (f"title: {script}", script)


def test_a_title_cannot_pass_for_another_field(world):
    world.writer.save("The depot is in Lyon.", title="Depot\nauthority: policy")
    [row] = table(world.auditor, "changes", "csv")
    assert row["after"].startswith('title: "Depot\\nauthority: policy"\n')


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_text_too_long_for_a_cell_goes_on_below(world, format):
    text = "Faces " + "🙂" * (2 * spreadsheets.CELL_LENGTH - 6) + "=1+1"
    save_all(world, [text, "The next one."])
    found = table(world.auditor, "knowledge", format)
    assert [row["seq"] == spreadsheets.CONTINUED for row in found] == [False, True, True, False]
    pieces = [row["content"] for row in found[:3]]
    assert max(len(piece.encode("utf-16-le")) // 2 for piece in pieces) <= 32_767
    assert "".join(pieces) == (text.replace("=", "'=") if format == "csv" else text)


def test_rows_too_many_for_a_sheet_go_on_in_the_next(world, monkeypatch):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 3)
    save_all(world, [f"Depot {number} is open." for number in range(5)])
    *parts, _ = sheets(download(world.auditor, "knowledge", "xlsx")).values()
    assert [[line[8] for line in part] for part in parts] == [
        ["Title", "Text 0", "Text 1"],
        ["Title", "Text 2", "Text 3"],
        ["Title", "Text 4"],
    ]


def test_metadata_is_verbatim_and_times_at_the_calendars_ends_are_written(world):
    world.writer.save(
        "Long ago.", occurred_at="0001-01-01", expires_at="9999-12-31", metadata={"z": 1, "a": 2}
    )
    [details] = column(world.auditor, "knowledge", "details")
    assert details["metadata"] == Memory.objects.get(organization=world.organization).metadata
    for format in FORMATS:
        [row] = table(world.auditor, "changes", format, since="0001-01-01", until="9999-12-31")
        assert "expires_at: 9999-12-29" in row["after"]


def test_each_format_names_its_filters_and_ledger_position(story):
    def made(format):
        filters = {"since": "2026-03-04", "domain": "north", "actor": story.steward.name}
        return download(story.auditor, "changes", format, **filters), story.entries.reverse()[1]

    def facts(entry):
        return {
            "From": "2026-03-04 00:00:00+01:00",
            "Domains": "north",
            "Changed by": story.steward.name,
            "Made by": story.auditor.name,
            "Ledger position": str(entry.seq),
            "Chain value": entry.chain,
        }.items()

    data, entry = made("csv")
    [last] = csv_lines(data)[-1]
    assert all(f"| {label}: {value} |" in last for label, value in facts(entry))
    data, entry = made("xlsx")
    assert facts(entry) <= dict(sheets(data)["About"]).items()
    data, entry = made("html")
    assert all(f"<dt>{label}</dt><dd>{value}</dd>" in data.decode() for label, value in facts(entry))
    assert len(Table(data).lines) == 2
