import pytest

from tests.reports.story import Story


@pytest.fixture
def story(db, time_machine):
    return Story(time_machine)
