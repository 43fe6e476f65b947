"""Resolves the symbols of one class that is to be proved."""

from collections.abc import Callable

from ifverifier.certificate.format import HOST, Init, Mode
from ifverifier.containers.classfile import method_descriptor
from ifverifier.policy.sites import numbered_calls
from ifverifier.program import ir, names
from ifverifier.program.actions import Operator
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.refusal import Unresolved
from ifverifier.program.symbols import CallSite, ClassSymbol, FieldSymbol, Lambda, MethodSymbol
from ifverifier.program.types import OBJECT_TYPE, STRING_TYPE, MethodType
from ifverifier.prover.link.body import Body, Call, FieldUse
from ifverifier.prover.link.graph import Link, Wrapping
from ifverifier.prover.link.handlers import Catch
from ifverifier.prover.link.linker import Linker, card_key

_MOST_COVERED = 1_000_000
_VALUE_OF = ("valueOf", method_descriptor(MethodType((OBJECT_TYPE,), STRING_TYPE)))
_RESOLVED = {ir.Get, ir.Put, ir.Invoke, ir.Dynamic, ir.New, ir.Subroutine}


class References:
    """An int here is a symbol's number."""

    def __init__(self, cls: Class, linker: Linker) -> None:
        self.cls, self._linker = cls, linker
        self._hierarchy, self._roles = linker.hierarchy, linker.roles
        self.domain = linker.domains.of(cls)
        self.initialisers: dict[int, Init] = {}
        self.fields: dict[int, FieldUse] = {}
        self.links: dict[int, Link] = {}
        """What the class assumes of each method and call site."""
        self.lambdas: dict[int, bool] = {}
        """For each call site that makes one, whether it is an entry."""
        self._calls: dict[tuple[int, Operator], Call] = {}

    def field(self, symbol: FieldSymbol) -> FieldUse:
        if symbol.number not in self.fields:
            declaring = self._hierarchy.find(symbol.owner.name).declaring(symbol.key)
            self.fields[symbol.number] = FieldUse(symbol, declaring)
        return self.fields[symbol.number]

    def link_lambda(self, site: CallSite, made: Lambda) -> tuple[Link, Wrapping]:
        """Rule [lambda]."""
        target, is_special = made.target, made.dispatch is Operator.SPECIAL and not made.constructs
        if is_special and target.owner.name != self.cls.name:
            # `super::m` may run the method of any class between the two, so all are covered.
            named = self._hierarchy.find(target.owner.name)
            link = self._linker.link(named, target.key, Mode.VIRTUAL, self.domain)
        else:
            link = self._link(target, Operator.VIRTUAL if is_special else made.dispatch, False)
        initialises = made.may_initialise and self._initialises(target.owner)
        self.links[site.number] = link
        return link, Wrapping(
            made.captured, made.constructs, link.mode is Mode.VIRTUAL, initialises
        )

    def link_pure(self, site: CallSite, is_secret: Callable[[FieldUse], bool]) -> None:
        """Rule [pure-call-site]. It does to its arguments no more than `String.valueOf` does, which
        reads their public parts. So one that reads a secret field stays unknown code."""
        if not any(is_secret(self.field(each)) for each in site.reads):
            string = self._hierarchy.find(names.STRING)
            self.links[site.number] = self._linker.link(string, _VALUE_OF, Mode.EXACT, self.domain)

    def link_body(self, body: Body) -> None:
        """Raises Unresolved if the method cannot be analysed."""
        routine = body.routine
        if routine.max_locals + routine.max_stack > HOST.slots:
            raise Unresolved(f"it has over {HOST.slots} locals and stack slots")
        if len(routine.handlers) > HOST.handlers:
            raise Unresolved(f"it has over {HOST.handlers} exception handlers")
        for instruction in routine.instructions:
            if type(instruction) in _RESOLVED:
                used = self._link_instruction(instruction, body)
                if used and self._initialises(used):
                    body.initialising.add(instruction.offset)
        if self._roles.counts_calls(body.method):
            self._release_sites(body)
        body.catches = [Catch.of(handler, self._hierarchy) for handler in routine.handlers]
        if sum(each.end - each.start for each in routine.handlers) > _MOST_COVERED:
            raise Unresolved(f"its handlers together cover over {_MOST_COVERED:,} bytes of code")

    def _release_sites(self, body: Body) -> None:
        """Rule [call-site]."""
        for call, ordinal in numbered_calls(body.routine):
            if self._is_released(call.method, body.method, ordinal):
                link = self._link(call.method, call.dispatch, True)
                if link is not body.calls[call.offset].link:
                    body.assume_at(call.offset, link)

    def _link_instruction(self, at: ir.Instruction, body: Body) -> ClassSymbol | None:
        """Returns the class that the instruction initialises, if any."""
        if isinstance(at, ir.FieldAccess):
            body.fields[at.offset] = self.field(at.field)
            return at.field.owner if at.is_static else None
        if isinstance(at, ir.Invoke):
            call = body.calls[at.offset] = self._call(at.method, at.dispatch, body.method)
            assert call.link is not None
            body.links[at.method.number, at.dispatch is Operator.SPECIAL] = call.link
            return None if call.has_receiver else at.method.owner
        if isinstance(at, ir.Dynamic):
            link = self.links.get(at.site.number, self._linker.unknown)
            makes_lambda = at.site.number in self.lambdas
            body.calls[at.offset] = _call_of(None if makes_lambda else link, at.site.type)
        elif isinstance(at, ir.Subroutine):
            # Rule [subroutine]. A `ret` is followed by its local, so the address must go in one.
            if at.local is None:
                raise Unresolved("a subroutine does not begin by storing its return address")
            if at is body.routine.instructions[-1]:
                raise Unresolved("it ends with a call of a subroutine")
        return at.cls if isinstance(at, ir.New) else None

    def _initialises(self, symbol: ClassSymbol) -> bool:
        """Rule [initialiser]. Whether using a class may run an initialiser that is not inert. Those
        of this class and its superclasses have begun already."""
        if symbol.number not in self.initialisers:
            used = self._hierarchy.find(symbol.name)
            is_running = used in self.cls.supertypes and not used.flags & Is.INTERFACE
            running = set(used.chain()) if is_running else set()
            active = any(each.flags & Is.ACTIVE and each not in running for each in used.supertypes)
            self.initialisers[symbol.number] = Init.ACTIVE if active else Init.INERT
        return self.initialisers[symbol.number] is Init.ACTIVE

    def _call(self, method: MethodSymbol, dispatch: Operator, caller: Member) -> Call:
        if self._is_released(method, caller):
            return _method_call(self._link(method, dispatch, True), method, dispatch)
        key = method.number, dispatch
        if key not in self._calls:
            link = self._link(method, dispatch, self._is_released(method, None))
            # One symbol may serve both `super.m()` and `x.m()`. The class assumes the latter.
            if method.number not in self.links or dispatch is not Operator.SPECIAL:
                self.links[method.number] = link
            self._calls[key] = _method_call(link, method, dispatch)
        return self._calls[key]

    def _is_released(self, method: MethodSymbol, caller: Member | None, ordinal: int = 0) -> bool:
        """Rule [release]. A method of the program that is released at every call says so in its
        own signature, so with no caller only the platform's code is released here."""
        if not self._roles.has_releases:
            return False
        cls = self._hierarchy.find(method.owner.name)
        is_cards = card_key(cls, method.key)
        return all(
            (caller or callee.contract or is_cards)
            and self._roles.release(cls, callee, caller, ordinal)
            for callee in self._linker.resolve(cls, method.key)
        )

    def _link(self, method: MethodSymbol, dispatch: Operator, released: bool) -> Link:
        """Rule [call-mode]. A special call that names a distant superclass runs the nearest
        override on the way to it, so it is taken to be virtual."""
        cls = self._hierarchy.find(method.owner.name)
        if dispatch is Operator.STATIC:
            mode = Mode.EXACT
        elif dispatch is Operator.SPECIAL:
            is_near = cls in (self.cls, self.cls.superclass)
            is_near |= cls.by_words  # A card has resolved the call already.
            is_exact = is_near or method.name == names.CONSTRUCTOR or method.of_interface
            mode = Mode.EXACT if is_exact else Mode.VIRTUAL
        else:
            mode = self._linker.dispatch(cls, method.key)
        return self._linker.link(cls, method.key, mode, self.domain, released)


def _method_call(link: Link, method: MethodSymbol, dispatch: Operator) -> Call:
    has_receiver = dispatch is not Operator.STATIC
    return _call_of(link, method.type, has_receiver, method.name == names.CONSTRUCTOR)


def _call_of(
    link: Link | None, called: MethodType, has_receiver: bool = False, constructs: bool = False
) -> Call:
    arguments, position = [], 0
    for each in (OBJECT_TYPE,) * has_receiver + called.parameters:
        arguments.append((position, each))
        position += each.size
    return Call(link, tuple(arguments), called.result, has_receiver, constructs)
