"""The hostile scenarios of tests/native on the AVR image, where an `int` has 16 bits."""

from collections import Counter

import pytest
from native.scenario import all_runs
from native.test_scenarios import dictionaries

from ifverifier.certificate.format import Section
from ifverifier.errors import InputError
from ifverifier.loader.checker import Status
from ifverifier.loader.device import DeviceChecker
from ifverifier.loader.device.board import layout
from ifverifier.loader.device.link import Instruction
from support.devices import require

pytestmark = [pytest.mark.device, pytest.mark.slow]

BUCKETS = 64
RAM_BUDGET = 1024
LEAST_RUNS = 1300


class Inexpressible(Exception):
    """A step needs what the device has not."""


class Device(DeviceChecker):
    """With the methods of the scenarios' `Driver`."""

    def format(self, policy=b""):
        return self._ask(Instruction.FORMAT, BUCKETS.to_bytes(2) + policy)

    def load(self, data, loader=0, parents=b""):
        if loader:
            raise Inexpressible("a second class loader")
        return super().load(data)

    def overwrite(self, offset, data):
        nvm, at = self.board.nvm, layout()
        start = at["NVM_BANK_A" if nvm[at["NVM_ACTIVE"]] == at["MARK_A"] else "NVM_BANK_B"]
        nvm[start + offset : start + offset + len(data)] = data

    def replace(self, area, data):
        raise Inexpressible("other contracts")

    def allow_writes(self, count):
        raise Inexpressible("a write that reports failure")


def play(run):
    """Raises AssertionError if the device does not do what the scenario says."""
    if run.status == Status.FULL and run.scenario.sizes:
        raise Inexpressible("a smaller memory")
    sections = [each for each in Section if run.name.startswith(f"{each.name.lower()}:")]
    with Device("avr", buckets=1, sections=sections) as device:
        run.prepare(device)
        if run.status in (Status.OK, Status.BAD_STORE):
            run.finish(device)
        else:
            before = dictionaries(device.image())
            run.finish(device)
            assert dictionaries(device.image()) == before, "a rejection changed the store"
        assert device.board.peak_ram <= RAM_BUDGET


def test_every_scenario_that_the_link_can_express():
    require("avr")
    runs = [run for run in all_runs() if run.bounds == "small"]
    failures, left_out = {}, Counter()
    for run in runs:
        try:
            play(run)
        except Inexpressible as need:
            left_out[str(need)] += 1
        except (AssertionError, InputError) as failure:  # The second is a crash.
            failures[str(run)] = str(failure)
    ran = len(runs) - left_out.total()
    print(f"{ran} of {len(runs)} ran; left out: {dict(left_out)}")
    assert failures == {}
    assert ran >= LEAST_RUNS
    assert left_out.total() <= len(runs) / 20
