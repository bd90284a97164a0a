import pytest
from django.db import connections
from pytest_django.live_server_helper import LiveServer

from memories.search import spaces
from tests.cast import World

pytest_plugins = ["tests.database"]


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        spaces.prepare()


@pytest.fixture
def world(db):
    """An organization in a transaction that is rolled back."""
    return World()


@pytest.fixture
def committed_world(django_db_setup, django_db_blocker):
    """An organization that other threads and processes see. It stays, since a ledger cannot be emptied."""
    with django_db_blocker.unblock():
        yield World()
        connections.close_all()


@pytest.fixture
def site_url(committed_world):
    """The address of a web server for the committed world."""
    server = LiveServer("localhost")
    yield server.url
    server.stop()
