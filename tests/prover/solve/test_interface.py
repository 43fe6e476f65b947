"""Two small analyses, which know nothing of flows, run on the solver and the linker as they are."""

from math import inf
from pathlib import Path
from typing import NamedTuple

import pytest

from ifverifier.containers.classfile import read_inputs
from ifverifier.policy import Rules
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.prover.analysis import link
from ifverifier.prover.link.graph import Contract
from ifverifier.prover.solve import fixpoint
from ifverifier.prover.solve.interface import COMPLETES, MethodAnalysis, Outcome, ProgramAnalysis
from ifverifier.prover.solve.walker import walk
from support.java import compile_java


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    out = compile_java(Path(__file__).with_name("programs"), tmp_path_factory.mktemp("door"))
    return link(read_inputs([out]).classes, {}, Rules())


def body(program, name):
    return next(each for each in program.bodies if str(each.method) == name)


# Between methods: `enter` may be called only after `unlock`.


class Order(NamedTuple):
    needs: bool = False
    """The door must be unlocked before the call."""
    gives: bool = True
    """It is unlocked whenever the call returns."""


class OrderRules(MethodAnalysis):
    """The state is a set, which holds "unlocked" if that is sure."""

    def __init__(self, body, signatures):
        super().__init__(body)
        self.signatures, self.needs, self.gives = signatures, False, True

    def entry(self):
        return set()

    def transfer(self, instruction, state):
        if isinstance(instruction, ir.Return):
            self.gives &= "unlocked" in state
        return COMPLETES

    def apply(self, instruction, call, state):
        callee = self.signatures[call.link]
        self.needs |= callee.needs and "unlocked" not in state
        caught = [(each.target, set(state)) for each in self.body.covering(instruction.offset)]
        if callee.gives:
            state.add("unlocked")
        return Outcome(True, caught)

    def copy(self, state):
        return set(state)

    def join(self, frame, state):
        return frame if frame <= state else frame & state


class Orders(ProgramAnalysis):
    def initial(self, provider):
        return Order(gives=not isinstance(provider, Contract))

    def solve(self, body):
        rules = OrderRules(body, self.signatures)
        walk(rules)
        name = body.method.name
        return Order(rules.needs or name == "enter", rules.gives or name == "unlock")

    def join(self, first, second):
        return Order(first.needs or second.needs, first.gives and second.gives)

    def assumption(self, assumed):
        return Order(False, False)

    def covers(self, assumption, signature):
        return self.join(assumption, signature) == assumption


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("Door.polite", Order(needs=False, gives=True)),
        ("Door.sometimes", Order(needs=True, gives=False)),
        ("Door.recovers", Order(needs=True, gives=False)),
        ("Door.recurses", Order(needs=True, gives=False)),
        ("Door$Guest.visit", Order(needs=False, gives=True)),
        ("Door.knocks", Order(needs=True, gives=False)),
    ],
)
def test_signatures_follow_calls_handlers_recursion_and_overrides(program, method, expected):
    orders = Orders(program)
    fixpoint.solve(orders)
    assert orders.signatures[body(program, method)] == expected


# Inside a method: an upper bound on each int. It learns from comparisons, and must widen.


class Bounds(MethodAnalysis):
    """The state has a bound for each local, then for each slot of the stack."""

    returned = -inf

    def entry(self):
        return [inf] * self.body.routine.max_locals

    def transfer(self, instruction, state):
        match instruction:
            case ir.Number(value=value):
                state.append(value)
            case ir.Load(local=local):
                state.append(state[local])
                self.loaded = local
            case ir.Store(local=local):
                state[local] = state.pop()
            case ir.Increment(local=local, amount=amount):
                state[local] += amount
            case ir.Return():
                self.returned = state.pop()
        return COMPLETES

    def apply(self, instruction, call, state):
        raise AssertionError("these methods make no call")

    def assume(self, jump, target, state):
        """Enough for `local < constant`, which javac compiles to a jump on `>=`."""
        after = state[: len(state) - jump.takes]
        if target is None and jump.operator is Operator.GE:
            after[self.loaded] = min(after[self.loaded], state[-1] - 1)
        return after

    def copy(self, state):
        return state[:]

    def join(self, frame, state):
        joined = list(map(max, frame, state))
        return frame if joined == frame else joined

    def widen(self, offset, frame, joined):
        """A bound that grows goes to the next constant in the code."""
        steps = [each.value for each in self.body.routine.instructions if type(each) is ir.Number]
        return [min(step for step in (*steps, inf) if step >= bound) for bound in joined]


@pytest.mark.parametrize(("method", "bound"), [("Door.count", inf), ("Door.clamp", 10)])
def test_an_unbounded_domain_ends_and_learns_from_edges(program, method, bound):
    rules = Bounds(body(program, method))
    assert walk(rules).steps < 30
    assert rules.returned == bound
