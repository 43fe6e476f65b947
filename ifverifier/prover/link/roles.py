"""What the policy, and the platform, make of each method."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.certificate.format import RESULT_SEEN, Role
from ifverifier.images.images import ports_of, roles_of
from ifverifier.policy import MethodName, Release
from ifverifier.policy.rules import SiteSource
from ifverifier.policy.sites import releases, selects
from ifverifier.program.access import ACC_ABSTRACT
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.symbols import Key
from ifverifier.prover.link.scope import Scope

OBSERVED = Role.SOURCE | Role.SINK
INHERITED = Role.ENTRY | OBSERVED


class Standing(NamedTuple):
    """A method's standing as a member of one class."""

    roles: int
    is_platform_entry: bool
    overrides_platform: bool
    is_shareable: bool
    groups: int


class Roles:
    def __init__(self, scope: Scope) -> None:
        classes, published, rules = scope.classes, scope.published, scope.rules
        self._rules = rules
        self._named: dict[str, dict[str, list[tuple[MethodName, int]]]] = {}
        """By class, and then by the method's name."""
        for method, role in roles_of(rules):
            of_class = self._named.setdefault(method.owner, {})
            of_class.setdefault(method.name, []).append((method, role))
        self._releases: dict[str, list[Release]] = {}
        for release in rules.releases:
            self._releases.setdefault(release.method.name, []).append(release)
        self._counting = [each.within for each in rules.releases if each.within and each.at]
        self.named_only = rules.observed is not None
        self.named_ports = ports_of(rules)
        self._published = {
            member: own.roles
            for cls, claims in published.items()
            for member, own in zip(cls.methods.values(), claims.methods, strict=True)
        }
        self._declared = dict(self._published)
        for cls in classes:
            self._declare(cls)
        self._pass_up(classes)
        for member in [each for cls in classes for each in cls.methods.values()]:
            if member.owner not in published and self.release(member.owner, member, None):
                self._declared[member] = self._declared.get(member, 0) | Role.RELEASE
        self.has_sources = bool(rules.sources or rules.site_sources) or any(
            roles & Role.SOURCE for roles in self._declared.values()
        )
        self.has_sources |= any(ports != RESULT_SEEN for _, ports in self.named_ports)
        self.has_releases = bool(rules.releases)
        self.matter = bool(self._named) or any(self._declared.values())

    def _declare(self, cls: Class) -> None:
        """A rule may name a method through a class that only inherits it."""
        seen = set()
        for supertype in [*cls.chain(), *cls.supertypes] if cls.name in self._named else ():
            for key, member in supertype.methods.items():
                is_member = supertype is cls or not member.name.startswith("<")
                if is_member and key not in seen and member.declaration:
                    seen.add(key)
                    if roles := self._stated(cls.name, key):
                        self._declared[member] = self._declared.get(member, 0) | roles

    def _stated(self, owner: str, key: Key) -> int:
        roles = 0
        for name, role in self._named.get(owner, {}).get(key[0], ()):
            roles |= role * name.covers(*key)
        return roles

    def _pass_up(self, classes: list[Class]) -> None:
        """Rule [inherited-role]. A method that is a source or a sink in a class that inherits it is
        one everywhere, since a final, special or static call reaches it without naming that class.
        """
        names = {name.name for name in (*self._rules.sources, *self._rules.sinks)}
        names.update(member.name for member, roles in self._declared.items() if roles & OBSERVED)
        inherited = [
            (cls, member)
            for cls in (classes if names else ())
            for member in cls.inherited()
            if member.name in names and not member.access & ACC_ABSTRACT
        ]
        grew = True
        while grew:
            grew = False
            for cls, member in inherited:
                roles = self._declared.get(member, 0)
                self._declared[member] = roles | self._gained(cls, member)
                grew |= self._declared[member] != roles

    def _gained(self, cls: Class, inherited: Member) -> int:
        key = (inherited.name, inherited.descriptor)
        return self._roles_in(_beside(cls, inherited), key) & OBSERVED

    def _roles_in(self, classes: list[Class], key: Key) -> int:
        roles = 0
        for cls in classes:
            roles |= self._stated(cls.name, key)
            if member := cls.methods.get(key):
                roles |= self._declared.get(member, 0) & INHERITED
            if cls.flags & Is.LOOSE:
                roles |= self._stated("", key)
        return roles

    def outgrows_certificate(self, cls: Class, inherited: Member) -> bool:
        """Whether it is a source or a sink here, but was proved without being one."""
        return bool(self._gained(cls, inherited) & ~self._published.get(inherited, OBSERVED))

    def ports(self, member: Member) -> int:
        return self._ports_in(member.owner.supertypes, member)

    def gains_ports(self, cls: Class, inherited: Member) -> bool:
        return bool(self._ports_in(_beside(cls, inherited), inherited))

    def _ports_in(self, classes: list[Class], member: Member) -> int:
        ports = 0
        for name, bits in self.named_ports:
            is_named = any(name.owner == each.name for each in classes)
            if is_named and name.covers(member.name, member.descriptor):
                ports |= bits
        return ports

    def is_named(self, cls: Class) -> bool:
        return cls.name in self._named or any(
            name.owner == cls.name for name, _ in self.named_ports
        )

    def is_released(self, member: Member) -> bool:
        return bool(self._declared.get(member, 0) & Role.RELEASE)

    def release(
        self, cls: Class, callee: Member, caller: Member | None, ordinal: int = 0
    ) -> Release | None:
        """The release of a method at every call in `caller`, or at the one with this ordinal. With
        no caller, at every call anywhere."""
        return next(self.releases(cls, callee, caller, ordinal), None)

    def releases(
        self, cls: Class, callee: Member, caller: Member | None, ordinal: int = 0
    ) -> Iterator[Release]:
        for each in self._releases.get(callee.name, ()):
            is_there = _is_named(caller, each.within) if caller and each.within else False
            is_there |= not (caller or each.within)
            if is_there and selects(each.ordinal, ordinal) and releases(each.method, cls, callee):
                yield each

    def limits_in(self, caller: Member) -> list[Release]:
        return [r for r in self._rules.limits if r.within and _is_named(caller, r.within)]

    def reads_released_in(self, reader: Member) -> list[Release]:
        return [r for r in self._rules.released_reads if r.within and _is_named(reader, r.within)]

    def counts_calls(self, caller: Member) -> bool:
        """Whether a release names one of its calls by `at`."""
        return any(_is_named(caller, within) for within in self._counting)

    def sources_in(self, caller: Member) -> list[SiteSource]:
        return [each for each in self._rules.site_sources if _is_named(caller, each.within)]

    def standing(self, cls: Class, key: Key) -> Standing:
        supertypes = [cls] if key[0].startswith("<") else cls.supertypes
        groups = 0
        is_entry = overrides = is_shareable = False
        for supertype in supertypes:
            member, flags = supertype.methods.get(key), supertype.flags
            if member is None:
                if not flags & Is.INCOMPLETE:
                    continue
                overrides = True
            elif flags & Is.PLATFORM:
                is_entry |= member.is_entry
                overrides |= not member.is_entry
                groups |= member.groups
            if flags & Is.INTERFACE and cls.flags & Is.SHAREABLE:
                is_shareable |= any(
                    each.flags & Is.INTERFACE and each.flags & Is.SHAREABLE
                    for each in cls.supertypes
                    if supertype in each.supertypes
                )
        return Standing(self._roles_in(supertypes, key), is_entry, overrides, is_shareable, groups)


def _is_named(method: Member, name: MethodName) -> bool:
    return name.owner == method.owner.name and name.covers(*method.key)


def _beside(cls: Class, inherited: Member) -> list[Class]:
    """The class's supertypes that the method's own class does not have."""
    return [each for each in cls.supertypes if each not in inherited.owner.supertypes]
