from collections.abc import Iterable

from pydantic_core import to_json

from governance.reports import about
from governance.reports.base import Row
from governance.reports.formats.base import Format

# JSON allows these in a string, but some readers of lines end a line at them.
_LINE_ENDS = {each.encode(): rb"\u%04x" % ord(each) for each in "\x85\u2028\u2029"}


class JsonLines(Format):
    label, media_type = "JSON Lines", "application/jsonl"

    def write(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._line({key: None if row[key] == "" else row[key] for key in self.keys})

    def end(self, seal: str) -> None:
        self._line({"about": about.for_seal(self.report), "seal": seal})

    def _line(self, document: Row) -> None:
        line = to_json(document)
        for end, escaped in _LINE_ENDS.items():
            line = line.replace(end, escaped)
        self.file.write(line + b"\n")
