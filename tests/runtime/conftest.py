import pytest

from tests.runtime.installation import new_installation


@pytest.fixture(scope="package")
def cerebro():
    """A running `up`. A test that stops it starts it again."""
    with new_installation("a folder with spaces") as installation:
        installation.start()
        yield installation


@pytest.fixture
def empty():
    """An installation in which no command has run yet."""
    with new_installation() as installation:
        yield installation
