"""CSV and Excel, in which people's text stays text and none of it is cut off."""

import codecs
import csv
import os
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import zip_longest
from tempfile import TemporaryDirectory
from typing import IO, Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from governance.reports import about
from governance.reports.base import Report, Row
from governance.reports.formats.base import Format

# Excel's cell holds 32,767 UTF-16 units, and a character can take two.
CELL_LENGTH = 16_000
SHEET_ROWS = 1_048_576
CONTINUED = "(continued)"

# Where the list separator is a semicolon or a tab, Excel pays no heed to the quotes around a cell in the
# middle of a line. So a cell can also begin after either, or after a line break, and may open with quotes.
_FORMULA_START = re.compile(r"""\A(?=[\t\r\n])|(?<![^;\t\r\n])(?='|(?:[^\S\t\r\n]|")*[-=+@－＝＋＠])""")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


class Spreadsheet(Format):
    def lines(self, rows: Iterable[Row]) -> Iterator[list[Any]]:
        """A text too long for a cell goes on in the cells below. The first column is never that long."""
        for row in rows:
            cells = [self.cell(row[key]) for key in self.keys]
            lines = map(list, zip_longest(*map(_pieces, cells), fillvalue=""))
            yield next(lines)
            yield from ([CONTINUED, *line[1:]] for line in lines)

    def cell(self, value: Any) -> Any:
        return self.text(value)

    def facts(self) -> dict[str, Any]:
        return about.for_people(self.report) | {"Rows": self.report.row_count}


def _pieces(cell: Any) -> list[Any]:
    if isinstance(cell, str) and len(cell) > CELL_LENGTH:
        return [cell[start : start + CELL_LENGTH] for start in range(0, len(cell), CELL_LENGTH)]
    return [cell]


class Csv(Spreadsheet):
    label, media_type = "CSV", "text/csv; charset=utf-8"

    def __init__(self, report: Report, file: IO[bytes]) -> None:
        super().__init__(report, file)
        # By its byte order mark Excel knows the file for UTF-8.
        self.writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_ALL)

    def write(self, rows: Iterable[Row]) -> None:
        self._write_line(column.label for column in self.report.columns)
        for line in self.lines(rows):
            self._write_line(line)

    def end(self, seal: str) -> None:
        facts = [f"{label}: {self.text(value)}" for label, value in self.facts().items()]
        self._write_line(["# " + " | ".join([*facts, seal])])

    def _write_line(self, cells: Iterable[str]) -> None:
        self.writer.writerow([_FORMULA_START.sub("'", cell) for cell in cells])


class _Sheet(Worksheet):  # type: ignore[misc]
    @staticmethod
    def _escape_control_characters(data: str) -> str:
        """XlsxWriter's own misses look-alikes that overlap, so `_x0041_x0042_` would come back changed."""
        return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", data)


class Xlsx(Spreadsheet):
    label, media_type = "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

    def write(self, rows: Iterable[Row]) -> None:
        # The folder takes the sheets' drafts with it, however the writing ends.
        with TemporaryDirectory() as drafts:
            self.book = Workbook(self.file, {"constant_memory": True, "tmpdir": drafts, "use_zip64": True})
            self.book.set_properties({"title": self.report.title})
            self.number = self.book.add_format({"valign": "top", "align": "left"})
            self.bold = self.book.add_format({"valign": "top", "bold": True, "text_wrap": True})
            # With the quote prefix, a text stays text even when someone edits its cell.
            self.words = self.book.add_format({"valign": "top", "text_wrap": True, "quote_prefix": True})
            self.time = self.book.add_format({"valign": "top", "num_format": "yyyy-mm-dd hh:mm:ss"})
            sheet, number = self._new_sheet(), 0
            for line in self.lines(rows):
                number += 1
                if number == SHEET_ROWS:
                    sheet, number = self._new_sheet(), 1
                self._write_line(sheet, number, line)
            self._write_about()
            self.book.close()

    def end(self, seal: str) -> None:
        """The seal is the zip's comment. The zip ends with that comment's length."""
        self.file.seek(-2, os.SEEK_END)
        self.file.write(len(seal).to_bytes(2, "little") + seal.encode())

    def cell(self, value: Any) -> Any:
        # Excel's calendar is right from March 1900 on.
        if isinstance(value, datetime) and value.year > 1900:
            return value.astimezone(self.zone).replace(tzinfo=None, microsecond=0)
        return value if type(value) is int else self.text(value)

    def _new_sheet(self) -> Worksheet:
        number = len(self.book.worksheets()) + 1
        sheet = self.book.add_worksheet(self.report.title + f" {number}" * (number > 1), _Sheet)
        for index, column in enumerate(self.report.columns):
            sheet.set_column(index, index, column.width + 2)
            sheet.write_string(0, index, column.label, self.bold)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, SHEET_ROWS - 1, len(self.keys) - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
        return sheet

    def _write_line(self, sheet: Worksheet, number: int, line: list[Any]) -> None:
        for index, cell in enumerate(line):
            if isinstance(cell, datetime):
                sheet.write_datetime(number, index, cell, self.time)
            elif isinstance(cell, int):
                sheet.write_number(number, index, cell, self.number)
            elif cell:
                sheet.write_string(number, index, cell, self.words)

    def _write_about(self) -> None:
        sheet = self.book.add_worksheet("About", _Sheet)
        sheet.set_column(0, 0, 20)
        sheet.set_column(1, 1, 80)
        for number, (label, value) in enumerate(self.facts().items()):
            self._write_line(sheet, number, [label, self.text(value)])
