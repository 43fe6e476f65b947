"""Unloading, and the ends of storage."""

import random

import pytest

from ifverifier.containers.classfile import parse, with_attribute
from ifverifier.loader.checker import Status
from ifverifier.loader.device import DeviceChecker, Unloading
from ifverifier.loader.device.board import layout
from ifverifier.loader.device.link import Instruction, send
from support.devices import PROGRAMS, built, compiled_policy

pytestmark = pytest.mark.slow

LOG_BYTES = 0xA0000


@pytest.fixture
def device(target):
    with DeviceChecker(target, buckets=16) as device:
        yield device


def load(device, *classes):
    assert [device.load(data).status for data in classes] == [Status.OK] * len(classes)


def padded(data, size):
    """The same class, made as long as `size` by an attribute that means nothing."""
    cls = parse(data, "padded")
    return with_attribute(cls, "Pad", bytes(size - len(with_attribute(cls, "Pad", b""))))


def test_unloading_leaves_what_loading_the_rest_would(device, shop):
    load(device, shop["first"]["Service"])
    expected = device.image(), device.usage()["storage_used"]
    load(device, shop["first"]["First"], shop["both"]["Both"])
    assert device.unload("shop/clients/") is Unloading.DONE
    assert (device.image(), device.usage()["storage_used"]) == expected


def test_a_class_can_be_replaced_once_nothing_depends_on_it(device, shop):
    load(device, shop["first"]["Service"], shop["first"]["First"])
    image = device.image()
    assert device.unload("shop/Service") is Unloading.IN_USE
    assert device.unload("shop/") is Unloading.IN_USE
    assert device.image() == image
    assert device.unload("shop/clients/First") is Unloading.DONE
    assert device.unload("shop/Service") is Unloading.DONE
    load(device, shop["both"]["Service"])
    assert device.load(shop["first"]["First"]).status is Status.BAD_ASSUMPTION


@pytest.mark.parametrize("name", ["shop", "shop/Serv", "shop/Services", "sho/", "", "x" * 40_000])
def test_only_whole_names_match(device, shop, name):
    load(device, shop["first"]["Service"])
    assert device.unload(name) is Unloading.NOT_LOADED


def test_an_array_of_a_class_refers_to_it(device, tmp_path):
    program = built(PROGRAMS / "Shelf.java", tmp_path)
    load(device, program["Shelf"], program["Item"])
    assert device.unload("Item") is Unloading.IN_USE
    assert device.unload("") is Unloading.DONE


def test_the_policy_outlasts_unloading(target, shop):
    program = shop["neither"]
    policy = compiled_policy([PROGRAMS / "link/strict.policy"], program.classes)
    with DeviceChecker(target, policy) as device:
        load(device, program["Service"], shop["first"]["First"])
        assert device.unload("shop/clients/") is Unloading.DONE
        assert device.load(program["Child"]).status is Status.WEAK_POLICY


def test_a_full_device_refuses_until_something_is_unloaded(device, shop):
    service, client = shop["first"]["Service"], shop["first"]["First"]
    room = LOG_BYTES - (7 + 2) - 7 - 7  # less the policy's entry, its own head and the next
    assert device.load(padded(client, room + 1)).status is Status.FULL
    load(device, padded(client, room))
    image = device.image()
    assert device.load(service).status is Status.FULL
    assert device.load(b"").status is not Status.OK
    device.board.reset()
    assert device.image() == image
    assert device.unload("shop/clients/First") is Unloading.DONE
    load(device, service, client)
    assert device.verdict().status is Status.OK


def test_a_new_part_may_hold_anything(device, shop):
    board = device.board
    board.nvm[:] = random.Random(1).randbytes(len(board.nvm))
    board.nvm[layout()["NVM_ACTIVE"]] = 0xFF
    board.reset()
    assert device.load(shop["first"]["Service"]).status is Status.BAD_STORE
    assert device.unload("shop/") is Unloading.NOT_KEPT
    assert send(board, Instruction.FORMAT, b"\0\x10").word == 0x9000
    load(device, shop["first"]["Service"], shop["first"]["First"])
    board.reset()
    assert device.unload("shop/clients/") is Unloading.DONE
    assert device.verdict().status is Status.OK
