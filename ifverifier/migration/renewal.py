"""Makes new certificates for classes of format 1, in memory."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.lattice import Level
from ifverifier.certificate.envelope import TooLarge, attach, opened
from ifverifier.certificate.format import Section
from ifverifier.containers.classfile import ClassFile, parse, symbols_of
from ifverifier.containers.classfile.inputs import some
from ifverifier.errors import InputError
from ifverifier.migration import is_outdated
from ifverifier.migration.carried import with_carried
from ifverifier.migration.claimant import Claimant
from ifverifier.migration.standins import stand_ins
from ifverifier.platform import platform
from ifverifier.policy import MethodName, Policy, Rules, bind
from ifverifier.program.names import java_name
from ifverifier.program.symbols import ClassSymbol
from ifverifier.prover.analysis import analyse
from ifverifier.stubs import stub_refusals
from ifverifier.text import printable

Classes = Mapping[str, ClassFile]

_MOST_ROUNDS = 3


@dataclass(frozen=True)
class Terms:
    """What to prove under, beside the labels and roles that the classes carry."""

    policy: Policy | None = None
    """If there is one, only its releases and readers count, unless `keeps_permissions`."""
    level: Level = Level.EXPLICIT
    """The least. A class that was proved at a higher one stays there."""
    target: str = "host"
    keeps_permissions: bool = False
    sources: Sequence[MethodName] = ()
    sinks: Sequence[MethodName] = ()


@dataclass
class Renewal:
    terms: Terms
    classes: dict[str, ClassFile] = field(default_factory=dict)
    """With their new certificates. Those are truthful, so the checker rejects a leak."""
    refused: dict[str, str] = field(default_factory=dict)
    """Why each of the others cannot be proved again."""

    def notice(self, advice: str) -> str:
        under = "the given policy" if self.terms.policy else "the policy that it carries"
        levels = {found.level for cls in self.classes.values() if (found := section.read(cls))}
        at = " and ".join(f"`flows {level.name.lower()}`" for level in sorted(levels))
        origins = some(list(dict.fromkeys(cls.origin for cls in self.classes.values())))
        return printable(
            f"{origins}: has certificate format 1, and was proved again under {under}, at {at}; "
            + advice
        )


def renew(
    classes: Classes,
    others: Classes,
    terms: Terms,
    progress: Callable[[int, int], None] | None = None,
) -> Renewal:
    """Proves those of `classes` that have format 1. They may use the rest, and `others`.

    Classes that were proved alike are proved together. A library that was proved apart stays
    apart, or its public methods would cease to be entries.
    """
    renewal = Renewal(terms)
    groups: dict[tuple[bool, Level, bool], list[Claimant]] = {}
    for name, cls in classes.items():
        try:
            if is_outdated(cls):
                claimant = Claimant(cls)
                old = claimant.certificate
                key = (not old.all_public, old.level, old.named_only)
                groups.setdefault(key, []).append(claimant)
        except InputError as error:
            renewal.refused[name] = str(error).removeprefix(f"{cls.origin}: ")
    at_hand = {name: cls for name, cls in {**others, **classes}.items() if _is_readable(cls)}
    # Libraries come first. One group's new signatures may change the proofs of another.
    waiting = sorted(groups)
    for _ in range(_MOST_ROUNDS * len(groups)):
        if not waiting:
            break
        key = waiting.pop(0)
        proved, refused = _prove_group(groups[key], at_hand, terms, progress)
        for claimant in groups[key]:
            renewal.classes.pop(claimant.cls.name, None)
            renewal.refused.pop(claimant.cls.name, None)
        renewal.classes |= proved
        renewal.refused |= refused
        changed = {name for name, cls in proved.items() if cls.data != at_hand[name].data}
        at_hand |= proved
        for other in sorted(groups.keys() - {key, *waiting}):
            if not changed.isdisjoint(_needed((each.cls for each in groups[other]), at_hand)):
                waiting.append(other)
    return renewal


def _is_readable(cls: ClassFile) -> bool:
    try:
        section.read(cls)
    except InputError:
        return False
    return True


def _needed(classes: Iterable[ClassFile], at_hand: Classes) -> dict[str, ClassFile]:
    """These and all that they refer to. A library's proof must not depend on who uses it."""
    queue = list(classes)
    found = {cls.name: cls for cls in queue}
    for cls in queue:
        for _, name, _ in symbols_of(cls).of_kind(ClassSymbol):
            if name in at_hand and name not in found:
                found[name] = at_hand[name]
                queue.append(at_hand[name])
    return found


def _prove_group(
    group: list[Claimant],
    at_hand: Classes,
    terms: Terms,
    progress: Callable[[int, int], None] | None,
) -> tuple[dict[str, ClassFile], dict[str, str]]:
    """A class that is refused is set aside, and the rest are proved against its old claims."""
    policy = terms.policy or Policy()
    refused: dict[str, str] = {}
    needed = _needed((each.cls for each in group), at_hand)
    rules = _rules(group, needed, terms)
    inputs = {each.cls.name: each.cls for each in group}
    try:
        needed |= stand_ins(group, needed, rules)
    except TooLarge as cause:
        return {}, dict.fromkeys(inputs, f"a class that it waits for is too large: {cause}")
    while inputs:
        libraries = {name: cls for name, cls in needed.items() if name not in inputs}
        analysis = analyse(inputs, libraries, rules, target=terms.target, progress=progress)
        refusals = analysis.refusals + stub_refusals(inputs, libraries, policy)
        if not refusals:
            old = {each.cls.name: each for each in group}
            proved = {name: _as_before(old[name], data) for name, data in analysis.classes.items()}
            return proved, refused
        reasons = {each.class_name: each.reason for each in reversed(refusals)}
        own = {name: reasons[java_name(name)] for name in inputs if java_name(name) in reasons}
        refused |= own or dict.fromkeys(inputs, f"{refusals[0].class_name}: {refusals[0].reason}")
        inputs = {name: cls for name, cls in inputs.items() if name not in refused}
    return {}, refused


def _rules(group: list[Claimant], needed: Classes, terms: Terms) -> Rules:
    base = bind(terms.policy or Policy(), needed, platform(), strict=False)
    base.level = max(group[0].certificate.level, terms.level)
    if base.infer:  # Or inference would take a field that is `@Public`.
        base.public |= bind(Policy(), needed, platform(), strict=True).public
    base.sources += terms.sources
    base.sinks += terms.sinks
    base.stated_sources = []  # A source may serve classes that are not among these.
    permissions = terms.policy is None or terms.keeps_permissions
    return with_carried(base, group, needed, permissions=permissions)


def _as_before(old: Claimant, data: bytes) -> ClassFile:
    """With no entry at hand the prover takes every public method for one. A class that was proved
    with its program's entry still waits for that entry instead."""
    cls = parse(data, old.cls.origin)
    certificate, envelope = section.read(cls), opened(cls)
    assert certificate and envelope
    if certificate.all_public and not old.certificate.all_public:
        flows = section.encoded(cls, replace(certificate, all_public=False))
        cls = parse(attach(cls, envelope.sections | {Section.FLOW: flows}), cls.origin)
    return cls
