"""Rule [call-site]: finds the calls that `in` and `at` name.

`at 2` means the second call of the method that the statement names. The checker cannot count so,
since the classes of the other calls may not be loaded yet. It counts every call of that *name*:

    digest.doFinal(...);    // ordinal 1
    cipher.doFinal(...);    // ordinal 2 and MIXED; `Cipher.doFinal ... at 1`

So `at` is turned into an ordinal here. Where the classes are not at hand it is taken as it stands,
and then fits only a call that is not MIXED, for which the two counts agree.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from ifverifier.certificate.format import MIXED
from ifverifier.containers.classfile import parameter_list
from ifverifier.errors import InputError
from ifverifier.policy.lookup import Lookup
from ifverifier.policy.rules import MethodName, Release, SiteSource
from ifverifier.policy.statements import Calls, Declassify, Name
from ifverifier.program import ir
from ifverifier.program.access import ACC_BRIDGE, ACC_SYNTHETIC
from ifverifier.program.actions import Operator
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Hierarchy, Member
from ifverifier.program.refusal import Unresolved
from ifverifier.program.symbols import FieldSymbol, Lambda, MethodSymbol

_LOCAL_CLASS = re.compile(r"\$\d[^$/]*$")
_Use = TypeVar("_Use")
_Fits = Callable[[MethodSymbol, Operator], bool]


def numbered_calls(routine: ir.Routine) -> Iterator[tuple[ir.Invoke, int]]:
    """Each call with its ordinal, as the checker counts."""
    return _numbered((at, at.method) for at in routine.instructions if isinstance(at, ir.Invoke))


def numbered_reads(routine: ir.Routine) -> Iterator[tuple[ir.Get, int]]:
    return _numbered((at, at.field) for at in routine.instructions if isinstance(at, ir.Get))


def _numbered(
    uses: Iterable[tuple[_Use, MethodSymbol | FieldSymbol]],
) -> Iterator[tuple[_Use, int]]:
    earlier: dict[str, tuple[int, int, bool]] = {}
    for use, symbol in uses:
        count, first, is_mixed = earlier.get(symbol.name, (0, symbol.number, False))
        count, is_mixed = count + 1, is_mixed or first != symbol.number
        earlier[symbol.name] = count, first, is_mixed
        yield use, count | MIXED * is_mixed if count < MIXED else MIXED


def selects(rule: int | None, ordinal: int) -> bool:
    """Whether a rule's ordinal takes in a call's. 0 takes all, and MIXED alone all that are."""
    return rule in (0, ordinal, ordinal & MIXED)


def releases(name: MethodName, named: Class, callee: Member) -> bool:
    """Whether a release covers what a call on `named` resolves to. It covers no override."""
    return name.covers(callee.name, callee.descriptor) and any(
        each.name == name.owner and callee.owner in each.supertypes for each in named.supertypes
    )


def gives(name: MethodName, receiver: Class) -> bool:
    """Whether a source holds for a receiver's method of that name. An unknown supertype may extend
    anything, so a rule with no class holds there."""
    if not name.owner:
        return bool(receiver.flags & Is.LOOSE)
    return any(each.name == name.owner for each in receiver.supertypes)


class Sites:
    def __init__(self, lookup: Lookup, unmatched: Callable[[Name, str], None]) -> None:
        self._lookup, self._unmatched = lookup, unmatched

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        """With every class built, so that each knows its subtypes."""
        hierarchy = Hierarchy(self._lookup.classes, self._lookup.platform)
        for name in self._lookup.classes:
            with suppress(Unresolved):
                hierarchy.find(name)
        return hierarchy

    def released(
        self, stated: Declassify, methods: Sequence[MethodName], callers: Sequence[MethodName]
    ) -> list[Release]:
        """For a release with `at`, which permits one call and no more."""
        such = self._releasing(methods)

        def nth(member: Member) -> list[tuple[Sequence[MethodName], int]]:
            return [
                ([each for each in methods if each.covers(*call.method.key)], ordinal)
                for _, call, ordinal in self._nth([member], such, stated.at)
            ]

        return self._one(stated, methods, callers, nth)

    def lacks_call(
        self, methods: Sequence[MethodName], callers: Sequence[MethodName], at: int
    ) -> bool:
        """Not if the classes that would tell are missing."""
        try:
            return not any(self._nth(self._members(callers), self._releasing(methods), at or 1))
        except Unresolved:
            return False

    def _releasing(self, methods: Sequence[MethodName]) -> _Fits:
        def fits(symbol: MethodSymbol, _: Operator) -> bool:
            named = self._hierarchy.find(symbol.owner.name)
            callees = self._hierarchy.select(named, symbol.key, named=True)[0]
            return all(any(releases(m, named, callee) for m in methods) for callee in callees)

        return _among(methods, fits)

    def released_read(
        self, stated: Declassify, field: MethodName, callers: Sequence[MethodName]
    ) -> list[Release]:
        """The same for a field."""

        def fits(symbol: FieldSymbol) -> bool:
            declaring = self._hierarchy.find(symbol.owner.name).declaring(symbol.key)
            return declaring is not None and declaring.name == field.owner

        def nth(member: Member) -> list[tuple[Sequence[MethodName], int]]:
            routine = member.routine()
            reads = numbered_reads(routine) if routine else ()
            such = [n for read, n in reads if read.field.name == field.name and fits(read.field)]
            return [([field], ordinal) for ordinal in such[stated.at - 1 : stated.at]]

        return self._one(stated, [field], callers, nth)

    def _one(
        self,
        stated: Declassify,
        names: Sequence[MethodName],
        callers: Sequence[MethodName],
        nth: Callable[[Member], list[tuple[Sequence[MethodName], int]]],
    ) -> list[Release]:
        """`nth` gives the use that `at` names, if a method has it: its names, and its ordinal."""
        at, reason = stated.at, stated.reason
        try:
            found = [(member, *use) for member in self._members(callers) for use in nth(member)]
        except Unresolved:
            return [Release(name, within, reason, at, at) for name in names for within in callers]
        if len(found) > 1:
            raise InputError(
                f"{stated.method.where}: `at {at}` fits {len(found)} overloads of {stated.within}; "
                f"name one, as in {_exactly(found[0][0])}"
            )
        if not found:
            return [Release(names[0], callers[0], reason, at, None)]
        caller, names, ordinal = found[0]
        _check_countable(stated.method, ordinal)
        return [Release(name, _exactly(caller), reason, at, ordinal) for name in names]

    def sources(
        self,
        stated: Calls,
        methods: Sequence[MethodName],
        twins: Sequence[MethodName],
        callers: Sequence[MethodName],
    ) -> list[SiteSource]:
        """A source restricts, so where the calls cannot be counted it takes all that it could mean.
        `twins` give the same data as `methods`."""
        at = stated.at
        if not at:
            methods = [*methods, *twins]
        loose = [each._replace(owner="") for each in methods]
        try:
            for method in methods:
                self._hierarchy.find(method.owner)
            members = self._members(callers)
            methods = list(dict.fromkeys([*methods, *self._other_names(methods)]))
            if at:
                places = self._source_at(stated, members, self._giving(methods))
            else:
                places = [(caller, 0) for caller in callers]
                places += self._source_in(stated, members, self._giving([*methods, *loose]))
        except Unresolved:
            places = []
        if not places:
            places = [(caller, n) for caller in callers for n in ((at, MIXED) if at else (0,))]
        return [SiteSource(m, caller, at, n) for m in (*methods, *loose) for caller, n in places]

    def _other_names(self, methods: Sequence[MethodName]) -> Iterator[MethodName]:
        """What else a call may name, and run the source: a bridge to it, or the method that a
        subclass inherits it from. A final, static or special call names no subclass."""
        for method in methods:
            named = self._hierarchy.find(method.owner)
            for cls in (named, *named.subtypes):
                for member in cls.inherited():
                    is_beside = named not in member.owner.supertypes
                    if is_beside and method.covers(*member.key) and member.routine():
                        yield _exactly(member)
                for bridge in (each for each in cls.methods.values() if each.access & ACC_BRIDGE):
                    is_to_it = any(method.covers(*call.method.key) for call, _ in _calls(bridge))
                    if is_to_it and not method.covers(*bridge.key):
                        yield _exactly(bridge)

    def _source_at(
        self, stated: Calls, members: list[Member], fits: _Fits
    ) -> list[tuple[MethodName, int]]:
        places = []
        for caller, call, ordinal in self._nth(members, fits, stated.at):
            _check_countable(stated.method, ordinal)
            places.append((_exactly(caller), ordinal))
            alike = [each for each in _calls(caller) if each[0].method.name == call.method.name]
            if not alike[-1][1] & MIXED:
                # A store outlives this version of the class. Should a later one call another
                # method of this name first, the count is off, and those calls must be sources.
                places.append((_exactly(caller), MIXED))
            line = caller.line_at(call.offset)
            if line and _is_copied(caller, line, [each for each, _ in alike]):
                raise InputError(
                    f"{stated.method.where}: that call is in a `finally` block, which is compiled "
                    "more than once; leave out `at`, or move the call to a method of its own"
                )
        if not places:
            self._unmatched(
                stated.method, f"{stated.within} has no call {stated.at} of {stated.method}"
            )
        return places

    def _source_in(
        self, stated: Calls, members: list[Member], fits: _Fits
    ) -> list[tuple[MethodName, int]]:
        """Adds the code that was written in the method, and that is compiled to others."""
        stated_count = len(members)
        for member in members:
            for made in _lambdas(member):
                body = member.owner.methods.get(made.target.key)
                if fits(made.target, made.dispatch):
                    raise InputError(
                        f"{stated.method.where}: {member} takes a method reference to "
                        f"{stated.method}, which is called elsewhere; write a lambda instead"
                    )
                if body and body.access & ACC_SYNTHETIC and body not in members:
                    members.append(body)
            members += [each for each in self._nested(member) if each not in members]
        if not any(self._nth(members, fits, 1)):
            self._unmatched(stated.method, f"{stated.within} has no call of {stated.method}")
        return [(_exactly(member), 0) for member in members[stated_count:]]

    def _nested(self, member: Member) -> Iterator[Member]:
        """The methods of the anonymous and local classes that it makes, and the accessors by
        which `javac` lets it call a private method of a class around it."""
        routine = member.routine()
        for at in routine.instructions if routine else ():
            if isinstance(at, ir.New) and at.cls.name in self._lookup.classes:
                if _LOCAL_CLASS.search(at.cls.name):
                    yield from self._hierarchy.find(at.cls.name).methods.values()
            elif isinstance(at, ir.Invoke) and at.method.owner.name in self._lookup.classes:
                callee = self._hierarchy.find(at.method.owner.name).methods.get(at.method.key)
                if callee and callee.is_static and callee.access & ACC_SYNTHETIC:
                    yield callee

    def _giving(self, methods: Sequence[MethodName]) -> _Fits:
        def fits(symbol: MethodSymbol, dispatch: Operator) -> bool:
            named = self._hierarchy.find(symbol.owner.name)
            below = named.subtypes if dispatch in (Operator.VIRTUAL, Operator.INTERFACE) else ()
            covering = [each for each in methods if each.covers(*symbol.key)]
            return any(gives(each, cls) for each in covering for cls in (named, *below))

        return _among(methods, fits)

    def _members(self, callers: Sequence[MethodName]) -> list[Member]:
        """Raises Unresolved if their class is not at hand. A bridge only passes a call on."""
        return [
            member
            for caller in callers
            for key, member in self._hierarchy.find(caller.owner).methods.items()
            if caller.covers(*key) and not member.access & ACC_BRIDGE
        ]

    def _nth(
        self, members: Sequence[Member], fits: _Fits, at: int
    ) -> Iterator[tuple[Member, ir.Invoke, int]]:
        for member in dict.fromkeys(members):
            such = [pair for pair in _calls(member) if fits(pair[0].method, pair[0].dispatch)]
            if at <= len(such):
                yield member, *such[at - 1]


def _among(methods: Sequence[MethodName], fits: _Fits) -> _Fits:
    """Asks only of calls with a fitting name, since the classes of others need not be at hand."""
    return lambda symbol, dispatch: (
        any(each.covers(*symbol.key) for each in methods) and fits(symbol, dispatch)
    )


def _calls(member: Member) -> list[tuple[ir.Invoke, int]]:
    routine = member.routine()
    return list(numbered_calls(routine)) if routine else []


def _lambdas(member: Member) -> list[Lambda]:
    routine = member.routine()
    instructions = routine.instructions if routine else ()
    return [at.site.makes for at in instructions if isinstance(at, ir.Dynamic) and at.site.makes]


def _is_copied(member: Member, line: int, calls: Sequence[ir.Invoke]) -> bool:
    """Whether a line has calls on both sides of the start of a `finally` block's handler."""
    routine = member.routine()
    assert routine is not None
    offsets = [call.offset for call in calls if member.line_at(call.offset) == line]
    starts = (each.target for each in routine.handlers if each.type is None)
    return any(offsets[0] < start <= offsets[-1] for start in starts)


def _exactly(member: Member) -> MethodName:
    return MethodName(member.owner.name, member.name, parameter_list(member.type.parameters))


def _check_countable(name: Name, ordinal: int) -> None:
    if ordinal == MIXED:
        raise InputError(f"{name.where}: `at` reaches only a method's first {MIXED - 1} such calls")
