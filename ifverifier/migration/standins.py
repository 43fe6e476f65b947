"""Stand-ins for the code that old certificates assumed something of, and that is not at hand.

A store may hold a caller and wait for its callee. The caller is proved again against a proved
library that does just what was assumed, so it waits for the same thing as before. A stand-in is
never loaded: the checker holds the real class to the new assumption when it comes.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce

from ifverifier.analyses.flow import nodes, section
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.lattice import Level
from ifverifier.analyses.flow.section.model import Certificate, FieldLabel, MethodCertificate
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate.envelope import attach
from ifverifier.certificate.format import Init, Mode, Section
from ifverifier.containers.classfile import ClassFile, is_array, parse
from ifverifier.containers.classfile.skeleton import skeleton
from ifverifier.migration.claimant import Claimant
from ifverifier.platform import Platform, platform
from ifverifier.policy import Rules
from ifverifier.program.access import (
    ACC_ABSTRACT,
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_PUBLIC,
    ACC_STATIC,
)
from ifverifier.program.actions import Operator
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Hierarchy
from ifverifier.program.names import OBJECT
from ifverifier.program.refusal import Unresolved
from ifverifier.program.symbols import ClassSymbol, FieldSymbol, Key


@dataclass
class _Sketch:
    """All that is assumed of one class."""

    supertypes: tuple[str, ...] = (OBJECT,)
    access: int = ACC_PUBLIC
    domain: str | None = None
    is_inert: bool = False
    families: list[Family] = field(default_factory=list)
    fields: dict[Key, int] = field(default_factory=dict)
    labels: dict[Key, FieldLabel] = field(default_factory=dict)
    methods: dict[Key, int] = field(default_factory=dict)
    assumed: dict[tuple[Key, bool], list[Signature]] = field(default_factory=dict)
    """By method, and by whether the call was released."""

    def node(self, family: Family) -> int:
        if family not in self.families:
            is_strict = family.kind in (FamilyKind.OWN, FamilyKind.OTHER)
            kinds = (FamilyKind.OWN, FamilyKind.OTHER) if is_strict else (family.kind,)
            self.families += (family._replace(kind=kind) for kind in kinds)
        return nodes.FIRST_FAMILY + self.families.index(family)

    def assume(
        self, key: Key, access: int, signature: Signature, by: Certificate, released: bool = False
    ) -> None:
        first = nodes.FIRST_FAMILY
        own = signature.with_nodes(lambda n: n if n < first else self.node(by.families[n - first]))
        self.methods[key] = self.methods.get(key, ACC_PUBLIC) | access
        self.assumed.setdefault((key, released), []).append(own)

    def label(self, key: Key, access: int, label: FieldLabel, by: Certificate) -> None:
        if label.family:
            family = by.families[label.family - nodes.FIRST_FAMILY]
            label = FieldLabel(label.label, self.node(family))
        elif label.label and by.domain is not None:
            label = FieldLabel(label.label, self.node(Family.of(by.domain)))
        self.fields[key], self.labels[key] = ACC_PUBLIC | access, label

    def built(self, name: str) -> ClassFile:
        declared = (name, self.access, self.supertypes, self.fields, self.methods)
        cls = skeleton(*declared, has_initialiser=not self.is_inert)
        if self.domain is not None:
            self.node(Family.of(self.domain, FamilyKind.CODE))
        certificate = Certificate(Level.FAULTS, domain=self.domain, families=self.families)
        certificate.labels = list(self.labels.values())
        for key in ((each.name, each.descriptor) for each in cls.methods):
            # The real method must fit every assumption. A released one hides what it gives.
            assumed = self.assumed.get((key, False)) or self.assumed.get((key, True), [Signature()])
            meet = reduce(Signature.meet, dict.fromkeys(assumed))
            certificate.methods.append(MethodCertificate(meet))
        return parse(attach(cls, {Section.FLOW: section.encoded(cls, certificate)}), name)


def stand_ins(
    claimants: Collection[Claimant], classes: Mapping[str, ClassFile], rules: Rules
) -> dict[str, ClassFile]:
    """`classes` are all those at hand."""
    contracts = platform().with_outside(rules.outside)
    sketches = _absent(claimants, classes, contracts)
    sketches |= _overriders(claimants, Hierarchy(classes, contracts), rules)
    return {name: sketch.built(name) for name, sketch in sketches.items()}


def _absent(
    claimants: Collection[Claimant], classes: Mapping[str, ClassFile], contracts: Platform
) -> dict[str, _Sketch]:
    """A missing supertype gets no stand-in, since what it declares is not known."""
    sketches: dict[str, _Sketch] = {}
    above = {name for cls in classes.values() for name in (cls.super_name, *cls.interfaces)}
    for claimant in claimants:
        by = claimant.certificate
        for number, name, _ in claimant.symbols.of_kind(ClassSymbol):
            if not (
                name in classes or name in above or is_array(name) or contracts.is_platform(name)
            ):
                sketch = sketches.setdefault(name, _Sketch())
                sketch.is_inert |= by.initialisers.get(number) is Init.INERT
        for used in claimant.symbols.of_kind(FieldSymbol):
            if owner := sketches.get(used.owner.name):
                access = ACC_STATIC * (used.number in claimant.static_fields)
                owner.label(used.key, access, by.fields[used.number], by)
        for callee, dispatch, (mode, signature, released), _ in claimant.calls:
            if (owner := sketches.get(callee.owner.name)) and signature is not None:
                owner.access |= (ACC_INTERFACE | ACC_ABSTRACT) * callee.of_interface
                access = ACC_STATIC * (dispatch is Operator.STATIC)
                access |= ACC_FINAL * (mode is Mode.FINAL)
                owner.assume(callee.key, access, signature, by, released)
    return sketches


def _overriders(
    claimants: Collection[Claimant], hierarchy: Hierarchy, rules: Rules
) -> dict[str, _Sketch]:
    """A subclass for each virtual method of which more was assumed than the code at hand does.
    Without it the new proof would leave no room for an override that is yet to be loaded."""
    at_hand: dict[Key, list[Signature]] = {}
    adapted = {made.key for each in claimants for _, made, _ in each.lambdas}
    for key, roles, signature in (one for each in claimants for one in each.implementations()):
        at_hand.setdefault(key, []).append(signature)
        if roles:
            adapted.add(key)
    wider = list(_wider_callbacks(claimants, hierarchy, at_hand))
    renewed = {each.cls.name for each in claimants}
    for name, key, signature, by in _virtual_claims(claimants):
        # A lambda or a role adds to a call's signature, which then tells nothing of overrides.
        if key in adapted or any(each.covers(*key) for each in (*rules.sources, *rules.sinks)):
            continue
        if not (name in renewed or hierarchy.is_platform(name)):
            continue
        with suppress(Unresolved):
            owner = hierarchy.find(name)
            contract = hierarchy.select(owner, key, named=True)[0][0].contract
            known = at_hand.get(key, [])
            if not _accounts_for([contract, *known] if contract else known, signature):
                wider.append((owner, key, signature, by))
    sketches: dict[str, _Sketch] = {}
    for owner, key, signature, by in wider:
        supertypes = (OBJECT, owner.name) if owner.flags & Is.INTERFACE else (owner.name,)
        sketch = _Sketch(supertypes, ACC_PUBLIC | ACC_ABSTRACT, by.domain, is_inert=True)
        name = f"a later {owner.name} {by.domain or ''}".strip().replace("/", "-")
        sketches.setdefault(name, sketch).assume(key, 0, signature, by)
    return sketches


def _wider_callbacks(
    claimants: Collection[Claimant], hierarchy: Hierarchy, at_hand: Mapping[Key, list[Signature]]
) -> Iterator[tuple[Class, Key, Signature, Certificate]]:
    """Any one method of a group can stand for all the overrides that the platform calls back."""
    groups = hierarchy.callback_groups()
    for by in (each.certificate for each in claimants):
        for group, signature in by.callbacks.items():
            keys = (key for key in at_hand if groups.get(key, 0) >> group & 1)
            known = [each.as_callback(group) for key in keys for each in at_hand[key]]
            if signature.rows and not _accounts_for(known, signature):
                classes = map(hierarchy.find, hierarchy.platform.names())
                methods = (each for cls in classes for each in cls.methods.values())
                method = next(each for each in methods if each.groups == 1 << group)
                yield method.owner, method.key, signature, by


def _accounts_for(known: list[Signature], assumed: Signature) -> bool:
    return bool(known) and reduce(Signature.join, map(_outline, known)).allows(_outline(assumed))


def _virtual_claims(
    claimants: Collection[Claimant],
) -> Iterator[tuple[str, Key, Signature, Certificate]]:
    """A Shareable interface's own word on a method comes before its callers'."""
    published = set()
    for claimant in claimants:
        for method, own in zip(claimant.cls.methods, claimant.certificate.methods, strict=True):
            if method.access & ACC_ABSTRACT and own.signature.rows:
                key = (method.name, method.descriptor)
                published.add((claimant.cls.name, key))
                yield claimant.cls.name, key, own.signature, claimant.certificate
    for claimant in claimants:
        claims = dict.fromkeys((call.callee, call.assumption) for call in claimant.calls)
        for callee, (mode, signature, released) in claims:
            named = (callee.owner.name, callee.key)
            if mode is Mode.VIRTUAL and signature and not released and named not in published:
                yield *named, signature, claimant.certificate


def _outline(signature: Signature) -> Signature:
    """Without what a call adds to its callee's signature: the choice of the receiver, faults, and
    the names of another domain's secrets."""
    plain = signature.with_nodes(lambda node: nodes.SEC if nodes.is_secret(node) else node)
    ignored = nodes.implicit(nodes.value_node(0))
    rows = (
        (at, value & ~ignored) for at, value in plain.rows if at not in (nodes.FAULT, nodes.SEC)
    )
    return plain._replace(rows=tuple(rows), guard=0)
