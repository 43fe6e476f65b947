"""How an analysis plugs into the prover. Start here to write one.

The linker has made a `Program`: a graph of `Provider`s, in which a `Body` is a method with code,
and a `Link` is everything that one call may run. An analysis gives each provider a *signature*: its
own summary of what a call does. It supplies two classes, and edits neither solver nor linker.

- A `MethodAnalysis` has the rules inside one method, over some type of *state*. `walker.walk` runs
  them to a fixpoint, and returns the state at each jump target: the *frames* of a proof.
- A `ProgramAnalysis` has the rules between methods, over some type of signature. `fixpoint.solve`
  calls them, callees first, until no signature changes. `fit.misfits` then lists the new methods
  that do more than a proved library assumed.

    program = link(classes, libraries, rules)    # in prover/analysis.py, which runs the stages
    analysis = Mine(program)
    fixpoint.solve(analysis)
    for entry in program.entries.always:
        judge(analysis.signatures[entry.provider])

Instructions are those of `program/ir.py`. The body says what their symbols resolve to: see its
`calls`, `fields` and `initialising`, and `covering` for the handlers. To refuse a method by name,
raise `Unresolved`. tests/prover/solve/test_interface.py has two whole analyses, each a page long.
`analyses/flow/rules/plugin.py` is the real one.

Some code runs with no instruction that calls it. An analysis that must see all code allows for:
- class initialisers, at the offsets in `body.initialising`;
- overrides that the platform calls back. A provider's `callbacks` has their groups, and
  `program.linker.callback(group, body.domain)` is the link for each. It is solved before the body.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from ifverifier.program import ir
from ifverifier.program.names import java_name
from ifverifier.prover.link.body import Body, Call
from ifverifier.prover.link.graph import Implementation, Link, Provider
from ifverifier.prover.link.program import Assumed, Program

State = TypeVar("State")
Summary = TypeVar("Summary")
"""An analysis's type of signature. It is immutable, and compares by value."""


class Outcome(NamedTuple, Generic[State]):
    """Where control can go from an instruction."""

    completes: bool
    """False if it never goes on in the ordinary way, as after a call that always throws."""
    caught: Sequence[tuple[int, State]] = ()
    """The offset of each handler that it can reach, and the state there."""


COMPLETES: Outcome[Any] = Outcome(True)


class MethodAnalysis(ABC, Generic[State]):
    """The rules for one walk over one method. `transfer` and `apply` change a state in place;
    nothing else may. An IndexError or a ValueError from any rule refuses the method as ill-formed,
    so a rule can simply pop its operands. A state is mutable: keep a lone bit in a list."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.leaders = body.routine.targets
        """The offsets that have a frame. An analysis may add to them. One whose states go in a
        certificate adds the flow proof's, since the checker asks for a state at each of those."""

    @abstractmethod
    def entry(self) -> State:
        """A new state for the method's first instruction."""

    @abstractmethod
    def transfer(self, instruction: ir.Instruction, state: State) -> Outcome[State]:
        """Steps over any instruction but a call. The walker follows jumps, and stops after a return
        or a throw. It reaches a handler only if the outcome says so: see `link/handlers.py`."""

    @abstractmethod
    def apply(self, instruction: ir.Instruction, call: Call, state: State) -> Outcome[State]:
        """Steps over an `Invoke` or a `Dynamic`, by the signature of `call.link`. That is None for
        a `Dynamic` that makes a lambda."""

    def assume(self, jump: ir.Jump, target: int | None, state: State) -> State | None:
        """The state along one edge of a jump, or None if that edge cannot be taken. A target of
        None is the way on from a `Branch` that is not taken. It gets the state that `transfer`
        left, so to learn from a comparison, leave the operands there and take them from a copy."""
        return state

    @abstractmethod
    def copy(self, state: State) -> State: ...

    def arrive(self, offset: int, state: State) -> State:
        """A copy of a state that reaches a leader, in the form that its frame has."""
        return self.copy(state)

    def resume(self, offset: int, frame: State) -> State:
        """A copy of a leader's frame, to step on from."""
        return self.copy(frame)

    @abstractmethod
    def join(self, frame: State, state: State) -> State:
        """What holds of both. Returns `frame` itself, the same object, if that covers `state`."""

    def widen(self, offset: int, frame: State, joined: State) -> State:
        """Called when a jump backwards has changed a frame. If states can grow without end, as
        intervals can, return one that covers `joined` and cannot."""
        return joined

    def again(self) -> bool:
        """Asked when the frames are stable. True walks from each of them once more: for facts that
        are kept outside the states, and have grown since they were read."""
        return False


class Signatures(dict[Provider, Summary]):
    """The best signature so far of every provider."""

    def __init__(self, initial: Callable[[Provider], Summary]) -> None:
        self._initial = initial

    def __missing__(self, provider: Provider) -> Summary:
        return self.setdefault(provider, self._initial(provider))


class ProgramAnalysis(ABC, Generic[Summary]):
    def __init__(self, program: Program) -> None:
        self.program = program
        self.signatures = Signatures(self.initial)

    @abstractmethod
    def initial(self, provider: Provider) -> Summary:
        """The final signature of what has no code here: a `Contract`, `Native`, `Published`,
        `Unwritten` or `Unknown`. For anything else, that of a method which never does anything."""

    @abstractmethod
    def solve(self, body: Body) -> Summary:
        """What a method does, given `signatures`. In a recursion it is asked more than once."""

    @abstractmethod
    def join(self, first: Summary, second: Summary) -> Summary:
        """A signature that covers both."""

    def widen(self, body: Body, old: Summary, joined: Summary) -> Summary:
        """Called whenever a method's signature changes. Needed if it could do so without end."""
        return joined

    def adapt(self, link: Link, implementation: Implementation, signature: Summary) -> Summary:
        """An implementation's signature in the terms of the call. They differ for a lambda, whose
        parameters are shifted, and may for a callback, a release or another domain's code."""
        return signature

    def finish(self, link: Link, joined: Summary) -> Summary:
        """A link's signature, from the join of its implementations'. Add here what the policy says
        of the call itself."""
        return joined

    def settled(self, body: Body) -> None:
        """The last `solve` of this method was final, so its proof can be made."""
        return

    @abstractmethod
    def assumption(self, assumed: Assumed) -> Summary:
        """The signature that a proved library's certificate assumes of a call."""

    @abstractmethod
    def covers(self, assumption: Summary, signature: Summary) -> bool:
        """Whether a proof that relied on the first still holds if the call does the second."""

    def misfit(self, assumed: Assumed, implementation: Implementation) -> str | None:
        """Rule [covers]. Why the checker would not load an implementation beside a library."""
        signature = self.signatures[implementation.provider]
        adapted = self.adapt(assumed.link, implementation, signature)
        if self.covers(self.assumption(assumed), adapted):
            return None
        return f"it does more than {java_name(assumed.library.name)} assumed when that was proved"
