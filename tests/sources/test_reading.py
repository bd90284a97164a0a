import io
from datetime import date

import openpyxl
import pytest

from sources import reading
from sources.reading.decisions import successions
from sources.reading.sections import Options, Unreadable
from tests.sources.helpers import LEAVE


def read(name, text, **options):
    return reading.read(name, text if isinstance(text, bytes) else text.encode(), Options(**options))


def texts(name, text, **options):
    return [(section.title, section.content) for section in read(name, text, **options).sections]


@pytest.mark.parametrize(
    "text",
    [LEAVE, LEAVE.replace("# ", "#\xa0"), "\ufeff" + LEAVE.replace("\n", "\r\n"), "---\nx: 1\n---\n" + LEAVE],
)
def test_each_section_is_titled_by_its_heading_path(text):
    assert texts("a.md", text) == [
        ("Leave", "Everyone has 25 days of leave."),
        ("Leave › Sickness", "Tell your manager before ten."),
        ("Leave › Parents", "Parents get 16 weeks."),
    ]


def test_code_is_left_alone_and_comments_are_left_out():
    code = "```sh\n# Not a heading\n[[x]] <!-- kept -->\n```"
    text = f"## *Set* up\n### Run\n{code}\n<!--\n## Hidden\nSecret\n-->"
    assert texts("ops/index.md", text) == [("ops › Set up › Run", code)]


def test_a_vault_note():
    text = "---\ntags: [trips]\ndate: 5 March 2024\nby: Ada\n---\nSee [[Kyoto|the city]]. #japan ![[a.png]]"
    [section] = read("Trip.md", text).sections
    assert (section.title, section.content) == ("Trip", "See the city. #japan")
    assert section.fields["tags"] == ["trips", "japan"]
    assert section.fields["occurred_at"] == "2024-03-05T00:00:00"
    assert section.fields["metadata"]["links"] == ["Kyoto"]


@pytest.mark.parametrize("text", ["", "---\ntags: [a]\n---\n", "---\nd: {{date}}\n---\n## A\n![[B.base]]"])
def test_front_matter_headings_and_embeds_are_no_memory(text):
    assert texts("a.md", text) == []


PICTURE = "data:image/png;base64," + "iVBORw0KGgo" * 4000


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("HR " + "0a" * 16 + ".md", "# HR\n# Leave\n25 days.", [("HR › Leave", "25 days.")]),
        ("a.md", f"See ![map]({PICTURE})\n\n[1]: <{PICTURE}>", [("a", "See ![map]()\n\n[1]: <>")]),
        ("a.md", "Plan\n%%\n" + "stroke\n" * 4000 + "%%", [("a", "Plan")]),
        ("a.md", "Call Ada.\n---\nThen Bob.\n---", [("a", "Call Ada.\n---\nThen Bob.\n---")]),
        ("a.md", "## Sign it.\n## Wait\nA day.", [("a › Sign it.", "Sign it."), ("a › Wait", "A day.")]),
        ("a.md", "Take rows[[1]].", [("a", "Take rows[[1]].")]),
        ("a.html", "<p>MAX_SIZE is 2 * 3.</p>", [("a", "MAX_SIZE is 2 * 3.")]),
        ("a.html", "<ul><li><h3>Desks</h3></li></ul>", [("a", "* ### Desks")]),
    ],
    ids=["Notion", "Google Docs", "Excalidraw", "rule", "step", "index", "escapes", "card"],
)
def test_text_is_kept_as_its_writer_meant_it(name, text, expected):
    assert texts(name, text) == expected


def test_a_pdf_is_plain_text():
    pdf = b"""%PDF-1.1
    1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
    2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
    3 0 obj <</Type/Page/MediaBox[0 0 300 99]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>> endobj
    4 0 obj <</Length 46>> stream\nBT /F 9 Tf 9 50 Td (# of desks: 40) Tj ET\nendstream endobj
    5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
    trailer
    <</Root 1 0 R>>
    """
    assert texts("a.pdf", pdf.replace(b"\n    ", b"\n")) == [("a", "# of desks: 40")]


def test_what_is_left_out_is_named():
    assert "line 3." in read("a.md", "## A\nText.\n## No dogs\n## C\n### D\nText.").notes[0]
    assert read("a.csv", "title,content,,\nA,Up to 1,000,\n").notes[0].endswith(": number 3.")


