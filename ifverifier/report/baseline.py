"""The findings that a team accepts for now. It changes the exit status, never a certificate."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ifverifier.atomic import replacing
from ifverifier.errors import InputError
from ifverifier.prover.findings import Finding

VERSION = 2
_ANY_PLACE = ""
"""Format 1 had an entry for each place that a decision on a secret reached, where there is now one
finding for the decision. That may name another of those places, so such an entry accepts any."""
_KEYS = ("class", "method", "descriptor", "kind", "secret", "target")
_LAMBDA_NUMBER = re.compile(r"(lambda\$[^\s.]+?\$)\d+")


class Identity(NamedTuple):
    """What stays the same about a finding when lines move."""

    class_name: str
    method: str
    descriptor: str
    kind: str
    secret: str
    target: str


Baseline = Counter[Identity]


def identity(finding: Finding) -> Identity:
    place = finding.place
    method = _LAMBDA_NUMBER.sub(r"\1", place.method)  # javac numbers them through the class.
    return Identity(
        place.class_name, method, place.descriptor, finding.kind, finding.secret, finding.target
    )


def entries_of(findings: Iterable[Finding]) -> Baseline:
    """A broken access rule has one for each command, and a leak one for each place that is alike.
    To accept that one command reaches an operation is not to accept that another does."""
    entries = Baseline()
    for finding in findings:
        key = identity(finding)
        commands = () if finding.is_leak else finding.commands
        by_command = [key._replace(target=f"{key.target} by {each}") for each in commands]
        entries.update([*(by_command or [key]), *map(identity, finding.alike)])
    return entries


class Split(NamedTuple):
    new: list[Finding]
    accepted: list[Finding]
    stale: int
    """How many of the baseline's entries no finding has."""


def split(findings: Iterable[Finding], baseline: Baseline) -> Split:
    """An entry accepts as many as it counts."""
    left = baseline.copy()

    def take(key: Identity) -> bool:
        key = key if left[key] > 0 else key._replace(target=_ANY_PLACE)
        left[key] -= 1
        return left[key] >= 0

    new: list[Finding] = []
    accepted: list[Finding] = []
    for finding in findings:
        taken = [take(key) for key in entries_of([finding]).elements()]
        (accepted if all(taken) else new).append(finding)
    return Split(new, accepted, (+left).total())


def write(path: Path, findings: Iterable[Finding]) -> Baseline:
    if path.is_file() and path.stat().st_size:
        try:
            read(path)
        except InputError as error:
            raise InputError(f"{error}; remove it if a baseline is to take its place") from error
    baseline = entries_of(findings)
    entries = [
        {**dict(zip(_KEYS, key, strict=True)), "count": baseline[key]} for key in sorted(baseline)
    ]
    with replacing(path) as replace:
        replace(json.dumps({"version": VERSION, "findings": entries}, indent=2).encode() + b"\n")
    return baseline


def read(path: Path) -> Baseline:
    try:
        document = json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not a baseline: {error}") from error
    match document:
        case {"version": int(version)} if not 1 <= version <= VERSION:
            raise InputError(
                f"{path}: the baseline has format {version}; this release reads 1 and {VERSION}"
            )
        case {"version": int(version), "findings": list(entries)}:
            baseline = Baseline()
            for number, entry in enumerate(entries, 1):
                if not _is_entry(entry):
                    raise InputError(f"{path}: finding {number} needs {', '.join(_KEYS)} and count")
                known = Identity(*(entry[key] for key in _KEYS))
                if version == 1 and known.kind == "implicit":
                    known = known._replace(target=_ANY_PLACE)
                baseline[known] += entry["count"]
            return baseline
    raise InputError(f"{path}: is not a baseline; --write-baseline makes one")


def _is_entry(entry: object) -> bool:
    return (
        isinstance(entry, dict)
        and all(isinstance(entry.get(key), str) for key in _KEYS)
        and isinstance(entry.get("count"), int)
        and entry["count"] >= 0
    )
