"""The card gives the host's verdicts and store, within its budgets and its 64 KB."""

import random
from collections import Counter

import pytest

from ifverifier import api
from ifverifier.certificate.envelope import has_section
from ifverifier.certificate.format import Section
from ifverifier.errors import InputError
from ifverifier.images.cap.contracts import cap_contracts
from ifverifier.images.statuses import Status
from ifverifier.loader.checker import CapChecker
from ifverifier.loader.device import CardDevice
from ifverifier.loader.device.apdu import Command
from ifverifier.loader.device.board import layout
from ifverifier.loader.device.card import CLA, CardInstruction, loading
from ifverifier.loader.device.link import Word, exchange
from ifverifier.loader.device.variants import VARIANTS
from ifverifier.packages import read_packages
from support.cards import kept_files, load_files, meaning, with_ballast
from support.converter import aid_of, convert
from support.devices import ROOT, expanded, require
from support.java import compile_java, jcardsim_jar

RAM_BUDGET = {"avr": 1024}
RAM_BUDGET_WITH_RANGES = {"avr": 1280}
ROM_BYTES, CONTRACTS_BUDGET = 128 * 1024, 20 * 1024
RANGE_SIGNATURE_BYTES = 4800
"""By so much the contracts miss their budget, on a card that checks ranges."""
LINE_BAUD = 500_000
WALLET = ROOT / "examples/wallet"


@pytest.fixture
def card(target):
    with CardDevice(target) as card:
        yield card


def twin_of(card, **options):
    """The host's checker, with the store and the contracts of a card that checks no ranges."""
    return CapChecker(store=card.image(), contracts=cap_contracts(has_ranges=False), **options)


def load(card, *files):
    assert [card.load(each).status for each in files] == [Status.OK] * len(files)


def listing(card, expected):
    return exchange(
        card.board, Command(CLA, CardInstruction.GET_STATUS, 0x10, 2, b"\x4f\0", expected)
    )


def test_it_agrees_with_the_host(card):
    files, twin = load_files(), twin_of(card)
    for name in ("meter", "careless", "tools", "lamp", "meter", "lamp"):
        assert card.load(files[name]) == twin.load(files[name])
    for name in ("tools", "lamp", "lamp", "meter"):
        assert card.delete(aid_of(name)).status == twin.delete(aid_of(name)).status
    assert (card.packages(), card.image()) == ([aid_of("tools")], twin.image())
    assert card.board.peak_ram <= RAM_BUDGET.get(card.board.target.name, card.board.image.ram - 1)


def test_it_keeps_the_code_and_drops_the_certificate_s_component(card):
    files = [load_files()[name] for name in ("tools", "meter")]
    load(card, *files)
    assert kept_files(card.board, card.storage()[1]) == [meaning()[each].code for each in files]


def test_static_resources_are_kept_whatever_they_hold(card):
    """Read with two bytes of size, as other components are, these would end in a custom one."""
    data = load_files()["meter"] + bytes.fromhex("0D 00000004 00800000")
    load(card, load_files()["tools"], data)
    assert kept_files(card.board, card.storage()[1])[1] == data


@pytest.mark.parametrize(
    "variant", [VARIANTS[0], pytest.param(VARIANTS[-1], marks=pytest.mark.slow)]
)
def test_the_code_and_the_contracts_fit_the_rom(target, variant):
    with CardDevice(target, sections=variant.sections) as card:
        usage = card.usage()
    ranges = RANGE_SIGNATURE_BYTES * (Section.RANGES in variant.sections)
    assert usage["contracts"] <= CONTRACTS_BUDGET + ranges
    assert usage["flash"] + usage["contracts"] == len(card.board.image.flash) <= ROM_BYTES


@pytest.mark.slow
@pytest.mark.parametrize("form", ["mended", "leaking"])
def test_check_runs_the_wallet_on_the_image_with_access_rules(target, form, tmp_path):
    policy, proved = [WALLET / "wallet.policy"], tmp_path / "proved.cap"
    api.prove([WALLET / f"{form}.cap"], policy=policy, output=proved, force=True, target=target)
    on_card, on_host = (api.check([proved], policy=policy, target=t) for t in (target, "host"))
    assert (on_card.ok, on_card.rejections) == (form == "mended", on_host.rejections)
    classes = read_packages([proved]).classes.values()
    has_ranges = any(has_section(cls, Section.RANGES) for cls in classes)
    assert has_ranges == (form == "leaking")  # Only a leak makes the prover try them.
    budgets = RAM_BUDGET_WITH_RANGES if has_ranges else RAM_BUDGET
    assert on_card.usage["peak_ram"] <= budgets.get(target, 2048)
    with CardDevice(target) as smallest:
        assert on_card.usage["flash"] > smallest.usage()["flash"]


