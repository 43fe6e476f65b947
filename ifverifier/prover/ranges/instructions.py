"""Plans the script of one instruction, from its last step to its first. native/src/analyses/ranges
reads each of these tokens in turn."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence

from ifverifier.analyses.ranges.format import (
    Colour,
    Command,
    Excuse,
    Flag,
    Index,
    Safe,
    Says,
    Sort,
    View,
    When,
)
from ifverifier.analyses.ranges.items import Item, Signature
from ifverifier.analyses.ranges.marks import NONE
from ifverifier.analyses.ranges.terms import APDU, LIMITS, Term, is_reference, symbol
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.prover.ranges.arguments import Arguments, is_result, meaning_by
from ifverifier.prover.ranges.callees import Field
from ifverifier.prover.ranges.chains import Link, bound_links
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.model import THIS, Event, Fit, Stamps
from ifverifier.prover.ranges.needs import Needs
from ifverifier.prover.ranges.states import State
from ifverifier.prover.ranges.steps import SMALL_NUMBERS
from ifverifier.prover.ranges.tokens import UNSENT, ByRegister, Hold, Name, Put, Spelt, Token
from ifverifier.prover.ranges.touches import Cutter, Write, view_of
from ifverifier.prover.ranges.walks import Walk

_RANGES = (Says.CLEAN, Says.SHOWN)


class Instructions(Arguments, ABC):
    def __init__(self, needs: Needs, walk: Walk, on_this: Collection[int]) -> None:
        super().__init__(needs, walk.method)
        self.walk, self._on_this = walk, on_this
        self._own = needs.own[self.body]
        self._marks = needs.buffers.marks.get(self.body, {})
        self._reads: dict[int, set[int]] = {}
        """The offsets at which each field's symbol is needed from a read."""
        self.unset: Mapping[object, frozenset[Field]] = {}

    @abstractmethod
    def failures(self, event: Event, failing: State | None) -> list[Token]:
        """The scripts of the edges on which it errs, and of those on which it fails if it can."""

    def instruction(self, event: Event) -> list[Token]:
        if event.signature is None:
            return self._computed(event)
        is_faultless = self._own.is_faultless and event.can_fail
        trail = self.walk.trails[event]
        after = self._afterwards(event) if event.completes else []
        self._spare(event)
        is_late, failing = (False, None) if is_faultless else (trail.is_late, trail.failing)
        late = self.failures(event, failing) if is_late else []
        self._spare(event)
        touches = self._touches(event)
        early = [] if is_late else self.failures(event, failing)
        self._spare(event)
        safe, needed = self._safety(event, Safe.TOTAL if is_faultless else trail.safe)
        signature = self._spelt(event)
        extent: list[Token] = []
        if signature.flags & Flag.EXTENT or self._is_asked(event, When.STARTED):
            started = {
                new: item for new, item in event.imports.items() if item.when is When.STARTED
            }
            assert event.extent is not None
            extent = [Name(event.extent), *self.imports(event, started, None, event.before), 0]
        commands, given = self._given_to(event)
        commands = [*self.fits(event.before, event.fits), *commands]
        return [safe, *commands, 0, *given, *extent, *needed, *early, *touches, *late, *after]

    def _is_asked(self, event: Event, when: When) -> bool:
        return any(new in self.live and item.when is when for new, item in event.imports.items())

    def _spelt(self, event: Event) -> Signature:
        """As the checker will have it."""
        assert event.signature is not None
        return (
            self.needs.assumed(self.needs.key(event), event.callee)
            if event.callee
            else event.signature
        )

    def _mention(self, event: Event, item: Item) -> None:
        """The checker is to know what the symbols of a signature's item stand for."""
        self.needed.update(filter(None, map(event.value, item.symbols)))

    # Numbers

    def _computed(self, event: Event) -> list[Token]:
        result = event.result
        if result not in self.needed or result is None or result.term is None:
            return []
        if event.is_fresh:
            return [0, Name(result.term.symbols[0])]
        if isinstance(event.at, ir.Number) and event.at.value in SMALL_NUMBERS:
            return []
        self.needed.update(event.operands)
        is_cut = isinstance(event.at, ir.Compute) and event.at.operator is Operator.TO_SHORT
        limits = LIMITS[Sort.SHORT if is_cut or self.method.is_narrow else Sort.INT]
        return [
            Spelt(result),
            *(self.within(event.before, result.term, *limits) if result.exact else ()),
        ]

    def fits(self, facts: Facts, fits: Iterable[Fit]) -> list[Token]:
        tokens: list[Token] = []
        for slot, old, _, is_offset in (each for each in fits if each.new in self.needed):
            self.needed.add(old)
            tokens.append(slot << 3 | (Command.FIT_OFFSET if is_offset else Command.FIT))
            tokens += self.within(facts, old.term, -0x8000, 0xFFFF if is_offset else 0x7FFF)
        return tokens

    def imports(
        self, event: Event, found: Mapping[Item, Item], source: Signature | None, facts: Facts
    ) -> list[Token]:
        """The commands for those that are live. With no source, they are the instruction's own."""
        wanted = [new for new in found if new in self.live]
        for new in wanted:
            del self.live[new]
        return [
            token for new in wanted for token in self._import(event, new, found[new], source, facts)
        ]

    def _import(
        self, event: Event, new: Item, item: Item, source: Signature | None, facts: Facts
    ) -> list[Token]:
        self._mention(event, item)
        if source is None and event.field:
            self.needs.claim(event.field, item)
            source = self.needs.claimed(event.field)
        elif source is None:
            self.needs.describe(event)
            if event.inner:
                self.needs.state(event.inner.body, item)
            source = self._spelt(event)
        tokens: list[Token] = [Put(Command.IMPORT, new), source.items.index(item)]
        for guard in item.terms[1:] if item.says is Says.FACT else ():
            tokens += self.inequality(facts, guard.mapped(event.meaning))
        return tokens

    # What follows a call

    def _afterwards(self, event: Event) -> list[Token]:
        at, trail = event.at, self.walk.trails[event]
        if type(at) is ir.Return:
            return self._return(event)
        cutter, commands = Cutter(event.after, self.walk.colours), list[Token]()
        for hole, cleans in reversed(trail.drops):
            commands[:0] = (
                Put(Command.DROP, hole),
                *self.chain(event.after, cutter.cells(hole), cleans),
            )
        for new, source in reversed(trail.gains):
            if new not in self.live:
                continue
            del self.live[new]
            if isinstance(source, Item):
                commands[:0] = self._import(event, new, source, None, event.after)
            else:
                commands[:0] = (
                    Put(Command.DERIVE, new),
                    *self.chain(event.after, cutter.cells(new), source),
                )
        returned = {new: item for new, item in event.imports.items() if item.when is When.RETURNED}
        returned |= self.needs.slices.of_read(event, Says.FREE)
        commands[:0] = self.imports(event, returned, None, event.started)
        if event.result and self.needs.slices.is_closed(self.method, event.result.reference):
            self.needed.add(event.result)
        holes = self.left_holes(event, When.RETURNED)
        return [*self._result(event), *holes, *commands, 0]

    def _result(self, event: Event) -> list[Token]:
        at, result = event.at, event.result
        if type(at) is ir.Put:
            return self._store(event)
        if type(at) is ir.Cast or not (at.gives or type(at) is ir.Get):
            return []
        if isinstance(at, ir.New) and self.method.is_narrow and result:
            is_followed = any(
                f.cls.name == at.cls.name and self.needs.is_never_null(f) for f in self.needs.claims
            )
            self.needed |= {result} if is_followed else set()
        if result is None or result.term is None or result not in self.needed:
            return [0] * (1 + (type(at) is ir.Get))
        named = result.reference
        is_coloured = named is not None and self.walk.colours[named] != Colour.ANY
        if type(at) is ir.Get:
            if event.field and is_coloured:
                self.needs.claim(event.field)
            return self._read(event, named) if named in self.method.held else [0, Spelt(result), 0]
        if is_coloured or not event.is_fresh:
            self.needs.describe(event)
        if named == APDU and not event.is_fresh:
            return [Spelt(result)]
        if event.is_fresh:
            if event.inner and is_coloured:
                self.needs.declare(event.inner.body, symbol(Index.RESULT, Sort.REFERENCE))
            return [Spelt(result), 0]
        assert event.signature is not None
        (equals,) = event.signature.saying(Says.EQUALS)
        self._mention(event, equals)
        if event.inner:
            self.needs.state(event.inner.body, equals)
        return [Spelt(result), 1]

    def _read(self, event: Event, named: int | None) -> list[Token]:
        assert named is not None and event.result is not None and event.field is not None
        self._reads.setdefault(named, set()).add(event.offset)
        if len(self._reads[named]) > 1:
            self.peeked.add(named)
        if not self._is_peeked(named):
            return [0, Spelt(event.result), 0]
        self.needs.identify(event.field)
        self.needed.update(event.operands)
        is_ghost = named in self._own.symbols
        return [
            *[Hold(self.needs.field_item(self.method, named))] * (not is_ghost),
            Spelt(event.result),
        ]

    def _is_peeked(self, named: int | None) -> bool:
        return named in self.peeked or (named in self._own.symbols and named in self.method.held)

    def peeks(self, named: int | None, stamps: Stamps) -> list[Put]:
        """For the symbol of a field that has not been assigned since, and for its holders."""
        if named is None or not self.method.is_current(named, stamps):
            return []
        outer = self.peeks(self.method.held[named].holder, stamps)
        return [*outer, *(each for each in self.peek(named) if isinstance(each, Put))]

    def _give(self, event: Event, signature: Signature, state: State) -> list[Token]:
        """What a store or a return shows of its value."""
        value, tokens = event.operands[-1] if event.operands else None, list[Token]()
        is_store = type(event.at) is ir.Put
        is_null = is_store and value and value.reference and not self.walk.colours[value.reference]
        cells = Cutter(event.started, self.walk.colours).cells
        for item in signature.items:
            if item.says is Says.COLOURS and is_result(item.symbol) and value:
                self.needed |= (
                    {value} if is_reference(item.symbol) and item.other != Colour.ANY else set()
                )
                tokens += self.bind(event.started, item.symbol, value)
            elif is_store and item.says > Says.HOLE:  # Rule [slice].
                continue
            elif item.when is When.RETURNED and item.says is not Says.HOLE:
                results = [each for each in item.symbols if is_result(each)]
                self.needed |= {value} if value and (results or item.says is Says.EQUALS) else set()
                if not (is_null and item.says is Says.FACT):
                    meaning = meaning_by({each: value.meaning(each) for each in results if value})
                    tokens += self.establish(event.started, item, meaning, cells, state.cleans)
        return tokens

    def _store(self, event: Event) -> list[Token]:
        if event.field in self.unset.get(event, ()):
            self.needed.update(event.operands[:-1])
        return self._give(event, self.needs.claimed(event.field), State())

    def _return(self, event: Event) -> list[Token]:
        state, result = self.walk.trails[event].before, self.needs.numbers.named_result(self.body)
        meanings = {result: event.operands[0].meaning(result)} if result else {}
        links = self.own_holes(When.RETURNED, meanings)
        if any(result in link.item.symbols for link, _ in links):
            self.needed.add(event.operands[0])
        return [
            *self._give(event, self.needs.signature(self.body), state),
            self.leave(event.started, state, links, (), None),
        ]

    def own_holes(self, when: When, meanings: Mapping[int, Term | None]) -> list[tuple[Link, int]]:
        holes = [each for each in self.walk.summary.holes if each.when is when]
        return [(link, self.own_position(link.item)) for link in bound_links(holes, meanings)]

    def leave(
        self,
        facts: Facts,
        state: State,
        links: Sequence[tuple[Link, int]],
        carried: Collection[Item],
        null: int | None,
    ) -> Token:
        """What becomes of each hole on an edge, or at an exit."""
        cutter, parts = Cutter(facts, self.walk.colours), dict[Item, list[Token]]()
        for hole in state.holes:
            if hole.symbol == null or hole in carried:
                parts[hole] = [Excuse.NULL if hole.symbol == null else Excuse.CARRIED]
            else:
                parts[hole] = [
                    Excuse.NONE,
                    *self.chain(facts, cutter.cells(hole), state.cleans, None, links),
                ]
        return ByRegister(parts)

    # Cells

    def _spare(self, event: Event) -> None:
        """What the callee must be known not to do, for all that is held across the call."""
        assert event.signature is not None
        trail, colours, own = self.walk.trails[event], self.walk.colours, self._own.spared
        reads, writes, flags = own.reads, own.writes, own.flags & ~Flag.THROWS
        for hole in trail.before.holes:
            reads |= colours[hole.symbol]
        for slot, views in enumerate(self._marks.get(event.offset, NONE).operands):
            array = event.operands[slot].reference
            if array is not None and (views.write or views.read is View.SHOWN):
                self.needed.add(event.operands[slot])
                reads, writes = reads | colours[array], writes | colours[array]
                self.live |= (
                    {UNSENT: None}
                    if views.write is View.HIDDEN and colours[array] & Colour.APDU
                    else {}
                )
        for item in list(self.live):
            if item.says is Says.FIELD and not self.method.is_current(item.symbol, event.stamps):
                del self.live[item]
            elif item.says is Says.FIELD:
                flags |= Flag.FORGETS
            writes |= colours[item.symbol] if item.says is Says.SHOWN else 0
        flags |= Flag.SENDS * (UNSENT in self.live)
        has_holes = trail.failing is not None and bool(trail.failing.holes)
        is_stopped = event.can_fail and not event.escapes and (has_holes or own.flags & Flag.THROWS)
        flags |= Flag.THROWS * bool(is_stopped or (event.escapes and own.flags & Flag.THROWS))
        self.needs.spare(event, reads, writes, flags & ~event.signature.flags)
        if event.inner and self.walk_hides_reply(event):
            self.live[UNSENT] = None
        for slot, value in enumerate(event.operands):
            if self.needs.slices.is_closed(self.method, value.reference):
                self.needed.add(value)
                self.needs.describe(event)
                if event.inner:
                    self.needs.declare(event.inner.body, symbol(slot, Sort.REFERENCE))
        if self.unset.get(event):  # Rule [not-null-field].
            is_passed = any(each.reference == THIS for each in event.operands)
            if is_passed or self.body.method.is_static:
                self.needs.describe(event)

    def walk_hides_reply(self, event: Event) -> bool:
        return event.inner is not None and bool(
            self.needs.buffers.summaries[event.inner.body].hides_reply
        )

    def _touches(self, event: Event) -> list[Token]:
        items, marks = self._spelt(event).items, self._marks.get(event.offset, NONE)
        trail, own = self.walk.trails[event], self._own.spared
        is_watched = own.reads or own.writes or trail.before.holes or marks.operands
        if is_watched or any(each.says in _RANGES for each in self.live):
            arrays = (each.symbol for each in items if each.says in (Says.READ, Says.WRITE))
            self.needed.update(filter(None, map(event.value, arrays)))
        writes = [each for each in items if each.says is Says.WRITE]
        first = [each for each in writes if event.inner and view_of(marks, each)[1] is View.HIDDEN]
        tokens: list[Token] = []
        for item in reversed([each for each in writes if each not in first]):
            tokens[:0] = self._write(event, item, trail.writes.get(item))
        for item in reversed([each for each in items if each in trail.reads]):
            tokens[:0] = self._read_cells(event, item)
        for item in reversed(first):
            tokens[:0] = self._write(event, item, trail.writes.get(item))
        return tokens

    def _accounted(
        self, event: Event, item: Item, says: Says, cleans: Iterable[Item]
    ) -> list[Token]:
        """That the method's own signature has these cells, unless it allows all their colours."""
        cells = self.walk.cells(event, item)
        if not cells.colours & (
            self._own.spared.reads if says is Says.READ else self._own.spared.writes
        ):
            return []
        self._mention(event, item)
        own = self.needs.signature(self.body).saying(says)
        links = [(Link(each, each.symbol, *each.terms), self.own_position(each)) for each in own]
        return self.chain(event.started, cells, cleans, None, links)

    def _read_cells(self, event: Event, item: Item) -> list[Token]:
        (cells, view, state), facts = self.walk.trails[event].reads[item], event.started
        cutter = Cutter(facts, self.walk.colours)
        if view is View.HIDDEN:
            return []
        holes = cutter.aliases(state.holes, cells.colours)
        if view is View.SHOWN or holes:
            self._mention(event, item)
        if view is View.SHOWN:
            return self.chain(facts, cells, state.at_least(Says.SHOWN))
        parts = {hole: self.chain(facts, cells, state.cleans, cutter.cells(hole)) for hole in holes}
        return [ByRegister(parts), *self._accounted(event, item, Says.READ, state.cleans)]

    def _write(self, event: Event, item: Item, write: Write | None) -> list[Token]:
        if write is None:
            return [0, 0]
        accounted = self._accounted(event, item, Says.WRITE, ())
        if write.view is View.SHOWN:
            return accounted
        free = [] if event.inner else self._free(event, item, event.started)
        return [*self._spoil(event, item, write), *accounted, *free]

    def _free(self, event: Event, item: Item, facts: Facts) -> list[Token]:
        """Rule [slice]."""
        slices, cells = self.needs.slices, self.walk.cells(event, item)
        if not slices.is_closed(self.method, cells.array):
            return []
        self._mention(event, item)
        given = [each for each in slices.given[self.body] if each.symbol == cells.array]
        for each in given:
            self.needs.state(self.body, each)
        links = [(Link(e, e.symbol, *e.terms), self.own_position(e)) for e in given]
        return self.chain(facts, cells, slices.free(self.method, cells.array), None, links)

    def _spoil(self, event: Event, item: Item, write: Write) -> list[Token]:
        facts, cutter = event.started, Cutter(event.started, self.walk.colours)
        spoilt = _RANGES if write.view is View.HIDDEN else (Says.SHOWN,)
        kept = cutter.aliases(
            (each for each in self.live if each.says in spoilt), write.cells.colours
        )
        if kept or write.hole:
            self._mention(event, item)
        parts = {each: self.chain(facts, write.cells, (), cutter.cells(each)) for each in kept}
        commands: list[Token] = []
        pieces = [each for each in kept if each in write.pieces]
        for piece in pieces:
            del self.live[piece]
        for piece in pieces:
            commands += (
                Put(Command.DERIVE, piece),
                *self.chain(facts, cutter.cells(piece), [write.pieces[piece]]),
            )
        if write.hole is None:
            return [*commands, 0, ByRegister(parts, is_numbered=True), 0]
        commands.append(Put(Command.DERIVE, write.hole))
        return [
            *commands,
            0,
            ByRegister(parts, is_numbered=True),
            0,
            *self.chain(facts, write.cells, [write.hole]),
        ]

    def left_holes(self, event: Event, when: When) -> list[Token]:
        tokens: list[Token] = []
        for item in reversed(self._spelt(event).saying(Says.HOLE, when)):
            tokens[:0] = self._spoil(event, item, self.walk.trails[event].writes[item])
        return tokens

    # What comes before a call

    def _safety(self, event: Event, safe: int) -> tuple[int, list[Token]]:
        """Rule [safe]."""
        assert event.signature is not None
        is_known = isinstance(event.at, ir.FieldAccess) and event.offset in self._on_this
        if not safe or is_known:
            return 0, []
        tokens: list[Token] = []
        for named in event.nulls[0]:
            self.needed.update(filter(None, [event.value(named)]))
            tokens += self.not_null(event.subject(named))
        if self.walk.trails[event].null is not None:
            self.needed.update(
                e for e in event.operands if e.reference == self.walk.trails[event].null
            )
        if safe & Safe.IN_BOUNDS:
            self.needs.rely_on_faultless(event)
        if safe & (Safe.IN_BOUNDS | Safe.FITS):
            for item in event.signature.saying(Says.FACT, When.NEEDED):
                self._mention(event, item)
                tokens += self.inequality(event.started, item.low.mapped(event.meaning))
        return safe, tokens

    def _given_to(self, event: Event) -> tuple[list[Token], list[Token]]:
        """The commands that name fields, and then what binds the callee's symbols."""
        commands: list[Token] = []
        tokens: list[Token] = []
        got = event.result if type(event.at) is ir.Get and event.result in self.needed else None
        if got and self._is_peeked(got.reference):
            commands += self.peeks(got.reference, event.stamps)
        items = self._spelt(event).items if event.inner else ()
        for item in (
            each for each in items if each.says is Says.COLOURS and not is_result(each.symbol)
        ):
            if value := event.value(item.symbol):
                is_coloured = is_reference(item.symbol) and item.other != Colour.ANY
                self.needed |= {value} if is_coloured else set()
                tokens += self.bind(event.before, item.symbol, value)
            elif (ghost := event.subject(item.symbol)) is None:
                tokens.append(Name(self.method.name((event.offset, item.symbol), Sort.REFERENCE)))
            else:
                commands += self.peeks(ghost, event.stamps)
                tokens.append(Name(ghost))
        for item in (each for each in items if each.when is When.GIVEN):
            self._mention(event, item)
            if item.says is Says.FREE:
                tokens += self._free(event, item, event.before)
            elif item.says is not Says.FIELD:
                tokens += self.establish(event.before, item, event.meaning)
            else:
                tokens += (
                    Hold(each.item) for each in self.peeks(event.subject(item.symbol), event.stamps)
                )
        return commands, tokens
