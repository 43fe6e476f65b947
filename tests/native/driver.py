"""The checker in a process of its own, with either bounds, and with storage that can fail."""

import os
import struct
import subprocess
from contextlib import suppress
from pathlib import Path

from ifverifier.images.images import contracts_image
from ifverifier.loader.checker import Outcome, Status

NATIVE = Path(__file__).parents[2] / "native"
INPUT, CONTRACTS, STORE, SCRATCH = range(4)
BOUNDS = {"host": [], "small": ["-DIFV_SMALL"]}
BUILDS = {**BOUNDS, "flows only": ["-DIFV_SMALL", "-DIFV_FLOWS_ONLY"]}
BUILDS |= {"cap": ["-DIFV_SMALL", "-DIFV_CAP"]}


class Crashed(Exception):
    """The process was stopped by a signal, a sanitiser or its limit on time."""


def build(folder, bounds, flags=(), sources=NATIVE / "src", compiler=None):
    """Compile driver.c with the checker, in `folder`, and return the program."""
    folder.mkdir(parents=True, exist_ok=True)
    command = [compiler or os.environ.get("CC", "cc"), "-std=c99", *BUILDS[bounds], *flags]
    command.append("-DMOST_STEPS=5000000u")  # Under the sanitisers the real bound takes too long.
    command += ["-I", NATIVE / "include", "-o", "driver", Path(__file__).with_suffix(".c")]
    subprocess.run([*command, *sorted(sources.glob("*.c"))], cwd=folder, check=True)
    return folder / "driver"


class Driver:
    """Has the methods of `HostChecker`. The store is blank until `format` is called."""

    def __init__(
        self, program, *, contracts=None, store_bytes=1 << 18, scratch_bytes=1 << 14, site_off=-1
    ):
        self._process = subprocess.Popen(
            [program, str(site_off)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if site_off >= 0 else None,
            env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0:symbolize=0"},
        )
        self._send("a", CONTRACTS, contracts or contracts_image())
        self._send("a", STORE, b"\xff" * store_bytes)
        self._send("a", SCRATCH, b"\xff" * scratch_bytes)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def format(self, policy=b""):
        self._send("a", INPUT, policy)
        return self._outcome("f")

    def load(self, data, loader=0, parents=b""):
        self._send("a", INPUT, data)
        if parents:
            self._send("p", 0, parents)
        return self._outcome("l", loader)

    def delete(self, aid):
        self._send("a", INPUT, aid)
        return self._outcome("x")

    def packages(self):
        aids = []
        while aid := self._ask("n", len(aids)):
            aids.append(aid)
        return aids

    def verdict(self):
        return self._outcome("v")

    def image(self):
        return self._ask("i")

    def replace(self, area, data):
        self._send("a", area, data)

    def overwrite(self, offset, data):
        self._send("d", offset, data)

    def allow_writes(self, count):
        """Writes fail after so many more. -1 allows any number."""
        self._send("w", count)

    def reached(self):
        """In an audit's build, the sites that have refused something."""
        return {site for site, flag in enumerate(self._ask("r")) if flag}

    def _send(self, letter, number=0, data=b""):
        with suppress(BrokenPipeError):  # The next answer is then missing.
            self._process.stdin.write(struct.pack("=IiI", ord(letter), number, len(data)) + data)
            self._process.stdin.flush()

    def _ask(self, *command):
        self._send(*command)
        size = self._process.stdout.read(4)
        if not size:
            raise Crashed(f"the checker ended with status {self._process.wait()}")
        return self._process.stdout.read(*struct.unpack("=I", size))

    def _outcome(self, *command):
        status, *place, record, reason = struct.unpack("=6I", self._ask(*command))
        if status == Status.OK:
            return Outcome(Status.OK)
        where = (None if at == 0xFFFF else at for at in place)
        return Outcome(Status(status), *where, record or None, reason)
