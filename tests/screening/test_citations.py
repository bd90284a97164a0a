import pytest

from governance.screening import Text, compare, is_saved_answer, superseded_mids

ONE, TWO = "mid_" + "1a" * 12, "mid_" + "2b" * 12
REFUNDS = f"> Refunds take 14 days.\n> […]\n> Keep the receipt.\n— Refunds (EU) (shop, {ONE}, version 2)"
HOURS = f"> We open at 9.\n— Hours (shop, {TWO}, version 1)\nDisputed by: Old hours ({ONE})"


@pytest.mark.parametrize(
    ("content", "mids"),
    [
        (f"The window is 30 days. Supersedes {ONE}.", [ONE]),
        (f"**SUPERSEDES:** `{ONE}`, `{TWO}` and {ONE}", [ONE, TWO]),
        (f"This supersedes memory {ONE}; see also {TWO}.", [ONE]),
        (f"This does not supersede {ONE}.", []),
        (f"Superseded by {ONE}.", []),
        (f"> Supersedes {ONE}.", []),
        (f"Supersedes {ONE}0 and mid_123.", []),
    ],
)
def test_superseded_mids(content, mids):
    assert superseded_mids(content) == mids


def test_an_answer_is_quotations_with_their_sources_and_little_else():
    assert is_saved_answer(f"Here is what I found:\n\n{REFUNDS}\n\n{HOURS}")
    assert not is_saved_answer(f"> Refunds take 14 days.\n— Ana, about {ONE}")
    assert not is_saved_answer(REFUNDS + "\nWe discussed this at length." * 5)


def test_copies_of_an_answer_are_duplicates_whatever_their_titles():
    requoted = "\n".join(f"> {line}" for line in REFUNDS.splitlines()) + f"\n— Copy (shop, {TWO}, version 1)"
    for copy in (REFUNDS, f"{HOURS}\n\n{REFUNDS}", requoted):
        assert compare(Text("For Acme", REFUNDS), Text("For Globex", copy), 0.3).kind == "duplicate"


@pytest.mark.parametrize("other", [HOURS, "Refunds take 14 days. Keep the receipt.", "Refunds take 30 days."])
def test_an_answer_is_compared_with_its_copies_alone(other):
    assert compare(Text("Refunds", REFUNDS), Text("Refunds", other), 0.9) is None
