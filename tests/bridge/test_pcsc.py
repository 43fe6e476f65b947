"""`ifverifier card`, with a real PC/SC daemon and a client."""

import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from ifverifier import api
from ifverifier.cli import main
from support.devices import ROOT, require
from support.pcsc import card_in_reader

WALLET = ROOT / "examples/wallet"
POLICY = WALLET / "wallet.policy"
ENTRY = "E3194F06F049465657019F700101CE0201008407F0494656570101"


@pytest.mark.slow
@pytest.mark.device
@pytest.mark.parametrize(
    ("floor", "offered", "said"),
    [
        ("mended", ["leaking", "mended"], ["6629", "9000", ENTRY]),
        ("leaking", ["leaking"], ["6628"]),
    ],
)
def test_a_client_installs_the_wallet_but_not_the_leaking_one(floor, offered, said, tmp_path):
    """The floor is for one build. Any other is refused for that, and this one if it leaks."""
    pytest.importorskip("smartcard.scard", reason="needs pyscard")
    files = [tmp_path / f"{form}.ijc" for form in offered]
    for file in files:
        api.prove(
            [WALLET / f"{file.stem}.cap"], policy=[POLICY], output=file, force=True, embed=True
        )
    built = tmp_path / "floor.cap"
    api.prove([WALLET / f"{floor}.cap"], policy=[POLICY], output=built, force=True, embed=True)
    arguments = [built, "-p", POLICY, "--target", require("avr")]
    with card_in_reader(arguments, tmp_path) as (card, environment):
        environment["PYTHONPATH"] = f"{ROOT}:{ROOT / 'tests'}"
        command = [sys.executable, Path(__file__).with_name("client.py"), *files]
        output = subprocess.check_output(command, env=environment, text=True, timeout=120)
        card.send_signal(signal.SIGINT)
        log = card.communicate(timeout=30)[1]
    assert output.split() == said
    assert (card.returncode, log.count("F04946565701: ")) == (0, len(offered))


@pytest.mark.slow
@pytest.mark.device
def test_the_card_waits_for_a_reader_and_outlasts_it():
    with socket.socket() as reader:
        reader.bind(("127.0.0.1", 0))
        reader.settimeout(30)
        options = ["--target", require("avr"), "--port", str(reader.getsockname()[1])]
        command = [sys.executable, "-m", "ifverifier", "card", *options]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=ROOT) as card:
            try:
                assert "apt install pcscd vsmartcard-vpcd" in card.stderr.readline()
                reader.listen()
                for _ in range(2):
                    with reader.accept()[0] as connection:
                        connection.sendall(b"\0\1\1" + b"\0\1\4" + b"\0\5\0")  # The last is cut.
                        assert connection.recv(6, socket.MSG_WAITALL).hex() == "00043b800181"
            finally:
                card.kill()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", POLICY], "give the CAP files that the policy is about"),
        ([ROOT / "tests/stored/releases/0.2.0/store/honest.jar"], "loads no class files"),
        (["--port", "65536"], "a port is a number from 1 to 65535"),
        (["--target", "host"], "invalid choice"),
    ],
)
def test_what_cannot_be_served_is_one_line(arguments, message, capsys):
    assert main(["card", *map(str, arguments)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
