"""Which methods and fields a proof of ranges may speak of, and what each call runs."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.ranges.format import Flag
from ifverifier.analyses.ranges.items import DEFAULT
from ifverifier.certificate.format import Role
from ifverifier.containers.cap.model import CapField, Package
from ifverifier.containers.model import Field as Declared
from ifverifier.platform.ranges import Ranges
from ifverifier.program import ir
from ifverifier.program.access import ACC_PROTECTED, ACC_PUBLIC, ACC_STATIC
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class
from ifverifier.program.names import CONSTRUCTOR, INITIALISER
from ifverifier.program.symbols import Key
from ifverifier.program.types import STRING_TYPE
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Contract, Link, Provider
from ifverifier.prover.link.handlers import route
from ifverifier.prover.link.program import Program
from ifverifier.prover.link.sites import released_calls
from ifverifier.prover.solve.components import components

MOST_INSTRUCTIONS = 40_000
"""Of the methods that are analysed. A larger program keeps the flow analysis's own answers."""
_MOST_TARGETS = 1000
"""Of one method's jumps. The work grows with their square."""
_PROCESS = "process"
_APDU = "javacard/framework/APDU"


class Field(NamedTuple):
    cls: Class
    key: Key

    @property
    def declared(self) -> Declared:
        assert self.cls.file is not None
        return self.cls.file.fields[self.cls.fields[self.key]]

    @property
    def is_static(self) -> bool:
        return bool(self.declared.access & ACC_STATIC)

    @property
    def identity(self) -> int:
        """Rule [field-identity]. No other field on a card may have it, so it has the AID too."""
        unit = self.cls.unit
        aid = unit.aid if isinstance(unit, Package) else b""
        return zlib.crc32(aid + ascii((self.cls.name, self.key)).encode()) or 1

    @property
    def initial_length(self) -> int | None:
        """Of the array that a load file gives it."""
        declared = self.declared
        if not isinstance(declared, CapField) or declared.initial is None:
            return None
        size = {"short": 2, "int": 4}.get(declared.type.element, 1)
        return len(declared.initial) // size if declared.type.dimensions else None


@dataclass(eq=False, frozen=True)
class Callee:
    """What one constant of a class may run. With nothing set, that may do anything."""

    contract: Ranges | None = None
    body: Body | None = None
    """The one method of the program that it runs."""
    several: tuple[Body | Ranges, ...] = ()
    groups: int = 0
    """Of the callbacks that it would make, if the program had any."""


ANYTHING = Callee()


def reachable(program: Program, entries: Iterable[Provider]) -> list[Body]:
    seen = dict.fromkeys(entries)
    pending = list(seen)
    for provider in pending:
        fresh = [each for each in program.needs(provider) if each not in seen]
        seen |= dict.fromkeys(fresh)
        pending += fresh
    return [each for each in seen if isinstance(each, Body)]


def _size(bodies: Iterable[Body]) -> int:
    return sum(len(body.routine.instructions) for body in bodies)


