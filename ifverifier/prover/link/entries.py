"""Which methods are judged, and what leaks. The checker's side is native/src/policy.c."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from itertools import starmap
from typing import TYPE_CHECKING, NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.lattice import Level
from ifverifier.analyses.flow.signature import OPEN
from ifverifier.certificate.format import Role, Type
from ifverifier.containers.classfile import (
    ACC_ABSTRACT,
    ACC_PRIVATE,
    ACC_PUBLIC,
    ACC_STATIC,
    returns,
)
from ifverifier.images.records import Name
from ifverifier.platform import Trait
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import NOT_SELECTED, Class, Key, Member
from ifverifier.prover.link.linker import Offer
from ifverifier.prover.link.links import Provider, Source, type_of
from ifverifier.prover.link.roles import OBSERVED, Standing

if TYPE_CHECKING:
    from ifverifier.prover.link.program import Program


class Manner(Enum):
    PLAIN = auto()
    SHARED = auto()
    """A Shareable method: its caller is checked too, so it may be given a shared secret."""
    MAY_BE_CAUGHT = auto()
    """An initialiser, or what the platform calls back. No signature says who catches its faults."""


class Judged(NamedTuple):
    provider: Provider
    owner: Class
    manner: Manner


class Leak(NamedTuple):
    """The bits of one row of an entry's signature that break the policy."""

    entry: Judged
    target: int
    bits: int


def _is_outcome(target: int) -> bool:
    return target < 0 or target in (nodes.RESULT, nodes.THROWN)


def goes_to_caller(target: int) -> bool:
    return nodes.value_node(1) <= target < nodes.FIRST_FAMILY or _is_outcome(target)


