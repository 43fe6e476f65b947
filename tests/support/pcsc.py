"""A PC/SC daemon of the tests' own, with a virtual reader and the simulated card in it."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

READER = "Virtual PCD 00 00"
CONFIGURATION = Path("/etc/reader.conf.d/vpcd")
_PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"
_START = 'ip link set lo up && mount --bind "$0" /run && exec pcscd --foreground --config "$1"'


def _heed_interrupts():
    """A shell's background job ignores them, and so would all that it starts."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def card_in_reader(arguments, folder):
    """Runs `ifverifier card`. Yields its process, and the environment for a PC/SC client.

    The daemon's socket has a fixed path, and the reader listens on every interface. So they get a
    /run of their own, and a network that has only loopback.
    """
    if not (shutil.which("pcscd", path=_PATH) and CONFIGURATION.exists()):
        pytest.skip("needs Debian's pcscd and vsmartcard-vpcd")
    socket = folder / "pcscd/pcscd.comm"
    apart = ["unshare", "--map-root-user", "--mount", "--net"]
    start = [*apart, "sh", "-c", _START, folder, CONFIGURATION]
    with _running(start, stderr=subprocess.PIPE, env=os.environ | {"PATH": _PATH}) as daemon:
        while not socket.exists():
            if daemon.poll() is not None:
                pytest.skip(f"pcscd does not start: {daemon.stderr.read()}")
            time.sleep(0.05)
        beside = ["nsenter", f"--target={daemon.pid}", "--user", "--net", "--preserve-credentials"]
        command = [*beside, sys.executable, "-m", "ifverifier", "card", *arguments]
        with _running(command, stderr=subprocess.PIPE, preexec_fn=_heed_interrupts) as card:
            said = []
            while "the card is in the reader" not in (line := card.stderr.readline()):
                assert line, "".join(said)
                said.append(line)
            yield card, os.environ | {"PCSCLITE_CSOCK_NAME": str(socket)}
