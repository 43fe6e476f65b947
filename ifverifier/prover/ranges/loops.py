"""A method's blocks in order, and guesses at what holds at the head of each loop."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from ifverifier.analyses.ranges.format import Says
from ifverifier.analyses.ranges.items import Item, fact
from ifverifier.analyses.ranges.terms import Linear, Term, is_reference
from ifverifier.program import ir
from ifverifier.program.control import live_locals
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.joins import Way, both_signs, guesses
from ifverifier.prover.ranges.weakening import floor_of

ENTRY = -1


class Layout:
    def __init__(self, body: Body) -> None:
        routine = body.routine
        self.code: dict[int, list[ir.Instruction]] = {ENTRY: []}
        """By the offset of each frame."""
        self.falls: dict[int, int] = {}
        successors: dict[int, dict[int, None]] = {ENTRY: {}}
        block, goes_on = ENTRY, True
        for at in routine.instructions:
            if at.offset in routine.targets and at.offset not in self.code:
                if goes_on:
                    self.falls[block] = at.offset
                    successors[block][at.offset] = None
                block, goes_on = at.offset, True
                self.code[block], successors[block] = [], {}
            if goes_on:
                self.code[block].append(at)
                targets = at.targets if isinstance(at, ir.Jump) else ()
                handlers = (
                    (each.target for each in body.covering(at.offset)) if body.catches else ()
                )
                successors[block] |= dict.fromkeys((*targets, *handlers))
                goes_on = at.falls_through
        self.order = _reverse_post_order(successors)
        self.live = live_locals(routine, routine.targets) if routine.targets else {}
        self.loops = _loops(self.order, successors)
        """The code of each, by its head."""
        self.stretches = _stretches(self.order, self.loops)
        """`order`, cut wherever no loop goes back across. Each is settled before the next."""


def _stretches(order: list[int], loops: dict[int, set[int]]) -> list[list[int]]:
    rank = {block: position for position, block in enumerate(order)}
    stretches: list[list[int]] = []
    end = -1
    for position, block in enumerate(order):
        if position > end:
            stretches.append([])
        stretches[-1].append(block)
        end = max(end, position, *(rank[each] for each in loops.get(block, ())))
    return stretches


def _reverse_post_order(successors: dict[int, dict[int, None]]) -> list[int]:
    """Later code is visited first, so that the order stays near the code's own."""
    order, seen = [], {ENTRY}
    path = [(ENTRY, iter(sorted(successors[ENTRY], reverse=True)))]
    while path:
        following = next((each for each in path[-1][1] if each not in seen), None)
        if following is None:
            order.append(path.pop()[0])
        else:
            seen.add(following)
            path.append((following, iter(sorted(successors[following], reverse=True))))
    return order[::-1]


def _loops(order: list[int], successors: dict[int, dict[int, None]]) -> dict[int, set[int]]:
    rank = {block: position for position, block in enumerate(order)}
    before: dict[int, list[int]] = {block: [] for block in order}
    for block in order:
        for each in successors[block]:
            before[each].append(block)
    loops: dict[int, set[int]] = {}
    for head in order:
        pending = [each for each in before[head] if rank[each] >= rank[head]]
        members = {head, *pending}
        for block in pending:
            fresh = [each for each in before[block] if each not in members and block != head]
            members.update(fresh)
            pending += fresh
        if pending:
            loops[head] = members
    return loops


@dataclass
class Guesses:
    """They are made once the loop has been walked with none. After that they only go."""

    wide: set[int] = field(default_factory=set)
    """The slots that may hold more than a short."""
    lost: set[int] = field(default_factory=set)
    """Those that hold a reference on one way in, and not on another."""
    bounds: dict[tuple[Linear, int | None], None] | None = None
    """Each is as at the entry, but no higher than its number."""
    nullable: set[int] = field(default_factory=set)
    is_bare: bool = False
    """Nothing that holds before the loop is kept: some way into it does not pass its head."""

    def at_entry(self, entries: Sequence[Way]) -> Iterator[tuple[object, Item]]:
        for name in filter(is_reference, entries[0].meanings):
            item = Item(Says.NOT_NULL, name)
            if name not in self.nullable and all(way.shows(item) for way in entries):
                yield name, item
        for linear, cap in self.bounds or ():
            least = min(way.least(linear) for way in entries)
            least = least if cap is None else min(least, cap)
            if least > floor_of(linear) and Term(-least, linear).is_small:
                yield (linear, cap), fact(Term(-least, linear))

    def drop(self, guess: object) -> None:
        if isinstance(guess, int):
            self.nullable.add(guess)
        elif self.bounds:
            self.bounds = {each: None for each in self.bounds if each != guess}

    def make(
        self,
        entry: Way,
        backs: Sequence[Way],
        is_shared: Callable[[int], bool],
        gaps: Iterable[Term],
    ) -> None:
        """`gaps` are what the loop tests for being 0. They may keep their sign until they are."""
        self.bounds = {}
        for gap in gaps:
            if gap.linear and all(
                name in entry.meanings or is_shared(name) for name in gap.symbols
            ):
                self.bounds |= {
                    (each.linear, -each.constant): None for each in (gap, gap.times(-1))
                }
        for linear in dict.fromkeys(each for way in backs for each in guesses(way, is_shared)):
            cap = min(way.least(linear) for way in backs)
            if linear and cap > floor_of(linear):
                self.bounds[linear, cap] = None
        moved, steps = dict[int, Term](), dict[int, int]()
        for name, first in entry.meanings.items():
            if first is None:
                continue
            moved[name] = Term.of(name).minus(first if not is_reference(name) else Term(0))
            after = {way.meanings[name] for way in backs}
            step = after.pop() if len(after) == 1 else None
            if step and step.linear == ((name, 1),):
                steps[name] = step.constant
            up, down = both_signs(moved[name])
            self.bounds |= {(up, None): None} if steps.get(name, 0) >= 0 else {}
            self.bounds |= {(down, None): None} if steps.get(name, 0) <= 0 else {}
        for one, other in combinations((name for name in steps if steps[name]), 2):
            together = moved[one].times(steps[other]).plus(moved[other], -steps[one])
            self.bounds |= {(linear, None): None for linear in both_signs(together)}
