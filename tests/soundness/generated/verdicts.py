"""Takes a compiled program through the prover and the checker, and compares their answers."""

import re
from dataclasses import dataclass
from pathlib import Path

from ifverifier.containers.classfile import parse, read_inputs
from ifverifier.images.images import policy_image
from ifverifier.loader.checker import Status
from ifverifier.platform import platform
from ifverifier.policy import bind, read_policy
from ifverifier.prover.analysis import analyse
from support.cases import load_all
from support.twins import Twins

REFUSED = (Status.LEAK, Status.NOT_SHARED)
TOGETHER_ONLY = "their library was proved apart"
_REMEDY = "prove the two together"
_PERMISSION = re.compile(r"flows \w+;|entry \S+;|\S+ shares with \S+;|declassify [^;]+;")


@dataclass(frozen=True)
class Part:
    """Folders of classes that are proved together, with the parts before them as libraries."""

    folders: list[Path]
    policy: Path


def judge(parts, *, leaks):
    """Whether the checker accepts the program; and what went wrong, and how, if anything did.

    The last part's policy is the whole program's.
    """
    proved, findings, library_passes = {}, [], True
    for part in parts:
        library_passes = not findings
        classes = read_inputs(part.folders).classes
        analysis = analyse(classes, proved, _rules(part.policy, proved | classes, strict=True))
        if analysis.refusals:
            if not proved or not all(_REMEDY in each.reason for each in analysis.refusals):
                return False, "not analysed", str(analysis.refusals)
            together = Part([folder for each in parts for folder in each.folders], part.policy)
            _, fault, detail = judge([together], leaks=leaks)
            return False, fault, detail or TOGETHER_ONLY
        findings += analysis.findings
        proved = proved | {name: parse(data, name) for name, data in analysis.classes.items()}

    # A library's finding makes the proofs that rest on it void, so any rejection will do.
    rejections = REFUSED if library_passes else set(Status) - {Status.OK, Status.PENDING}
    if len(parts) > 1:  # An override that leaks breaks what the library assumed of it.
        rejections = (*rejections, Status.BAD_ASSUMPTION)
    for floor in (parts[-1].policy, _permissions(parts[-1].policy)):
        checker = Twins(policy_image(floor and _rules(floor, proved, strict=False)))
        rejected, outcome = load_all(checker, {name: cls.data for name, cls in proved.items()})
        accepted = outcome.status == Status.OK
        detail = f"prover passes: {not findings}; checker on {rejected}: {outcome}"
        detail += f"; the floor is {floor.name if floor else 'the default'}"
        if leaks and (accepted or not findings):
            return accepted, "missed leak", detail
        if outcome.status not in (rejections if findings else [Status.OK]):
            return accepted, "disagreement", detail
    return accepted, None, ""


def _rules(policy, classes, *, strict):
    return bind(read_policy([policy]), classes, platform(), strict=strict)


def _permissions(policy):
    """A floor that names no secret, so that the checker has only the certificates to go by; or
    None, where the floor of a checker that is given no policy permits as much."""
    text, floor = policy.read_text(), policy.with_suffix(".bare")
    if "flows faults;" in text and "shares with" not in text and "declassify" not in text:
        return None
    floor.write_text("\n".join(_PERMISSION.findall(text)))
    return floor
