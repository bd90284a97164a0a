"""Generated text of awkward shapes, for the property tests."""

from hypothesis import strategies as st

# The same as st.text()'s own, which it finds by trying to encode each of a million characters.
characters = st.characters(exclude_categories=["Cs"])

_PIECES = [
    *["Refunds", "take", "30", "days", "However", "It", "except", "e.g.", "Dr.", "INC-2041", "v1.30", "café"],
    *["退款", "です", "。", "😀", "\u0301", "\u200b", "\u2028", "\xa0", "\x1c", "[a](b)", "[", "]"],
    *[" ", " ", " ", ". ", "? ", ":", ",", "\n", "\n\n", "\r\n", "\t"],
    *["\n- ", "\n  - ", "\n1. ", "\n# ", "\n| ", "\n```\n", "\n---\n", "\n> ", "\n>\n"],
]
_short = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=50).map("".join)
_long = st.builds(lambda text, times: text * times, _short, st.integers(5, 40))
texts = st.one_of(_short, _long, st.text(characters, min_size=1)).filter(str.strip)
