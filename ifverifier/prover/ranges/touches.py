"""What one instruction does to the holes and the clean ranges, step by step as the checker does."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from ifverifier.analyses.ranges.format import Colour, Index, Says, View
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.marks import Marks
from ifverifier.analyses.ranges.terms import Term
from ifverifier.program import ir
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.chains import Cells, find_chain, links_of
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.states import MOST_CLEAN, Holes, Site, State, with_hole

Sites = frozenset[Site]
Reach = TypeVar("Reach", bound=Item | int)


@dataclass
class Summary:
    """What a call does to the arrays whose colours have marks, in the callee's symbols."""

    reads: dict[Item | int, Sites] = field(default_factory=dict)
    """A range, or some colours; with the operands that would have to be marked if it had a hole."""
    writes: dict[Item | int, None] = field(default_factory=dict)
    cleans: list[Item] = field(default_factory=list)
    holes: dict[Item, Sites] = field(default_factory=dict)
    hides_reply: Sites = frozenset()
    """The hidden writes to the APDU buffer."""
    failures: dict[Site, tuple[Body, int]] = field(default_factory=dict)
    """For each write whose hole it leaves when it throws, the deepest instruction that fails."""

    def anywhere(self, says: Says) -> int:
        colours = 0
        for each in self.reads if says is Says.READ else self.writes:
            colours |= each if isinstance(each, int) else 0
        return colours


class Read(NamedTuple):
    cells: Cells
    view: View
    state: State


class Write(NamedTuple):
    cells: Cells
    view: View
    state: State
    pieces: Mapping[Item, Item]
    """What is left of the clean ranges that it cuts, each with the range that it was part of."""
    hole: Item | None


@dataclass
class Trail:
    """The steps of one instruction, by the items of its signature."""

    before: State
    reads: dict[Item, Read] = field(default_factory=dict)
    writes: dict[Item, Write] = field(default_factory=dict)
    """With the holes that the callee leaves."""
    gains: list[tuple[Item, Item | tuple[Item, ...]]] = field(default_factory=list)
    """Each clean range, with the signature's item or the ranges that it is made of."""
    drops: list[tuple[Item, tuple[Item, ...]]] = field(default_factory=list)
    safe: int = 0
    null: int | None = None
    """The array that is null if it fails."""
    is_late: bool = True
    failing: State | None = None

    def erring(self, at: ir.Instruction) -> State:
        """Rule [range-frame]: an error's edge carries holes only from a store to a field."""
        return self.before if type(at) is ir.Put else self.before._replace(holes={})


def view_of(marks: Marks, item: Item) -> tuple[View, View]:
    """For reading and for writing."""
    views = marks.of(item.symbol >> 2) if item.symbol >> 2 < Index.GHOST else marks.of(Index.END)
    return views.read, views.write


