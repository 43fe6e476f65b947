"""Proves one program as class files and as CAP files, and checks the latter."""

from dataclasses import dataclass
from pathlib import Path

from ifverifier import prove
from ifverifier.certificate.envelope import has_section
from ifverifier.certificate.format import Section
from ifverifier.containers.classfile import read_inputs
from ifverifier.images.cap.floor import cap_floor
from ifverifier.images.images import NO_FLOOR, policy_image
from ifverifier.loader.checker import CapChecker, Status
from ifverifier.packages import read_packages
from ifverifier.platform import platform
from ifverifier.policy import bind, read_policy
from support.converter import UNNAMED, convert


@dataclass(frozen=True)
class Verdicts:
    classes: bool
    packages: bool
    """Whether the prover passes each."""
    fault: str | None = None
    """What went wrong with the CAP files, but for a verdict of their own."""
    is_exact: bool = False
    """Whether the proof of the classes needs exact facts, which no checker of packages has."""

    @property
    def is_excused(self):
        return self.classes and not self.packages and self.is_exact

    @property
    def agree(self):
        return not self.fault and (self.packages == self.classes or self.is_excused)


def _quiet(warning):
    pass


def verdicts(parts, work, *, embed=False):
    """Each part is some folders and their policy, and has the parts before it as its libraries.
    Raises Unconvertible."""
    caps = convert([folder for folders, _ in parts for folder in folders], work / "caps")
    classes, outputs = _proved(parts, work / "classes", False)
    proved = read_inputs(outputs).classes.values() if classes else ()
    is_exact = any(has_section(cls, Section.EXACT) for cls in proved)
    if UNNAMED in caps:
        ((_, policy),) = parts
        named = work / "unnamed.policy"
        named.write_text(f"import {UNNAMED}.*;\n{policy.read_text()}")
        parts = [(list(caps.values()), named)]
    else:
        parts = [([p for n, p in caps.items() if _holds(folders, n)], at) for folders, at in parts]
    packages, outputs = _proved(parts, work / "packages", embed)
    fault = _disagreement(outputs, parts[-1][1], packages) if outputs else None
    return Verdicts(classes, packages, fault, is_exact)


def judge_packages(part, work, *, leaks):
    """As `generated.verdicts.judge`, for a program in one part that is first converted."""
    caps = convert(part.folders, work / "caps")
    passes, outputs = _proved([(list(caps.values()), part.policy)], work / "packages", False)
    if not outputs:
        return False, "not analysed", ""
    detail = _disagreement(outputs, part.policy, passes)
    if leaks and (passes or detail):
        return passes, "missed leak", detail or ""
    return passes and not detail, detail and "disagreement", detail or ""


def _holds(folders, package):
    places = (file.parent.as_posix() for each in folders for file in each.rglob("*.class"))
    return any(each.endswith(f"/{package}") for each in places)


def _proved(parts, work, embed):
    """Whether all pass; and the outputs, unless any code is refused."""
    outputs, passes = [], True
    for inputs, policy in parts:
        out = Path(f"{work}{len(outputs)}")
        options = {"classpath": outputs, "output": out, "force": True, "embed": embed}
        result = prove(inputs, policy=policy, warn=_quiet, **options)
        if result.refusals:
            return False, []
        outputs, passes = [*outputs, out], passes and result.ok
    return passes, outputs


def _disagreement(outputs, policy, passes):
    bundle = read_packages(outputs)
    rules = bind(read_policy([policy]), bundle.classes, platform(), strict=False)
    floors = {"its floor": cap_floor(policy_image(rules), bundle.packages), "no floor": NO_FLOOR}
    for name, floor in floors.items():
        checker = CapChecker(floor)
        outcomes = [*(checker.load(each.load_file) for each in bundle.packages), checker.verdict()]
        failed = next((each for each in outcomes if each.status is not Status.OK), None)
        if passes != (failed is None):
            return f"the prover passes: {passes}; with {name} the checker says {failed}"
    return None
