"""Finds every method that a call may run. The checker's side is native/src/link.c."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ifverifier.analyses.flow.signature import HARMLESS, KEY_READER, OUTSIDE, REFLECTION
from ifverifier.certificate.format import Mode, Role
from ifverifier.containers.classfile import (
    ACC_ABSTRACT,
    ACC_FINAL,
    ACC_PRIVATE,
    ACC_STATIC,
    decode,
    java_name,
)
from ifverifier.images.opcodes import EFFECTS, Rule
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Hierarchy, Key, Member
from ifverifier.prover.link.domains import Domains
from ifverifier.prover.link.links import Link, Provider, Source
from ifverifier.prover.link.roles import OBSERVED, Roles


class Offer(NamedTuple):
    """Code that can be called without its class being named."""

    source: Source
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
        self._hierarchy, self._domains, self._roles = hierarchy, domains, roles
        self._providers = dict(providers)
        self.links: dict[object, Link] = {}
        self._calls: list[Link] = []
        self.offers: dict[Key, list[Offer]] = {}
        self.callback_offers: dict[int, list[Offer]] = {}
        self.uncontracted: set[str] = set()
        self.contracts: dict[Member, None] = {}
        self.withdrawn: set[Member] = set()
        self.reflection = Link(REFLECTION, name="a bootstrap method", mode=Mode.EXACT)

    def resolve(self, cls: Class, key: Key) -> list[Member]:
        return self._hierarchy.select(cls, key, named=True)[0]

    def dispatch(self, cls: Class, key: Key) -> Mode:
        access = self._hierarchy.select(cls, key, named=True)[1]
        closed = access & (ACC_PRIVATE | ACC_FINAL) or cls.flags & Is.FINAL
        return Mode.FINAL if closed else Mode.VIRTUAL

    def link(
        self, cls: Class, key: Key, mode: Mode, domain: str | None, released: bool = False
    ) -> Link:
        identity = (cls, key, mode, domain, released)
        if identity not in self.links:
            name = f"{java_name(cls.name)}.{key[0]}"
            link = Link(name=name, descriptor=key[1], mode=mode, domain=domain, released=released)
            link.mutes = self._roles.named_only
            self.links[identity] = link
            self._calls.append(link)
            link.named, link.resolved = cls, self.resolve(cls, key)[0]
            self._add_methods(link, cls, key)
        return self.links[identity]

    def callback(self, group: int, domain: str | None) -> Link:
        if (group, domain) not in self.links:
            link = Link(name="a callback", group=group, domain=domain)
            self.links[group, domain] = link
            self._add_offers(link, self.callback_offers.get(group, []))
        return self.links[group, domain]

    def offer(self, key: Key, offer: Offer, groups: int, *, loose: bool) -> None:
        if loose:
            self.offers.setdefault(key, []).append(offer)
        for group in range(8):
            if groups >> group & 1:
                self.callback_offers.setdefault(group, []).append(offer)

    def close(self) -> None:
        """Once every offer is known. A method that nothing implements yet, or a hook that waits
        for a subclass, leaves room for any harmless implementation to be loaded later."""
        for link in self._calls:
            cls, key = link.named, (link.resolved.name, link.descriptor)
            if link.mode is Mode.VIRTUAL and cls.flags & (Is.INTERFACE | Is.PLATFORM):
                self._add_offers(link, self.offers.get(key, []))
            if not link.sources or (link.mode is Mode.VIRTUAL and _is_hook(cls, link.resolved)):
                link.sources.append(Source(Provider(HARMLESS), self._domains.of(cls)))

    def _add_offers(self, link: Link, offers: list[Offer]) -> None:
        link.sources += (offer.source for offer in offers)
        for offer in offers:
            link.origins[offer.source] = offer.origin
            link.roles |= offer.roles & OBSERVED
            link.fills_this |= bool(offer.roles & Role.SOURCE)

    def _add_methods(self, link: Link, named: Class, key: Key) -> None:
        for cls in [named, *named.subtypes] if link.mode is Mode.VIRTUAL else [named]:
            for member in self._hierarchy.select(cls, key, named=cls is named)[0]:
                released = link.released and member.owner in named.supertypes
                if cls is named:
                    link.is_static = bool(member.access & ACC_STATIC)
                if self._roles.matter and not released and not self._roles.is_released(member):
                    roles = self._roles.standing(cls, key).roles & OBSERVED
                    link.roles |= roles
                    link.fills_this |= bool(roles & Role.SOURCE) and member.contract is None
                    if roles & Role.SOURCE and member.release:
                        link.withdraws = True
                        self.withdrawn.add(member)
                if source := self._source(cls, member, released):
                    link.origins.setdefault(source, cls)
        link.sources += link.origins

    def _source(self, cls: Class, member: Member, released: bool) -> Source | None:
        if member.contract is None:
            provider = self._providers.get(member)
            if provider is None or (member.access & ACC_ABSTRACT and not provider.signature.rows):
                return None
            domain = self._domains.of(member.owner)
            return Source(provider, self._domains.of(cls) if domain is None else domain, released)
        if member not in self._providers:
            self._providers[member] = Provider(member.contract, member)
            self.contracts[member] = None
            if member.contract in (OUTSIDE, KEY_READER, REFLECTION):
                owner = next((c for c in cls.supertypes if c.flags & Is.INCOMPLETE), cls)
                self.uncontracted.add(f"{java_name(owner.name)}.{member.name}")
        return Source(self._providers[member], None, released)


def _is_hook(cls: Class, method: Member) -> bool:
    """A method that only returns, or returns a constant, in a class that has no instance yet."""
    code = method.declaration and method.declaration.code
    if not code or not all(each.flags & Is.ABSTRACT for each in (cls, *cls.subtypes)):
        return False
    first, *rest = decode(code)
    is_return = EFFECTS[first.opcode].rule is Rule.RETURN
    return is_return or (len(rest) == 1 and EFFECTS[first.opcode].rule is Rule.COMPUTE)
