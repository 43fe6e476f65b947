"""The hostile scenarios of tests/native on the AVR image, where an `int` has 16 bits."""

from collections import Counter

import pytest
from native.scenario import all_runs
from native.test_scenarios import dictionaries

from ifverifier.certificate.format import Section
from ifverifier.errors import InputError
from ifverifier.images.cap.contracts import cap_contracts
from ifverifier.loader.checker import Status
from ifverifier.loader.device import CardDevice, DeviceChecker
from ifverifier.loader.device.apdu import Command
from ifverifier.loader.device.board import layout
from ifverifier.loader.device.card import CLA, CardInstruction
from ifverifier.loader.device.link import Instruction
from support.devices import require

pytestmark = [pytest.mark.device, pytest.mark.slow]

BUCKETS = 64
RAM_BUDGET, RAM_BUDGET_WITH_RANGES = 1024, 1280


class Inexpressible(Exception):
    """A step needs what the device has not."""


class Unsteerable:
    """What only the scenarios' own `Driver` can do."""

    def replace(self, area, data):
        raise Inexpressible("other contracts")

    def allow_writes(self, count):
        raise Inexpressible("a write that reports failure")

    tear_with = allow_writes


def is_about_ranges(run):
    return run.name.startswith("range_")


class Device(DeviceChecker, Unsteerable):
    def __init__(self, run):
        sections = [each for each in Section if run.name.startswith(f"{each.name.lower()}:")]
        sections += [Section.RANGES] * is_about_ranges(run)
        super().__init__("avr", buckets=1, sections=sections)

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


class Card(CardDevice, Unsteerable):
    def __init__(self, run):
        if run.scenario.sizes["contracts"] != cap_contracts():
            raise Inexpressible("other contracts")
        sections = [Section.ACCESS, *[Section.RANGES] * is_about_ranges(run)]
        super().__init__("avr", buckets=1, sections=sections, contracts=cap_contracts())

    def format(self, policy=b""):
        data = BUCKETS.to_bytes(2) + policy
        return self.outcome(self._send(Command(CLA, CardInstruction.FORMAT, data=data)))

    def overwrite(self, offset, data):
        self.board.nvm[::-1][offset : offset + len(data)] = data


def play(run, kind):
    """Raises AssertionError if the device does not do what the scenario says."""
    if run.status == Status.FULL and run.scenario.sizes:
        raise Inexpressible("a smaller memory")
    with kind(run) as device:
        run.prepare(device)
        if run.status in (Status.OK, Status.BAD_STORE):
            run.finish(device)
        else:
            before = dictionaries(device.image())
            run.finish(device)
            assert dictionaries(device.image()) == before, "a rejection changed the store"
        peak = device.board.peak_ram
        assert peak <= (RAM_BUDGET_WITH_RANGES if is_about_ranges(run) else RAM_BUDGET)


@pytest.mark.parametrize(("bounds", "kind", "least"), [("small", Device, 1300), ("cap", Card, 400)])
def test_every_scenario_that_the_link_can_express(bounds, kind, least):
    require("avr")
    runs = [run for run in all_runs() if run.bounds == bounds]
    failures, left_out = {}, Counter()
    for run in runs:
        try:
            play(run, kind)
        except Inexpressible as need:
            left_out[str(need)] += 1
        except (AssertionError, InputError) as failure:  # The second is a crash.
            failures[str(run)] = str(failure)
    ran = len(runs) - left_out.total()
    print(f"{ran} of {len(runs)} ran; left out: {dict(left_out)}")
    assert failures == {}
    assert ran >= least
    assert left_out.total() <= len(runs) / 20
