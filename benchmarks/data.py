"""Reads the data that --data points to."""

import gzip
import json
import lzma
from dataclasses import dataclass
from pathlib import Path

ONE_GROUP = "all"


@dataclass(frozen=True)
class Document:
    title: str
    content: str
    id: str = ""
    group: str = ONE_GROUP

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.content}"


@dataclass(frozen=True)
class Question:
    query: str
    relevant: list[str]
    group: str = ONE_GROUP
    answers: list[str] | None = None


@dataclass(frozen=True)
class RetrievalSet:
    name: str
    documents: list[Document]
    questions: list[Question]

    @property
    def distinct_documents(self) -> list[Document]:
        """One of each group of exact copies, which is what Cerebro keeps."""
        return list({(document.group, document.text): document for document in self.documents}.values())


def retrieval_set(data: Path, name: str) -> RetrievalSet:
    folder = data / "retrieval" / name
    with gzip.open(folder / "corpus.jsonl.gz") as corpus, gzip.open(folder / "queries.jsonl.gz") as queries:
        return RetrievalSet(
            name,
            [Document(**json.loads(line)) for line in corpus],
            [Question(**json.loads(line)) for line in queries],
        )


def scale_passages(data: Path) -> list[Document]:
    with lzma.open(data / "scale" / "passages.jsonl.xz") as lines:
        return [Document(**json.loads(line)) for line in lines]


def scale_questions(data: Path) -> list[str]:
    """The questions that come with the passages, then the model-written ones beside this file."""
    files = [data / "scale" / "questions.txt", Path(__file__).with_name("questions.txt")]
    return [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
