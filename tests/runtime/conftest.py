import signal

import pytest

from tests.runtime.installation import new_installation


@pytest.fixture(scope="package")
def cerebro():
    """A running `up`. A test that stops it starts it again. At last, SIGTERM must end all of it."""
    with new_installation("a folder with spaces") as installation:
        installation.start()
        yield installation
        assert installation.end_with(signal.SIGTERM) == 0


@pytest.fixture
def empty():
    """An installation in which no command has run yet."""
    with new_installation() as installation:
        yield installation
