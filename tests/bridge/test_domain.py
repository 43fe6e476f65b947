"""The security domain in front of the simulated card, without PC/SC."""

import hashlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ifverifier.bridge import scp03
from ifverifier.bridge.domain import AID, SecurityDomain
from ifverifier.loader.device import CardDevice
from ifverifier.loader.device.apdu import Command
from ifverifier.loader.device.card import loading
from support.cards import load_files
from support.converter import aid_of
from support.devices import require
from support.terminal import OK, Terminal

pytestmark = pytest.mark.device

NOT_AUTHENTICATED = 0x6982
LIST = Command(0x80, 0xF2, 0x80, 2, b"\x4f\0", 256)

# What GlobalPlatformPro 25.10.20 sent for `gp -l -mode ENC -mode RMAC -mode RENC`, and the replies
# that it accepted.
RECORDED = """
00A4040000 6F108408A000000151000000A5049F6501FF9000
8050000008BB0689A43C5277AA00 000000000000000000000103600001020304050607FDDAAFC0271DAF1A9000
84823300103175649244A1AC1A67872DBCA0A1A69200 9000
84F2800218ECF627DA85DE5DD3624845A3421F2412F143C1208379C52C00
  4A1CCD405CAF2569D4044EFB1F42E84F50296480D37B80FD4259987AE6BE01CD9D3A8E30F003E1B89000
84F24002187009039608A55C616C976F547345F9D27D924134FC84B2FC00 6A88
84F2100218FAEF78A6A3E06ED488E589C7180AFA3CA4CFA7D786601E4800 6A88
"""


@pytest.fixture
def card():
    with CardDevice(require("avr")) as card:
        yield card


@pytest.fixture
def told():
    return []


@pytest.fixture
def domain(card, told):
    return SecurityDomain(card, told.append)


@pytest.fixture
def terminal(domain):
    terminal = Terminal(domain.answer)
    assert terminal.open() == (True, OK)
    return terminal


def test_a_stock_loader_s_session_at_the_highest_level(domain, monkeypatch):
    monkeypatch.setattr(scp03.secrets, "token_bytes", lambda size: bytes(range(size)))
    words = RECORDED.split()
    assert [domain.answer(bytes.fromhex(each)).hex().upper() for each in words[::2]] == words[1::2]


def test_the_checker_decides_what_is_loaded(terminal, card, told):
    files, name = load_files(), lambda package: aid_of(package).hex().upper()
    assert [terminal.load(files[each]) for each in ("careless", "lamp")] == [0x6628, OK]
    assert card.packages() == [aid_of("lamp")]
    assert told[0].startswith(f"{name('careless')}: refused with 6628: an entry lets a secret")
    assert told[1:] == [f"{name('lamp')}: checked and loaded"]


def test_a_load_file_that_lost_its_certificate_gets_advice(terminal, told):
    whole = load_files()["lamp"]
    assert terminal.load(whole[: whole.rindex(b"IFVC") - 3]) == 0x660C
    assert "--embed" in told[0]


@pytest.mark.parametrize("algorithm", ["sha1", "sha256", "sha384", "sha512"])
def test_an_announced_hash_must_be_the_load_file_s(terminal, card, algorithm):
    data = load_files()["lamp"]
    assert terminal.load(data, hashlib.new(algorithm, data[1:]).digest()) == 0x6A80
    assert terminal.load(data, bytes(19)) == 0x6A80
    assert card.packages() == []
    assert terminal.load(data, hashlib.new(algorithm, data).digest()) == OK


@pytest.mark.parametrize("block_bytes", [100, 9999], ids=["chained", "extended"])
def test_a_long_command_is_protected_as_a_whole(terminal, card, block_bytes):
    for command in loading(load_files()["lamp"], 9999):
        for part in terminal.wrapped(command).chain(block_bytes):
            assert terminal.plain(part) == (b"", OK)
    assert card.packages() == [aid_of("lamp")]


def test_nothing_is_managed_without_the_key(domain):
    terminal = Terminal(domain.answer)
    assert terminal.plain(LIST)[1] == NOT_AUTHENTICATED
    assert terminal.open(key=bytes(16)) == (False, 0x6300)
    assert terminal.send(LIST)[1] == NOT_AUTHENTICATED
    terminal.plain(Command(0x80, 0x50, data=bytes(8)))
    assert terminal.plain(LIST)[1] == NOT_AUTHENTICATED


@pytest.mark.parametrize("fault", ["clear", "changed", "repeated", "dropped", "select", "reset"])
def test_what_ends_a_session(terminal, domain, fault):
    first = terminal.wrapped(LIST)
    if fault not in ("changed", "dropped"):
        assert AID in terminal.plain(first)[0]
    sent = {"clear": LIST, "changed": first._replace(p1=0x20), "repeated": first}
    if fault in sent:
        assert terminal.plain(sent[fault])[1] == NOT_AUTHENTICATED
    if fault == "select":
        assert terminal.plain(Command(0, 0xA4, 4, 0, AID))[1] == OK
    if fault == "reset":
        domain.reset()
    assert terminal.send(LIST)[1] == NOT_AUTHENTICATED


def test_a_session_may_go_on_in_clear(domain):
    terminal = Terminal(domain.answer)
    assert terminal.open(level=0x02) == (True, 0x6A86)
    assert terminal.open(level=0) == (True, OK)
    assert AID in terminal.plain(LIST)[0]


def test_no_terminal_can_change_the_floor(terminal, card):
    image = card.image()
    assert terminal.send(Command(0x80, 0xE0, data=b"\0\1\0"))[1] == 0x6D00
    assert card.image() == image


@settings(max_examples=200, suppress_health_check=list(HealthCheck))
@given(
    cla=st.sampled_from([0, 0x80, 0x90, 0x84, 0x81, 0xFF]),
    instruction=st.sampled_from([0xA4, 0xCA, 0x50, 0x82, 0xE4, 0xE6, 0xE8, 0xF2, 0xF4]),
    parameters=st.sampled_from([(0, 0), (2, 0), (4, 0), (0x80, 0), (0x80, 2), (0, 0xE0)]),
    body=st.binary(max_size=30),
)
def test_every_apdu_gets_a_status_word(terminal, cla, instruction, parameters, body):
    command = Command(cla, instruction, *parameters, body)
    for apdu in (bytes(command)[:4] + body, body, command, None):
        word = terminal.plain(terminal.wrapped(command) if apdu is None else apdu)[1]
        assert word == OK or word >> 12 == 6
        terminal.plain(b"")  # It ends a chain.
        assert terminal.open() == (True, OK)
