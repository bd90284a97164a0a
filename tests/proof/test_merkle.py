"""The tree and its proofs, against a plain reading of RFC 6962, section 2.1."""

from hashlib import sha256

import pytest

from ledger import merkle

LEAVES = [bytes([number]) * number for number in range(21)]


def split(size):
    return max(1 << power for power in range(size) if 1 << power < size)


def root(leaves):
    if len(leaves) < 2:
        return sha256(b"".join(b"\0" + leaf for leaf in leaves)).digest()
    k = split(len(leaves))
    return sha256(b"\1" + root(leaves[:k]) + root(leaves[k:])).digest()


def path(index, leaves):
    if len(leaves) == 1:
        return []
    k = split(len(leaves))
    if index < k:
        return [*path(index, leaves[:k]), root(leaves[k:])]
    return [*path(index - k, leaves[k:]), root(leaves[:k])]


def subproof(size, leaves, whole=True):
    if size == len(leaves):
        return [] if whole else [root(leaves)]
    k = split(len(leaves))
    if size <= k:
        return [*subproof(size, leaves[:k], whole), root(leaves[k:])]
    return [*subproof(size - k, leaves[k:], False), root(leaves[:k])]


def hashes(spans):
    return [root(LEAVES[start:stop]) for start, stop in spans]


def spoiled(proof):
    yield [*proof, merkle.EMPTY]
    for at in range(len(proof)):
        yield [*proof[:at], *proof[at + 1 :]]
        yield [*proof[:at], merkle.EMPTY, *proof[at + 1 :]]


def test_the_frontier_has_the_root_at_every_size():
    frontier = merkle.Frontier()
    for size, leaf in enumerate(LEAVES):
        assert frontier.root() == root(LEAVES[:size])
        frontier.add(merkle.leaf_hash(leaf))


@pytest.mark.parametrize(("start", "stop"), [(0, 16), (1, 2), (3, 19), (8, 8)])
def test_filling_is_adding_the_same_leaf_many_times(start, stop):
    frontier = merkle.Frontier()
    for leaf in LEAVES[:start]:
        frontier.add(merkle.leaf_hash(leaf))
    frontier.fill(merkle.leaf_hash(b"gap"), stop)
    assert frontier.root() == root(LEAVES[:start] + [b"gap"] * (stop - start))


def test_every_inclusion_proof_holds_and_no_spoiled_one_does():
    for size in range(1, len(LEAVES)):
        top = root(LEAVES[:size])
        for index in range(size):
            leaf, proof = merkle.leaf_hash(LEAVES[index]), hashes(merkle.inclusion_spans(index, size))
            assert proof == path(index, LEAVES[:size])
            assert merkle.includes(index, leaf, size, top, proof)
            assert not any(merkle.includes(index, leaf, size, top, bad) for bad in spoiled(proof))
            assert not any(merkle.includes(other, leaf, size, top, proof) for other in (-1, index + 1, size))


def test_every_consistency_proof_holds_and_no_spoiled_one_does():
    for later in range(1, len(LEAVES)):
        new = root(LEAVES[:later])
        for earlier in range(1, later + 1):
            old, proof = root(LEAVES[:earlier]), hashes(merkle.consistency_spans(earlier, later))
            assert proof == subproof(earlier, LEAVES[:later])
            assert merkle.extends(earlier, old, later, new, proof)
            assert not any(merkle.extends(earlier, old, later, new, bad) for bad in spoiled(proof))
            assert not merkle.extends(earlier, merkle.EMPTY, later, new, proof)
            assert not merkle.extends(earlier, old, later, merkle.EMPTY, proof)
        assert not merkle.extends(0, merkle.EMPTY, later, new, [])
