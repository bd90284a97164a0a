"""Changing the embedding model."""

import json
import re
import shutil
import threading
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from memories.models import Embedding, Passage, Space
from memories.search import embedding, spaces
from tests.memories.worker import embed

# Only the real model finds the first by the paraphrase, and only the endpoint's by the code word.
REFUNDS, PARAPHRASE, CODE_WORD = "Refunds need the approval of the finance team.", "money back", "quillfern"


class Endpoint(BaseHTTPRequestHandler):
    """OpenAI's embeddings API, with a model that adds up a random vector for each long word."""

    def do_POST(self):
        server, asked = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != "Bearer key" or any(
            server.fails_on in text for text in asked["input"]
        ):
            return self.send_error(500)
        server.seen += asked["input"]
        data = [{"index": index, "embedding": self.vector(text)} for index, text in enumerate(asked["input"])]
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(json.dumps({"data": data[::-1]}).encode())

    def vector(self, text):
        words = re.findall(r"\w{4,}", text.lower().replace(CODE_WORD, "refunds"))
        sources = (np.random.default_rng([self.server.weights, zlib.crc32(word.encode())]) for word in words)
        return sum(source.normal(size=self.server.dimension) for source in sources).tolist()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def endpoint(settings):
    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.dimension, server.weights, server.fails_on, server.seen = 384, 1, "\0", []
        settings.EMBEDDING_URL = f"http://127.0.0.1:{server.server_port}/v1"
        settings.EMBEDDING_MODEL, settings.EMBEDDING_KEY = "words", "key"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def mids(world):
    """Five memories, embedded with the default model."""
    Passage.objects.all().delete()  # Those of committed worlds, until the test is rolled back.
    texts = (
        REFUNDS,
        "Otters sleep in kelp.",
        "Gates open at nine.",
        "Pallets are blue.",
        "Lorries park outside.",
    )
    saved = [world.writer.save(text) for text in texts]
    embed(world)
    return saved


def reindex():
    call_command("reindex", stdout=StringIO())


def found_by(world, mid):
    return [query for query in (PARAPHRASE, CODE_WORD) if world.reader.mids(query=query)[:1] == [mid]]


@pytest.mark.parametrize("dimension", [384, 1024])
def test_moves_to_a_model_of_the_same_or_another_size(world, mids, endpoint, dimension):
    endpoint.dimension = dimension
    assert "cerebro reindex" in spaces.prepare()
    assert found_by(world, mids[0]) == [PARAPHRASE]
    reindex()
    assert found_by(world, mids[0]) == [CODE_WORD]
    assert Space.objects.get().dimension == dimension

    world.writer.call("update", mid=mids[0], status="INACTIVE")
    world.writer.call("update", mid=mids[1], content="Refunds are quick.")
    new = world.writer.save("Refunds are rare.")
    embed(world)
    assert set(world.reader.mids(query=CODE_WORD)) == {mids[1], new}
    world.writer.call("update", mid=mids[0], status="APPROVED")
    embed(world)
    assert set(world.reader.mids(query=CODE_WORD)) == {mids[0], mids[1], new}
    assert Embedding.objects.count() == Passage.objects.count() == 6


def test_resumes_and_meanwhile_search_answers_with_the_old_model(world, mids, endpoint, monkeypatch):
    monkeypatch.setattr(embedding, "AT_A_TIME", 2)
    endpoint.fails_on = "Lorries"
    with pytest.raises(CommandError, match="resume"):
        reindex()
    assert Embedding.objects.filter(space__active=False).count() == 4
    assert found_by(world, mids[0]) == [PARAPHRASE]
    world.writer.call("update", mid=mids[1], title="Refunds", content="Refunds are quick.")
    embed(world)

    endpoint.fails_on, endpoint.seen = "\0", []
    spaces.model_of(Space.objects.get(active=False)).retry_at = 0  # As in a new process.
    reindex()
    assert {text.split()[0] for text in endpoint.seen if "\n" in text} == {"Lorries", "Refunds"}
    assert f"{REFUNDS}\n{REFUNDS}" not in endpoint.seen
    assert set(world.reader.mids(query=CODE_WORD)) == set(mids[:2])


def test_another_model_behind_the_same_name_is_never_mixed_in(world, mids, endpoint):
    reindex()
    endpoint.weights = 2
    new = world.writer.save("Refunds are rare.")
    embed(world)
    assert not Embedding.objects.filter(passage__memory=new).exists()
    assert world.reader.call("load", query="refunds")["degraded"]
    reindex()
    assert set(world.reader.mids(query=CODE_WORD)) == {mids[0], new}


def test_a_row_cannot_name_a_model_that_the_settings_never_did(world, mids, endpoint, settings):
    reindex()
    settings.EMBEDDING_MODEL = "the next one"
    spaces._models.clear()
    assert not world.reader.call("load", query="refunds")["degraded"]
    Space.objects.update(seal="")
    spaces._models.clear()
    assert world.reader.call("load", query="refunds")["degraded"]


def test_an_endpoint_that_is_down_leaves_keyword_search(world, mids, endpoint):
    reindex()
    endpoint.fails_on = ""
    reply = world.reader.call("search", query="Who approves refunds?")
    assert (reply["degraded"], reply["citations"][0]["mid"]) == (True, mids[0])


def test_moves_to_a_model_in_a_folder(world, mids, settings, tmp_path):
    settings.EMBEDDING_MODEL = str(tmp_path)
    with pytest.raises(CommandError, match=r"no \.onnx file"):
        reindex()
    [downloaded] = settings.MODEL_FOLDER.glob("models--Xenova--all-MiniLM-L6-v2/snapshots/*")
    shutil.copytree(downloaded, tmp_path, dirs_exist_ok=True)
    reindex()
    assert Space.objects.get().model == str(tmp_path)
    assert found_by(world, mids[0]) == [PARAPHRASE]