class Scope:
    def __init__(self, program: Program, *, is_needed: bool) -> None:
        """If it `is_needed`, to find key material, no program is too large."""
        self.program, entries = program, program.entries
        self.entries = list(
            dict.fromkeys(e.provider for e in (*entries.always, *entries.overrides))
        )
        bodies = program.bodies
        if _size(bodies) > MOST_INSTRUCTIONS // 2:
            bodies = reachable(program, self.entries)
        inputs = set(program.inputs)
        bodies = [each for each in bodies if each.method.owner in inputs]
        is_small = all(len(each.routine.targets) <= _MOST_TARGETS for each in bodies)
        is_small = is_small and _size(bodies) <= MOST_INSTRUCTIONS
        self.bodies = dict.fromkeys(bodies if is_needed or is_small else ())
        self.is_card = any(cls.flags & (Is.APPLET | Is.SHAREABLE) for cls in program.classes)
        self.is_card |= program.hierarchy.by_words
        self.open: set[Provider] = set()
        """The methods that some caller runs with no proof of what they are given."""
        self.shared: set[Provider] = set()
        """Those of them that the program itself calls so."""
        self.callees: dict[tuple[object, int], Callee] = {}
        """By the unit and the number of the constant."""
        self._called: dict[Body, list[Body]] = {}
        self.order: list[Body] = []
        """Callees first."""
        self.recursive: set[Body] = set()
        self.flags: dict[Body, int] = {}
        if self.bodies:
            self._link()
            self._order()

    def callee(self, body: Body, at: ir.Instruction) -> Callee:
        if not isinstance(at, ir.Invoke):
            return ANYTHING
        return self.callees[body.method.owner.unit, at.method.number]

    def takes_commands(self, body: Body) -> bool:
        method = body.method
        takes = [each.element for each in method.type.parameters]
        is_process = method.name == _PROCESS and takes == [_APDU] and not method.type.result.size
        is_plain = body not in self.shared and body not in self.program.entries.shared
        return (
            is_process
            and is_plain
            and not method.is_static
            and bool(method.owner.flags & Is.APPLET)
        )

    def flags_of(self, callee: Callee) -> int:
        parts = (callee.contract or callee.body, *callee.several)
        if callee is ANYTHING:
            return DEFAULT.flags
        flags = 0
        for each in filter(None, parts):
            is_code = isinstance(each, Body)
            flags |= (
                self.flags.get(each, DEFAULT.flags)
                if isinstance(each, Body)
                else each.signature.flags
            )
            flags &= DEFAULT.flags if is_code or callee.several else -1
        return flags

    def _link(self) -> None:
        program, links = self.program, dict[tuple[object, int], dict[Link, None]]()
        for cls, references in program.references.items():
            for number, link in references.links.items():
                links.setdefault((cls.unit, number), {})[link] = None
        for body in program.bodies:
            for at in body.routine.instructions:
                call = body.calls.get(at.offset) if type(at) is ir.Invoke else None
                if call and call.link and isinstance(at, ir.Invoke):
                    both = links.setdefault((body.method.owner.unit, at.method.number), {})
                    both[call.link] = None
                    if body not in self.bodies:
                        self.shared.update(each.provider for each in call.link.implementations)
        sites = {(c.unit, n) for c, each in program.references.items() for n in each.lambdas}
        for key, found in links.items():
            self.callees[key] = callee = ANYTHING if key in sites else self._callee(list(found))
            if callee.body is None:
                self.shared.update(e.provider for link in found for e in link.implementations)
        for assumed in program.assumed:
            self.shared.update(each.provider for each in assumed.link.implementations)
        for offers in (*program.linker.offers.values(), *program.linker.callback_offers.values()):
            self.shared.update(each.implementation.provider for each in offers)
        self.open = self.shared | {each for each in self.entries if not self._is_made_here(each)}

    def _is_made_here(self, entry: Provider) -> bool:
        """Rule [range-entry]: on a card, only checked code makes an applet."""
        member, entries = entry.member, self.program.entries
        if member is None or member.name != CONSTRUCTOR or member in entries.named:
            return False
        return member.owner.flags & (Is.APPLET | Is.ABSTRACT) == Is.APPLET

    def _callee(self, links: list[Link]) -> Callee:
        parts: dict[Body | Ranges, None] = {}
        groups = 0
        for link in links:
            owner = link.resolved.owner if link.resolved else None
            stays = (None, link.domain)
            if owner is None or link.roles & Role.SINK:
                return ANYTHING
            for named in (link.named, owner):
                if named and named.file and self.program.domains.of(named) not in stays:
                    return ANYTHING
            for provider, domain, _, wrapping in link.implementations:
                groups |= provider.callbacks
                if wrapping or domain not in stays:
                    return ANYTHING
                if isinstance(provider, Contract) and provider.member:
                    parts[provider.member.ranges] = None
                elif isinstance(provider, Body) and provider in self.bodies and not provider.ports:
                    parts[provider] = None
                else:
                    return ANYTHING
        offered = self.program.linker.callback_offers
        if not parts or any(groups >> group & 1 for group in offered):
            return ANYTHING
        first, *others = parts
        if others:
            return Callee(several=tuple(parts), groups=groups)
        if isinstance(first, Body):
            return Callee(body=first)
        return ANYTHING if first.signature == DEFAULT else Callee(contract=first, groups=groups)

    def called_by(self, body: Body) -> list[Body]:
        if body not in self._called:
            calls = (at for at in body.routine.instructions if type(at) is ir.Invoke)
            callees = (self.callee(body, at) for at in calls)
            parts = (each for callee in callees for each in (callee.body, *callee.several))
            self._called[body] = [each for each in dict.fromkeys(parts) if isinstance(each, Body)]
        return self._called[body]

    def _order(self) -> None:
        for component in components(self.bodies, self.called_by):
            first = component[0]
            if len(component) > 1 or first in self.called_by(first):
                self.recursive.update(component)
            self.order += component
        # These keep the signature that says nothing.
        locking = (
            b for b in self.bodies if any(type(i) is ir.Monitor for i in b.routine.instructions)
        )
        self.recursive.update(locking, (body for body in self.bodies if body.ports))
        self.open |= self.recursive
        self.shared |= self.recursive
        for key, callee in self.callees.items():
            if callee.body in self.recursive:
                self.callees[key] = ANYTHING
        self._called.clear()
        for body in self.order:
            self.flags[body] = DEFAULT.flags if body in self.recursive else self._flags(body)

    def _flags(self, body: Body) -> int:
        flags = DEFAULT.flags * bool(body.initialising)
        for at in body.routine.instructions:
            done = 0
            if isinstance(at, ir.Invoke | ir.Dynamic):
                done = self.flags_of(self.callee(body, at)) & DEFAULT.flags
            elif type(at) is ir.Throw:
                done = Flag.THROWS
            elif type(at) is ir.Put and self.field(body, at) in self.identified:
                done = Flag.FORGETS
            if (
                done & Flag.THROWS
                and not route(body.covering(at.offset), True, False, False).throws
            ):
                done &= ~Flag.THROWS
            flags |= done
        return flags

    def field(self, body: Body, at: ir.Instruction) -> Field | None:
        """If a proof may make a claim of it."""
        use = body.fields[at.offset]
        found = Field(use.declaring, use.symbol.key) if use.declaring else None
        return found if found in self.stores else None

    @cached_property
    def stores(self) -> dict[Field, list[tuple[Body, int]]]:
        """Rule [field-claim]. Of each field that only the analysed code can assign. One that the
        policy calls secret may hold anything, even if no code assigns it."""
        program = self.program
        visible = (ACC_PUBLIC | ACC_PROTECTED) * program.entries.all_public
        fields = (Field(cls, key) for cls in program.inputs for key in cls.fields)
        found: dict[Field, list[tuple[Body, int]]] = {
            each: []
            for each in fields
            if not each.declared.access & visible
            and _is_claimable(each)
            and program.rules.labels.get((each.cls.name, *each.key)) is not Label.SECRET
        }
        inputs = set(program.inputs)
        for body in program.bodies:
            for at in body.routine.instructions:
                use = body.fields.get(at.offset) if isinstance(at, ir.FieldAccess) else None
                if (
                    use
                    and use.declaring
                    and (each := Field(use.declaring, use.symbol.key)) in found
                ):
                    if body.method.owner not in inputs or (
                        type(at) is ir.Put and body not in self.bodies
                    ):
                        del found[each]
                    elif type(at) is ir.Put:
                        found[each].append((body, at.offset))
        return found

    @cached_property
    def exits(self) -> set[tuple[Body, int]]:
        """The calls that `through` names. In its proof they may send a hole."""
        ways, roles = self.program.rules.exits, self.program.roles
        calls = ((b, *each) for b in self.order if ways for each in released_calls(b, roles))
        return {(body, offset) for body, release, offset in calls if release in ways}

    @cached_property
    def identified(self) -> set[Field]:
        """Rule [field-identity]. The references that only installation or a constructor assigns,
        and the arrays that are only ever replaced by new ones."""
        later = [e for e in self.entries if not (e.member and _installs(e))]
        running = set(reachable(self.program, later))
        return {
            each
            for each, stores in self.stores.items()
            if each.declared.type.is_reference
            and all(body not in running or _stores_new(body, at) for body, at in stores)
        }


def _is_claimable(each: Field) -> bool:
    declared = each.declared
    if declared.is_constant or declared.type == STRING_TYPE or declared.type.size != 1:
        return False
    if declared.type.is_reference:
        return True
    starts_at_zero = not (isinstance(declared, CapField) and any(declared.initial or b""))
    return starts_at_zero and declared.type.element in ("byte", "short", "int")


def _installs(entry: Provider) -> bool:
    member = entry.member
    assert member is not None
    is_install = member.is_static and bool(member.owner.flags & Is.APPLET)
    return is_install or member.name in (CONSTRUCTOR, INITIALISER)


def _stores_new(body: Body, offset: int) -> bool:
    if body.method.name == CONSTRUCTOR:
        return True
    instructions = body.routine.instructions
    position = next(n for n, at in enumerate(instructions) if at.offset == offset)
    before = instructions[position - 1]
    if isinstance(before, ir.Invoke):
        return before.method.name.startswith("makeTransient")
    return type(before) is ir.NewArray and not body.fields[offset].symbol.type.is_class
