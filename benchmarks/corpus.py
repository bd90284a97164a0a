"""Labelled documents in Cerebro: an organization of their own, with a domain for each group."""

from collections import Counter

from benchmarks.agent import Json, outcome, save_payload
from benchmarks.data import Document, Question
from benchmarks.installation import Installation
from benchmarks.report import progress


class Corpus:
    def __init__(self, installation: Installation, name: str, documents: list[Document]) -> None:
        self.documents = documents
        self.agent = installation.agent(name, organization=name)
        groups = sorted({document.group for document in documents})
        self.domains = {group: f"group_{number}" for number, group in enumerate(groups)}
        key = f"results of {name}"
        if key not in installation.notes:
            progress(f"Loading {name}")
            self.agent.create_domains(list(self.domains.values()))
            payloads = [save_payload(document, self.domains[document.group]) for document in documents]
            installation.note(key, self.agent.save_all(payloads))
        self.agent.settle()
        results = installation.notes[key]
        self.outcomes = Counter(map(outcome, results))
        self.by_mid = {
            r["mid"]: document for r, document in zip(results, documents, strict=True) if "mid" in r
        }

    def ask(self, verb: str, question: Question) -> Json:
        return self.agent.rest(verb, {"query": question.query, "domain": [self.domains[question.group]]})

    def texts(self, mids: list[str]) -> list[str]:
        return [self.by_mid[mid].text for mid in mids]
