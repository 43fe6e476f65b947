from ifverifier.loader.checker import Status
from ifverifier.loader.verdicts import STATUSES


def test_every_status_has_words():
    assert set(STATUSES) == set(Status) - {Status.OK}
