"""Solves one method: chooses a node for each new object, and makes the signature and the proof."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.nodes import FIRST_FAMILY, FIRST_PARAMETER, POINTS
from ifverifier.analyses.flow.rules.callees import Callees
from ifverifier.analyses.flow.rules.edges import State
from ifverifier.analyses.flow.rules.heap import CATCH, Heap
from ifverifier.analyses.flow.rules.method import MethodFacts
from ifverifier.analyses.flow.rules.transfer import FlowRules
from ifverifier.analyses.flow.section.model import Frame, Proof
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate.format import HOST
from ifverifier.program.control import live_locals
from ifverifier.program.refusal import Unresolved
from ifverifier.prover.solve.walker import Walked, walk


class Solution(NamedTuple):
    rules: FlowRules
    walked: Walked[State]


def solve(method: MethodFacts, callees: Callees, room: int) -> Solution:
    """`room` is the most private nodes that the proof may have."""
    while True:
        rules = FlowRules(Heap(method), callees)
        walked = walk(rules)
        if not _place_escaping(rules.heap) and not _share_nodes(rules.heap, room):
            return Solution(rules, walked)


def signature_of(rules: FlowRules) -> Signature:
    """The visible rows. Whoever has a pointer into a node has its data too."""
    heap = rules.heap
    rows = {
        target: value | (value & POINTS) >> 1 | (value & POINTS) >> 2
        for target, value in heap.rows.items()
        if target < heap.first_private
    }
    signature = Signature.of(rows, rules.flags)
    return signature.released() if rules.body.released else signature  # Rule [release].


def _preference(node: int) -> tuple[bool, bool, int]:
    """An object that is kept somewhere goes there, and is not just the result's."""
    return not nodes.is_secret(node), node in (nodes.RESULT, nodes.THROWN), node < FIRST_PARAMETER


def _place_escaping(heap: Heap) -> bool:
    """Rule [placement]. A caller knows nothing of private nodes, so no visible row may point into
    one. The objects that such a row reaches move into its own node."""
    holders = [
        node
        for node, value in heap.rows.items()
        if node < heap.first_private and value & heap.private
    ]
    homes: dict[int, int] = {}
    for holder in sorted(holders, key=lambda node: (_preference(node), node)):
        home = nodes.SEC if nodes.is_secret(holder) and holder < FIRST_FAMILY else holder
        for node, _ in nodes.entries(heap.reach(heap.rows[holder] & heap.private) & heap.private):
            homes.setdefault(node, home)
    heap.method.placement.update(
        (at, homes[node]) for at, node in heap.sites.items() if node in homes
    )
    return bool(homes)


def _classes(heap: Heap, room: int = HOST.nodes) -> dict[int, int]:
    """Numbers the private nodes. Those that hold the same can be one, and nothing is lost.
    It gives up once there are more than there is room for."""
    private = range(heap.first_private, heap.first_private + heap.private_count)
    rows = {node: heap.rows.get(node, 0) for node in private}
    leads = {
        node: [to for to, _ in nodes.entries(row & heap.private)] for node, row in rows.items()
    }
    classes, count = dict.fromkeys(private, 0), 0
    while True:
        numbers: dict[object, int] = {}
        classes = {
            node: numbers.setdefault(
                (row ^ row & heap.private, classes[node], frozenset(map(classes.get, leads[node]))),
                len(numbers),
            )
            for node, row in rows.items()
        }
        if len(numbers) == count or len(numbers) > room or not any(leads.values()):
            return classes
        count = len(numbers)


def _share_nodes(heap: Heap, room: int) -> bool:
    """If there are too many different private nodes, makes some of them one."""
    if heap.private_count <= room:
        return False
    if room < 1:
        raise Unresolved("its parameters leave no node for the objects that it makes")
    classes = _classes(heap, room)
    if max(classes.values()) < room:
        return False
    shared = {at: -1 - classes[node] % room for at, node in heap.sites.items() if node in classes}
    heap.method.placement.update(shared)
    return True


def proof_of(solution: Solution) -> Proof:
    rules, (states, _) = solution
    heap, method, body = rules.heap, rules.method, rules.body
    if not heap.sites and not states:
        return Proof(branches=rules.branches)
    final = {node: heap.parameters_end + number for node, number in _classes(heap).items()}

    @cache
    def renamed(value: int) -> int:
        private = value & heap.private
        return value ^ private | nodes.renamed(private, final.__getitem__) if private else value

    rows = {new: renamed(heap.rows.get(node, 0)) for node, new in final.items()}
    places = {offset: final.get(node, node) for offset, node in heap.sites.items()}
    frames = []
    followed = {made.offset for throw, made in method.throws.items() if body.covering(throw)}
    if states:
        live, count = live_locals(body.routine, rules.leaders), body.routine.max_locals
        for offset, state in sorted(states.items()):
            slots = state.slots
            needed = live[offset] | -1 << count
            kept = tuple([renamed(v) if needed >> at & 1 else None for at, v in enumerate(slots)])
            facts = [fact for fact in method.agreed.get(offset, ()) if kept[fact.slot] is not None]
            followed.update(at for fact in facts for at in fact.pushed_at)
            constants = tuple(sorted((fact.slot % len(kept), fact.byte) for fact in facts))
            frames.append(Frame(offset, state.regions, kept, constants))
    private_rows = [row for _, row in sorted(rows.items())]
    catch_node = places.pop(CATCH, 0)
    return Proof(private_rows, catch_node, frames, rules.branches, places, followed)
