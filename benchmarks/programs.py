"""The programs that are measured: those in this repository, or the user's."""

import os
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import ROOT, Bench, javac, run
from ifverifier.errors import InputError

WORKLOADS = ROOT / "benchmarks" / "workloads"


class Program(NamedTuple):
    name: str
    classes: Path
    policies: list[Path]
    classpath: str = ""
    """What a JVM needs beside the classes."""


class Sources(NamedTuple):
    name: str
    folders: list[Path]
    policies: list[Path]
    is_applet: bool

    def compiled(self, bench: Bench) -> Program:
        out, classpath = bench.folder(), bench.classpath("javacard") if self.is_applet else ""
        run(javac(self.folders, out, classpath))
        return Program(self.name, out, self.policies, classpath)


def own(name: str) -> Sources:
    """A workload, or the mended form of an example."""
    if (folder := WORKLOADS / name).is_dir():
        return Sources(name, [folder], [folder / f"{name}.policy"], False)
    folder = ROOT / "examples" / name
    policies = sorted(folder.glob("*.policy"))
    return Sources(name, [folder / "common", folder / "mended"], policies, True)


def own_caps() -> list[Program]:
    """The examples that come converted."""
    caps = sorted(ROOT.glob("examples/*/mended.cap"))
    return [Program(cap.parent.name, cap, own(cap.parent.name).policies) for cap in caps]


def given(path: Path, classpath: str) -> Program:
    """A jar, a folder of classes or a CAP file."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    return Program(_bare(path).name, path, _policy_beside(path), classpath)


def given_applet(folder: Path) -> Sources:
    if not any(folder.rglob("*.java")):
        raise InputError(f"{folder}: holds no Java source")
    return Sources(_bare(folder).name, [folder], _policy_beside(folder), True)


def inside(folder: Path) -> list[Path]:
    """The jars and the folders of classes in a folder."""
    entries = sorted(folder.glob("*"))
    found = [each for each in entries if each.suffix == ".jar" or any(each.rglob("*.class"))]
    if not found:
        raise InputError(f"{folder}: holds no jar and no folder of classes")
    return found


def _bare(path: Path) -> Path:
    return Path(os.path.abspath(path).removesuffix(".jar").removesuffix(".cap"))


def _policy_beside(path: Path) -> list[Path]:
    policy = Path(f"{_bare(path)}.policy")
    return [policy] if policy.exists() else []
