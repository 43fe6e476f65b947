"""Turns simple class names into full ones, by the `import` statements of their file.

A name that means something as it is written keeps that meaning. Otherwise its first word is looked
for among the classes imported one by one, and then in the imported packages and the card's API.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from ifverifier.errors import InputError
from ifverifier.policy.lookup import Lookup
from ifverifier.policy.mismatch import no_import
from ifverifier.policy.names import splits
from ifverifier.policy.statements import Calls, Declassify, Import, Name, Policy
from ifverifier.program.names import package_of

_CARD_API = ("javacard/", "javacardx/")
"""Always imported. GlobalPlatform is not: many applets have a `SecureChannel` of their own."""

Parts = tuple[str, ...]
Complain = Callable[[Name, str], None]


class Imports:
    def __init__(self, imports: Iterable[Import], lookup: Lookup, unmatched: Complain) -> None:
        self.lookup = lookup
        self.by_file: dict[str, list[Import]] = {}
        for each in imports:
            self.by_file.setdefault(each.name.file, []).append(each)
            self._check(each, unmatched)

    def _check(self, each: Import, unmatched: Complain) -> None:
        name, lookup = each.name, self.lookup
        is_package = "/".join(name.parts) + "/" in self._packages
        if is_package and not each.is_package and not self._is_class(name.parts):
            raise InputError(f"{name.where}: {name} is a package; write `import {name}.*;`")
        if (
            is_package
            or self._is_class(name.parts)
            or lookup.is_platform("/".join(name.parts) + "/")
        ):
            return
        unmatched(name, no_import(lookup, name, self._packages, is_package=each.is_package))

    @cached_property
    def _packages(self) -> set[str]:
        return self.lookup.packages | set(map(package_of, self.lookup.platform.names()))

    @cached_property
    def _card_api(self) -> list[Parts]:
        packages = sorted(set(map(package_of, self.lookup.platform.names())))
        return [tuple(each.split("/")[:-1]) for each in packages if each.startswith(_CARD_API)]

    def _is_class(self, parts: Parts) -> bool:
        return any(map(self.lookup.knows, splits(parts)))

    def _prefix(self, word: str, at: Name) -> Parts | None:
        """What goes before the first word of a name; None if no class or package is so called."""
        if self.lookup.knows(word) or any(each.startswith(word + "/") for each in self._packages):
            return ()
        imports = self.by_file.get(at.file, [])
        found = {
            name.parts[:-1] for name, whole in imports if not whole and name.parts[-1] == word
        } or {
            package
            for package in (*(name.parts for name, whole in imports if whole), *self._card_api)
            if self._is_class((*package, word))
        }
        if len(found) > 1:
            first, second, *_ = sorted(".".join((*each, word)) for each in found)
            raise InputError(f"{at.where}: {word} may be {first} or {second}; give its full name")
        return found.pop() if found else None

    def full(self, name: Name) -> Name:
        """The name in full, or as it is if no class at hand is so called."""
        prefix = self._prefix(name.parts[0], name) or ()
        types = name.types and tuple(self._type(each, name) for each in name.types)
        return name._replace(parts=prefix + name.parts, types=types)

    def _type(self, written: str, at: Name) -> str:
        if at.file not in self.by_file:
            return written
        word = written.replace("[]", "").partition(".")[0]
        return ".".join((*(self._prefix(word, at) or ()), written))

    def readings(self, name: Name) -> list[Name]:
        """All that a name may mean if some classes are not at hand, the likeliest first."""
        word, full = name.parts[0], self.full(name)
        if self._prefix(word, name) is not None:
            return [full]
        packages = [each.name.parts for each in self.by_file.get(name.file, []) if each.is_package]
        imported = [
            full._replace(parts=package + name.parts)
            for package in packages
            if not self.lookup.is_platform("/".join(package) + "/")
        ]
        return [*imported, full] if word[:1].isupper() else [full, *imported]

    def applied(self, policy: Policy, *, strict: bool) -> Policy:
        """The policy with full names. Access rules keep theirs, to be shown as written."""

        def one(name: Name) -> Name:
            return self.full(name) if strict else self.readings(name)[0]

        def every(names: list[Name]) -> list[Name]:
            if strict:
                return list(map(self.full, names))
            return [each for name in names for each in self.readings(name)]

        def release(each: Declassify) -> Declassify:
            return each._replace(
                method=one(each.method),
                within=each.within and one(each.within),
                of=tuple(map(one, each.of)),
                through=tuple(Calls(one(e.method), one(e.within), e.at) for e in each.through),
            )

        return replace(
            policy,
            secrets=every(policy.secrets),
            public=list(map(one, policy.public)),
            entries=every(policy.entries),
            sources=every(policy.sources),
            site_sources=[
                Calls(method, within, each.at)
                for each in policy.site_sources
                for method in every([each.method])
                for within in every([each.within])
            ],
            sinks=every(policy.sinks),
            releases=list(map(release, policy.releases)),
            released_reads=list(map(release, policy.released_reads)),
            limits=list(map(release, policy.limits)),
            shares=[(one(owner), one(reader)) for owner, reader in policy.shares],
            strict=every(policy.strict),
            bounded=list(map(one, policy.bounded)),
        )
