"""The entries: the methods that something outside the program can call. Only they are judged."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from ifverifier.certificate.format import Role
from ifverifier.platform import Trait
from ifverifier.program.access import ACC_ABSTRACT, ACC_PRIVATE, ACC_PUBLIC, ACC_STATIC
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import NOT_SELECTED, Class, Member
from ifverifier.program.names import CONSTRUCTOR, INITIALISER
from ifverifier.program.symbols import Lambda
from ifverifier.program.types import ValueType
from ifverifier.prover.link.graph import Implementation, Provider
from ifverifier.prover.link.linker import Linker, Offer
from ifverifier.prover.link.roles import OBSERVED, Standing
from ifverifier.prover.link.scope import Scope


class Manner(Enum):
    PLAIN = auto()
    SHARED = auto()
    """A Shareable method: its caller is checked too, so it may be given a shared secret."""
    MAY_BE_CAUGHT = auto()
    """An initialiser, or what the platform calls back. No signature says who catches its faults."""


class Entry(NamedTuple):
    provider: Provider
    owner: Class
    manner: Manner


class Called(NamedTuple):
    """An entry that the policy names. Its caller is unknown code, which gets what it gives."""

    provider: Provider
    result: ValueType
    has_this: bool


class Entries:
    """Rule [entry]."""

    def __init__(self, scope: Scope, linker: Linker, providers: Mapping[Member, Provider]) -> None:
        self._scope, self._linker, self._providers = scope, linker, providers
        self._policy = linker.roles
        self._has_trait = scope.hierarchy.platform.has_trait
        self.named: dict[Member, None] = {}
        """The entries that the policy or the platform names."""
        self.always: dict[Entry, None] = {}
        """Those, and what the platform runs for their sake, such as initialisers."""
        self.overrides: dict[Entry, None] = {}
        """The lambdas, and the overrides of platform methods. They are entries as well if unknown
        code can get hold of their objects."""
        self.shared: set[Provider] = set()
        """The Shareable methods, also those that are entries for some other reason."""
        self.called: dict[Called, None] = {}
        self.has_loose = any(cls.flags & Is.LOOSE for cls in scope.classes)
        """Whether some object may implement an interface that its class does not show."""
        self.finalisers: list[tuple[Class, str]] = []
        """Each by its class and name."""
        self.unboxers: list[Member] = []
        self.platform_sources: list[Member] = []
        """The sources that override a platform method."""
        self.roles: dict[Member, int] = {}
        self._entered: set[Class] = set()
        self._with_entry: set[Class] = set()
        classes = sorted(scope.classes, key=lambda cls: len(cls.supertypes))
        for cls in classes:
            assert cls.file is not None
            # An inherited method gains a role only from a new interface, or a rule for this class.
            may_gain = cls.file.interfaces or self._policy.is_named(cls)
            for member in (*cls.methods.values(), *(cls.inherited() if may_gain else ())):
                self._admit(cls, member)
        self.all_public = self._with_entry.isdisjoint(scope.inputs)
        libraries = (cls for cls, claims in scope.published.items() if claims.all_public)
        self._public = dict.fromkeys((*(scope.inputs if self.all_public else ()), *libraries))
        """The classes whose every public method, and lambda, is an entry."""
        for cls in self._public:
            for member in cls.methods.values():
                if member.access & ACC_PUBLIC and not member.access & ACC_ABSTRACT:
                    self._enter(cls, member, Manner.PLAIN)
        for cls in classes:  # Whoever can call an instance method can have made the object.
            if not self._entered.isdisjoint(cls.supertypes):
                for member in cls.methods.values():
                    if member.name.startswith(CONSTRUCTOR[:-1]):  # A load file may have `<init2>`.
                        self._judge(member, Manner.PLAIN)

    @cached_property
    def are_a_cards(self) -> bool:
        """Whether nothing but a card's runtime calls them."""
        has_main = any(self._has_trait(each.key, Trait.START) for each in self.named)
        return not (self.all_public or self.called or has_main)

    def add_lambda(
        self, target: Provider, cls: Class, made: Lambda, *, is_entry: bool = False
    ) -> bool:
        """Returns whether it is an entry, as it is if an interface's method of that name is one."""
        scope, key = self._scope, made.key
        self.overrides[Entry(target, cls, Manner.MAY_BE_CAUGHT)] = None
        self.has_loose = True
        if self._has_trait(key, Trait.FINALISER):
            self.finalisers.append((cls, key[0]))
        rules, ports = scope.rules, self._policy.named_ports
        if any(rules.may_be_lambda(each) and each.covers(*key) for each, _ in ports):
            scope.refuse(cls.name, key[0], "a lambda cannot have a RIFL source or sink")
        is_entry |= any(rules.may_be_lambda(each) and each.covers(*key) for each in rules.entries)
        if is_entry:
            self.called[Called(target, made.type.result, False)] = None
        if is_entry or cls in self._public:
            self.always[Entry(target, cls, Manner.PLAIN)] = None
        return is_entry

    def _admit(self, cls: Class, member: Member) -> None:
        scope, key, access = self._scope, member.key, member.access
        own, special = member.owner is cls, member.name.startswith("<")
        standing = self._policy.standing(cls, key)
        if own:
            self.roles[member] = standing.roles | Role.RELEASE * self._policy.is_released(member)
        is_instance = not special and not access & ACC_STATIC
        if standing.overrides_platform and standing.roles & Role.SOURCE and is_instance:
            self.platform_sources.append(member)
        if access & ACC_ABSTRACT:
            if standing.roles and _is_platforms(cls, member):
                reason = f"the policy names {member}, and the platform implements it; override it"
                scope.refuse(cls.name, member.name, reason)
            if standing.roles & OBSERVED:  # A lambda has no roles to give a callback.
                self._offer(cls, member, standing, standing.groups, loose=False)
            return
        if not own and self._policy.gains_ports(cls, member):
            reason = f"it has a RIFL source or sink, so it must override {member}"
            scope.refuse(cls.name, member.name, reason)
        if not own and self._policy.outgrows_certificate(cls, member):
            reason = f"it is a source or a sink, but {member} was not proved as one; override it"
            scope.refuse(cls.name, member.name, reason)
        is_start = self._has_trait(key, Trait.START) and not access & ACC_PRIVATE
        is_start |= self._has_trait(key, Trait.VENDOR_START) and bool(cls.flags & Is.LOOSE)
        is_start |= bool(own and member.declaration and member.declaration.installs)
        if standing.roles & Role.ENTRY:
            self.called[
                Called(self._providers[member], member.type.result, not member.is_static)
            ] = None
        if is_shared := standing.is_shareable and not access & NOT_SELECTED:
            self.shared.add(self._providers[member])
        if standing.roles & Role.ENTRY or standing.is_platform_entry or is_start:
            self._enter(cls, member, Manner.PLAIN)
        elif is_shared:
            self._enter(cls, member, Manner.SHARED)
        # The platform finds an enum's constants by calling `values`.
        is_values = cls.flags & Is.ENUM and member.name == "values"
        if member.name == INITIALISER or is_values:
            self._judge(member, Manner.MAY_BE_CAUGHT)
        if special or access & NOT_SELECTED:
            return
        if cls.flags & Is.THROWABLE and standing.groups:
            self._judge(member, Manner.PLAIN)
        if self._has_trait(key, Trait.FINALISER):
            self.finalisers.append((member.owner, member.name))
        provider, loose = self._providers[member], bool(cls.flags & Is.LOOSE)
        if standing.overrides_platform:
            if self._has_trait(key, Trait.UNBOXER):
                self.unboxers.append(member)
            self.overrides[Entry(provider, member.owner, Manner.MAY_BE_CAUGHT)] = None
        groups = standing.groups | (self._linker.groups_of(key) if loose else 0)
        self._offer(cls, member, standing, groups, loose=loose)

    def _offer(
        self, cls: Class, member: Member, standing: Standing, groups: int, *, loose: bool
    ) -> None:
        implementation = Implementation(
            self._providers.get(member, Provider()), self._linker.domains.of(member.owner)
        )
        offer = Offer(implementation, cls, standing.roles * (not self._policy.is_released(member)))
        self._linker.offer(member.key, offer, groups, loose=loose)

    def _enter(self, cls: Class, member: Member, manner: Manner) -> None:
        self.named[member] = None
        self._with_entry.add(cls)
        self._judge(member, manner)
        if not member.access & ACC_STATIC and not member.name.startswith("<"):
            self._entered.add(cls)

    def _judge(self, member: Member, manner: Manner) -> None:
        self.always[Entry(self._providers[member], member.owner, manner)] = None


def _is_platforms(cls: Class, member: Member) -> bool:
    """Whether a class may implement its interface's method by inheriting the platform's."""
    key = member.key
    return bool(member.owner.flags & ~cls.flags & Is.INTERFACE) and any(
        at.flags & Is.INCOMPLETE or (not at.file and key in at.methods) for at in cls.chain()
    )
