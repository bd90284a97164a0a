import pytest

from tests.api.conftest import server_url  # noqa: F401
from tests.signin.provider import LocalProvider


@pytest.fixture
def provider():
    server = LocalProvider()
    yield server
    server.stop()
