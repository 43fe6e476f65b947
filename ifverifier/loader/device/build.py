"""Builds a target's firmware and simulator on first use, and keeps them in the user's cache."""

import fcntl
import hashlib
import importlib.util
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from ifverifier.errors import InputError
from ifverifier.loader.device.targets import Target
from ifverifier.loader.device.variants import Variant
from ifverifier.loader.sources import SOURCES

FIRMWARE = SOURCES / "firmware"
SIMULATOR = FIRMWARE / "simulator"

_MISSING_FILE = re.compile(r"error: (\S+\.h): No such file|error: '(\S+\.h)' file not|find (-l\w+)")


@cache
def firmware(target: Target, contracts: bytes, variant: Variant, is_card: bool) -> Path:
    """The ELF image with these contracts in ROM."""
    choice = [f"-DIFV_DEFINES={';'.join(variant.defines)}", f"-DIFV_CAP={int(is_card)}"]

    def build(work: Path) -> Path:
        (work / "contracts.bin").write_bytes(contracts)
        toolchain = FIRMWARE / target.name / "toolchain.cmake"
        options = [f"--toolchain={toolchain}", f"-DIFV_CONTRACTS={work / 'contracts.bin'}"]
        _run(target, "cmake", "-G", "Unix Makefiles", "-S", FIRMWARE, "-B", work, *choice, *options)
        _run(target, "cmake", "--build", work, "--parallel", "2")
        return work / "firmware.elf"

    return _cached(
        target, ".elf", [FIRMWARE, SOURCES / "native"], contracts + repr(choice).encode(), build
    )


@cache
def simulator(target: Target) -> Path:
    """The shared library that simulates the target's board."""
    libraries = ["-lsimavr"] if target.name == "avr" else _unicorn_options()

    def build(work: Path) -> Path:
        source, library = SIMULATOR / f"{target.name}.c", work / "board.so"
        _run(target, "cc", "-O2", "-shared", "-fPIC", "-o", library, source, *libraries)
        return library

    return _cached(target, ".so", [SIMULATOR], repr(libraries).encode(), build)


def _unicorn_options() -> list[str]:
    """Links with the C library inside unicorn's Python package."""
    spec = importlib.util.find_spec("unicorn")
    folder = Path(spec.origin).parent if spec and spec.origin else None
    found = sorted(folder.glob("lib/libunicorn.*2*")) if folder else []
    if folder is None or not found:
        raise InputError("target cortex-m0 needs unicorn: pip install unicorn")
    return [f"-I{folder / 'include'}", str(found[0]), f"-Wl,-rpath,{found[0].parent}"]


def _cached(
    target: Target, suffix: str, sources: list[Path], extra: bytes, build: Callable[[Path], Path]
) -> Path:
    tools = [f"{path} {os.stat(path).st_mtime_ns}".encode() for path in target.tools()]
    found = (file for folder in sources for file in folder.rglob("*"))
    files = sorted(file for file in found if file.is_file())
    key = _digest([extra, *tools, *(file.read_bytes() for file in files)])
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ifverifier"
    result = folder / f"{target.name}-{key}{suffix}"
    if result.exists():
        return result
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with open(folder / f"{target.name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # A second process waits, then finds the result.
            if not result.exists():
                with tempfile.TemporaryDirectory(dir=folder) as work:
                    build(Path(work)).replace(result)
    except OSError as error:
        advice = "set XDG_CACHE_HOME to a folder that can be written"
        raise InputError(f"{folder}: {error.strerror}; {advice}") from error
    return result


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[
        :20
    ]


def _run(target: Target, *command: str | Path) -> None:
    # The user's flags are meant for the host's compiler, and would change a cached result.
    ignored = ("CFLAGS", "ASMFLAGS", "LDFLAGS", "MAKEFLAGS", "CMAKE_BUILD_TYPE")
    environment = {name: value for name, value in os.environ.items() if name not in ignored}
    done = subprocess.run(
        command, capture_output=True, text=True, errors="replace", env=environment | {"LC_ALL": "C"}
    )
    if done.returncode == 0:
        return
    if missing := _MISSING_FILE.search(done.stderr):
        raise target.missing(next(filter(None, missing.groups())))
    lines = done.stderr.splitlines() or [f"status {done.returncode}"]
    cause = next((line for line in lines if re.search("error|overflow|undefined", line)), lines[0])
    raise InputError(f"target {target.name} does not build: {cause.strip()}")
