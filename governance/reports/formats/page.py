import re
from collections.abc import Iterable
from datetime import datetime
from html import escape
from typing import Any

from django.template.loader import render_to_string

from governance.reports import about
from governance.reports.base import Row
from governance.reports.formats.base import Format

_OFFSET = re.compile(r"[-+][\d:]+$")
# Both in characters.
GUTTER, KEPT_ON_ONE_SHEET = 6, 1000
# What would be invisible on paper, or would turn the text after it round.
_UNSEEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


class PrintedPage(Format):
    """One file that loads nothing and runs nothing."""

    label, media_type = "Web page", "text/html; charset=utf-8"

    def write(self, rows: Iterable[Row]) -> None:
        widths = {column.label: column.width + GUTTER for column in self.report.columns}
        self._render(
            "start",
            facts={label: self.text(value) for label, value in about.for_people(self.report).items()},
            columns=[(label, 100 * width / sum(widths.values())) for label, width in widths.items()],
        )
        # A template for each row would take several times as long as all the rest.
        for row in rows:
            cells = "".join(f"<td>{self._markup(row[key])}</td>" for key in self.keys)
            start = '<tr class="long">' if len(cells) > KEPT_ON_ONE_SHEET else "<tr>"
            self.file.write(f"{start}{cells}</tr>\n".encode())

    def end(self, seal: str) -> None:
        self._render("end", seal=seal)

    def _render(self, part: str, **context: Any) -> None:
        page = render_to_string(f"governance/reports/{part}.html", {"report": self.report, **context})
        self.file.write(page.encode())

    def _markup(self, value: Any) -> str:
        if isinstance(value, datetime):
            return _OFFSET.sub(r"<wbr>\g<0>", self.text(value))
        if isinstance(value, dict):
            fields = (f"<b>{name}:</b> {_shown(self.field(name, each))}" for name, each in value.items())
            return "\n".join(fields)
        return "\n\n".join(map(self._markup, value)) if isinstance(value, list) else _shown(self.text(value))


def _shown(text: str) -> str:
    # A parser would read a bare carriage return as a line feed.
    escaped = escape(text).replace("\r", "&#13;")
    return _UNSEEN.sub(lambda match: f"<kbd>U+{ord(match[0]):04X}</kbd>", escaped)
