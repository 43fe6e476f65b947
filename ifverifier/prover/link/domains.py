"""Domains: who owns each class. A domain is an applet's package, or what a `share` rule names.
A class in none is a library, and runs in its caller's."""

from functools import cached_property

from ifverifier.containers.cap import Package
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class
from ifverifier.program.names import package_of
from ifverifier.prover.link.scope import Scope


class Domains:
    """Rule [domain]."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.sharing = {name for pair in scope.rules.shares for name in pair}
        """Those that a `share` rule names, on either side."""
        self._packages = self.sharing | {
            package_of(cls.name)
            for cls in scope.classes
            if (cls.flags & (Is.APPLET | Is.SHAREABLE) and not cls.flags & Is.ABSTRACT)
            or (isinstance(cls.unit, Package) and cls.unit.source.structure.installs)
        }
        self._domains = {cls: self._find(cls) for cls in scope.classes}
        self.names = sorted({name for name in self._domains.values() if name is not None})

    def of(self, cls: Class) -> str | None:
        return self._domains.get(cls)

    def is_strict(self, cls: Class) -> bool:
        """A package has one certificate, so it is if any class of it is."""
        strict = self._scope.rules.strict
        names = cls.unit.classes if isinstance(cls.unit, Package) else [cls.name]
        return package_of(cls.name) in strict or any(name in strict for name in names)

    def is_walled(self, cls: Class) -> bool:
        """Rule [firewall]. A package of a CAP file need not claim it."""
        return bool(self._domains[cls]) and not cls.by_words and self._keep_apart

    @cached_property
    def _keep_apart(self) -> bool:
        """Whether each domain is a package, of which others name nothing but interfaces."""
        classes = self._scope.classes
        walled = {c.name for c in classes if self._domains[c] and not c.flags & Is.INTERFACE}
        return all(name.endswith("/") for name in self.names) and all(
            package_of(used) == package_of(cls.name)
            for cls in classes
            for used in walled.intersection(cls.referenced())
        )

    def owner(self, cls: Class) -> str | None:
        """Of a class's secrets. A library's belong to the domain that uses it most directly."""
        if self._domains[cls] is not None or not self.names:
            return self._domains[cls]
        return self._nearest_users.get(cls, self.names[0])

    def _find(self, cls: Class) -> str | None:
        if cls in self._scope.published:
            return self._scope.published[cls].domain
        if cls.name in self.sharing:
            return cls.name
        return package_of(cls.name) if package_of(cls.name) in self._packages else None

    @cached_property
    def _nearest_users(self) -> dict[Class, str]:
        by_name = {each.name: each for each in self._scope.classes}
        users = {each: name for each, name in self._domains.items() if name is not None}
        queue = list(users)
        for user in queue:
            for used in filter(None, map(by_name.get, user.referenced())):
                if used not in users:
                    users[used] = users[user]
                    queue.append(used)
        return users
