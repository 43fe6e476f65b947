import pytest
from native.driver import BUILDS, build


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """The driver, built from today's sources in each way."""
    return {bounds: build(tmp_path_factory.mktemp(bounds), bounds) for bounds in BUILDS}
