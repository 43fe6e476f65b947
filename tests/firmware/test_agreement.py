"""A device gives the host's verdicts, places and dictionaries, within its budgets."""

import random
from collections import Counter

import pytest

from ifverifier.certificate.envelope import has_section
from ifverifier.certificate.format import Section
from ifverifier.images.reasons import REASONS
from ifverifier.loader.checker import HostChecker, Status
from ifverifier.loader.device import DeviceChecker
from ifverifier.loader.device.variants import OPTIONAL_SECTIONS
from support.cases import all_cases
from support.devices import from_case, from_example, outcomes

RAM_BUDGET = {"avr": 1024}
RAM_BUDGET_WITH_RANGES = {"avr": 1280}
FLASH_BUDGET = {"avr": 48 * 1024, "cortex-m0": 34 * 1024}
AREAS = sorted({case.area for case in all_cases()})


def compare(target, policy, classes, *, sections=(), may_pass_a_bound=False):
    """Returns the device's statuses."""
    on_host = outcomes(HostChecker(policy), classes)
    with DeviceChecker(target, policy, buckets=64, sections=sections) as device:
        twin = HostChecker(store=device.image())
        on_device = outcomes(device, classes)
        budgets = RAM_BUDGET_WITH_RANGES if Section.RANGES in sections else RAM_BUDGET
        peak, budget = device.usage()["peak_ram"], budgets.get(target, device.board.image.ram - 1)
        assert peak <= budget
        statuses = [outcome.status for outcome in on_device]
        if any(map(lacks_an_analysis, on_device)) and sections != OPTIONAL_SECTIONS:
            # A changed byte has become a section's tag. The host has every analysis.
            assert any(each.status not in (Status.OK, Status.PENDING) for each in on_host)
            options = {"sections": OPTIONAL_SECTIONS, "may_pass_a_bound": may_pass_a_bound}
            return compare(target, policy, classes, **options)
        if not (may_pass_a_bound and any(each.name.startswith("TOO_MANY") for each in statuses)):
            assert list(map(place, on_device)) == list(map(place, on_host))
            assert (on_device, device.image()) == (outcomes(twin, classes), twin.image())
    return statuses


def lacks_an_analysis(outcome):
    reason = REASONS.get((outcome.status, outcome.reason))
    return reason is not None and reason.name == "UNKNOWN_SECTION"


def place(outcome):
    """All but the record, whose offset depends on the number of buckets."""
    return outcome.status, outcome.method, outcome.offset, outcome.constant


def files(program):
    return [cls.data for cls in program.classes]


def sections_of(program):
    return [tag for tag in Section if any(has_section(cls, tag) for cls in program.classes)]


def test_flash_is_within_the_budget(target):
    with DeviceChecker(target) as device:
        assert device.usage()["flash"] <= FLASH_BUDGET[target]


@pytest.mark.parametrize("version", [pytest.param("leaking", marks=pytest.mark.slow), "mended"])
@pytest.mark.parametrize("example", ["wallet", pytest.param("purse", marks=pytest.mark.slow)])
def test_the_examples(target, example, version, tmp_path):
    program = from_example(example, version, tmp_path)
    sections = sections_of(program) if version == "leaking" else ()  # Mended, it needs flows alone.
    statuses = compare(target, program.policy, files(program), sections=sections)
    assert (set(statuses) == {Status.OK}) == (version == "mended")


@pytest.mark.slow
@pytest.mark.parametrize("area", AREAS)
def test_the_test_programs(target, area):
    for case in all_cases():
        if case.area == area:
            print(case)
            program = from_case(case)
            compare(target, program.policy, files(program), sections=sections_of(program))


def tampered(cls, chance):
    """One byte is changed: mostly in the certificate, which is last, or else anywhere."""
    data = bytearray(cls.data)
    at = chance.randrange(chance.choice([0, *[cls.attributes[-1].offset] * 3]), len(data))
    data[at] ^= chance.choice(
        [1 << chance.randrange(8), data[at] or 0xFF, chance.randrange(1, 256)]
    )
    return bytes(data)


@pytest.mark.parametrize("count", [20, pytest.param(500, marks=pytest.mark.slow)])
def test_tampered_classes(target, count):
    chance, seen = random.Random(count), Counter()
    cases = [
        case for case in all_cases() if not case.leaks and (count > 20 or case.area == "control")
    ]
    for case in chance.choices(cases, k=count):
        program = from_case(case)
        at = chance.choices(range(len(program.classes)), list(map(len, files(program))))[0]
        classes = files(program)
        classes[at] = tampered(program.classes[at], chance)
        print(case, at)
        # A changed count, of locals say, can be within the host's bounds and past a device's.
        options = {"sections": sections_of(program), "may_pass_a_bound": True}
        seen[compare(target, program.policy, classes, **options)[at].name] += 1
    print(seen)
    assert seen["OK"] < count / 2
    assert sum(seen[name] for name in seen if name.startswith("TOO_MANY")) <= count / 20
    assert len(seen) >= 3
