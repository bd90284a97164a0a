"""A new installation without a network or the model: first some commands, and then `up`."""

import re
import signal
import stat

import pytest

from tests.runtime.installation import free_port, new_installation


@pytest.fixture(scope="module")
def offline():
    name, nowhere = "too long, by far, for the path of a socket " * 3 + "é", f"http://127.0.0.1:{free_port()}"
    with new_installation(name, HF_ENDPOINT=nowhere) as installation:
        del installation.environment["CEREBRO_MODEL_FOLDER"]
        yield installation


def test_several_first_commands_share_one_database_and_the_last_stops_it(offline):
    commands = [offline.spawn("adduser", name, "--agent") for name in ("ana", "ben", "cleo")]
    errors = "".join(command.communicate(timeout=600)[1] for command in commands)

    assert [command.returncode for command in commands] == [0, 0, 0], errors
    assert errors.count("Setting up") == 1
    assert not offline.database_is_running
    assert re.fullmatch(r"\S+\n", offline.run("token", "cleo").stdout)
    assert stat.S_IMODE((offline.home / "keys" / "django.secret").stat().st_mode) == 0o600


def test_without_the_model_search_uses_keywords_and_says_so_and_ctrl_c_stops_everything(offline):
    output = offline.start()
    assert "keywords only" in output
    assert "sleeping" not in output  # What fastembed says before it tries again.

    saved = offline.request("save", offline.memory("Parking", "Visitors park behind the warehouse."))
    reply = offline.request("search", {"query": "Where do visitors park?"})
    assert [citation["mid"] for citation in reply["citations"]] == [saved["mid"]]
    assert reply["degraded"]
    assert offline.end_with(signal.SIGINT) == 0
