"""What every measurement needs: a scratch folder, the Java tools, and timed processes."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp
from typing import Any, NamedTuple, TypeVar, cast
from zipfile import ZipFile

from ifverifier.containers.classfile import ClassFile
from ifverifier.errors import InputError
from ifverifier.text import printable

ROOT = Path(__file__).resolve().parents[1]
PEERS = ROOT / "benchmarks" / "peers"

Figures = dict[str, Any]
"""What goes into the JSON."""
Command = Sequence[str | Path]
_T = TypeVar("_T")


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    """Resident memory. It is never less than the caller's own peak, so call `afresh`."""
    output: str


@dataclass
class Bench:
    scratch: Path
    rounds: int = 3
    """How often a short measurement is made. The least time counts."""
    started: float = field(default_factory=time.monotonic)
    made: dict[str, object] = field(default_factory=dict)
    """What `once` has made, by name."""

    def step(self, text: str) -> None:
        print(f"[{time.monotonic() - self.started:4.0f} s] {printable(text)}", file=sys.stderr)

    def folder(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def best(self, command: Command, statuses: Collection[int] = (0,), times: int = 1) -> Figures:
        runs = [run(command, statuses) for _ in range(times * self.rounds)]
        return {
            "seconds": min(each.seconds for each in runs),
            "cpu_seconds": min(each.cpu_seconds for each in runs),
        }

    def once(self, name: str, make: Callable[[], _T]) -> _T:
        if name not in self.made:
            self.made[name] = make()
        return cast(_T, self.made[name])

    def classpath(self, profile: str) -> str:
        """The jars of a profile of peers/pom.xml, which Maven fetches once."""

        def fetch() -> str:
            listing = self.folder() / "classpath"
            maven = ["mvn", "-B", "-q", "-f", str(PEERS / "pom.xml"), f"-P{profile}"]
            run([*maven, "dependency:build-classpath", f"-Dmdep.outputFile={listing}"])
            return listing.read_text()

        return self.once(profile, fetch)

    def peer(self, name: str, classpath: str = "", *options: str) -> list[str]:
        """The command that runs peers/NAME.java."""
        return self.tool([PEERS / f"{name}.java"], name, classpath, *options)

    def tool(self, sources: list[Path], name: str, classpath: str = "", *options: str) -> list[str]:
        """The command that runs the class NAME of these sources, which are compiled once."""

        def build() -> str:
            out = str(self.folder())
            run(["javac", "-proc:none", "-cp", classpath or out, "-d", out, *sources])
            return out

        return ["java", *options, "-cp", joined(self.once(name, build), classpath), name]

    def jar(self, classes: Iterable[ClassFile]) -> Path:
        """Exactly these classes, so that a peer gets the same ones as the checker."""
        path = self.folder() / "classes.jar"
        with ZipFile(path, "w") as jar:
            for cls in classes:
                jar.writestr(f"{cls.name}.class", cls.data)
        return path


def run(command: Command, statuses: Collection[int] = (0,), folder: Path | None = None) -> Run:
    with TemporaryFile() as output, TemporaryFile() as errors:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(command, stdout=output, stderr=errors, cwd=folder)
        except OSError as error:
            raise InputError(f"{command[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        printed, complaint = (each.read().decode(errors="replace") for each in (output, errors))
    if process.returncode not in statuses:
        lines = f"{complaint}\n{printed}".strip().splitlines() or ["it printed nothing"]
        cause = next((line for line in lines if "error" in line.lower()), lines[0])
        raise InputError(f"{Path(command[0]).name} ended with {process.returncode}: {cause}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(seconds, usage.ru_utime + usage.ru_stime, peak, printed)


def afresh(function: Callable[..., _T], *arguments: object) -> _T:
    """Calls a function in a new process, which has none of this one's caches or memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def javac(sources: Iterable[Path], out: Path, classpath: str = "") -> Command:
    files = sorted(file for folder in sources for file in folder.rglob("*.java"))
    options = ["-g", "--release", "8", "-nowarn", "-proc:none", "-encoding", "UTF-8"]
    return ["javac", *options, "-cp", classpath or out, "-d", out, *files]


def prove(classes: Path, policies: Iterable[Path], out: Path) -> Command:
    """Forced, so that the work is the same with findings as without."""
    options = (word for policy in policies for word in ("-p", policy))
    return [sys.executable, "-m", "ifverifier", "prove", classes, *options, "--force", "-o", out]


def joined(*classpaths: str) -> str:
    return os.pathsep.join(filter(None, classpaths))


def bytecode_bytes(classes: Iterable[ClassFile]) -> int:
    return sum(each.code.size for cls in classes for each in cls.methods if each.code)
