"""Rule [not-null-field]: the fields that a constructor or an initialiser surely assigns, before any
other code can see them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from ifverifier.analyses.flow.rules.exact import writes_local_0
from ifverifier.analyses.ranges.format import MOST_RANK, Colour, Says
from ifverifier.containers.cap.model import Package
from ifverifier.program import ir
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class
from ifverifier.program.names import CONSTRUCTOR, INITIALISER
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.callees import Field, Scope
from ifverifier.prover.ranges.model import THIS, Block, Edge, Event, Method

Fields = frozenset[Field]


class Unset:
    def __init__(self, scope: Scope, reads: Counter[Field | None]) -> None:
        self._scope, self._reads = scope, reads
        self.fields: set[Field] = set()
        self.builders: dict[Body, Fields] = {}
        """The constructors and initialisers, each with what it must assign."""

    def find(
        self, stores_of: Callable[[Field], list[Event]], methods: Mapping[Body, Method]
    ) -> None:
        scope = self._scope
        assigned: dict[Body, Fields] = {}
        by_unit: dict[object, list[Field]] = defaultdict(list)
        groups: dict[tuple[Class, bool], list[Field]] = {}
        for field in filter(scope.identified.__contains__, scope.stores):
            stores = stores_of(field)
            is_set = all(each.operands[-1].reference in each.after.not_null for each in stores)
            if stores and is_set and field.initial_length is None:
                groups.setdefault((field.cls, field.is_static), []).append(field)
        for (cls, is_static), fields in groups.items():
            name = INITIALISER if is_static else CONSTRUCTOR
            bodies = [
                scope.program.providers.get(m) for m in cls.methods.values() if m.name == name
            ]
            builders = [each for each in bodies if isinstance(each, Body) and each in methods]
            if (
                not builders
                or len(builders) < len(bodies)
                or not self._may_build(cls, is_static, methods)
            ):
                continue
            sure = frozenset(fields if scope.recursive.isdisjoint(builders) else ())
            for body in builders:
                sure -= seen_unset(methods[body], sure)
            by_unit[cls.unit] += filter(sure.__contains__, fields)
            assigned |= dict.fromkeys(builders, sure)
        self.fields = {each for fields in by_unit.values() for each in self._most_read(fields)}
        self.builders = {body: sure & self.fields for body, sure in assigned.items()}

    def _most_read(self, fields: list[Field]) -> list[Field]:
        """As many as one certificate can number."""
        return sorted(fields, key=self._reads.__getitem__, reverse=True)[: MOST_RANK.bit_length()]

    def _may_build(self, cls: Class, is_static: bool, methods: Mapping[Body, Method]) -> bool:
        unit = cls.unit
        if not isinstance(unit, Package):
            return not (is_static and any(each.flags & Is.ACTIVE for each in cls.supertypes[1:]))
        has_applets = any(each.installs for _, each in unit.members)
        is_analysed = all(body in methods for body in self._scope.program.bodies)
        is_followed = all(_is_made_at_once(method, cls) for method in methods.values())
        return has_applets and is_analysed and is_followed and not is_static and not cls.subtypes


def _is_made_at_once(method: Method, cls: Class) -> bool:
    """In a load file: no frame and no other new object comes between a `new` and its call."""
    for block in method.blocks:
        making = None
        for event in block.events:
            at = event.at
            if making and (
                isinstance(at, ir.New | ir.Jump) or (event.edges and making in event.edges[0].slots)
            ):
                return False
            if isinstance(at, ir.New) and at.cls.name == cls.name:
                making = event.result
            elif making and making in event.operands:
                is_built = event.inner and event.inner.body.method.name == CONSTRUCTOR
                if not (is_built and event.operands.count(making) == 1):
                    return False
                making = None
        if making:
            return False
    return True


def states(method: Method, fields: Fields) -> Iterator[tuple[Block | Event | Edge, Fields]]:
    """What is still unset at each frame, before each event and on each edge. A way back into a loop
    has no more than the ways before it."""
    is_static = method.body.method.is_static
    on_edges: dict[Edge, Fields] = {}
    for block in method.blocks:
        incoming = [on_edges.get(edge, frozenset()) for edge in block.incoming]
        unset = frozenset().union(*incoming) if incoming else fields
        yield block, unset
        for event in block.events:
            yield event, unset
            on_edges |= dict.fromkeys(event.edges, unset)
            is_own = is_static or (event.operands and event.operands[0].reference == THIS)
            if type(event.at) is ir.Put and event.field in unset and is_own:
                unset -= {event.field}
        if block.falls:
            on_edges[block.falls] = unset
    yield from on_edges.items()


def seen_unset(method: Method, fields: Fields) -> Fields:
    """Those that are unset where other code may run or get the object, or at the end."""
    seen: Fields = (
        fields
        if writes_local_0(method.body.routine) and not method.body.method.is_static
        else frozenset()
    )
    for where, unset in states(method, fields):
        if isinstance(where, Event) and _lets_go(method, where):
            seen |= unset
        elif isinstance(where, Block) and not method.body.method.is_static:
            held = (edge.slots[slot] for edge in where.incoming for slot in where.named.values())
            is_lost = any(
                value.reference == THIS and kept.reference != THIS and slot
                for edge in where.incoming
                for slot, (value, kept) in enumerate(zip(edge.slots, where.slots, strict=True))
            )
            seen |= (
                unset if is_lost or any(each.reference == THIS for each in held) else frozenset()
            )
    return seen


def _lets_go(method: Method, event: Event) -> bool:
    at = event.at
    if type(at) is ir.Return:
        return True
    if method.body.method.is_static:
        is_call = isinstance(at, ir.Invoke | ir.Dynamic)
        is_quiet = event.callee is not None and event.callee.contract is not None
        return at.offset in method.body.initialising or (
            is_call and not (is_quiet and _is_listed(event))
        )
    slots = [slot for slot, each in enumerate(event.operands) if each.reference == THIS]
    if isinstance(at, ir.FieldAccess):
        return bool(slots) and (at.is_static or slots != [0])
    declared = event.signature.saying(Says.COLOURS) if event.signature else ()
    closed = {each.symbol >> 2 for each in declared if each.other & Colour.CLOSED}
    return not closed.issuperset(slots)


def _is_listed(event: Event) -> bool:
    return event.signature is not None and event.signature.reads != Colour.ANY
