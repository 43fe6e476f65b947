"""What every format of `prove`'s report says."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ifverifier.containers.classfile import ClassFile
from ifverifier.loader.card import Card
from ifverifier.loader.chains import Chain, chains
from ifverifier.packages import reread
from ifverifier.prover.commands.naming import listed
from ifverifier.prover.findings import (
    AccessRule,
    Analysis,
    Finding,
    Place,
    Refusal,
    Released,
    all_of,
)
from ifverifier.report import baseline, claim
from ifverifier.report.digests import Digest
from ifverifier.report.kinds import KINDS
from ifverifier.report.sources import Sources
from ifverifier.report.words import count

_VERBS = {"reference": "shares an object with", "value": "flows into", "implicit": "influences"}


@dataclass
class Proved(Analysis):
    """An analysis, with what it takes to tell how the applets in it use each other."""

    inputs: Mapping[str, ClassFile] = field(default_factory=dict, repr=False)
    libraries: Mapping[str, ClassFile] = field(default_factory=dict, repr=False)
    shares: Sequence[tuple[str, str]] = field(default=(), repr=False)

    @cached_property
    def card(self) -> Card:
        annotated = reread(self.classes, self.inputs, self.libraries)
        return Card({**self.libraries, **annotated} if annotated else {}, self.shares)

    @cached_property
    def chains(self) -> list[Chain]:
        has_leaks = any(finding.is_leak for finding in self.findings)
        return chains(self.card) if has_leaks else []


@dataclass
class Report:
    analysis: Proved
    sources: Sources
    findings: list[Finding]
    """Those that no baseline accepts."""
    accepted: list[Finding]
    stale: int = 0
    """How many of the baseline's findings are gone."""
    output: Path | None = None
    """Where annotated classes were written."""
    digests: Sequence[Digest] = ()

    @staticmethod
    def of(analysis: Proved, sources: Sources, known: baseline.Baseline | None = None) -> Report:
        split = baseline.split(analysis.findings, known or baseline.Baseline())
        return Report(analysis, sources, *split)

    @property
    def ok(self) -> bool:
        return not self.findings and not self.analysis.refusals

    @property
    def conclusion(self) -> str:
        new = "new " * bool(self.accepted)
        found = Counter((KINDS[each.kind].one, KINDS[each.kind].many) for each in self.findings)
        parts = [count(number, new + one, new + many) for (one, many), number in found.items()]
        if self.analysis.refusals:
            parts.append(f"{count(len(self.analysis.refusals), 'place')} that cannot be analysed")
        if not parts:
            parts.append(self._all_clear)
        if self.accepted:
            parts.append(f"{len(self.accepted):,} accepted by the baseline")
        return "; ".join(parts)

    @property
    def _all_clear(self) -> str:
        has_rules = bool(self.analysis.rules)
        if self.accepted:
            return "No new leak or breach" if has_rules else "No new leak"
        if claim.protected(self.analysis):
            return "No leak, and the access rules hold" if has_rules else "No leak"
        if has_rules:
            return "The access rules hold; nothing is secret, so nothing was proved about leaks"
        return "Nothing is secret, so nothing was proved"


def headline(finding: Finding) -> str:
    if finding.is_leak:
        return f"{finding.secret} {_verb(finding)} {finding.target}"
    return f"{listed(finding.commands)} can reach {finding.target}{finding.lack}"


def _verb(finding: Finding) -> str:
    if finding.target.startswith("whether "):
        return "influences"
    is_held = finding.kind == "reference" and finding.target.startswith("an object ")
    return "holds" if is_held else _VERBS[finding.kind]


def title(finding: Finding) -> str:
    return KINDS[finding.kind].title


def stated(rule: AccessRule) -> str:
    """With where it stands."""
    where = ":".join(str(part) for part in (rule.file, rule.line) if part)
    return f"{spelt_out(rule)} ({where})" if where else spelt_out(rule)


def spelt_out(rule: AccessRule) -> str:
    """With what its guards and flags stand for."""
    if rule.is_never or all(each in rule.text for each in rule.conditions):
        return rule.text
    return f"{rule.text}, which means {all_of(rule.conditions)}"


def method_of(place: Place) -> str:
    """Without the package, which the file beside it shows."""
    return f"{place.class_name.rpartition('.')[2]}.{place.method}"


def refused_name(refusal: Refusal) -> str:
    return f"{refusal.class_name}.{refusal.method}" if refusal.method else refusal.class_name


def released_name(release: Released) -> str:
    name = f"{release.method} in {release.within}" if release.within else release.method
    name = f"{name} at {release.at}" if release.at else name
    name = f"{name} of {release.of}" if release.of else name
    return f"{name} through {release.through}" if release.through else name
