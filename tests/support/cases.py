"""The programs in tests/programs, compiled on demand; README.md there describes their form."""

import atexit
import re
import shutil
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from ifverifier.containers.classfile import parse, read_inputs
from ifverifier.platform import platform
from ifverifier.policy import annotation_sources, bind, read_policy
from support.java import jcardsim_jar
from support.lab import Lab

PROGRAMS = Path(__file__).parent.parent / "programs"
OUT = PROGRAMS / "Out.java"
DEFAULT_POLICY = "secret {0}.secret; entry {0}.run; sink Out.put; infer secrets; flows implicit;"


@dataclass(frozen=True)
class Case:
    path: Path
    """A source file, or a folder of them."""

    def __str__(self):
        return f"{self.area}/{self.path.parent.name}/{self.name}"

    @property
    def name(self):
        return self.path.stem

    @property
    def area(self):
        return self.path.parent.parent.name

    @property
    def leaks(self):
        return self.path.parent.name == "leak"

    @property
    def on_card(self):
        return "import javacard" in self._text

    @property
    def releases(self):
        """The values of javac's --release that it is compiled with."""
        return self.notes("release") or (["8"] if self.on_card else ["8", "17"])

    @property
    def line(self):
        """The line that a finding must name, if one is marked."""
        lines = enumerate(self._text.splitlines(), 1)
        return next((number for number, text in lines if "// LEAK" in text), None)

    @property
    def policy_text(self):
        stated = self.notes("policy") + [file.read_text() for file in self.path.glob("*.policy")]
        return "\n".join(stated) if stated or self.on_card else DEFAULT_POLICY.format(self.name)

    @property
    def sources(self):
        return sorted(self.path.rglob("*.java")) if self.path.is_dir() else [self.path]

    def notes(self, key):
        """The values of its `// key: value` lines."""
        return re.findall(rf"^// {key}: ?(.*)$", self._text, re.MULTILINE)

    def compiled(self, release=None):
        return _compile(self, release or self.releases[0])

    @cached_property
    def _text(self):
        return "".join(source.read_text() for source in self.sources)


@dataclass(frozen=True)
class Program:
    """Class files and their policy."""

    folder: Path
    policy: Path

    @cached_property
    def classes(self):
        return read_inputs([self.folder]).classes

    def rules(self, *, strict=True):
        """As `prove` binds them, or with `strict=False` as `check` does."""
        return bind(read_policy([self.policy]), self.classes, platform(), strict=strict)

    @cached_property
    def analysis(self):
        """The prover's answer. Its classes are annotated even if it found leaks."""
        from ifverifier.prover.analysis import analyse

        return analyse(self.classes, {}, self.rules())

    def checker(self, *, floor):
        """An empty store, with the policy as its floor or with none at all."""
        from ifverifier.images.images import NO_FLOOR, policy_image
        from support.twins import Twins

        return Twins(policy_image(self.rules(strict=False)) if floor else NO_FLOOR)

    def check(self, *, floor):
        """The C checker's answer to the annotated classes, as `load_all` gives it."""
        return load_all(self.checker(floor=floor), self.analysis.classes)


def all_cases():
    paths = [*PROGRAMS.glob("*/leak/*"), *PROGRAMS.glob("*/safe/*")]
    return [Case(path) for path in sorted(paths) if path.is_dir() or path.suffix == ".java"]


def case(name):
    """The case with a name such as `aliases/leak/ArrayPassedTwice`."""
    folder = PROGRAMS / name
    return Case(folder if folder.is_dir() else folder.with_suffix(".java"))


def load_order(classes):
    """The names in a mapping from names to class bytes, supertypes first."""
    order = {}

    def add(name):
        if name in classes and name not in order:
            cls = parse(classes[name], name)
            for supertype in (cls.super_name, *cls.interfaces):
                add(supertype)
            order[name] = None

    for name in classes:
        add(name)
    return list(order)


def load_all(checker, classes):
    """The first class that is rejected and its outcome; else None and the final verdict."""
    for name in load_order(classes):
        outcome = checker.load(classes[name])
        if outcome.status != 0:
            return name, outcome
    return None, checker.verdict()


@cache
def lab():
    """The JVM that this process shares."""
    return _resources.enter_context(Lab())


_resources = ExitStack()
atexit.register(_resources.close)


@cache
def work_folder():
    return Path(_resources.enter_context(TemporaryDirectory(prefix="ifverifier-cases-")))


@cache
def _compile(case, release):
    folder = work_folder() / release / str(case)
    if case.path.is_dir():
        _javac([case], folder, release)
    else:
        built = _compile_together(case.path.parent, release)
        for file in built.rglob("*.class"):
            if file.stem.partition("$")[0] in (case.name, OUT.stem):
                copy = folder / file.relative_to(built)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
    policy = folder.with_suffix(".policy")
    policy.write_text(case.policy_text + "\n")
    return Program(folder, policy)


@cache
def _compile_together(folder, release):
    cases = [case for case in map(Case, sorted(folder.glob("*.java"))) if release in case.releases]
    built = work_folder() / release / "together" / folder.relative_to(PROGRAMS)
    _javac(cases, built, release)
    return built


def _javac(cases, out, release):
    sources = [source for case in cases for source in case.sources]
    if cases[0].on_card:
        lab().compile(sources, out, release, [_annotations(), jcardsim_jar()])
    else:
        lab().compile([*sources, OUT], out, release, [_annotations()])


@cache
def _annotations():
    out = work_folder() / "annotations"
    lab().compile(sorted(annotation_sources().rglob("*.java")), out)
    return out
