"""After any run of changes, the index is what a rebuild from the current memories would give."""

import random
from collections import Counter

import numpy as np
import pytest

from memories.actions.decide import restore_memory
from memories.models import Embedding, Memory, Passage, Postings, Shelf
from memories.search import postings, spaces
from memories.search.passages import cut, embedding_text
from tests.cast import draft
from tests.memories.worker import embed

WORDS = ["depot", "gate", "pallet", "lorry", "invoice", "INC-2041", "café", "倉庫", "refund", "the", "v1.30"]
STEPS = 60


def text(chance):
    sentences = chance.choice([1, 1, 2, 40])
    return " ".join(" ".join(chance.choices(WORDS, k=5)).capitalize() + "." for _ in range(sentences))


def change_something(world, chance):
    def new():
        return draft(
            text(chance),
            domain=chance.choice(["north", "south"]),
            scope=chance.choice(["shared"] * 3 + ["private"]),
        )

    memories = list(Memory.objects.filter(organization=world.organization).order_by("created_at"))
    memory = chance.choice(memories[-8:])
    if memory.status == "INACTIVE" and memory.scope == "shared" and chance.random() < 0.5:
        restore_memory(world.steward.actor, memory.mid, "Still true")
        return
    updates = [
        {"content": text(chance)},
        {"title": chance.choice(WORDS)},
        {"content": "TBD"},
        {"domain": chance.choice(["north", "south"])},
        {"domain": chance.choice(["north", "south"]), "content": text(chance)},
        {"knowledge_type_id": chance.randint(2, 7)},
        {"status": "INACTIVE"},
        {"status": "APPROVED"},
        {"expires_at": "2020-01-01"},
    ]
    verb, payload = chance.choice(
        [
            ("save", new()),
            ("save", new() | {"supersedes": memory.mid}),
            ("memories/batch", {"memories": [new(), new() | {"supersedes": memory.mid}]}),
            *(("update", {"mid": memory.mid, **change}) for change in updates),
        ]
    )
    assert world.writer.post(verb, **payload).status_code < 500


def rebuilt(world):
    """Each term of each passage, and the totals of each shelf."""
    terms, totals = Counter(), Counter()
    for memory in Memory.objects.filter(organization=world.organization, status="APPROVED"):
        shelf = memory.domain_id, memory.author_id if memory.scope == "private" else ""
        for start, stop, counts in cut(memory.title, memory.content):
            totals.update({(shelf, "passages"): 1, (shelf, "terms"): counts.total()})
            terms.update(
                (shelf, memory.mid, start, stop, postings.key_of(term), count, counts.total())
                for term, count in counts.items()
            )
    return terms, totals


def held(world):
    own = {"organization_id": world.organization.pk}
    passages = Passage.objects.filter(**own).in_bulk()
    terms, totals = Counter(), Counter()
    shelves = {}
    for shelf in Shelf.objects.filter(**own):
        key = shelves[shelf.pk] = shelf.domain_id, shelf.owner_id
        totals.update({(key, "passages"): shelf.passage_count, (key, "terms"): shelf.term_count})
    for row in Postings.objects.filter(**own):
        assert row.packed
        for pk, count, length in np.frombuffer(row.packed, postings.POSTING).tolist():
            passage = passages[pk]
            assert passage.shelf_id == row.shelf_id
            terms[
                shelves[row.shelf_id], passage.memory_id, passage.start, passage.stop, row.term, count, length
            ] += 1
    assert len(passages) == sum(count for (_, what), count in totals.items() if what == "passages")
    for vector in Embedding.objects.filter(**own).defer("vector"):
        assert vector.shelf_id == passages[vector.passage_id].shelf_id
    return terms, totals


@pytest.mark.parametrize("seed", [1, 2])
def test_the_index_equals_a_rebuild(world, monkeypatch, seed):
    monkeypatch.setattr(postings, "BLOCK", 4)  # So that lists span several blocks.
    chance = random.Random(seed)
    world.writer.save(text(chance))
    for step in range(STEPS):
        change_something(world, chance)
        assert held(world) == rebuilt(world), step
        if step % 15 == 14:
            embed(world)

    model = spaces.model_of(spaces.active())
    for passage in Passage.objects.filter(organization_id=world.organization.pk).select_related("memory"):
        memory = passage.memory
        [fresh] = model.passages([embedding_text(memory.title, memory.content, passage.start, passage.stop)])
        assert np.allclose(passage.embeddings.get().vector, fresh, atol=1e-3)
