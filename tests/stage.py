"""A pytest plugin that builds the data of a file's tests once, as Django's `setUpTestData` does for a class.

@pytest.fixture
def story(stage):
    return stage(Story)    # Each test gets a copy of its own, and what it changes is rolled back.
"""

import shutil
from contextlib import ExitStack, contextmanager
from copy import deepcopy

import pytest
import time_machine
from django.db import connection, transaction

from api import rates
from cerebro_site import home


@contextmanager
def rolled_back(blocker):
    """A transaction that outlasts tests, between which pytest-django blocks the database."""
    with ExitStack() as stack:
        with blocker.unblock():
            stack.enter_context(transaction.atomic())
        yield
        with blocker.unblock():
            transaction.set_rollback(True)
            stack.close()


class Stage:
    """What one function built: its result, its files, and its rows in a transaction around the tests' own."""

    def __init__(self):
        self.build, self.built, self.undo = None, None, ExitStack()

    def set(self, build, settings, blocker):
        original, copy = (home.data_folder() / "stage" / name for name in ("original", "copy"))
        if build is not self.build:
            self.clear()
            original.mkdir(parents=True)
            self.undo.callback(shutil.rmtree, original.parent)
            settings.KEY_FOLDER, settings.EVIDENCE_FOLDER = original / "keys", original / "evidence"
            self.undo.enter_context(rolled_back(blocker))
            with blocker.unblock():
                self.built = build()
                connection.check_constraints()  # Now, or the end of each test would check them again.
            self.build = build
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(original, copy)
        settings.KEY_FOLDER, settings.EVIDENCE_FOLDER = copy / "keys", copy / "evidence"
        return deepcopy(self.built)

    def clear(self):
        self.build = self.built = None
        self.undo.close()

    @property
    def is_out_of_reach(self):
        """What is built in one test's transaction, or by its clock, is no good to the next."""
        return len(connection.atomic_blocks) > bool(self.build) or time_machine.escape_hatch.is_travelling()


_stage = Stage()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if "stage" not in item.fixturenames:  # It may want to commit.
        _stage.clear()


@pytest.fixture(scope="module")
def _stage_of_the_file(django_db_setup):
    yield _stage
    _stage.clear()


@pytest.fixture
def stage(_stage_of_the_file, request, settings, django_db_blocker, monkeypatch):
    def provide(build):
        if _stage.is_out_of_reach:
            request.getfixturevalue("db")
            return build()
        built = _stage.set(build, settings, django_db_blocker)
        request.getfixturevalue("db")
        monkeypatch.setattr(rates.limiter, "minute", rates.Limiter().minute)  # The tokens are not new.
        return built

    return provide