@pytest.mark.parametrize("count", [10, pytest.param(400, marks=pytest.mark.slow)])
def test_tampered_load_files(card, count):
    chance, seen = random.Random(count), Counter()
    load(card, load_files()["tools"])
    memory = bytes(card.board.nvm)
    for _ in range(count):
        card.board.nvm[:] = memory
        card.board.reset()
        data = bytearray(load_files()[chance.choice(["meter", "lamp"])])
        data[chance.randrange(len(data))] ^= chance.choice([1 << chance.randrange(8), 0xFF])
        twin = twin_of(card, small=True)
        outcome = card.load(bytes(data))
        assert (outcome, card.image()) == (twin.load(bytes(data)), twin.image()), data.hex()
        assert listing(card, 256).word == Word.OK
        seen[outcome.status] += 1
    assert len(seen) >= 3


@pytest.mark.slow
def test_a_full_card_refuses_until_something_is_deleted(card):
    """Whichever runs out first, of the input, the scratch area and the store, nothing is lost."""
    tools, lamp, meter = (load_files()[name] for name in ("tools", "lamp", "meter"))
    load(card, lamp, with_ballast(tools, 61_000))
    memory, before = bytes(card.board.nvm), (card.packages(), card.storage())
    free = len(memory) - layout(True)["NVM_FILES"] - sum(card.storage())
    fitted = []
    for size in range(free + 3, free - 400, -9):
        card.board.nvm[:] = memory
        card.board.reset()
        status = card.load(with_ballast(meter, size)).status
        fitted.append(status is Status.OK)
        if not fitted[-1]:
            assert (status, card.packages(), card.storage()) == (Status.FULL, *before)
    assert fitted == sorted(fitted) and fitted[-1] and not fitted[0]
    assert card.delete(aid_of("lamp")).status is Status.FULL  # It has no room to move the store.
    assert [card.delete(aid_of(each)).status for each in ("meter", "lamp")] == [Status.OK] * 2
    load(card, meter, lamp)


def test_check_says_that_a_file_does_not_fit(target, tmp_path, monkeypatch):
    sent = CardDevice.load
    monkeypatch.setattr(
        CardDevice, "load", lambda card, data: sent(card, with_ballast(data, 65_500))
    )
    (tmp_path / "tools.ijc").write_bytes(load_files()["tools"])
    (rejection,) = api.check([tmp_path / "tools.ijc"], target=target).rejections
    assert "storage is full" in rejection.reason


def test_what_cannot_fit_is_refused_at_its_first_block(card):
    install, first, *_ = loading(bytes(65_400))
    assert [exchange(card.board, each).word for each in (install, first)] == [Word.OK, Word.NO_ROOM]


def test_the_blocks_may_be_of_one_byte_and_their_numbers_wrap(card):
    commands = loading(load_files()["lamp"], 1)
    assert len(commands) > 257
    assert {exchange(card.board, each).word for each in commands} == {Word.OK}
    assert card.packages() == [aid_of("lamp")]


@pytest.mark.slow
def test_an_entry_that_is_too_long_for_a_short_le(card, tmp_path):
    classes = compile_java(
        expanded("Applets", 30, tmp_path), tmp_path / "c", classpath=jcardsim_jar()
    )
    api.prove([convert([classes], tmp_path)["many"]], output=tmp_path / "many.ijc")
    load(card, (tmp_path / "many.ijc").read_bytes())
    assert listing(card, 256).word == 0x6700
    data, word = listing(card, 65536)
    assert (word, data[:4], len(data)) == (Word.OK, b"\xe3\x82\x01\x1e", 4 + 16 + 30 * 9)


def test_a_new_part_may_hold_anything(card):
    card.board.nvm[:] = random.Random(1).randbytes(len(card.board.nvm))
    card.board.reset()
    assert (card.load(load_files()["lamp"]).status, card.packages()) == (Status.BAD_STORE, [])
    assert exchange(card.board, Command(CLA, CardInstruction.FORMAT, data=b"\0\4")).word == Word.OK
    load(card, load_files()["lamp"])
    card.board.reset()
    assert card.packages() == [aid_of("lamp")]


def test_a_policy_that_is_too_large_is_refused(target):
    with pytest.raises(InputError, match="cannot take the policy: FULL"):
        CardDevice(target, bytes(66_000))


def test_the_avr_s_time_includes_the_line():
    with CardDevice(require("avr")) as card:
        board, data = card.board, bytes(2000)
        start = board.clock + board.waited
        assert card.load(data).status is Status.BAD_CLASS
        on_line = (board.clock + board.waited - start) / 8e6 * LINE_BAUD / 10
    assert len(data) < on_line < 1.5 * len(data)
