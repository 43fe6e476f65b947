"""An offset that is kept in a field or a cell gets a new symbol each time it is read. The search
for key material takes them for one, until something may have stored another."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from ifverifier.analyses.ranges.terms import Term
from ifverifier.program import ir
from ifverifier.prover.ranges.material.sweeps import Loops
from ifverifier.prover.ranges.model import Block, Event, Method

_Held = dict[tuple[Hashable, ...], Term]
"""By the field or the places that it is in, and then by what selects it."""


def field_of(event: Event) -> Hashable:
    use = event.method.body.fields[event.offset]
    return use.declaring, use.symbol.key


def rereads(
    method: Method,
    loops: Loops,
    home: Callable[[Event], Hashable],
    spoils: Callable[[Event, Hashable], bool],
) -> dict[int, Term]:
    """For each later symbol, the first. `home` is the field or the places that a read is from."""
    same: dict[int, Term] = {}
    at: dict[Event | Block, _Held] = {}
    for block in method.blocks:
        ways = [at[e.event or e.source] for e in block.incoming if (e.event or e.source) in at]
        held = {k: v for k, v in (ways or [{}])[0].items() if all(e.get(k) == v for e in ways)}
        for event in loops[block].events if block.is_loop else ():
            held = {key: term for key, term in held.items() if not spoils(event, key[0])}
        for event in block.events:
            held = {key: term for key, term in held.items() if not spoils(event, key[0])}
            term = event.result.exact if event.result else None
            if type(event.at) in (ir.Get, ir.ArrayLoad) and term and term.lone is not None:
                key = home(event), *(e.term and e.term.replaced(same) for e in event.operands)
                if None not in key and held.setdefault(key, term) != term:
                    same[term.lone] = held[key]
            at[event] = held
        at[block] = held
    return same
