"""The wallet, its tutorial, and the purse."""

import random
import re
import shutil
from pathlib import Path

import pytest

from ifverifier import channels, prove
from ifverifier.prover.channels.results import Install
from support.command import ifverifier
from support.java import compile_java, jcardsim_jar

ROOT = Path(__file__).parents[3]
WALLET, PURSE = ROOT / "examples/wallet", ROOT / "examples/purse"


def compiled(example, out):
    return compile_java([example / "common", example / "mended"], out, classpath=jcardsim_jar())


def test_the_wallet_s_cap_file_has_an_unbounded_release_and_bounded_pins():
    found = channels(WALLET / "mended.cap", policy=WALLET / "wallet.policy").channels
    listed = [(e.object or e.release, e.verdict, *e.at_most[:2]) for e in found if not e.folded]
    assert listed == [
        ("com.example.wallet.Account.covers", "unbounded", 1, None),
        ("com.example.wallet.Cardholder.pin", "bounded", 1, 3),
        ("com.example.wallet.Cardholder.puk", "bounded", 1, 5),
    ]
    assert (found[0].needs, found[0].chosen) == (
        [["com.example.wallet.Cardholder.pin"]],
        ["amount"],
    )


@pytest.mark.slow
def test_the_wallet_s_scripts_replay(tmp_path, simulator):
    """They are made from the CAP file, and played on the classes."""
    classes = compiled(WALLET, tmp_path / "classes")
    channels(WALLET / "mended.cap", policy=WALLET / "wallet.policy", scenarios=tmp_path / "scripts")
    played = {each.stem: simulator.play(classes, each) for each in (tmp_path / "scripts").iterdir()}
    assert played == {
        "Account.covers": 10,
        "PIN.check-on-Cardholder.pin": 5,
        "PIN.check-on-Cardholder.puk": 7,
    }


def patch(files, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(e[1:] for e in lines if e[0] != other) for other in "+-")
    (file,) = [each for each in files if old in each.read_text()] if old else files[-1:]
    file.write_text(file.read_text().replace(old, new) if old else file.read_text() + new)


@pytest.mark.slow
def test_the_tutorial_does_what_it_says(tmp_path):
    wallet = shutil.copytree(WALLET, tmp_path / "wallet", ignore=shutil.ignore_patterns("build"))
    files = [wallet / "common/com/example/wallet/WalletApplet.java", wallet / "wallet.policy"]
    page, statuses = (ROOT / "docs/tutorial-channels.md").read_text(), []
    for kind, block in re.findall(r"```(diff|text)\n(.*?)```", page, re.S):
        if kind == "diff":
            patch(files, block)
            continue
        run = ifverifier(
            "channels", compiled(wallet, wallet / "build"), "-p", files[1], status=None
        )
        statuses.append(run.returncode)
        assert set(block.splitlines()) <= set(run.stdout.splitlines()), run.stdout
        assert prove(wallet / "build", policy=files[1]).ok
    assert statuses == [0, 1, 1, 0, 0]


@pytest.fixture(scope="module")
def purse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("purse")
    classes = compiled(PURSE, folder / "classes")
    found = channels(classes, policy=sorted(PURSE.glob("*.policy")), scenarios=folder / "scripts")
    pairs = {
        (each.sender.rpartition(".")[2], each.receiver.rpartition(".")[2]): each
        for each in found.channels
        if each.kind == "shared"
    }
    return classes, pairs


@pytest.mark.slow
def test_the_purse_shows_the_way_from_the_hotel_and_none_back(purse):
    pairs = purse[1]
    assert pairs["hotel", "purse"].verdict == "unbounded"
    way = ["com.example.hotel.Points.total", "com.example.airline.Partners.hotelPoints"]
    assert pairs["hotel", "purse"].through == way
    assert ("purse", "hotel") not in pairs


@pytest.mark.slow
def test_the_purse_s_scripts_replay(purse, simulator):
    scripts = list((purse[0].parent / "scripts").iterdir())
    assert len(scripts) >= 12
    assert all(simulator.play(purse[0], each) for each in scripts)


@pytest.mark.slow
def test_a_message_does_go_from_the_hotel_to_the_purse(purse, simulator):
    """The hotel's points set the airline's tier, which sets the rebate that the purse gets."""
    names = {"purse": "PurseApplet", "airline": "AirlineApplet", "hotel": "HotelApplet"}
    aids = {name: bytes([0xF0, 0, 0, 0, number]) for number, name in enumerate(names, 1)}
    installs = [
        Install(aid, f"com.example.{name}.{names[name]}", b"\5" + aid + b"\0\x08" + b"1" * 8)
        for name, aid in aids.items()
    ]
    simulator.start(purse[0], installs)

    def do(instruction, amount=None, parameter=0):
        data = b"" if amount is None else amount if type(amount) is bytes else amount.to_bytes(2)
        command = bytes([0x80, instruction, 0, parameter, len(data), *data])
        response = simulator.send(command)
        assert response[-2:] == b"\x90\0", command.hex()
        return int.from_bytes(response[:-2])

    def visit(name):
        simulator.send(bytes.fromhex("00A4040005") + aids[name])
        do(0x20, b"1111")

    visit("airline")
    do(0x70)
    visit("purse")
    do(0x22, b"1111")
    do(0x70)
    do(0x30, 5000)
    message, received, held = random.Random(1).choices((0, 1), k=40), [], 0
    for bit in message:
        visit("hotel")
        if bit != held:
            do(0x30 if bit else 0x40, 1000)
        held = bit
        visit("airline")
        do(0x52)
        visit("purse")
        before = do(0x50)
        for _ in range(4):
            do(0x40, 10, parameter=0xA1)
        received.append({38: 0, 36: 1}[before - do(0x50)])
    assert received == message
    assert purse[1]["hotel", "purse"].at_most.uses is None
