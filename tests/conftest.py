import gc

import pytest
from django.db import connection, connections
from django.db.backends.signals import connection_created
from django.test.utils import setup_databases, teardown_databases
from pytest_django.live_server_helper import LiveServer

from cerebro_site import roles
from memories.search import spaces
from tests.cast import World
from tests.walls import RoleSwitch

pytest_plugins = ["tests.database", "tests.browser", "tests.scheduling"]

# With Python's 700, the collector goes through all the imported modules every few tests.
gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_modify_db_settings, django_db_blocker):
    """pytest-django's own would create no database for a run in which every world is committed."""
    with django_db_blocker.unblock():
        databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
        spaces.prepare()
        switch = RoleSwitch(roles.provide())
    switch.attach(connection)
    connection_created.connect(switch.attach)
    yield
    with django_db_blocker.unblock():
        teardown_databases(databases, verbosity=0)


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