class Entries:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._has_trait = program.hierarchy.platform.has_trait
        self.named: dict[Member, None] = {}
        """The entries that the policy or the platform names."""
        self._always: dict[Judged, None] = {}
        self._overrides: dict[Judged, None] = {}
        self._called: dict[tuple[Provider, str, bool], None] = {}
        """The entries that the policy names, each with its descriptor and whether it has `this`."""
        self._has_loose = any(cls.flags & Is.LOOSE for cls in program.classes)
        """Whether some object may implement an interface that its class does not show."""
        self.misfits: dict[Judged, None] = {}
        """The overrides that do more than a proved library assumed."""
        self.finalisers: list[tuple[Class, str]] = []
        """Each by its class and name."""
        self.unboxers: list[Member] = []
        self.platform_sources: list[Member] = []
        """The sources that override a platform method."""
        self.roles: dict[Member, int] = {}
        self._entered: set[Class] = set()
        self._with_entry: set[Class] = set()
        classes = sorted(program.classes, key=lambda cls: len(cls.supertypes))
        for cls in classes:
            assert cls.file is not None
            # An inherited method gains a role only from a new interface, or a rule for this class.
            may_gain = cls.file.interfaces or program.roles.is_named(cls)
            for member in (*cls.methods.values(), *(cls.inherited() if may_gain else ())):
                self._admit(cls, member)
        self.all_public = self._with_entry.isdisjoint(program.inputs)
        libraries = (cls for cls, claims in program.published.items() if claims.all_public)
        self._public = dict.fromkeys((*(program.inputs if self.all_public else ()), *libraries))
        """The classes whose every public method, and lambda, is an entry."""
        for cls in self._public:
            for member in cls.methods.values():
                if member.access & ACC_PUBLIC and not member.access & ACC_ABSTRACT:
                    self._enter(cls, member, Manner.PLAIN)
        for cls in classes:
            if not self._entered.isdisjoint(cls.supertypes):
                for member in cls.methods.values():
                    if member.name == "<init>":
                        self._judge(member, Manner.PLAIN)

    def add_lambda(self, target: Provider, cls: Class, key: Key, *, is_entry: bool = False) -> bool:
        """Returns whether it is an entry, as it is if an interface's method of that name is one."""
        program = self._program
        self._overrides[Judged(target, cls, Manner.MAY_BE_CAUGHT)] = None
        self._has_loose = True
        if self._has_trait(key, Trait.FINALISER):
            self.finalisers.append((cls, key[0]))
        rules, ports = program.rules, program.roles.named_ports
        if any(rules.may_be_lambda(each) and each.covers(*key) for each, _ in ports):
            program.refuse(cls.name, key[0], "a lambda cannot have a RIFL source or sink")
        is_entry |= any(rules.may_be_lambda(each) and each.covers(*key) for each in rules.entries)
        if is_entry:
            self._called[target, key[1], False] = None
        if is_entry or cls in self._public:
            self._always[Judged(target, cls, Manner.PLAIN)] = None
        return is_entry

    def is_open(self) -> bool:
        """Whether the outside can call any lambda, and any override of a platform method. It can
        once it is called itself, or is handed an object by an entry. So can a lambda's callbacks
        and, on a card, another applet."""
        signatures = (each.provider.signature for each in self._always)
        if not self._program.roles.named_only and any(starmap(_hands_out, self._called)):
            return True
        return any(each.flags & OPEN or each.callbacks for each in signatures) or (
            self._has_loose
            and any(cls.flags & (Is.APPLET | Is.SHAREABLE) for cls in self._program.classes)
        )

    def judged(self) -> list[Judged]:
        judged = self._always | self._overrides if self.is_open() else self._always
        return list(judged | self.misfits)

    def leaks(self) -> Iterator[Leak]:
        for entry in self.judged() if self._program.has_secrets else ():
            for target, value in entry.provider.signature.rows:
                bits = sum(
                    bits << 3 * node
                    for node, bits in nodes.entries(value)
                    if self.offends(entry, target, node, bits)
                )
                if bits:
                    yield Leak(entry, target, bits)

    def offends(self, entry: Judged, target: int, node: int, bits: int) -> bool:
        level = Level.IMPLICIT if bits == 1 else Level.EXPLICIT
        if target == nodes.FAULT:
            level = Level.IMPLICIT if entry.manner is Manner.MAY_BE_CAUGHT else Level.FAULTS
        unseen = self._program.roles.named_only and entry.manner is not Manner.MAY_BE_CAUGHT
        if level > self._program.rules.level or (unseen and _is_outcome(target)):
            return False
        if not nodes.is_secret(node):
            return bits == 7 and (nodes.is_secret(target) or (unseen and _is_outcome(node)))
        if nodes.is_secret(target):
            return not self._may_flow(entry, target, node, bits == 7)
        is_shared = len(self._program.domains.family(node, None).readers) > 1
        return not (entry.manner is Manner.SHARED and is_shared and goes_to_caller(target))

    def _may_flow(self, entry: Judged, target: int, source: int, shared: bool) -> bool:
        domains = self._program.domains
        domain = domains.of(entry.owner)
        to, of = domains.family(target, domain), domains.family(source, domain)
        if of.kind is FamilyKind.OWN and target == source:
            return True
        if shared and to.kind is not FamilyKind.PLAIN:
            return False
        only_sees = to.kind is FamilyKind.CODE or target == nodes.IO_SECRET
        if of.kind is not FamilyKind.PLAIN and (shared or not only_sees):
            return False
        if not (to.text and of.text):
            is_base = entry.owner.flags & Is.APPLET and entry.manner is not Manner.MAY_BE_CAUGHT
            return to.text == of.text or bool(len(domains.names) < 2 and (to.text or is_base))
        return to.text == of.text or (not shared and _within(to, of))

    def _admit(self, cls: Class, member: Member) -> None:
        program, key, access = self._program, (member.name, member.descriptor), member.access
        own, special = member.owner is cls, member.name.startswith("<")
        standing = program.roles.standing(cls, key)
        if own:
            self.roles[member] = standing.roles | Role.RELEASE * program.roles.is_released(member)
        is_instance = not special and not access & ACC_STATIC
        if standing.overrides_platform and standing.roles & Role.SOURCE and is_instance:
            self.platform_sources.append(member)
        if access & ACC_ABSTRACT:
            if standing.roles and _is_platforms(cls, member):
                reason = f"the policy names {member}, and the platform implements it; override it"
                program.refuse(cls.name, member.name, reason)
            if standing.roles & OBSERVED:  # A lambda has no roles to give a callback.
                self._offer(cls, member, standing, standing.groups, loose=False)
            return
        if not own and program.roles.gains_ports(cls, member):
            reason = f"it has a RIFL source or sink, so it must override {member}"
            program.refuse(cls.name, member.name, reason)
        if not own and program.roles.outgrows_certificate(cls, member):
            reason = f"it is a source or a sink, but {member} was not proved as one; override it"
            program.refuse(cls.name, member.name, reason)
        is_start = self._has_trait(key, Trait.START) and not access & ACC_PRIVATE
        is_start |= self._has_trait(key, Trait.VENDOR_START) and bool(cls.flags & Is.LOOSE)
        if standing.roles & Role.ENTRY:
            self._called[program.providers[member], key[1], not access & ACC_STATIC] = None
        if standing.roles & Role.ENTRY or standing.is_platform_entry or is_start:
            self._enter(cls, member, Manner.PLAIN)
        elif standing.is_shareable and not access & NOT_SELECTED:
            self._enter(cls, member, Manner.SHARED)
        is_values = cls.flags & Is.ENUM and member.name == Name.VALUES.value
        if member.name == Name.INITIALISER.value or is_values:
            self._judge(member, Manner.MAY_BE_CAUGHT)
        if special or access & NOT_SELECTED:
            return
        if cls.flags & Is.THROWABLE and standing.groups:
            self._judge(member, Manner.PLAIN)
        if self._has_trait(key, Trait.FINALISER):
            self.finalisers.append((member.owner, member.name))
        provider, loose = program.providers[member], bool(cls.flags & Is.LOOSE)
        if standing.overrides_platform:
            if self._has_trait(key, Trait.UNBOXER):
                self.unboxers.append(member)
            self._overrides[Judged(provider, member.owner, Manner.MAY_BE_CAUGHT)] = None
        groups = standing.groups | (program.callback_groups.get(key, 0) if loose else 0)
        self._offer(cls, member, standing, groups, loose=loose)

    def _offer(
        self, cls: Class, member: Member, standing: Standing, groups: int, *, loose: bool
    ) -> None:
        program = self._program
        source = Source(program.providers.get(member, Provider()), program.domains.of(member.owner))
        offer = Offer(source, cls, standing.roles * (not program.roles.is_released(member)))
        program.linker.offer((member.name, member.descriptor), offer, groups, loose=loose)

    def _enter(self, cls: Class, member: Member, manner: Manner) -> None:
        self.named[member] = None
        self._with_entry.add(cls)
        self._judge(member, manner)
        if not member.access & ACC_STATIC and not member.name.startswith("<"):
            self._entered.add(cls)

    def _judge(self, member: Member, manner: Manner) -> None:
        self._always[Judged(self._program.providers[member], member.owner, manner)] = None


def _is_platforms(cls: Class, member: Member) -> bool:
    """Whether a class may implement its interface's method by inheriting the platform's."""
    key = (member.name, member.descriptor)
    return bool(member.owner.flags & ~cls.flags & Is.INTERFACE) and any(
        at.flags & Is.INCOMPLETE or (not at.file and key in at.methods) for at in cls.chain()
    )


def _hands_out(entry: Provider, descriptor: str, has_this: bool) -> bool:
    """Whether it may return an object, or put one in an argument."""
    returns_object = type_of(returns(descriptor)) is Type.DEEP
    arguments = range(nodes.public_node(has_this), nodes.FIRST_FAMILY, 3)
    return any(
        value & nodes.POINTS
        and (target in arguments or (target == nodes.RESULT and returns_object))
        for target, value in entry.signature.rows
    )


def _within(inner: Family, outer: Family) -> bool:
    may_release = inner.kind is FamilyKind.CODE or inner.releasers <= outer.releasers
    return may_release and set(inner.readers) <= set(outer.readers)
