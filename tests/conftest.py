import gc

import pytest
from django.db import connections
from django.utils import timezone
from pytest_django.live_server_helper import LiveServer

from tests.cast import World

pytest_plugins = ["tests.database", "tests.browser", "tests.properties", "tests.scheduling", "tests.stage"]

# With Python's 700, the collector goes through all the imported modules every few tests.
gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


def with_writer():
    world = World()
    assert world.writer.token  # Nearly every test uses it.
    return world


@pytest.fixture
def world(stage):
    """An organization with its writer, in a transaction that is rolled back."""
    return stage(with_writer)


@pytest.fixture
def committed_world(django_db_setup, django_db_blocker):
    """An organization that other threads and processes see. It stays until the folder's tests end."""
    with django_db_blocker.unblock():
        yield World()
        connections.close_all()


@pytest.fixture
def site_url(committed_world):
    """The address of a web server for the committed world."""
    server = LiveServer("localhost")
    yield server.url
    server.stop()


@pytest.fixture
def noon(time_machine):
    """For a test that counts by days, and must not meet midnight."""
    time_machine.move_to(timezone.now().replace(hour=12, minute=0))
