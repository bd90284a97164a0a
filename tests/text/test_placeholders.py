import pytest

from memories.placeholders import is_blank, is_placeholder


@pytest.mark.parametrize(
    "content",
    [
        "TBD",
        " tbd. ",
        "**TODO**",
        "T.B.D.",
        "ＴＢＤ",
        "N/A",
        "...",
        "<p>Coming soon</p>",
        "Lorem ipsum dolor",
        "待定",
    ],
)
def test_a_stand_in_is_a_placeholder(content):
    assert is_placeholder("Refunds", content)


@pytest.mark.parametrize(
    "content", ["No", "42", "✓", "€", "TODO: call Dana", "The date is TBD.", "Lorem ipsum is banned.", "退款"]
)
def test_anything_that_says_something_is_none(content):
    assert not is_placeholder("Refunds", content)


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("[HIDDEN — EMPTY]", True),
        ("Refunds [hidden - draft duplicate]", True),
        ("Hidden empty fields", False),
    ],
)
def test_a_title_can_mark_a_placeholder(title, expected):
    assert is_placeholder(title, "Refunds take 30 days.") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("", True), (" \n\t\xa0", True), ("\u200b\ufeff\u3164\u2800", True), ("\u200b.", False)],
)
def test_invisible_characters_are_blank(text, expected):
    assert is_blank(text) == expected
