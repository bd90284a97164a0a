"""Screen the labelled pairs as one domain, so that a finding across two pairs counts as a mistake."""

from pathlib import Path

import numpy as np
import pytest

from governance.screening import LOWEST_COSINE, NEIGHBOURS, Text, compare
from memories.search import embedders

TEXTS, LABELS = [], {}
for line in Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8").splitlines()[1:]:
    label, sides = line.replace("\\n", "\n").split(" | ")
    LABELS[len(TEXTS), len(TEXTS) + 1] = label.split()[0]
    TEXTS += [Text(*side.split(" :: ")) for side in sides.split(" || ")]


@pytest.fixture(scope="module")
def cosines():
    model = embedders.load(embedders.Source(embedders.DEFAULT_MODEL), download=True)
    vectors = np.array(list(model.passages([f"{text.title}\n{text.content}" for text in TEXTS])))
    return vectors @ vectors.T


def screen(cosines, entailment=None):
    return {
        (old, new): finding
        for new in range(len(TEXTS))
        for old in np.argsort(-cosines[new, :new])[:NEIGHBOURS].tolist()
        if cosines[old, new] >= LOWEST_COSINE
        and (finding := compare(TEXTS[old], TEXTS[new], float(cosines[old, new]), entailment))
    }


def check(findings, kind, *, precision, recall):
    found = {pair for pair, finding in findings.items() if finding.kind == kind}
    wanted = {pair for pair, label in LABELS.items() if label == kind}
    right = len(found & wanted)
    print(f"{kind}: {right} right of {len(found)} found and {len(wanted)} labelled")
    assert right / len(found) >= precision
    assert right / len(wanted) >= recall


def test_the_rules_alone(cosines):
    findings = screen(cosines)
    check(findings, "conflict", precision=0.80, recall=0.60)
    check(findings, "duplicate", precision=0.85, recall=0.60)
    assert {LABELS.get(pair) for pair, finding in findings.items() if finding.only_value_changed} <= {
        "conflict"
    }


def test_with_the_entailment_model(cosines, entailment):
    findings = screen(cosines, entailment)
    check(findings, "conflict", precision=0.85, recall=0.80)
    check(findings, "duplicate", precision=0.85, recall=0.80)
