"""Finds every method that a call may run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ifverifier.certificate.format import Mode, Role
from ifverifier.containers.classfile import method_type
from ifverifier.policy import MethodName
from ifverifier.policy.sites import gives
from ifverifier.program import ir
from ifverifier.program.access import ACC_FINAL, ACC_PRIVATE
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Hierarchy, Member
from ifverifier.program.names import SECURITY_PACKAGE, java_name
from ifverifier.program.symbols import Key
from ifverifier.program.types import OBJECT_TYPE, CardType, MethodType
from ifverifier.prover.link.domains import Domains
from ifverifier.prover.link.graph import (
    Contract,
    Implementation,
    Link,
    Provider,
    Unknown,
    Unwritten,
)
from ifverifier.prover.link.roles import OBSERVED, Roles


class Offer(NamedTuple):
    """Code that can be called without its class being named."""

    implementation: Implementation
    origin: Class
    roles: int = 0


class Linker:
    def __init__(
        self,
        hierarchy: Hierarchy,
        domains: Domains,
        roles: Roles,
        providers: Mapping[Member, Provider],
    ) -> None:
        self.hierarchy, self.domains, self.roles = hierarchy, domains, roles
        self._providers = dict(providers)
        self.links: dict[object, Link] = {}
        self._calls: list[tuple[Link, Class, Member]] = []
        self.offers: dict[Key, list[Offer]] = {}
        self.callback_offers: dict[int, list[Offer]] = {}
        self.uncontracted: set[str] = set()
        """The names of the platform's methods that are called, and have no contract."""
        self.contracts: dict[Member, None] = {}
        """All the platform's methods that are called."""
        self.withdrawn: set[Member] = set()
        """The contracts whose built-in release the policy replaces by a source."""
        self._sources: dict[Link, Link] = {}
        self.unknown = Unknown(name="a bootstrap method", mode=Mode.EXACT)

    @cached_property
    def _groups(self) -> dict[Key, int]:
        return self.hierarchy.callback_groups()

    def groups_of(self, key: Key) -> int:
        """The groups of callbacks that a method may be in, if its class is not known."""
        return self._groups.get(key, 0)

    def resolve(self, cls: Class, key: Key) -> list[Member]:
        return self.hierarchy.select(cls, key, named=True)[0]

    def dispatch(self, cls: Class, key: Key) -> Mode:
        """Rule [call-mode], for a virtual call: it has one callee if nothing can override that."""
        access = self.hierarchy.select(cls, key, named=True)[1]
        closed = access & (ACC_PRIVATE | ACC_FINAL) or cls.flags & Is.FINAL
        return Mode.FINAL if closed else Mode.VIRTUAL

    def link(
        self, cls: Class, key: Key, mode: Mode, domain: str | None, released: bool = False
    ) -> Link:
        identity = (cls, key, mode, domain, released)
        if identity not in self.links:
            name = f"{java_name(cls.name)}.{key[0]}"
            resolved = self.resolve(cls, key)[0]
            self.links[identity] = link = Link(
                name=name,
                type=_as_called(cls, key),
                mode=mode,
                named=cls,
                resolved=resolved,
                domain=domain,
                released=released,
            )
            self._calls.append((link, cls, resolved))
            self._add_methods(link, cls, key)
        return self.links[identity]

    def callback(self, group: int, domain: str | None) -> Link:
        """Rule [callback]: every override in a group, as code of some domain reaches it."""
        if (group, domain) not in self.links:
            link = Link(name="a callback", group=group, domain=domain)
            self.links[group, domain] = link
            self._add_offers(link, self.callback_offers.get(group, []))
        return self.links[group, domain]

    def offer(self, key: Key, offer: Offer, groups: int, *, loose: bool) -> None:
        """A loose offer may answer a call of that name through any interface, as a lambda may."""
        if loose:
            self.offers.setdefault(key, []).append(offer)
        for group in range(8):
            if groups >> group & 1:
                self.callback_offers.setdefault(group, []).append(offer)

    def close(self) -> None:
        """Once every offer is known, and again after any later `link`. A method that nothing
        implements yet, or a hook that waits for a subclass, leaves room for any harmless
        implementation to be loaded later."""
        calls, self._calls = self._calls, []
        for link, cls, resolved in calls:
            if link.mode is Mode.VIRTUAL and cls.flags & (Is.INTERFACE | Is.PLATFORM):
                self._add_offers(link, self.offers.get(resolved.key, []))
            is_hook = link.mode is Mode.VIRTUAL and _is_hook(cls, resolved)
            keyed = card_key(cls, resolved.key) if link.mode is Mode.VIRTUAL else None
            if keyed := keyed or (None if link.implementations else _keyed(cls)):
                # Rule [key-reader]. The card implements it, as it does a vendor's own type of key.
                stand_in = self.hierarchy.outside(keyed, resolved.key)
                released = link.released or self.roles.is_released(resolved)
                link.implementations += filter(
                    None, [self._implementation(cls, stand_in, released)]
                )
            elif is_hook or not link.implementations:
                link.implementations.append(Implementation(Unwritten(), self.domains.of(cls)))

    def reaches(self, link: Link, sources: Sequence[MethodName]) -> bool:
        """Whether a call may run one of these sources, which have its name, and not release it."""
        receivers = (cls for cls, _ in self._unreleased(link)) if sources else ()
        return any(gives(source, cls) for cls in receivers for source in sources)

    def as_source(self, link: Link) -> Link:
        """The same call, taken for a source. The linker must be closed."""
        if link not in self._sources:
            self._sources[link] = source = link.copy()
            members = [member for _, member in self._unreleased(link)]
            source.roles |= Role.SOURCE
            source.fills_this |= any(member.contract is None for member in members)
            source.withdraws |= any(member.release for member in members)
        return self._sources[link]

    def _unreleased(self, link: Link) -> Iterator[tuple[Class, Member]]:
        assert link.named is not None and link.resolved is not None
        for cls, member, released in self._selected(link, link.named, link.resolved.key):
            if not (released or self.roles.is_released(member)):
                yield cls, member

    def _selected(self, link: Link, named: Class, key: Key) -> Iterator[tuple[Class, Member, bool]]:
        """Each class of receiver, what may run on it, and whether the call releases that."""
        for cls in [named, *named.subtypes] if link.mode is Mode.VIRTUAL else [named]:
            for member in self.hierarchy.select(cls, key, named=cls is named)[0]:
                yield cls, member, link.released and member.owner in named.supertypes

    def _add_offers(self, link: Link, offers: list[Offer]) -> None:
        link.implementations += (offer.implementation for offer in offers)
        for offer in offers:
            link.origins[offer.implementation] = offer.origin
            link.roles |= offer.roles & OBSERVED
            link.fills_this |= bool(offer.roles & Role.SOURCE)

    def _add_methods(self, link: Link, named: Class, key: Key) -> None:
        for cls, member, released in self._selected(link, named, key):
            if cls is named:
                link.is_static = member.is_static
            if self.roles.matter and not released and not self.roles.is_released(member):
                roles = self.roles.standing(cls, key).roles & OBSERVED
                link.roles |= roles
                link.fills_this |= bool(roles & Role.SOURCE) and member.contract is None
                if roles & Role.SOURCE and member.release:
                    link.withdraws = True
                    self.withdrawn.add(member)
            if implementation := self._implementation(cls, member, released):
                link.origins.setdefault(implementation, cls)
        link.implementations += link.origins

    def _implementation(self, cls: Class, member: Member, released: bool) -> Implementation | None:
        if member.contract is None:
            provider = self._providers.get(member)
            if provider is None:
                return None
            domain = self.domains.of(member.owner)
            return Implementation(
                provider, self.domains.of(cls) if domain is None else domain, released
            )
        if member not in self._providers:
            self._providers[member] = Contract(member, member.callbacks)
            self.contracts[member] = None
            if member.is_outside:
                owner = next((c for c in cls.supertypes if c.flags & Is.INCOMPLETE), cls)
                self.uncontracted.add(f"{java_name(owner.name)}.{member.name}")
        return Implementation(self._providers[member], None, released)


