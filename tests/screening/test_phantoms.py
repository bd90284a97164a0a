import pytest

from governance.screening import phantom_reason


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("TBD", "placeholder"),
        ("# Plan\n\n## Goals\n\n## Risks", "headings"),
        ("## Steps\n- \n- [ ]\n\n## Owner\nTBD\n<!-- Say who decides. -->", "headings"),
        ("**Summary**\n\n**Decision**", "headings"),
        ("| Name | Role |\n| --- | --- |\n| | |", "headings"),
        ("TODO: write this up", "filled in"),
        ("# Rollback\nDetails to follow.", "headings"),
        ("Owner:\nDate:\nDecision:", "filled in"),
        ("Customer: {{name}}\nRenewal: [date]\nSeats: ____", "filled in"),
        ("[Customer name] renews on <date> for [amount].", "template"),
    ],
)
def test_phantoms(content, reason):
    assert reason in phantom_reason("Note", content)


@pytest.mark.parametrize(
    "content",
    [
        "Yes",
        "✓",
        "TODO: renew the lease",
        "Status: in progress",
        "# Plan\nShip it.\n## Risks",
        "Customer: Acme\nSeats: 40\nFax:\nNotes:",
        "The venue is TBD, but the date is 3 May.",
        "See [the guide](https://example.com) and [[Refunds]].",
        "Call `get(<id>, <key>)` first.",
        "# Restart\n```\nsystemctl restart {{unit}}\n```",
        "| Name | Role |\n| --- | --- |\n| Ana | Chair |",
    ],
)
def test_little_is_not_nothing(content):
    assert phantom_reason("Note", content) is None
