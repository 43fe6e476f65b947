"""Proved programs to load into simulated devices."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from ifverifier.containers.classfile import parse, read_inputs
from ifverifier.errors import InputError
from ifverifier.images.images import policy_image
from ifverifier.loader.device import TARGETS, build
from ifverifier.loader.device.targets import find_target
from ifverifier.loader.order import supertypes_first
from ifverifier.platform import platform
from ifverifier.policy import bind, read_policy
from support.java import compile_java, jcardsim_jar

ROOT = Path(__file__).parents[2]
PROGRAMS = ROOT / "tests/firmware/programs"
EACH_TARGET = [pytest.param(name, marks=pytest.mark.device) for name in TARGETS]


@dataclass(frozen=True)
class Program:
    classes: list  # annotated, in an order in which they can be loaded
    policy: bytes  # compiled

    def __getitem__(self, simple_name):
        return next(cls.data for cls in self.classes if cls.name.split("/")[-1] == simple_name)


def require(target):
    """Skips the test if the target's tools are not installed."""
    try:
        build.simulator(find_target(target))
    except InputError as error:
        if " needs " not in str(error):
            raise
        pytest.skip(str(error))
    return target


def compiled_policy(paths, classes):
    by_name = {cls.name: cls for cls in classes}
    return policy_image(
        bind(read_policy(paths), by_name, platform(), strict=False) if paths else None
    )


def proved(classes, out, policies=()):
    """Proves a folder of classes. One that leaks gets truthful certificates."""
    command = [sys.executable, "-m", "ifverifier", "prove", classes, "-o", out, "--force"]
    command += [word for policy in policies for word in ("-p", policy)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert out.exists(), done.stdout + done.stderr
    annotated = supertypes_first(read_inputs([out]).classes.values())
    return Program(annotated, compiled_policy(policies, annotated))


def built(sources, work, policies=(), classpath=()):
    classes = compile_java(sources, work / "classes", classpath=classpath)
    return proved(classes, work / "proved", policies)


def expanded(template, repeats, work):
    """Writes the source in which each of the template's lines with an @ is there so many times."""
    _, *lines = (PROGRAMS / f"{template}.java.in").read_text().splitlines(keepends=True)
    source = work / f"{Path(template).name}.java"
    with source.open("w") as file:
        for line in lines:
            file.writelines(line.replace("@", str(n)) for n in range(repeats if "@" in line else 1))
    return source


def from_case(case):
    """One of tests/programs, proved."""
    compiled = case.compiled()
    classes = [parse(data, name) for name, data in compiled.analysis.classes.items()]
    return Program(supertypes_first(classes), policy_image(compiled.rules(strict=False)))


def from_example(name, version, work):
    """One of examples/, `leaking` or `mended`, proved as a whole."""
    folder = ROOT / "examples" / name
    sources = [folder / "common", folder / version]
    return built(sources, work, sorted(folder.glob("*.policy")), [jcardsim_jar()])


def outcomes(checker, classes):
    """What a checker says of each class file, and then of all."""
    return [*map(checker.load, classes), checker.verdict()]
