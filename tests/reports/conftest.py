import pytest
from time_machine import travel

from tests.reports.story import Story, morning


def tell():
    with travel(0, tick=False) as clock:
        return Story(clock)


@pytest.fixture
def story(stage, time_machine):
    told = stage(tell)
    time_machine.move_to(morning(11).timestamp(), tick=False)
    return told
