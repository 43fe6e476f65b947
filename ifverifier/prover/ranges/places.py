"""Where each reference may have been made, and the colours that stand for those places."""

from __future__ import annotations

from collections.abc import Collection, Container, Hashable, Iterator
from functools import cached_property, reduce
from itertools import cycle
from operator import or_

from ifverifier.analyses.ranges.format import Colour, Flag, Says
from ifverifier.analyses.ranges.terms import APDU, is_reference
from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.prover.ranges.callees import Field
from ifverifier.prover.ranges.model import Event, Method, Value
from ifverifier.prover.ranges.numbers import Numbers

UNFOLLOWED = 1
"""A set of places has a bit for each. This one stands for any object but an array or a digest that
the analysed code has made."""
APDU_BUFFER = 2
_SPARE = 1 << Colour.TRANSIENT.bit_length() - 1


def bits_of(mask: int) -> Iterator[int]:
    while mask:
        yield mask & -mask
        mask &= mask - 1


def _stores_new(store: Event) -> bool:
    events = store.method.events.values()
    return any(each.makes and each.result is store.operands[-1] for each in events)


class Places:
    def __init__(self, numbers: Numbers) -> None:
        self.numbers = numbers
        self.transient = self.lasting = self.digests = 0
        self._sets: dict[Hashable, int] = {}
        self._flows: dict[Hashable, list[Hashable]] = {}
        for field in numbers.scope.stores:
            if field.initial_length is not None:
                self._sets[field] = self._new_place(is_transient=False)
        for method in numbers.methods.values():
            self._read(method)
        pending = list(self._sets)
        while pending:
            node = pending.pop()
            for each in self._flows.get(node, ()):
                if self._sets[node] & ~self._sets.get(each, 0):
                    self._sets[each] = self._sets.get(each, 0) | self._sets[node]
                    pending.append(each)

    def of(self, method: Method, named: int | None) -> int:
        if named is None or named == APDU:
            return UNFOLLOWED if named is None else APDU_BUFFER
        return self._sets.get(self._node(method, named), 0)

    def in_field(self, field: Field) -> int:
        return self._sets.get(field, 0)

    def held_by(self, keys: Container[FieldKey]) -> int:
        """By any of these fields."""
        fields = (e for e in self.numbers.scope.stores if (e.cls.name, *e.key) in keys)
        return reduce(or_, map(self.in_field, fields), 0)

    @cached_property
    def fallbacks(self) -> int:
        """The lasting arrays that a field holds in place of a transient one, when RAM is short."""
        fields = (e for e in self.numbers.scope.stores if self.in_field(e) & self.transient)
        made = (e for e in fields if all(map(_stores_new, self.numbers.stores_of(e))))
        return reduce(or_, map(self.in_field, made), 0) & self.lasting

    def returned(self, method: Method) -> int:
        return self._sets.get(method, 0)

    def _node(self, method: Method, named: int) -> Hashable:
        return method.held[named].field if named in method.held else (method, named)

    def _new_place(self, *, is_transient: bool) -> int:
        place = 1 << max((self.transient | self.lasting).bit_length(), 2)
        self.transient |= place * is_transient
        self.lasting |= place * (not is_transient)
        return place

    def _add(self, node: Hashable, places: int) -> None:
        self._sets[node] = self._sets.get(node, 0) | places

    def _pass(self, method: Method, value: Value, to: Hashable) -> None:
        named = value.reference
        if named is None or named == APDU:
            self._add(to, self.of(method, named))
        else:
            self._flows.setdefault(self._node(method, named), []).append(to)

    def _read(self, method: Method) -> None:
        if method.body in self.numbers.scope.open:
            for named in filter(is_reference, method.parameters):
                self._add((method, named), UNFOLLOWED)
        for block in method.blocks:
            for named, slot in block.named.items():
                for edge in block.incoming if is_reference(named) else ():
                    self._pass(method, edge.slots[slot], (method, named))
        for event in method.events.values():
            at = event.at
            if type(at) is ir.Put and event.field and event.field.declared.type.is_reference:
                self._pass(method, event.operands[-1], event.field)
            elif type(at) is ir.Return and at.takes and method.body.method.type.result.is_reference:
                self._pass(method, event.operands[0], method)
            for named in filter(is_reference, event.inner.parameters) if event.inner else ():
                self._pass(method, event.operands[named >> 2], (event.inner, named))
            if event.is_fresh and event.result and event.result.reference:
                self._make(event, (method, event.result.reference))

    def _make(self, event: Event, node: Hashable) -> None:
        at, signature = event.at, event.signature
        assert signature is not None
        if source := event.inner or event.field:
            self._flows.setdefault(source, []).append(node)
        elif signature.flags & Flag.MAKES:
            is_transient = any(e.other & Colour.TRANSIENT for e in signature.saying(Says.COLOURS))
            self._add(node, place := self._new_place(is_transient=is_transient))
            if isinstance(at, ir.Invoke) and not at.method.type.result.dimensions:
                self.digests |= place
        elif not (isinstance(at, ir.Compute) and at.operator is Operator.NULL):
            self._add(node, UNFOLLOWED)


class Colours:
    """Rule [colour]. Places share one only if there are too many, and never across a label."""

    def __init__(
        self,
        places: Places,
        labelled: Collection[Field],
        may_last: bool,
        helpers: Collection[Method],
    ) -> None:
        """`may_last` says whether a lasting array may have a hole. Rule [mark]: a caller can mark
        only a parameter that may be other than the APDU buffer, so in `helpers` it is said to."""
        self.places, self._helpers = places, helpers
        secret = 0
        for field in labelled:
            secret |= places.in_field(field) & ~(UNFOLLOWED | APDU_BUFFER)
        self.labelled_places = secret
        self._of_place = {APDU_BUFFER: int(Colour.APDU)}
        self._spare = _SPARE * bool(helpers)
        self._share(
            places.transient & ~secret, places.transient & secret, Colour.TRANSIENT & ~self._spare
        )
        self._share(
            places.lasting & ~secret if may_last else 0, places.lasting & secret, Colour.LASTING
        )
        self._known: dict[int, int] = {}
        self.is_used = True
        """If not, the proof tells no reference from another but null."""
        self.labelled = self.of_places(secret)
        self.unlabelled = sum({*self._of_place.values(), self._spare}) & ~self.labelled
        """Those in which there may be holes."""

    def _share(self, public: int, secret: int, colours: int) -> None:
        palette, counts = list(bits_of(colours)), (public.bit_count(), secret.bit_count())
        split = counts[0]
        if sum(counts) > len(palette):
            split = len(palette) * counts[0] // sum(counts)
            split = min(max(split, bool(public)), len(palette) - bool(secret))
        self._of_place |= zip(bits_of(public), cycle(palette[:split]))
        self._of_place |= zip(bits_of(secret), cycle(palette[split:]))

    def of_places(self, places: int) -> int:
        if places & UNFOLLOWED or (places and not self.is_used):
            return Colour.ANY
        if places not in self._known:
            self._known[places] = sum(
                {self._of_place.get(e, Colour.PLAIN) for e in bits_of(places)}
            )
        return self._known[places]

    def of(self, method: Method, named: int | None) -> int:
        colours = Colour.APDU if named == APDU else self.of_places(self.places.of(method, named))
        is_lent = colours & Colour.APDU and named != APDU and method in self._helpers
        return colours | self._spare * bool(is_lent)
