"""A pytest plugin that makes property tests try the same examples in every run, on any machine."""

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "steady", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("steady")


@pytest.fixture(scope="session", autouse=True)
def _no_constants_from_the_source():
    """Hypothesis draws on the constants of whichever modules earlier tests imported, and has no switch."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hypothesis.internal.conjecture.providers.is_local_module_file", lambda _: False)
        yield
