"""A pytest plugin that gives pytest-django a real PostgreSQL: the embedded one, or DATABASE_URL's.

Each folder of tests starts from a copy of the freshly migrated database. So nothing that another folder
committed, analyzed or rolled back can reach it, in whichever order the folders run.
"""

import shutil
from unittest.mock import patch

import psycopg
import pytest
from django.conf import settings
from django.db import connection, connections
from django.db.backends.signals import connection_created
from django.test.utils import setup_databases, teardown_databases

from cerebro_site import database, home, roles
from cerebro_site.postgres import server
from memories.search import spaces
from tests.walls import RoleSwitch


def pytest_configure(config):
    # Any other settings would point at somebody's real data, which the clean-up below would delete.
    if settings.SETTINGS_MODULE != "tests.settings":
        raise pytest.UsageError("The tests need --ds=tests.settings.")
    folder = home.data_folder()
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def administer(*statements):
    """From outside the tests' database, which can be neither copied nor dropped while it is in use."""
    connections.close_all()
    with psycopg.connect(**connection.get_connection_params() | {"dbname": "postgres"}) as outside:
        outside.autocommit = True
        for statement in statements:
            outside.execute(statement)


class Template:
    """The tests' database as it was before any test."""

    def __init__(self):
        self.original, self.folder = connection.settings_dict["NAME"], None
        self.name = f"{self.original}_template"
        # Or a plan, and what an index still holds, would turn on when the daemon last came by.
        for table in connection.introspection.table_names():
            connection.cursor().execute(f'ALTER TABLE "{table}" SET (autovacuum_enabled = off)')
        administer(f"CREATE DATABASE {self.name} TEMPLATE {self.original}")

    def restore_for(self, folder):
        if self.folder not in (None, folder):
            administer(
                f"DROP DATABASE {self.original} WITH (FORCE)",
                f"CREATE DATABASE {self.original} TEMPLATE {self.name}",
            )
            shutil.rmtree(settings.EVIDENCE_FOLDER, ignore_errors=True)
        self.folder = folder


@pytest.fixture(scope="session")
def template(django_test_environment, django_db_blocker):
    # Nothing here need outlast a crash, and a slow disk would hold up each copy.
    quick = server._configuration() | {"fsync": "off"}
    with patch.object(server, "_configuration", return_value=quick), database.running():
        with django_db_blocker.unblock():
            databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
            spaces.prepare()
            switch, template = RoleSwitch(roles.provide()), Template()
        connection_created.connect(switch.attach)
        yield template
        with django_db_blocker.unblock():
            administer(f"DROP DATABASE {template.name}")
            teardown_databases(databases, verbosity=0)


@pytest.fixture(scope="module")
def django_db_setup(template, request):
    """In place of pytest-django's own, on which its `db` builds."""
    template.restore_for(request.path.parent)
