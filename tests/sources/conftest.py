import pytest

from memtui.sources import places


@pytest.fixture
def application_data(world):
    return places.application_data()
