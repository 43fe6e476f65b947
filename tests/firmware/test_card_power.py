"""Power is cut at every write of a load and of a deletion, and that write is torn. The restarted
card is as it was before the command, or after it.

RAM is lost with the power, so a cut leaves only the writes before it. The command is therefore run
once, and each state of the EEPROM is made from the trace of its writes.
"""

import os
import random

import pytest

from ifverifier.images.records import STORE_SLOT_BYTES, Store
from ifverifier.images.statuses import Status
from ifverifier.loader.device import CardDevice
from ifverifier.loader.device.board import PowerCut
from support.cards import kept_files, load_files, with_ballast
from support.converter import aid_of

pytestmark = pytest.mark.slow

TEARS = int(os.environ.get("IFVERIFIER_TEARS", "1"))
"""The values to leave in a byte. One that is written again and again, as a mark is, gets more."""
RETRY_EVERY = 97
_DELETION_NOTES = 9


def contents(card):
    """The packages, their code, and the store without what counts only during a change."""
    image = bytearray(card.image())
    spare = slice(Store.SLOTS + STORE_SLOT_BYTES, Store.BUCKETS + _DELETION_NOTES)
    del image[spare]
    return card.packages(), kept_files(card.board, card.storage()[1]), bytes(image)


def restart(board, chance):
    """The recovery is cut too, a few times."""
    for _ in range(2):
        board.cut_power_after(chance.randrange(1 << chance.randrange(9)), chance.randrange(256))
        try:
            board.reset()
            break
        except PowerCut:
            continue
    else:
        board.reset()
    board.cut_power_after(None)


def cut_at_every_write(card, command):
    """Returns the command's status, and the contents before and after it."""
    board, chance = card.board, random.Random(0)
    memory, before = bytearray(board.nvm), contents(card)
    with board.tracing() as writes:
        status = command().status
    after, ends = contents(card), []
    for number, (address, byte) in enumerate(writes):
        is_mark = byte in (0, 1) and memory[address] == 1 - byte
        values = chance.sample(range(256), TEARS) + [0, 1, 0xFE, 0xFF] * is_mark
        for torn in values:
            board.nvm[:] = memory
            board.nvm[address] = torn
            restart(board, chance)
            found = contents(card)
            assert found in (before, after), f"write {number} of {len(writes)} left {torn}"
            ends.append(found)
        if found == before and number % RETRY_EVERY == 0:
            assert (command().status, contents(card)) == (status, after), f"after write {number}"
        memory[address] = byte
    print(f"{len(writes)} writes, {len(ends)} cuts")
    assert before in ends and after in ends
    return status, before, after


@pytest.fixture
def card(target):
    """With few buckets, every chain is shared."""
    with CardDevice(target, buckets=2) as card:
        assert card.load(load_files()["tools"]).status is Status.OK
        yield card


def test_the_trace_gives_what_a_real_cut_leaves(card):
    board, memory = card.board, bytearray(card.board.nvm)
    with board.tracing() as writes:
        card.load(load_files()["lamp"])
    board.nvm[:] = memory
    board.reset()
    board.cut_power_after(500, torn=0x5A)
    with pytest.raises(PowerCut):
        card.load(load_files()["lamp"])
    for address, byte in [*writes[:500], (writes[500][0], 0x5A)]:
        memory[address] = byte
    assert board.nvm == memory


def test_a_load(card):
    status, before, after = cut_at_every_write(card, lambda: card.load(load_files()["meter"]))
    assert (status, after[0]) == (Status.OK, [*before[0], aid_of("meter")])


def test_a_load_that_is_rejected(card):
    status, before, after = cut_at_every_write(card, lambda: card.load(load_files()["careless"]))
    assert (status, after) == (Status.LEAK, before)


def test_deleting_the_last_package(card):
    empty = contents(card)
    assert card.load(load_files()["lamp"]).status is Status.OK
    status, _, after = cut_at_every_write(card, lambda: card.delete(aid_of("lamp")))
    assert (status, after) == (Status.OK, empty)


def test_deleting_a_package_that_a_longer_one_follows(card):
    """The gap is moved in several steps."""
    assert card.load(with_ballast(load_files()["lamp"], 700)).status is Status.OK
    status, before, after = cut_at_every_write(card, lambda: card.delete(aid_of("tools")))
    assert len(before[1][1]) > 3 * len(before[1][0])
    assert (status, after[:2]) == (Status.OK, (before[0][1:], before[1][1:]))


def test_a_deletion_that_is_refused(card):
    assert card.load(load_files()["meter"]).status is Status.OK
    status, before, after = cut_at_every_write(card, lambda: card.delete(aid_of("tools")))
    assert (status, after) == (Status.IN_USE, before)
