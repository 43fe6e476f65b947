"""Resolves a policy's names against classes.

`check` and `load` may see only some of the classes, and what they bind becomes the checker's
floor. So there a name that restricts (secret, entry, source, sink) stands for everything that it
could mean, and a name that permits (a release, a share) for one thing only.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from ifverifier.analyses.flow.depth import depth_of
from ifverifier.analyses.flow.lattice import Level
from ifverifier.certificate.format import Type
from ifverifier.containers.classfile import ClassFile, field_type, parameter_types
from ifverifier.errors import InputError
from ifverifier.platform import Platform
from ifverifier.policy import mismatch, streams
from ifverifier.policy.access.books import compile_rules
from ifverifier.policy.access.paths import Absent
from ifverifier.policy.annotations import DECLASSIFY, PACKAGE, PUBLIC, SECRET, reason_of
from ifverifier.policy.handed import handed_out
from ifverifier.policy.imports import Imports
from ifverifier.policy.lookup import Declared, Lookup, simple_name
from ifverifier.policy.names import conventional_class, conventional_domain, splits
from ifverifier.policy.observing import observe
from ifverifier.policy.rules import (
    FieldKey,
    MethodName,
    Observed,
    Release,
    Rules,
    Slice,
    dotted,
    secret_label,
)
from ifverifier.policy.sites import Sites
from ifverifier.policy.slices import public_cells
from ifverifier.policy.statements import AccessStatement, Calls, Declassify, Name, Policy, Port
from ifverifier.program.access import ACC_INTERFACE, ACC_STATIC
from ifverifier.program.names import java_name
from ifverifier.program.types import INT

_T = TypeVar("_T")


def bind(
    policy: Policy, classes: Mapping[str, ClassFile], platform: Platform, *, strict: bool
) -> Rules:
    """The rules that `policy` sets for `classes`.

    If `strict`, a name that matches nothing is an `InputError`, and the classes' annotations
    count. Otherwise it is a warning, and they do not: a class may not set its own floor.
    """
    platform = platform.with_outside(policy.outside_packages)
    lookup = Lookup(classes, platform)
    binder = _Binder(lookup, strict)
    rules = binder.rules
    imports = Imports(policy.imports, lookup, binder.unmatched)
    policy = imports.applied(policy, strict=strict)
    if policy.access:
        binder.access(policy.access, imports)
    rules.outside = policy.outside_packages
    for name in policy.outside:
        if classes.keys() & splits(name.parts):
            raise InputError(f"{name.where}: {name} is a class, and `outside` takes its package")
    rules.warnings += policy.warnings
    interfaces = {dotted(name) for name, cls in classes.items() if cls.access & ACC_INTERFACE}
    rules.is_interface = {name: name in interfaces for name in map(dotted, classes)}
    rules.infer = policy.infer or policy.ports is not None
    rules.level = policy.level or (Level.FAULTS if policy.ports is None else Level.IMPLICIT)
    for name in policy.secrets:
        binder.sliced(name, is_public=False)
    for name in policy.public:
        if name.cells:
            binder.sliced(name, is_public=True)
        else:
            binder.public(name)
    rules.entries = _unique(entry for name in policy.entries for entry in binder.entry(name))
    handed = handed_out(lookup, rules.entries)
    rules.entries = _unique((*rules.entries, *handed.methods))
    rules.stated_sources = [(str(n), n.where, list(binder.channel(n))) for n in policy.sources]
    rules.sources = _unique(method for *_, methods in rules.stated_sources for method in methods)
    rules.sinks = _unique(method for name in policy.sinks for method in binder.channel(name))
    for site_source in policy.site_sources:
        binder.site_source(site_source)
    for release in policy.releases:
        binder.release(release)
    for release in policy.released_reads:
        binder.released_read(release)
    rules.limits = [each for limit in policy.limits for each in binder.limit(limit)]
    rules.shares = _unique(binder.share(owner, reader) for owner, reader in policy.shares)
    rules.bounded, rules.isolated = policy.bounded, policy.isolated
    rules.strict = _unique(map(binder.domain, policy.strict))
    if policy.ports is not None:
        rules.observed = Observed()
        for port in policy.ports:
            binder.port(port, rules.observed)
        observe(rules, rules.observed, platform)
    reached = [each for source in rules.sources for each in streams.reached(lookup, source)]
    rules.sources = _unique((*rules.sources, *reached))
    rules.loose_sources, rules.loose_sinks = (
        _unique(each._replace(owner="") for each in named if streams.is_overridable(lookup, each))
        for named in (rules.sources, rules.sinks)
    )
    for channel in rules.sinks:
        known = platform.get(channel.owner)
        if known and any(
            m.group is not None and channel.covers(*k) for k, m in known.methods.items()
        ):
            rules.warnings.append(
                f"{channel}: only your own calls to it count; if a platform class wraps the "
                "object, name the wrapper's methods too"
            )
    if strict:
        for cls in classes.values():
            binder.annotations(cls)
    for key in handed.fields:
        binder.hand_out(key)
    return binder.finish()


def _unique(items: Iterable[_T]) -> list[_T]:
    return list(dict.fromkeys(items))


class _Binder:
    def __init__(self, lookup: Lookup, strict: bool) -> None:
        self.lookup = lookup
        self.strict = strict
        self.rules = Rules()
        self.sites = Sites(lookup, self.unmatched)
        self.with_length: dict[tuple[str, str], bool] = {}
        # Where each (class, field) was first called secret, and public.
        self.said_secret: dict[tuple[str, str], str] = {}
        self.said_public: dict[tuple[str, str], str] = {}
        self.said: dict[tuple[str, str], list[tuple[bool, Name | None]]] = {}
        """Of each secret field: whether a statement makes cells public, and its name."""
        self.saying: tuple[bool, Name | None] = False, None

    def finish(self) -> Rules:
        for (owner, field), where in self.said_public.items():
            if other := self.said_secret.get((owner, field)):
                raise InputError(
                    f"{where}: {java_name(owner)}.{field} is public here but secret at {other}"
                )
        rules = self.rules
        rules.secret_names = [(*key, length) for key, length in self.with_length.items()]
        for key, said in self.said.items():
            secret = [name for is_public, name in said if not is_public]
            if cells := public_cells(secret, [e for is_public, e in said if is_public and e]):
                rules.slices[key] = cells
        rules.releases, rules.site_sources = _unique(rules.releases), _unique(rules.site_sources)
        rules.warnings = _unique(rules.warnings)
        return rules

    def warn(self, name: Name, message: str) -> None:
        self.rules.warnings.append(f"{name.where}: {message}")

    def unmatched(self, name: Name, message: str) -> None:
        if self.strict:
            raise InputError(f"{name.where}: {message}")
        self.warn(name, message)

    def no_member(self, name: Name, message: str, readings: list[tuple[str, ...]]) -> None:
        """If its class is here with all its supertypes, no later class can be what was meant."""
        lookup = self.lookup
        owners = (owner for parts in readings for owner in splits(parts[:-1]))
        if any(owner in lookup.classes and not lookup.unseen(owner) for owner in owners):
            raise InputError(f"{name.where}: {message}")
        self.unmatched(name, message)

    def access(self, statements: list[AccessStatement], imports: Imports) -> None:
        """What an access rule means depends on its classes, so they must be at hand. A guess would
        make a floor that no honest class meets, and leaving the rule out one that is too weak."""
        try:
            compiled = compile_rules(statements, self.lookup, imports, self.unmatched, self.warn)
        except Absent as error:
            hint = "" if self.strict else " (give every class that an access rule names)"
            raise InputError(f"{error}{hint}") from None
        self.rules.books, self.rules.trusted = compiled

    # Fields

    def sliced(self, name: Name, *, is_public: bool) -> None:
        """A slice of either kind makes its array a secret one."""
        self.saying = is_public, name
        for owner, field, descriptor in self.secret(name):
            if name.cells and not (_holds_numbers(descriptor) and field == name.parts[-1]):
                cause = "only an array of numbers has slices"
                raise InputError(
                    f"{name.where}: {name} is a slice of {java_name(owner)}.{field}; {cause}"
                )
        self.saying = False, None

    def secret(self, name: Name, *, whole: bool = False) -> list[FieldKey]:
        readings = [(name.parts, whole)]
        found = self.fields(name.parts)
        for key in found:
            self.label(key, whole, name.where)
        if name.parts[-1] == "length" and len(name.parts) > 2:
            readings.append((name.parts[:-1], True))
            for key in self.fields(name.parts[:-1]):
                if not field_type(key[2]).dimensions:
                    self.unmatched(name, f"{java_name(key[0])}.{key[1]} is not an array")
                self.label(key, True, name.where)
                found.append(key)
        if not found:
            self.no_member(name, mismatch.no_field(self.lookup, name), [p for p, _ in readings])
        if not self.strict:
            for parts, with_length in readings:
                for owner in splits(parts[:-1]):
                    declared = self.lookup.find_fields(owner, parts[-1])
                    # A class that inherits the field may be replaced by one that declares it.
                    for holder in [owner] if declared else [owner, *self.lookup.unseen(owner)]:
                        self.require(holder, parts[-1], with_length, name.where)
        return found

    def public(self, name: Name) -> list[FieldKey]:
        found = self.fields(name.parts)
        for key in found:
            self.keep_public(key, name.where)
        if not found:
            self.no_member(name, mismatch.no_field(self.lookup, name), [name.parts])
            owner = conventional_class(name.parts[:-1])
            self.said_public.setdefault((owner, name.parts[-1]), name.where)
        return found

    def fields(self, parts: tuple[str, ...]) -> list[FieldKey]:
        find = self.lookup.find_fields
        return [key for owner in splits(parts[:-1]) for key in find(owner, parts[-1])]

    def label(self, key: FieldKey, with_length: bool, where: str) -> None:
        label = secret_label(key[2], with_length)
        self.rules.labels[key] = max(label, self.rules.labels.get(key, label))
        self.require(key[0], key[1], with_length, where)
        if self.lookup.is_constant(key):
            self.rules.warnings.append(
                f"{where}: {java_name(key[0])}.{key[1]} is a compile-time constant: "
                "javac copies its value into the code, where no label protects it"
            )

    def require(self, owner: str, field: str, with_length: bool, where: str) -> None:
        self.with_length[owner, field] = with_length or self.with_length.get((owner, field), False)
        self.said_secret.setdefault((owner, field), where)
        self.said.setdefault((owner, field), []).append(self.saying)

    def keep_public(self, key: FieldKey, where: str) -> None:
        self.rules.public.add(key)
        self.said_public.setdefault(key[:2], where)

    def hand_out(self, key: FieldKey) -> None:
        """No code of the program runs when an entry's caller reads a field."""
        if key in self.rules.labels:
            raise InputError(
                f"{self.said_secret[key[:2]]}: {java_name(key[0])}.{key[1]} is secret, but it is a "
                "public field of an object that an entry hands out; make it private"
            )
        self.rules.public.add(key)

    # Methods

    def methods(self, name: Name) -> dict[str, list[Declared]]:
        """The methods that fit, for each class that the name can mean."""
        lookup = self.lookup
        found = {
            owner: methods
            for owner in splits(name.parts[:-1])
            if (methods := lookup.find_methods(owner, name))
        }
        owner = conventional_class(name.parts[:-1])
        if lookup.is_platform(owner) and not any(map(lookup.knows, splits(name.parts[:-1]))):
            self.warn(name, mismatch.no_contract(lookup, name, owner))
        elif not found:
            self.no_member(name, mismatch.no_method(lookup, name), [name.parts])
        return found

    def as_named(self, name: Name, found: dict[str, list[Declared]]) -> Iterator[MethodName]:
        """What a name that restricts stands for."""
        for owner, methods in found.items():
            for method in methods:
                yield MethodName(owner, method.name, _prefix(name, method))
        owners = splits(name.parts[:-1])
        if self.lookup.is_platform(owners[0]):
            owners = [] if found else owners[:1]
        elif self.strict:
            owners = []
        for owner in owners:
            if owner not in found or owner not in self.lookup.classes:
                for holder in [owner, *self.lookup.unseen(owner)]:
                    for prefix in self.lookup.spellings(owner, name.types):
                        yield MethodName(holder, name.parts[-1], prefix)
                        if name.parts[-1] == simple_name(holder):
                            yield MethodName(holder, "<init>", prefix)

    def entry(self, name: Name) -> Iterator[MethodName]:
        found = self.methods(name)
        self.need_code(name, found, "an entry")
        return self.as_named(name, found)

    def need_code(self, name: Name, found: dict[str, list[Declared]], role: str) -> None:
        owners = [method.owner for methods in found.values() for method in methods]
        if all(map(self.lookup.is_platform, owners or [conventional_class(name.parts[:-1])])):
            self.unmatched(name, f"{name} is a platform method, and {role} must be your own code")
        elif owners and not any(owner in self.lookup.classes for owner in owners):
            self.unmatched(name, f"{name} is called, but its class is not among the inputs")

    def channel(self, name: Name) -> Iterator[MethodName]:
        """A source or sink. If the platform implements it, calls through a supertype reach it."""
        found = self.methods(name)
        for named in self.as_named(name, found):
            yield named
            if named.parameters:
                yield from self.lookup.bridged(named)
        for owner, methods in found.items():
            nearest = _nearest(methods)
            for method in methods:
                runs = nearest[method.parameters]
                hidden = method.access & ACC_STATIC and method.owner != runs.owner
                if hidden or not self.lookup.is_platform(runs.owner):
                    continue
                if self.lookup.is_platform(method.owner):
                    alike = self.lookup.is_platform(owner)
                    prefix = _prefix(name, method) if alike else method.parameters
                    yield MethodName(method.owner, method.name, prefix)

    def callers(self, name: Name) -> dict[str, list[Declared]]:
        found = self.methods(name)
        self.need_code(name, found, "what follows 'in'")
        return found

    def restricted(self, stated: Calls) -> tuple[list[MethodName], list[MethodName]]:
        """The callees and the callers that a source or a limit names. A final or static call may
        name the class that declares the method, so that counts."""
        name, caller = stated.method, stated.within
        methods = list(self.channel(name))
        if found := self.methods(name):
            meant = (m for m in methods if m.owner in found or self.lookup.knows(m.owner))
            methods = _unique((*meant, *self.as_declared(name, found)))
        found = self.callers(caller)
        callers = self.as_declared(caller, found) if found else list(self.as_named(caller, found))
        return methods, callers

    def site_source(self, stated: Calls) -> None:
        name, (methods, callers) = stated.method, self.restricted(stated)
        twins = [each for method in methods for each in streams.reached(self.lookup, method)]
        self.rules.site_sources += self.sites.sources(stated, methods, twins, callers)
        self.rules.stated_sources.append((str(name), name.where, methods))

    def release(self, stated: Declassify) -> None:
        self.rules.releases += self.limited(stated, self.released(stated))

    def released(self, stated: Declassify) -> list[Release]:
        method, caller = stated.method, stated.within
        released = self.as_declared(method, self.methods(method))
        callers = self.as_declared(caller, self.callers(caller)) if caller else []
        if stated.at:
            return self.sites.released(stated, released, callers)
        within: list[MethodName | None] = [*callers] or [None]
        return [Release(m, each, stated.reason) for m in released for each in within]

    def limited(self, stated: Declassify, releases: list[Release]) -> list[Release]:
        """With what follows `of` and `through`, which a floor does not hold."""
        if not self.strict:
            for name in (*stated.of, *(each.method for each in stated.through))[:1]:
                self.warn(name, f"only `prove` holds the code to {name} here; the checker does not")
            return releases
        exits = (Declassify(e.method, e.within, stated.reason, e.at) for e in stated.through)
        through = tuple(release for each in exits for release in self.way_out(each))
        of = tuple(map(self.cells, stated.of))
        return [e._replace(of=of, of_some=stated.of_some, through=through) for e in releases]

    def limit(self, stated: Declassify) -> list[Release]:
        """It restricts, so it names its calls as a source does."""
        assert stated.within is not None
        calls = Calls(stated.method, stated.within, stated.at)
        methods, callers = self.restricted(calls)
        named = (
            each for each in self.sites.sources(calls, methods, (), callers) if each.method.owner
        )
        return self.limited(stated, [Release(m, n, "", at, ordinal) for m, n, at, ordinal in named])

    def way_out(self, stated: Declassify) -> list[Release]:
        found = self.released(stated)
        callers = [each.within for each in found if each.within]
        if self.sites.lacks_call([each.method for each in found], callers, stated.at):
            self.warn(stated.method, f"{stated.within} has no such call of {stated.method}")
        return found

    def cells(self, name: Name) -> Slice:
        found = self.fields(name.parts)
        if not found:
            raise InputError(f"{name.where}: {mismatch.no_field(self.lookup, name)}")
        owner, field, descriptor = found[0]
        if not _holds_numbers(descriptor):
            raise InputError(f"{name.where}: this takes an array of numbers, and {name} is none")
        return Slice(owner, field, name.cells)

    def released_read(self, stated: Declassify) -> None:
        name, caller = stated.method, stated.within
        assert caller is not None
        found = self.fields(name.parts)
        if not found:
            self.no_member(name, mismatch.no_field(self.lookup, name), [name.parts])
        if any(depth_of(field_type(key[2])) is Type.DEEP for key in found):
            raise InputError(
                f"{name.where}: {name} holds an object; only a number, a string or an array of "
                "numbers can be released as it is read"
            )
        owner = found[0][0] if found else conventional_class(name.parts[:-1])
        field = MethodName(owner, name.parts[-1])
        callers = self.as_declared(caller, self.callers(caller))
        if stated.at:
            reads = self.sites.released_read(stated, field, callers)
        else:
            reads = [Release(field, each, stated.reason) for each in callers]
        self.rules.released_reads += self.limited(stated, reads)

    def as_declared(self, name: Name, found: dict[str, list[Declared]]) -> list[MethodName]:
        """What a name that permits stands for: never a method that the named class overrides."""
        if not found:
            owner, method = conventional_class(name.parts[:-1]), name.parts[-1]
            method = "<init>" if method == simple_name(owner) else method
            return [MethodName(owner, method, self.lookup.likeliest(owner, name.types))]
        methods = next(iter(found.values()))
        nearest = _nearest(methods)
        overridden = {m.owner for m in methods if m.owner != nearest[m.parameters].owner}
        return _unique(
            MethodName(m.owner, m.name, m.parameters if m.owner in overridden else _prefix(name, m))
            for m in nearest.values()
        )

    # The rest

    def share(self, owner: Name, reader: Name) -> tuple[str, str]:
        """A vendor may hold no class of the other side. A misspelt class on the left stays an
        error, since its secrets would be left to its whole package."""
        is_reader = self.seen_domain(reader) and conventional_domain(owner.parts).endswith("/")
        return self.domain(owner, optional=bool(is_reader)), self.domain(reader, optional=True)

    def domain(self, name: Name, *, optional: bool = False) -> str:
        if seen := self.seen_domain(name):
            return seen
        complain = self.warn if optional else self.unmatched
        complain(name, mismatch.no_domain(self.lookup, name))
        return conventional_domain(name.parts)

    def seen_domain(self, name: Name) -> str | None:
        readings = [
            conventional_domain(name.parts),
            "/".join(name.parts) + "/",
            *splits(name.parts),
        ]
        classes, packages = self.lookup.classes, self.lookup.packages
        return next((each for each in readings if each in classes or each in packages), None)

    def port(self, port: Port, observed: Observed) -> None:
        name, secret = port.name, port.is_source
        if port.is_source != port.is_high:
            return  # A low source and a high sink forbid nothing.
        if port.kind == "field" and secret:
            observed.secret_fields.update(self.secret(name, whole=True))
        elif port.kind == "field":
            observed.seen_fields.update(self.public(name))
        elif port.kind == "returnvalue":
            results = observed.secret_results if secret else observed.seen_results
            results.update(self.channel(name))
        else:
            places = observed.secret_parameters if secret else observed.seen_parameters
            places.update(self.parameter(name, port.position))

    def parameter(self, name: Name, position: int) -> Iterator[tuple[MethodName, int]]:
        methods = [method for found in self.methods(name).values() for method in found]
        if (
            not methods
            and not self.strict
            and not self.lookup.is_platform(conventional_class(name.parts[:-1]))
        ):
            raise InputError(f"{name.where}: give the class of {name}, to number its parameters")
        is_card = any(cls.by_words for cls in self.lookup.classes.values())
        if is_card and any(INT in parameter_types(each.parameters) for each in methods):
            raise InputError(f"{name.where}: in a CAP file, a method with an int has no ports")
        static = bool(methods and methods[0].access & ACC_STATIC)
        if static and position == 0:
            raise InputError(f"{name.where}: {name} is static, so it has no parameter 0")
        return ((method, position - static) for method in self.channel(name))

    def annotations(self, cls: ClassFile) -> None:
        if not cls.mentions(PACKAGE):
            return
        for field in cls.fields:
            key = (cls.name, field.name, field.descriptor)
            for annotation in field.annotations:
                if annotation.class_name == SECRET:
                    self.label(key, bool(annotation.values.get("length")), cls.origin)
                elif annotation.class_name == PUBLIC:
                    self.keep_public(key, cls.origin)
        for method in cls.methods:
            for annotation in method.annotations:
                if annotation.class_name == DECLASSIFY:
                    declared = Declared(cls.name, method.name, method.descriptor, method.access)
                    name = MethodName(cls.name, method.name, declared.parameters)
                    reason = reason_of(annotation, f"{cls.origin}: @Declassify on {name}")
                    self.rules.releases.append(Release(name, None, reason))


def _holds_numbers(descriptor: str) -> bool:
    held = field_type(descriptor)
    return held.dimensions == 1 and not held.is_class


def _prefix(name: Name, method: Declared) -> str:
    return "" if name.types is None else method.parameters


def _nearest(methods: list[Declared]) -> dict[str, Declared]:
    """For each parameter list, the method that no other overrides."""
    nearest: dict[str, Declared] = {}
    for method in methods:
        nearest.setdefault(method.parameters, method)
    return nearest
