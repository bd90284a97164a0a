"""The formats, each written once for all reports."""

from governance.reports.formats.base import Format
from governance.reports.formats.lines import JsonLines
from governance.reports.formats.page import PrintedPage
from governance.reports.formats.spreadsheets import Csv, Xlsx

FORMATS: dict[str, type[Format]] = {"csv": Csv, "xlsx": Xlsx, "jsonl": JsonLines, "html": PrintedPage}
