"""Counts the instructions of the host's checker with callgrind. Unlike a time, a count is the same
in every run."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import ROOT, Bench, run
from benchmarks.verifiers import NotAccepted
from ifverifier.images.statuses import Status

_OPTIONS = ("-O2", "-fwrapv", "-fPIC", "-fvisibility=hidden")
"""As for the extension module."""
_SHARED = ("link", "policy", "se", "store", "walk")


class Load(NamedTuple):
    """All that the checker is given."""

    contracts: bytes
    floor: bytes
    units: list[bytes]
    is_cap: bool = False


def total(bench: Bench, load: Load) -> int:
    """Of `ifv_load` for each unit, and `ifv_verdict`."""
    return sum(count for _, count in _costs(_profile(bench, load, (), ())))


def by_part(bench: Bench, load: Load) -> Counter[str]:
    """For each folder of `native/src/analyses`, and `shared` for the linker and the walker. What
    only reads the input or the storage counts for its caller. So that the caller can be told, a
    function is not inlined here for being called from one place."""
    profile = _profile(
        bench, load, ("-g", "-fno-inline-functions-called-once"), ("--separate-callers=24",)
    )
    return parts_in(profile)


def parts_in(profile: str) -> Counter[str]:
    files, parts = dict(_files(profile)), Counter[str]()
    for chain, count in _costs(profile):
        owners = (_part(files.get(function, "")) for function in chain)
        parts[next(filter(None, owners), "shared")] += count
    return parts


def _part(file: str) -> str | None:
    match file.rpartition("native/src/")[2].split("/"):
        case ["analyses", name, _]:
            return name
        case [layer, *_] if layer in _SHARED:
            return "shared"
    return None


def _profile(bench: Bench, load: Load, compiling: Iterable[str], running: Iterable[str]) -> str:
    options = [*_OPTIONS, *compiling, *["-DIFV_CAP"] * load.is_cap]
    work = bench.folder()
    blocks = (load.contracts, load.floor, *load.units)
    (work / "input").write_bytes(b"".join(len(each).to_bytes(4) + each for each in blocks))
    callgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={work / 'profile'}"]
    callgrind += ["--toggle-collect=ifv_load", "--toggle-collect=ifv_verdict"]
    program = bench.once(" ".join(options), lambda: _compile(bench, options))
    done = run([*callgrind, "--compress-strings=no", *running, program, work / "input"])
    if (status := Status(int(done.output))) not in (Status.OK, Status.PENDING):
        raise NotAccepted(status.name)
    return (work / "profile").read_text()


def _compile(bench: Bench, options: list[str]) -> Path:
    program, native = bench.folder() / "load", ROOT / "native"
    sources = [ROOT / "benchmarks" / "load.c", native / "src" / "ifverifier.c"]
    run(["cc", *options, f"-I{native / 'include'}", *sources, "-o", program])
    return program


def _files(profile: str) -> Iterator[tuple[str, str]]:
    """Each function, with its file. A profile names a file only when it changes."""
    file = ""
    for key, name in re.findall(r"^(f[lien])=(.*)", profile, re.MULTILINE):
        if key == "fn":
            yield name.partition("'")[0], file
        else:
            file = name


def _costs(profile: str) -> Iterator[tuple[list[str], int]]:
    """A function with its callers, the nearest first, and instructions of its own."""
    chain, is_call = list[str](), False
    for line in profile.splitlines():
        if line.startswith("fn="):
            chain = line[3:].split("'")
        elif line.startswith("calls="):
            is_call = True
        elif cost := re.fullmatch(r"[-+*\d]+(?: (\d+))?", line):
            if not is_call:
                yield chain, int(cost[1] or 0)
            is_call = False
