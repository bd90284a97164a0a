"""A pytest plugin that gives pytest-django a real PostgreSQL: the embedded one, or DATABASE_URL's."""

import shutil

import pytest
from django.conf import settings

from cerebro_site import database, home


def pytest_configure(config):
    # Any other settings would point at somebody's real data, which the clean-up below would delete.
    if settings.SETTINGS_MODULE != "tests.settings":
        raise pytest.UsageError("The tests need --ds=tests.settings.")
    folder = home.data_folder()
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django sets this up before it creates the test database, and tears it down after."""
    with database.running():
        yield