def test_tags_may_be_parted_by_spaces():
    assert read("a.md", "---\ntags: hr leave\n---\nText.").sections[0].fields["tags"] == ["hr", "leave"]


def test_a_column_named_subject_is_never_guessed():
    table = "Subject,Question,Answer\nBilling,When?,Monthly."
    for name, text in ("a.csv", table), ("a.jsonl", '{"subject": "Billing", "title": "A", "text": "B"}'):
        with pytest.raises(Unreadable, match="a topic, or the person"):
            read(name, text)
        assert read(name, text, columns={"subject": "subject"}).sections[0].fields["subject"] == "Billing"
        assert not read(name, text, columns={"tags": "subject"}).sections[0].fields["subject"]


@pytest.mark.parametrize("zone", ["GMT+1", "(GMT+1)", "UTC+01:00", "GMT+0100 (Central European Time)"])
def test_a_zone_ahead_of_gmt_is_ahead(zone):
    [row] = read("a.csv", f"title,content,date\nA,a,5 March 2024 3:04 PM {zone}").sections
    assert row.fields["occurred_at"] == "2024-03-05T15:04:00+01:00"


def test_a_very_long_text_is_cut_between_paragraphs_and_loses_nothing():
    paragraphs = [f"Paragraph {number} " + "word " * 200 + "ends." for number in range(300)]
    parts = [content for _, content in texts("a.txt", "\n\n".join(paragraphs))]
    assert max(map(len, parts)) < 21_000
    assert "\n\n".join(parts).split("\n\n") == paragraphs


@pytest.mark.parametrize(
    "text",
    [
        "title,content\nRefunds,14 days\n",
        '\ufeff"TITLE";" Content "\r\n\r\n;\r\nRefunds;14 days\r\n',
        "Our FAQ, 2024\n\nQuestion\tAnswer\nRefunds\t14 days",
    ],
)
def test_a_table_as_people_save_it(text):
    assert texts("a.csv", text) == [("Refunds", "14 days")]


def test_workbooks_json_lines_and_mapped_columns():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Our FAQ"], [], ["Topic", "Body", "Date"], ["Refunds", 14, date(2024, 2, 1)]):
        book.active.append(row)
    book.save(file)
    [row] = read("a.xlsx", file.getvalue(), columns={"title": "topic"}).sections
    assert (row.content, row.where, row.fields["occurred_at"][:10]) == (
        "14",
        "sheet Sheet, row 4",
        "2024-02-01",
    )
    lines = read("a.jsonl", '{"Title": "A", "content": "B", "tags": ["c"]}\n\n[1]\n{"title": "D"}')
    assert [section.fields["tags"] for section in lines.sections] == [["c"]]
    assert [where for where, _ in lines.failures] == ["line 3", "line 4"]


