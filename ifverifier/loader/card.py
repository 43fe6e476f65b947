"""The applets of a card and how they use each other, read from classes and their certificates.

Nothing here is checked: it explains what the C checker decides. Names are internal ones.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ifverifier.analyses.flow import nodes, section
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.section import Certificate
from ifverifier.containers.classfile import ClassFile, symbols_of
from ifverifier.errors import InputError
from ifverifier.platform import platform
from ifverifier.program import ir
from ifverifier.program.access import ACC_ABSTRACT, ACC_PUBLIC
from ifverifier.program.actions import Operator
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Hierarchy, Member
from ifverifier.program.names import java_name
from ifverifier.program.refusal import Unresolved
from ifverifier.program.symbols import CallSite, MethodSymbol

_DISPATCHED = (Operator.VIRTUAL, Operator.INTERFACE)


class Use(NamedTuple):
    """One domain's code calls a method of another, or touches a field."""

    user: str
    provider: str
    name: str
    """As the code names it, in Java's spelling."""
    method: Member | None
    """What runs. None for a field."""


class Flow(NamedTuple):
    """An entry of a signature that has a secret for its source."""

    source: Family
    target: Family | None
    """None if it is not secret."""
    explicit: bool


class Card:
    def __init__(
        self, classes: Mapping[str, ClassFile], shares: Iterable[tuple[str, str]] = ()
    ) -> None:
        self.files, self.shares = classes, list(shares)
        self._hierarchy = Hierarchy(classes, platform())
        self._certificates: dict[Class, Certificate | None] = {}
        self._uses: dict[tuple[Member, str], list[Use]] = {}

    @cached_property
    def classes(self) -> list[Class]:
        """Empty unless the program is for a Java Card, so that any other costs nothing."""
        if not any(file.mentions("javacard/framework/") for file in self.files.values()):
            return []
        return [cls for cls in map(self._find, self.files) if cls]

    def certificate(self, cls: Class) -> Certificate | None:
        if cls not in self._certificates:
            try:
                self._certificates[cls] = section.read(cls.file) if cls.file else None
            except InputError:
                self._certificates[cls] = None
        return self._certificates[cls]

    def domain(self, cls: Class) -> str | None:
        found = self.certificate(cls)
        return found.domain if found else None

    def services(self) -> list[Class]:
        """The Shareable interfaces."""
        return [
            cls for cls in self.classes if cls.flags & Is.SHAREABLE and cls.flags & Is.INTERFACE
        ]

    def providers(self, service: Class) -> list[str]:
        """The classes that implement it, or make a lambda that does."""
        faces = {cls.name for cls in (service, *service.subtypes)}
        makers = (name for name, made in self._call_sites.items() if not faces.isdisjoint(made))
        return sorted({*makers, *(cls.name for cls in implementations(service))})

    @cached_property
    def _call_sites(self) -> dict[str, set[str | None]]:
        """For each class, the types of what its call sites give, such as lambdas."""
        return {
            name: {site.type.result.class_name for site in symbols_of(file).of_kind(CallSite)}
            for name, file in self.files.items()
        }

    def missing_services(self) -> Iterator[tuple[str, list[str]]]:
        """Each service that nothing implements, with the classes that call it."""
        absent = [cls for cls in self.services() if not self.providers(cls)]
        if not absent:
            return
        users: dict[str, set[str]] = {}
        for name, file in self.files.items():
            for symbol in symbols_of(file):
                if isinstance(symbol, MethodSymbol) and symbol.of_interface:
                    users.setdefault(symbol.owner.name, set()).add(name)
        for cls in absent:
            if cls.name in users:
                yield cls.name, sorted(users[cls.name])

    def entries(self) -> Iterator[tuple[Member, str]]:
        """The ways into each applet, with the domain that they run in."""
        for cls in self.classes:
            domain = self.domain(cls)
            if domain is None or cls.flags & Is.ABSTRACT:
                continue
            if cls.flags & (Is.APPLET | Is.SHAREABLE):
                methods = {k: m for at in reversed([*cls.chain()]) for k, m in at.methods.items()}
                for method in methods.values():
                    if method.declaration and method.access & ACC_PUBLIC:
                        yield method, self.domain(method.owner) or domain

    def secrets(self) -> Iterator[tuple[str, Family]]:
        """Each secret field, in Java's spelling, with its label."""
        for cls in self.classes:
            if cls.file and (found := self.certificate(cls)):
                for field, (label, node) in zip(cls.file.fields, found.labels, strict=True):
                    if label:
                        yield f"{java_name(cls.name)}.{field.name}", _family(found, node, None)

    def flows(self, method: Member | None, domain: str) -> Iterator[Flow]:
        """What a method that runs in a domain does with secrets."""
        for found, target, value in self._rows(method):
            place = _family(found, target, domain) if nodes.is_secret(target) else None
            for node, bits in nodes.entries(value):
                if nodes.is_secret(node):
                    yield Flow(_family(found, node, domain), place, bits > 1)

    def runs(self, method: Member | None) -> set[str]:
        """The domains whose code a method may run, by its signature."""
        written = (_family(found, target, None) for found, target, _ in self._rows(method))
        return {name for each in written if each.kind is FamilyKind.CODE for name in each.readers}

    def uses(self, method: Member | None, domain: str) -> list[Use]:
        """Where a method can leave its domain. A library runs in its caller's."""
        if method is None:
            return []
        if (method, domain) not in self._uses:
            reached, seen, uses = [method], {method}, []
            for caller in reached:
                for name, provider, callee in self._references(caller):
                    if provider is not None and provider != domain:
                        uses.append(Use(domain, provider, name, callee))
                    elif callee and callee not in seen:
                        seen.add(callee)
                        reached.append(callee)
            self._uses[method, domain] = list(dict.fromkeys(uses))
        return self._uses[method, domain]

    def _rows(self, method: Member | None) -> list[tuple[Certificate, int, int]]:
        found = self.certificate(method.owner) if method else None
        if not (found and method and method.owner.file and method.declaration):
            return []
        signature = found.signatures[method.owner.file.methods.index(method.declaration)]
        return [(found, target, value) for target, value in signature.rows]

    def _references(self, method: Member) -> Iterator[tuple[str, str | None, Member | None]]:
        try:
            routine = method.routine()
        except InputError:
            return
        for at in routine.instructions if routine else ():
            if not isinstance(at, ir.FieldAccess | ir.Invoke):
                continue
            symbol = at.method if isinstance(at, ir.Invoke) else at.field
            if not (named := self._find(symbol.owner.name)):
                continue
            spelt, key = f"{java_name(named.name)}.{symbol.name}", symbol.key
            if isinstance(at, ir.FieldAccess):
                yield spelt, self.domain(named.declaring(key) or named), None
                continue
            receivers = implementations(named) if at.dispatch in _DISPATCHED else []
            for cls in receivers or [named]:  # A published interface stands for its applet.
                for callee in self._hierarchy.select(cls, key, named=cls is named)[0]:
                    if callee.declaration and not (receivers and callee.access & ACC_ABSTRACT):
                        yield spelt, self.domain(callee.owner) or self.domain(cls), callee

    def _find(self, name: str) -> Class | None:
        try:
            return None if self._hierarchy.is_platform(name) else self._hierarchy.find(name)
        except Unresolved:
            return None


def implementations(cls: Class) -> list[Class]:
    return [each for each in (cls, *cls.subtypes) if not each.flags & Is.ABSTRACT]


def _family(found: Certificate, node: int, caller: str | None) -> Family:
    if node >= nodes.FIRST_FAMILY:
        return found.families[node - nodes.FIRST_FAMILY]
    return Family.of(caller if found.domain is None else found.domain)