class Cutter:
    """Changes a state, in the symbols of one method and under the facts at one point."""

    def __init__(self, facts: Facts, colours: Mapping[int, int]) -> None:
        """`colours` are those of each array that a state may name."""
        self._facts, self._colours = facts, colours

    def cells(self, item: Item) -> Cells:
        return Cells(item.symbol, item.low, item.high, self._colours[item.symbol])

    def aliases(self, items: Iterable[Item], colours: int) -> list[Item]:
        return [each for each in items if self._colours[each.symbol] & colours]

    def seen(self, state: State, read: Cells) -> Holes:
        """Rule [range-read]: the holes that a natural read may see."""
        links = links_of(state.cleans)
        return {
            hole: state.holes[hole]
            for hole in self.aliases(state.holes, read.colours)
            if not find_chain(self._facts, read, links, self.cells(hole))
        }

    def is_covered(self, state: State, cells: Cells, says: Says) -> bool:
        return find_chain(self._facts, cells, links_of(state.at_least(says))) is not None

    def without_tail(self, state: State, read: Cells) -> Cells:
        """Less what is clean at its end, as a status word is that a method appends to a reply."""
        is_below = self._facts.is_below
        for clean in (each for each in state.cleans if each.symbol == read.subject):
            if read.high and is_below(clean.low, read.high) and is_below(read.high, clean.high):
                return read._replace(high=clean.low)
        return read

    def write(self, state: State, cells: Cells, view: View, origins: Sites) -> tuple[State, Write]:
        """Rules [range-write] and [hole]."""
        spoilt = [] if view is View.SHOWN else state.at_least(Says.CLEAN if view else Says.SHOWN)
        cleans, pieces = list(state.cleans), dict[Item, Item]()
        for clean in self.aliases(spoilt, cells.colours):
            if not find_chain(self._facts, cells, (), self.cells(clean)):
                kept = [each for each in self._pieces(clean, cells) if each not in cleans]
                position = cleans.index(clean)
                cleans[position : position + 1] = kept
                pieces |= dict.fromkeys(kept, clean)
        hole = cells.item(Says.HOLE) if view is View.HIDDEN else None
        holes = with_hole(state.holes, hole, origins) if hole else state.holes
        return State(holes, tuple(cleans), state.is_unsent), Write(cells, view, state, pieces, hole)

    def _pieces(self, clean: Item, cut: Cells) -> Iterator[Item]:
        facts, (low, high) = self._facts, clean.terms
        if (cut.colours | self._colours[clean.symbol]) & Colour.VIEW:
            return
        if cut.low and facts.is_below(cut.low, high) and not facts.is_below(cut.low, low):
            yield from [clean._replace(terms=(low, cut.low))] * cut.low.is_small
        if cut.high and facts.is_below(low, cut.high) and not facts.is_below(high, cut.high):
            yield from [clean._replace(terms=(cut.high, high))] * cut.high.is_small

    def gain(self, state: State, new: Item, source: Item, trail: Trail) -> State:
        """Adds a clean range, and joins it to those that it touches."""
        facts, cleans = self._facts, [each for each in state.cleans if each != new]
        if not (new.low.is_small and new.high.is_small) or facts.is_below(new.high, new.low):
            return state
        trail.gains.append((new, source))
        for old in [each for each in cleans if (each.symbol, each.says) == (new.symbol, new.says)]:
            for first, second in ((old, new), (new, old)):
                if not (
                    facts.is_below(first.low, second.low) and facts.is_below(second.low, first.high)
                ):
                    continue
                is_inside = facts.is_below(second.high, first.high)
                if is_inside or facts.is_below(first.high, second.high):
                    joined = first if is_inside else first._replace(terms=(first.low, second.high))
                    trail.gains += [(joined, (first, second))] * (joined not in (first, second))
                    cleans.remove(old)
                    new = joined
                    break
                if (
                    second.low == first.high
                    and (longer := first._replace(terms=(first.low, second.high))) not in cleans
                ):
                    trail.gains.append((longer, (first, second)))
                    cleans.append(longer)
        return state._replace(cleans=(*(each for each in cleans if each != new), new)[-MOST_CLEAN:])

    def drop_holes(self, state: State, trail: Trail) -> State:
        gone = [h for h in state.holes if self.is_covered(state, self.cells(h), Says.CLEAN)]
        trail.drops += ((hole, state.cleans) for hole in gone)
        holes = {hole: origins for hole, origins in state.holes.items() if hole not in gone}
        return state._replace(holes=holes) if gone else state


def gained(item: Item, marks: Marks) -> Says | None:
    """What a signature's clean range says through the view that the call writes."""
    view = view_of(marks, item)[1]
    resets = item.says is Says.RESET and marks.of(0).resets
    if view is View.HIDDEN and not resets:
        return None
    return Says.SHOWN if resets or view is View.SHOWN or item.says is Says.SHOWN else Says.CLEAN


def outermost(reaches: Collection[Reach]) -> list[Reach]:
    """Without the ranges that lie inside another, which a signature leaves out."""
    items = [each for each in reaches if isinstance(each, Item)]
    inner = {each for each in items if any(_is_inside(each, other) for other in items)}
    return [each for each in reaches if each not in inner]


def _is_inside(inner: Item, outer: Item) -> bool:
    if inner == outer or inner.symbol != outer.symbol:
        return False
    if outer.terms == (Term(0), Term.of(outer.symbol)):
        return True
    is_alike = all(a.linear == b.linear for a, b in zip(inner.terms, outer.terms, strict=True))
    return (
        is_alike
        and outer.low.constant <= inner.low.constant
        and inner.high.constant <= outer.high.constant
    )
