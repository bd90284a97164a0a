import rfc8785

from ledger.inspection import ChainWalk, Link
from ledger.merkle import Frontier


def walked(documents):
    """The verifier's pass over some entries' documents."""
    entries = [dict(document) for document in documents]
    walk = ChainWalk(entries[0]["organization"], [], Frontier())
    for entry in entries:
        value = entry.pop("chain")
        walk.step(Link(entry["seq"], entry, rfc8785.dumps(entry), value))
    return walk


def end_of(entries):
    """The last position and chain value of a chain, which must be whole."""
    walk = walked(entry.document() for entry in entries)
    assert walk.findings == []
    return walk.tree.size, walk.chain
