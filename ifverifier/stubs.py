"""Finds API stubs: classes whose bodies stand in for code that only the device has.

Analysed as it stands, `void transmit(byte[] data) {}` proves that a key given to it goes nowhere.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ifverifier.containers.classfile import ClassFile, Method, symbols_of
from ifverifier.containers.classfile.placeholders import Content, content_of, fails, throws
from ifverifier.gathering import Classes, has_certificate
from ifverifier.policy import Policy
from ifverifier.program.access import ACC_ABSTRACT, ACC_FINAL, ACC_PRIVATE, ACC_STATIC
from ifverifier.program.names import SECURITY_PACKAGE, java_name
from ifverifier.program.supertypes import Direct, search_order
from ifverifier.program.symbols import FieldSymbol, MethodSymbol
from ifverifier.prover.findings import Refusal

_says_stub = re.compile(rb"\bstub\b", re.I).search
_CARD = "javacard/"


class _Reference(NamedTuple):
    owner: str
    name: str
    descriptor: str


def stub_refusals(inputs: Classes, libraries: Classes, policy: Policy) -> list[Refusal]:
    """One refusal for each package of stubs that the inputs call, if only through a library."""
    # The policy says what these methods do, so their bodies may be empty.
    ports = [*policy.sinks, *(port.name for port in policy.ports or ())]
    described = {tuple(re.split("[.$]", ".".join(name.parts))[-2:]) for name in ports}
    if not _may_hold_stubs(inputs) and all(map(has_certificate, libraries.values())):
        return []  # The usual case, which need not pay for following every call.
    calls = _Calls(inputs, libraries)
    refusals: dict[str, Refusal] = {}
    for caller, cls, method in calls.placeholder_calls():
        package = _package(cls.name)
        simple_name = re.split("[/$]", cls.name)[-1]
        if package in refusals or (simple_name, method.name) in described or has_certificate(cls):
            continue
        if cls.name in inputs:
            is_stub = calls.is_stub_input(caller, cls, method)
            otherwise = "prove it by itself first"
        else:
            is_stub = calls.is_stub_library(caller, cls, method)
            otherwise = "give it as an input"
        if is_stub:
            remedy = (
                f"outside {java_name(package)}" if package else f"sink {cls.name}.{method.name}"
            )
            reason = (
                f"{cls.origin.partition('!/')[0]} looks like API stubs, whose bodies do not tell"
                f" what becomes of the data that {java_name(caller.name)} gives them; add"
                f" `{remedy};` to the policy, or, if this is the code that really runs, {otherwise}"
            )
            refusals[package] = Refusal(java_name(cls.name), method.name, reason)
    return [refusals[package] for package in sorted(refusals)]


def _may_hold_stubs(inputs: Classes) -> bool:
    """Whether a package has placeholders and no method that works, or the code is a card's."""
    if any(cls.mentions(_CARD) for cls in inputs.values()):
        return True
    working: set[str] = set()
    hollow: set[str] = set()
    for cls in inputs.values():
        if (package := _package(cls.name)) not in working:
            bodies = set(map(content_of, cls.methods))
            if Content.WORKING in bodies and not _is_exception(cls):
                working.add(package)
            elif Content.PLACEHOLDER in bodies:
                hollow.add(package)
    return bool(hollow - working)


