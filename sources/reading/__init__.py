"""From a file's bytes to its sections. Nothing here knows the database."""

import io
import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import PurePosixPath

from sources.reading import markdown, tables
from sources.reading.sections import Document, Options, Unreadable

_TEMPLATE = re.compile(r"(?:\A|/)(?:[\d _.-]*templates/|(?:m?adr|[\d _.-])*template\.\w+\Z)", re.I)
# A quotation must say MAX_SIZE, not MAX\_SIZE.
_AS_WRITTEN = {"escape_underscores": False, "escape_asterisks": False}
_HASHED = re.compile(
    r"(?P<code>^```[\s\S]*?(?:^```$|\Z))"
    # The converter is told to close real headings: "# Desks #".
    r"|^(?P<heading>[ >*+\d.-]*(?P<marks>#{1,6}) .*) (?P=marks)$"
    r"|^(?=#{1,6}[ \xa0])",
    re.M,
)


def decoded(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"Its encoding is not UTF-8 (line {line}). Save it as UTF-8.") from None
    if "\0" in text:
        raise Unreadable("It holds NUL bytes, so its encoding is not UTF-8. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _with_true_headings(text: str) -> str:
    """A paragraph such as "# of desks" is escaped."""
    return _HASHED.sub(lambda found: found["code"] or found["heading"] or "\\", text)


def _converted(path: PurePosixPath, data: bytes, options: Options) -> Document:
    if not find_spec("markitdown"):
        raise Unreadable("HTML, PDF and Word need the converter: install cerebro[documents].")
    from markitdown import DocumentConverter, StreamInfo, converters

    kind: dict[str, type[DocumentConverter]] = {
        ".pdf": converters.PdfConverter,
        ".docx": converters.DocxConverter,
    }
    converter = kind.get(path.suffix.lower(), converters.HtmlConverter)()
    if path.suffix.lower() not in kind:
        data = decoded(data).encode()
    try:
        result = converter.convert(
            io.BytesIO(data), StreamInfo(charset="utf-8"), heading_style="atx_closed", **_AS_WRITTEN
        )
    except Exception as error:  # Each format's library has errors of its own.
        raise Unreadable(f"It could not be converted: {error}") from None
    if not result.markdown.strip():
        raise Unreadable("It has no text. A scan needs text recognition first.")
    if path.suffix.lower() == ".pdf":  # Its text is not marked up: "# of desks" is no heading.
        return markdown.read_plain(path, result.markdown.replace("\f", "\n"))
    return markdown.read(path, _with_true_headings(result.markdown), options, title=result.title or "")


_READERS: dict[str, Callable[[PurePosixPath, bytes, Options], Document]] = {
    suffix: reader
    for suffixes, reader in [
        (".md .markdown .mdx", lambda path, data, options: markdown.read(path, decoded(data), options)),
        (".txt", lambda path, data, options: markdown.read_plain(path, decoded(data))),
        (".csv .tsv", lambda path, data, options: tables.read_csv(decoded(data), options)),
        (".jsonl .ndjson", lambda path, data, options: tables.read_json_lines(decoded(data), options)),
        (".xlsx .xls .ods", lambda path, data, options: tables.read_workbook(data, options)),
        (".html .htm .pdf .docx", _converted),
    ]
    for suffix in suffixes.split()
}
SUFFIXES = tuple(_READERS)


def why_skipped(path: str) -> str:
    if PurePosixPath(path).suffix.lower() not in _READERS:
        return "This kind of file is not read."
    return "It is a template." if _TEMPLATE.search(path) else ""


def read(path: str, data: bytes, options: Options) -> Document:
    name = PurePosixPath(path)
    return _READERS[name.suffix.lower()](name, data, options)
