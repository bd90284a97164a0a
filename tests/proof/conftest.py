import pytest

from tests.proof.helpers import Verifier


@pytest.fixture
def verify(tmp_path, capsys):
    return Verifier(tmp_path, capsys)
