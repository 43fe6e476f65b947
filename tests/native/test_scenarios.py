"""Every scenario in scenarios/, with the host's and a device's bounds, with and without a floor."""

import pytest
from native.scenario import all_runs

from ifverifier.images.records import STORE_SLOT_BYTES, Store
from ifverifier.loader.checker import Status


def dictionaries(image):
    """All of a store but its second slot, which a load fills before it starts."""
    return image[: Store.SLOTS + STORE_SLOT_BYTES], image[Store.BUCKETS :]


@pytest.mark.parametrize("run", all_runs(), ids=str)
def test_it_gives_its_status_and_a_rejection_changes_nothing(programs, run):
    with run.driver(programs) as checker:
        run.prepare(checker)
        if run.status in (Status.OK, Status.BAD_STORE, Status.BAD_CONTRACTS):
            run.finish(checker)
        else:
            before = dictionaries(checker.image())
            run.finish(checker)
            assert dictionaries(checker.image()) == before