def _as_called(cls: Class, key: Key) -> MethodType:
    """A load file's checker takes each word of a call's arguments for a reference."""
    declared = method_type(key[1])
    if not cls.by_words:
        return declared
    parameters, result = declared.by_words()
    words = (each if each.is_reference else CardType(*OBJECT_TYPE) for each in parameters)
    return MethodType(tuple(words), result)


def card_key(named: Class, key: Key) -> Class | None:
    """An interface of the program that extends a key's and adds this method to it. The card builds
    keys, so it may implement that, whatever else does."""
    for cls in (named, *named.subtypes):
        above = [each for each in cls.supertypes if not each.file]
        is_key = any(each.name.startswith(SECURITY_PACKAGE) for each in above)
        is_added = not any(key in each.methods for each in above)
        if cls.file and cls.flags & Is.INTERFACE and is_key and is_added:
            return cls
    return None


def _keyed(cls: Class) -> Class | None:
    return next((each for each in (cls, *cls.subtypes) if each.flags & Is.KEY), None)


def _is_hook(cls: Class, method: Member) -> bool:
    """A method that only returns, or returns a constant, in a class that has no instance yet."""
    if not all(each.flags & Is.ABSTRACT for each in (cls, *cls.subtypes)):
        return False
    routine = method.routine()
    if routine is None:
        return False
    first, *rest = routine.instructions
    is_constant = len(rest) == 1 and isinstance(first, ir.Compute | ir.Number)
    return is_constant or isinstance(first, ir.Return)