def test_a_date_is_never_guessed():
    text = "title,content,date\nA,a,01/02/2024\nB,b,13/02/2024\nC,c,March 2024\n"
    assert [where for where, _ in read("a.csv", text).failures] == ["row 2", "row 4"]
    days = [each.fields["occurred_at"][:10] for each in read("a.csv", text, dates="day-first").sections]
    assert days == ["2024-02-01", "2024-02-13"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.md", "Café".encode("cp1252"), "not UTF-8"),
        ("a.md", "Text".encode("utf-16-le"), "not UTF-8"),
        ("a.csv", b"a,b\n1,2", "title column"),
        ("a.csv", b'title,content\nA,"open\nB,b', "Row 2 has a quotation mark"),
        ("a.xlsx", b"no", "not a workbook"),
        ("a.docx", b"no", "could not be converted"),
    ],
)
def test_a_bad_file_names_its_cause(name, data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(name, data)


def test_html_is_converted():
    assert texts("a.html", "<h1>Café</h1><h2>Hours</h2><p>From nine.</p>") == [("Café › Hours", "From nine.")]


def test_a_converted_paragraph_is_no_heading_for_starting_with_a_hash():
    page = "<h1>Office</h1><p># of desks: 40</p><pre># a comment</pre>"
    assert texts("a.html", page) == [("Office", "\\# of desks: 40\n\n```\n# a comment\n```")]


OLD, NEW = "adr/0001-use-mysql.md", "adr/0002-use-postgres.md"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Status\n\nSuperceded by [2. Use Postgres](0002-use-postgres.md)", "## Status\nAccepted"),
        ("## Status\nAccepted\n\nSuperseded by ADR-2", "Status: accepted"),
        ("Status\n------\nSUPERSEDED on 2024-03-05 by ADR 0002", "Status: accepted"),
        ("* Status: superseded by [ADR-0002](./0002-renamed.md)", "* Status: accepted"),
        ("**Status:** Superseded by [ADR-0002][next]", "**Status**: Accepted"),
        ("| Status | Replaced by 0002-use-postgres.md |", "| Status | Accepted |"),
        ('---\nstatus: "superseded by ADR-0002"\n---', "---\nstatus: accepted\n---"),
        ("---\nstatus: superseded\nsuperseded_by: [[0002-use-postgres]]\n---", "Status: accepted"),
        ("**Superseded by [ADR 2](0002-use-postgres.md).** Kept for history.", "Status: accepted"),
        ("## Status\nSuperseded by:\n\n- ADR002", "**Date:** 2024-03-05. **Status:** accepted."),
        ("| Date | Status | By |\n|-|-|-|\n| 2024-03-05 | Superseded by ADR-2 | Ann |", "Status: accepted"),
        ("## 1. Status\nSuperseded, see the [new plan](0002-use-postgres.md)", "Status: accepted"),
        ("Status: deprecated in favor of RFC-2", "Status: accepted"),
        ("> **Note:** This ADR is superseded by ADR-2.\n\nStatus: accepted", "Status: accepted"),
        ("## Status\nAccepted\n## Superseded by\n\n- ADR-2", "Status: accepted"),
        ("Status: accepted, later superseded", "Status: accepted\n## Supersedes\nADR-1"),
        ("Status: accepted", "---\nstatus: accepted\nsupersedes: [1]\n---"),
        ("Status: deprecated", "Status: accepted\n## Links\n* Supersedes [ADR-1](0001-use-mysql.md)"),
    ],
)
def test_the_ways_of_saying_superseded(old, new):
    assert linked(old, new) == {OLD: NEW}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Status\nAccepted\n\nAmended by [2](0002-use-postgres.md)", "Status: accepted"),
        ("## Status\nAccepted, partially superseded by ADR-2", "Status: accepted"),
        ("## Status\nAccepted\n\n- **Superseded by:** None\n- Superseded by: -", "Status: accepted"),
        ("| Status | Accepted |\n|-|-|\n| Superseded by | None |", "Status: accepted\n## Supersedes\nNone"),
        ("| Status | Superseded by |\n|-|-|\n| Accepted | |", "Status: accepted"),
        ("## Status\nAccepted\n## Superseded by\n\nN/A", "Status: accepted\n## Replaces\n\n1 cron job"),
        ("Status: accepted. Replaced the old plan.", "Status: accepted\n## Supersedes\n1. The wiki page"),
        ("Status: accepted, and v1 is deprecated by 2027.", "Status: accepted\nNote: replaces 1 old script."),
        ("Status: accepted; points 2 and 4 superseded by ADR-2", "Status: accepted"),
        ("Status: accepted", "Status: accepted\n**Supersedes:** ADR-001, section 2"),
        ("Status: accepted", "Status: accepted\nSupersedes: nothing, but builds on [1](0001-use-mysql.md)"),
        ("Status: accepted", "## Status\nProposed\n\nSupersedes ADR-1"),
        ("Status: accepted <!-- superseded by ADR-2 -->", "Status: accepted\n## Why\nReplaces 1 server."),
        ("---\nstatus: accepted\nsuperseded_by: null\n---", "---\nstatus: accepted\nsupersedes: []\n---"),
    ],
)
def test_what_supersedes_nothing(old, new):
    assert linked(old, new) == {}
    assert not read(OLD, old).standing.is_over


def test_a_log_of_decisions_does_not_end_with_its_first_row():
    log = "| Decision | Status |\n|-|-|\n| Use MySQL | Superseded |\n| Use PostgreSQL | Accepted |"
    assert read("decisions.md", log).standing is None


def test_percent_signs_far_apart_hide_nothing():
    assert "Keep" in str(texts("a.md", "Write %% for one. " + "Keep this. " * 2000 + "So does %% here."))


def linked(old, new):
    body = "\n\n## Context\n\nWe need a database.\n"
    return successions({path: read(path, text + body).standing for path, text in [(OLD, old), (NEW, new)]})
