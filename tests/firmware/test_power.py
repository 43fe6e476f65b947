"""Power is cut at every single write. The restarted device is as before the command or after it."""

import pytest

from ifverifier.images.records import STORE_SLOT_BYTES, Store
from ifverifier.loader import dictionary
from ifverifier.loader.checker import Status
from ifverifier.loader.device import DeviceChecker, Unloading
from ifverifier.loader.device.board import PowerCut, layout
from ifverifier.loader.device.link import Instruction, send

pytestmark = pytest.mark.slow


def contents(device):
    """The dictionaries, and the classes kept for rebuilding them."""
    nvm, at = device.board.nvm, layout()
    bank = at["NVM_BANK_A" if nvm[at["NVM_ACTIVE"]] == at["MARK_A"] else "NVM_BANK_B"]
    log = bank + at["DICTIONARY_BYTES"]
    kept = int.from_bytes(send(device.board, Instruction.GET_USAGE).data[4:])
    image = bytearray(device.image())
    # The header's second slot means nothing between loads.
    spare = Store.SLOTS + STORE_SLOT_BYTES
    image[spare : spare + STORE_SLOT_BYTES] = bytes(STORE_SLOT_BYTES)
    return bytes(image), bytes(nvm[log : log + kept])


def restart(board):
    """Cuts power again after each write of the recovery, until that has none left to do."""
    for writes in range(10_000):
        board.cut_power_after(writes)
        try:
            board.reset()
            send(board, Instruction.VERDICT)
        except PowerCut:
            continue
        return board.cut_power_after(None)
    pytest.fail("the recovery never ends")


def cut_at_every_write(device, command):
    """Returns the contents before and after the command, which must be all that a cut can leave."""
    board = device.board
    memory, before, start = bytes(board.nvm), contents(device), board.writes
    answer = command()
    writes, after = board.writes - start, contents(device)
    assert writes
    for survived in range(writes):
        board.nvm[:] = memory
        board.reset()
        board.cut_power_after(survived)
        with pytest.raises(PowerCut):
            command()
        restart(board)
        found = contents(device)
        assert found in (before, after), f"after {survived} of {writes} writes"
        if found == before:
            assert (command(), contents(device)) == (answer, after), f"retried after {survived}"
    return answer, before, after


@pytest.fixture
def device(target, shop):
    """It holds a class that waits for the service. With few buckets, every chain is shared."""
    with DeviceChecker(target, buckets=4) as device:
        assert device.load(shop["first"]["First"]).status is Status.OK
        yield device


def test_a_load_that_settles_an_assumption(device, shop):
    outcome, before, after = cut_at_every_write(
        device, lambda: device.load(shop["first"]["Service"])
    )
    assert outcome.status is Status.OK
    assert dictionary.read(before[0]).pending()
    assert not dictionary.read(after[0]).pending()


def test_a_load_that_narrows_an_assumption(device, shop):
    outcome, before, after = cut_at_every_write(
        device, lambda: device.load(shop["second"]["Second"])
    )
    assert outcome.status is Status.OK
    assert before != after


def test_a_load_that_is_rejected(device, shop):
    outcome, before, after = cut_at_every_write(
        device, lambda: device.load(shop["both"]["Service"])
    )
    assert outcome.status is Status.BAD_ASSUMPTION
    assert before == after


def test_an_unload(device, shop):
    assert device.load(shop["first"]["Service"]).status is Status.OK
    answer, before, after = cut_at_every_write(device, lambda: device.unload("shop/clients/"))
    assert answer is Unloading.DONE
    assert len(after[1]) < len(before[1])


def test_a_format(device):
    reply, before, after = cut_at_every_write(
        device, lambda: send(device.board, Instruction.FORMAT, b"\0\x02")
    )
    assert reply.word == 0x9000
    assert dictionary.read(before[0]).classes(0)
    assert not dictionary.read(after[0]).classes(0)