class _Calls:
    def __init__(self, inputs: Classes, libraries: Classes) -> None:
        self._inputs = inputs
        self._classes = {**libraries, **inputs}
        self._body = cache(content_of)
        self._references = cache(_references)
        self._ancestors = cache(self._find_ancestors)
        self._census = cache(self._take_census)
        self._packages: dict[str, list[ClassFile]] = defaultdict(list)
        self._declared: dict[tuple[str, str], list[tuple[ClassFile, Method]]] = defaultdict(list)
        self._own: dict[_Reference, list[tuple[ClassFile, Method]]] = {}
        for cls in self._classes.values():
            self._packages[_package(cls.name)].append(cls)
            for method in cls.methods:
                self._declared[method.name, method.descriptor].append((cls, method))
                self._own[_Reference(cls.name, method.name, method.descriptor)] = [(cls, method)]
        self._placeholders = cache(self._find_placeholders)

    def placeholder_calls(self) -> Iterator[tuple[ClassFile, ClassFile, Method]]:
        """Each class that the inputs reach, with each placeholder that a call in it may run."""
        reached, seen = list(self._inputs), set(self._inputs)
        for name in reached:
            caller = self._classes[name]
            references = self._references(caller)
            for used in (
                caller.super_name,
                *caller.interfaces,
                *(each.owner for each in references),
            ):
                if used and used in self._classes and used not in seen:
                    seen.add(used)
                    reached.append(used)
            for call in references:
                if call.owner in self._classes:
                    for cls, method in self._placeholders(call):
                        yield caller, cls, method

    def is_stub_library(self, caller: ClassFile, cls: ClassFile, method: Method) -> bool:
        package = _package(cls.name)
        if _package(caller.name) == package and caller.name not in self._inputs:
            return False
        working, placeholders = self._census(package)
        if not working:
            return True
        if self._may_override(cls, method):  # A real library's way to say "nothing to do".
            return False
        if self._swallows(caller, cls, method):
            return True
        # One class of stubs among real helpers, unless it is an adapter for callers to extend.
        is_adapter = cls.access & ACC_ABSTRACT and _is_virtual(method)
        is_hollow = not is_adapter and Content.WORKING not in map(self._body, cls.methods)
        return placeholders > working or (is_hollow and bool(method.type.parameters))

    def is_stub_input(self, caller: ClassFile, cls: ClassFile, method: Method) -> bool:
        """Programs have empty methods of their own, so this takes more evidence."""
        package = _package(cls.name)
        working, placeholders = self._census(package)
        if _package(caller.name) == package:
            return False
        on_card = self._on_card(caller)
        if working:
            is_own = not package or self._may_override(cls, method)
            return on_card and not is_own and self._swallows(caller, cls, method)
        if throws(method) and _says_stub(cls.data):
            return True
        takes_array = any(each.dimensions for each in method.type.parameters)
        return bool(package) and on_card and (takes_array or placeholders > 1)

    def _swallows(self, caller: ClassFile, cls: ClassFile, method: Method) -> bool:
        """Whether it takes an array or a key and drops it, with no subclass to do the work. On a
        card, only an abstract class is believed to wait for one."""
        takes_data = any(
            each.dimensions or each.element.startswith(SECURITY_PACKAGE)
            for each in method.type.parameters
        )
        is_closed = not _is_virtual(method) or (cls.access | method.access) & ACC_FINAL
        is_concrete = self._on_card(caller) and not cls.access & ACC_ABSTRACT
        return takes_data and not fails(method) and bool(is_closed or is_concrete)

    def _on_card(self, caller: ClassFile) -> bool:
        return any(each.mentions(_CARD) for each in self._packages[_package(caller.name)])

    def _find_placeholders(self, call: _Reference) -> list[tuple[ClassFile, Method]]:
        declared = self._declared.get((call.name, call.descriptor), ())
        own = self._own.get(call, [])
        if call.name == "<init>" or any(method.code for _, method in own):
            declared = own
        return [
            (cls, method)
            for cls, method in declared
            if self._body(method) is Content.PLACEHOLDER
            and (cls.name in self._ancestors(call.owner) or call.owner in self._ancestors(cls.name))
            and not self._is_hook(cls, method)
        ]

    def _take_census(self, package: str) -> tuple[int, int]:
        """How many of a package's methods work, and how many are placeholders with no excuse."""
        bodies = Counter(
            body
            for cls in self._packages[package]
            if not _is_exception(cls)
            for method in cls.methods
            if (body := self._body(method)) is not Content.PLACEHOLDER
            or not (self._is_hook(cls, method) or self._may_override(cls, method))
        )
        return bodies[Content.WORKING], bodies[Content.PLACEHOLDER]

    def _is_hook(self, cls: ClassFile, method: Method) -> bool:
        """Whether the method is left empty for subclasses: its own class calls it, or an input or
        a working method overrides it."""
        if not _is_virtual(method) or (cls.access | method.access) & ACC_FINAL:
            return False
        return _Reference(cls.name, method.name, method.descriptor) in self._references(cls) or any(
            other is not cls
            and cls.name in self._ancestors(other.name)
            and (other.name in self._inputs or self._body(override) is Content.WORKING)
            for other, override in self._declared[method.name, method.descriptor]
        )

    def _may_override(self, cls: ClassFile, method: Method) -> bool:
        above = self._ancestors(cls.name)[1:]
        return _is_virtual(method) and (
            any(name.startswith("java/") and name != "java/lang/Object" for name in above)
            or any(
                other.name in above for other, _ in self._declared[method.name, method.descriptor]
            )
        )

    def _find_ancestors(self, name: str) -> list[str]:
        """The class, then its supertypes."""
        return search_order(name, self._direct, for_field=False)

    def _direct(self, name: str) -> Direct[str]:
        cls = self._classes.get(name)
        return (cls.super_name, cls.interfaces) if cls else (None, ())


def _references(cls: ClassFile) -> dict[_Reference, None]:
    """The fields and methods that a class names, in order."""
    members = (each for each in symbols_of(cls) if isinstance(each, FieldSymbol | MethodSymbol))
    return dict.fromkeys(_Reference(each.owner.name, *each.key) for each in members)


def _is_exception(cls: ClassFile) -> bool:
    """Stubs often come with exceptions that work, so these say nothing of their package."""
    return cls.name.endswith("Exception")


def _is_virtual(method: Method) -> bool:
    return not method.access & (ACC_STATIC | ACC_PRIVATE) and method.name != "<init>"


def _package(name: str) -> str:
    return name.rpartition("/")[0]
