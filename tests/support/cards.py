"""Proved packages to load into the simulated card."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ifverifier import api
from ifverifier.loader.device.board import layout
from support.card_model import Package
from support.converter import aid_of, convert
from support.devices import PROGRAMS
from support.java import compile_java, jcardsim_jar

APPLETS = {"tools": 0, "meter": 1, "lamp": 2, "careless": 1}
"""`meter` imports `tools`, and `careless` leaks. `meter` embeds its certificate."""


@cache
def load_files():
    """Those of tests/firmware/programs/card, proved apart, by package."""
    with TemporaryDirectory() as folder:
        work = Path(folder)
        classes = compile_java(PROGRAMS / "card", work / "classes", classpath=[jcardsim_jar()])
        caps = convert([classes], work / "caps")
        api.prove([caps["tools"]], output=work / "tools.cap")
        for name, cap in caps.items():
            needed = {"classpath": [work / "tools.cap"], "embed": True} if name == "meter" else {}
            api.prove([cap], output=work / f"{name}.ijc", force=True, **needed)
        return {name: (work / f"{name}.ijc").read_bytes() for name in APPLETS}


@cache
def meaning():
    """What the model needs to know of each load file."""
    return {
        data: Package(
            aid_of(name),
            b"\1\0",
            data if name == "meter" else data[: data.rindex(b"IFVC") - 3],
            tuple(aid_of(name) + bytes([1 + n]) for n in range(APPLETS[name])),
            frozenset([aid_of("tools")] if name == "meter" else []),
            leaks=name == "careless",
        )
        for name, data in load_files().items()
    }


def kept_files(board, size):
    """The load files in the EEPROM, which take so many bytes."""
    start, files = layout(True)["NVM_FILES"], []
    rest = bytes(board.nvm[start : start + size])
    while rest:
        end = 2 + int.from_bytes(rest[:2])
        files.append(rest[2:end])
        rest = rest[end:]
    return files


def with_ballast(load_file, size):
    """The same package, made as long as `size` by a Debug component after its Header."""
    at, more = 3 + load_file[2], size - len(load_file) - 3
    ballast = bytes(n % 251 for n in range(more))
    return load_file[:at] + b"\x0c" + more.to_bytes(2) + ballast + load_file[at:]
