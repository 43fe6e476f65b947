"""The range section of each unit, for the marks that the flow analysis has relied on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.ranges import section
from ifverifier.analyses.ranges.format import MOST_RANK, Colour, View
from ifverifier.analyses.ranges.items import DEFAULT, Signature
from ifverifier.analyses.ranges.marks import Marks
from ifverifier.containers.cap.model import CapClass, CapField, Package
from ifverifier.program.hierarchy import Class
from ifverifier.program.symbols import FieldSymbol
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.buffers import AllMarks, Buffers
from ifverifier.prover.ranges.callees import Field
from ifverifier.prover.ranges.marking import Marking
from ifverifier.prover.ranges.needs import Needs
from ifverifier.prover.ranges.plans import Plan
from ifverifier.prover.ranges.scripts import Script
from ifverifier.prover.ranges.tokens import UnprovedError
from ifverifier.prover.ranges.tours import Tours

_TOO_LARGE = "the proof of its ranges holds more at once than a checker can; split the method"


@dataclass
class Sections:
    _writer: _Writer | None = None

    def claimed(self, package: Package) -> list[CapField]:
        """The fields that its outline must list, and first."""
        fields = self._writer.fields(package) if self._writer else ()
        return [each.declared for each in fields if isinstance(each.declared, CapField)]

    def of(self, classes: Sequence[Class]) -> bytes:
        """Of the unit that has these classes. Empty if it needs none."""
        return self._writer.encoded([cls.name for cls in classes]) if self._writer else b""


def sections_of(marking: Marking | None, flows: Flows) -> Sections:
    """Refuses a method whose proof would not fit a checker."""
    marks = dict(_checked(marking)) if marking else {}
    if marking is None or not any(marks.values()):
        return Sections()
    return Sections(_Writer(marking, marks, flows))


def _checked(marking: Marking) -> Iterator[tuple[Body, dict[int, Marks]]]:
    """The checker knows nothing of key material, so a setter writes nothing there. And a hidden
    read only adds a flow, which needs no mark unless there is a hole."""
    stripped: dict[Body, dict[int, Marks]] = {}
    for body, own in marking.marks.items():
        events = marking.colours.places.numbers.methods[body].events
        for offset, each in own.items():
            signature, operands = events[offset].signature, list(each.operands)
            if (
                each.keyed is not None
                and each.keyed < len(operands)
                and signature
                and not events[offset].inner
            ):
                operands[each.keyed] = operands[each.keyed]._replace(write=View.NATURAL)
            stripped.setdefault(body, {})[offset] = Marks(each.safe, tuple(operands))
    every = [views for own in stripped.values() for each in own.values() for views in each.operands]
    has_views = any(each.write or each.resets or each.read is View.SHOWN for each in every)
    for body, own in stripped.items():
        kept = {offset: each if has_views else Marks(each.safe) for offset, each in own.items()}
        yield body, {offset: each for offset, each in kept.items() if each.encoded()}


class _Writer:
    def __init__(self, marking: Marking, marks: AllMarks, flows: Flows) -> None:
        self._marking, self._marks, self._flows = marking, marks, flows
        buffers = Buffers(marking.slices, marking.colours, marks, marking.is_total, marking.helpers)
        marking.colours.is_used = bool(buffers.active)
        tours = Tours(marking.walks)
        tours.run(buffers)
        walks = tours.walks()
        self.needs, self._scope = Needs(buffers), buffers.numbers.scope
        self._classes = {cls.name: cls for cls in self._scope.program.inputs}
        self._plans = {
            body: Plan(self.needs, walks[body], flows.methods[twin].on_this)
            for body, twin in marking.twins.items()
        }
        rank = {body: position for position, body in enumerate(self._scope.order)}
        while self.needs.stale:
            body = max(self.needs.stale, key=rank.__getitem__)
            del self.needs.stale[body]
            try:
                self._plans[body].run()
            except UnprovedError:
                self._refuse(body)
                return

    def _refuse(self, body: Body) -> None:
        self._flows.program.refuse_method(body.method, _TOO_LARGE)

    def encoded(self, names: Sequence[str]) -> bytes:
        classes, needs = [self._classes[name] for name in names], self.needs
        unit, table = classes[0].unit, section.Table()
        for listed, each in enumerate(self.fields(unit)):
            position = listed if isinstance(unit, Package) else each.cls.fields[each.key]
            table.fields[position] = needs.claimed(each)
        ranks = self._ranks(classes[0])
        proofs = {}
        for cls in classes:
            self._assume(cls, table)
            for position, body in self._bodies(cls):
                table.methods[position] = self._signature(body)
                proofs[position] = self._proof(body, ranks)
        table.may_last = bool(needs.buffers.hidden & Colour.LASTING)
        return section.encoded(table, proofs)

    def _bodies(self, cls: Class) -> Iterator[tuple[int, Body]]:
        assert cls.file is not None
        is_package = isinstance(cls.file, CapClass)
        positions = cls.file.package.positions(cls.name) if isinstance(cls.file, CapClass) else ()
        for position, member in enumerate(cls.methods.values()):
            body = self._scope.program.providers.get(member)
            if isinstance(body, Body) and body in self._plans:
                yield positions[position] if is_package else position, body

    def fields(self, unit: object) -> list[Field]:
        """Those that have claims, in order. A package has first those that may need a rank."""
        fields = [each for each in self.needs.claims if each.cls.unit is unit]
        if isinstance(unit, Package):
            return sorted(fields, key=lambda each: each.initial_length is not None)
        return sorted(fields, key=lambda each: each.cls.fields[each.key])

    def _ranks(self, cls: Class) -> Mapping[Field, int]:
        never_null = filter(self.needs.is_never_null, self.fields(cls.unit))
        return {each: 1 << rank for rank, each in enumerate(never_null)}

    def _signature(self, body: Body) -> Signature:
        signature, ghosts = self.needs.signature(body), self.needs.ghosts(body)
        items = tuple(each.renamed(lambda name: ghosts.get(name, name)) for each in signature.items)
        ranks = self._ranks(body.method.owner)
        unset = sum(ranks[each] for each in self.needs.unset(body))
        if unset >= 2 * MOST_RANK:
            self._refuse(body)
        return signature._replace(items=items, unset=unset % (2 * MOST_RANK))

    def _assume(self, cls: Class, table: section.Table) -> None:
        for each in cls.symbols():
            key = cls.unit, each.number
            if isinstance(each, FieldSymbol):
                declaring = self._scope.program.references[cls].fields[each.number].declaring
                table.constants[each.number] = self.needs.claimed(
                    Field(declaring, each.key) if declaring else None
                )
            elif callee := self._scope.callees.get(key):
                assumed = (
                    self._signature(callee.body) if callee.body else self.needs.assumed(key, callee)
                )
                table.constants[each.number] = assumed
                table.quiet |= callee.groups * (assumed != DEFAULT)

    def _proof(self, body: Body, ranks: Mapping[Field, int]) -> bytes:
        marks = {offset: each.encoded() for offset, each in self._marks.get(body, {}).items()}
        frames = self._flows.methods[self._marking.twins[body]].proof.frames
        try:
            return Script(self._plans[body], ranks).proof(marks, [each.offset for each in frames])
        except UnprovedError:
            self._refuse(body)
            return b""
