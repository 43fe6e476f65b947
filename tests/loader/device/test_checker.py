"""DeviceChecker, as the commands use it."""

import pytest

from ifverifier.errors import InputError
from ifverifier.images.images import contracts_image
from ifverifier.loader.checker import HostChecker, Status
from ifverifier.loader.device import DeviceChecker, Unloading
from support.devices import EACH_TARGET, PROGRAMS, built, require


@pytest.fixture(params=EACH_TARGET)
def target(request):
    return require(request.param)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return built(PROGRAMS / "link/first", tmp_path_factory.mktemp("first"))


def test_usage_follows_what_is_loaded(target, program):
    clocks = {"avr": ["cycles", "line_cycles"], "cortex-m0": ["instructions"]}[target]
    with DeviceChecker(target) as device:
        empty = device.usage()
        assert device.load(program["Service"]).status is Status.OK
        loaded, dictionaries = device.usage(), len(device.image())
    growing = {"peak_ram", "storage_used", "storage_written", *clocks}
    assert loaded.keys() == growing | {"flash", "contracts"}
    assert {key for key in loaded if loaded[key] > empty[key]} == growing
    assert loaded["contracts"] == len(contracts_image())
    assert loaded["storage_used"] == dictionaries + (7 + 2) + (7 + len(program["Service"]))


@pytest.mark.slow
def test_the_sets_of_contracts_are_chosen_at_build_time(target, program):
    with DeviceChecker(target, sets=("core",)) as device:
        assert device.load(program["Service"]).status is Status.OK
        assert device.usage()["contracts"] == len(contracts_image(("core",)))
        image = device.image()
    with DeviceChecker(target, store=image) as other:
        assert other.verdict().status is Status.BAD_STORE


def test_dictionaries_move_between_the_host_and_a_device(target, program):
    with DeviceChecker(target) as first:
        first.load(program["First"])
        host = HostChecker(store=first.image())
    assert host.verdict().status is Status.PENDING
    with DeviceChecker(target, store=host.image()) as second:
        assert second.load(program["First"]).status is Status.DUPLICATE
        assert second.load(program["Service"]).status is Status.OK
        assert second.verdict().status is Status.OK
        assert second.unload("shop/clients/") is Unloading.NOT_KEPT
        host.load(program["Service"])
        assert second.image() == host.image()


def test_a_store_that_is_too_large_is_refused(target):
    with pytest.raises(InputError, match="take 300000 bytes"):
        DeviceChecker(target, store=bytes(300_000))


def test_a_policy_that_is_too_large_is_refused(target):
    with pytest.raises(InputError, match="cannot take the policy: FULL"):
        DeviceChecker(target, bytes(40_000))


@pytest.mark.parametrize("data", [b"", b"\xc0\xdb" * 300, b"\xca\xfe\xba\xbe"])
def test_what_is_no_class_is_rejected(target, data):
    with DeviceChecker(target) as device:
        assert device.load(data).status is Status.BAD_CLASS
        assert device.verdict().status is Status.OK


def test_a_closed_device_cannot_be_used(target):
    with DeviceChecker(target) as device:
        pass
    with pytest.raises(ValueError, match="off"):
        device.verdict()
    with pytest.raises(ValueError, match="closed"):
        device.board.reset()
