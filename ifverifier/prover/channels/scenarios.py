"""The scenario of a release: commands that use it, found on the model card."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Iterator
from contextlib import suppress

from ifverifier.prover.channels.arena import Arena
from ifverifier.prover.channels.card import Kind
from ifverifier.prover.channels.model.card import Model, Step
from ifverifier.prover.channels.model.search import Terminal, on_model, patched
from ifverifier.prover.channels.model.values import (
    SELECTED,
    STATICS,
    Instance,
    State,
    Unsupported,
    Use,
)
from ifverifier.prover.channels.needs import Credential
from ifverifier.prover.channels.paths.code import Undecided
from ifverifier.prover.channels.paths.heap import Part, Things
from ifverifier.prover.channels.paths.shared import Budget
from ifverifier.prover.channels.results import Channel, Exchange, Scenario, Witness

_MOST_STATES = 600
_MOST_USES = 20
_REPEATS = 8
"""So many uses show a cycle."""


class Target:
    """A release, or a PIN, and the moves that have to do with it."""

    def __init__(
        self,
        channel: Channel,
        release: Hashable,
        arena: Arena,
        credentials: list[Credential],
    ) -> None:
        """A PIN is given as its things."""
        card, moves = arena.card, arena.moves
        self.card, self.channel, self.release = card, channel, release
        self._needs_secret = arena.watch.secrets is not None
        names = {*channel.refilled_with, *(each for some in channel.needs for each in some)}
        if channel.sort != "pin" and any(each.kind is Kind.SERVICE for each in moves):
            names = {
                each.name for each in credentials
            }  # A command may need what a service does not.
        pins: Things = frozenset().union(*(e.things for e in credentials if e.name in names))
        self._known = {each.way for each in pins}
        self._guessed = {each.way for each in release} if isinstance(release, frozenset) else set()
        states = sum(card.heap.bit(each, Part.STATE) for each in pins)
        logins = (each for each in card.moves if each.summary.writes & states)
        self.moves = [*dict.fromkeys((*moves, *logins))]

    def knows(self, pin: Instance) -> bool:
        return pin.way in self._known

    def uses(self, step: Step) -> list[Use]:
        def is_meant(release: Hashable) -> bool:
            return (
                release.way in self._guessed
                if type(release) is Instance
                else release == self.release
            )

        return [
            each
            for each in step.trace.uses
            if is_meant(each.release) and (each.may_tell or not self._needs_secret)
        ]

    def is_fair(self, step: Step, *, has_guessed: bool) -> bool:
        """The PIN that is being guessed is never right, and stays the same."""
        trace = step.trace
        touched = trace.right | (trace.replaced if has_guessed else set())
        return not any(each.way in self._guessed for each in touched)


class _Search:
    def __init__(self, model: Model, target: Target) -> None:
        self.model, self.target = model, target
        self.terminal = Terminal(model, target.moves, target.knows)

    def _steps(self, state: State) -> Iterator[Step]:
        yield from (step for _, step in self.terminal.steps(state))
        for applet in dict.fromkeys(applet for _, applet in self.terminal.commands):
            with suppress(Unsupported):
                yield self.model.select(state, applet)
        yield self.model.reset(state)

    def to_use(self, start: State, *, has_guessed: bool) -> list[Step]:
        """The fewest commands of which the last makes a use. Empty if none are found."""
        queue, seen = [(start, list[Step]())], {self.terminal.key(start)}
        for state, path in itertools.islice(queue, _MOST_STATES):
            steps = [
                e for e in self._steps(state) if self.target.is_fair(e, has_guessed=has_guessed)
            ]
            if uses := [each for each in steps if self.target.uses(each)]:
                # Best is one that changes little, since it is the likeliest to work again.
                return [*path, min(uses, key=lambda each: len(each.state.items() - state.items()))]
            for step in steps:
                if (key := self.terminal.key(step.state)) not in seen:
                    seen.add(key)
                    queue.append((step.state, [*path, step]))
        return []

    def scenario(self) -> Scenario | None:
        channel = self.target.channel
        steps = self.to_use(self.model.start, has_guessed=False)
        if not steps:
            return None
        channel.chosen = [*self.target.uses(steps[-1])[0].chosen]
        before = steps[-2].state if len(steps) > 1 else self.model.start
        if halving := self._halving(before, steps[-1]):
            return self._written([*steps[:-1], *halving[0]], halving[1])
        wanted = min(channel.at_most.uses or max(_REPEATS, 2 * len(channel.cycle)), _MOST_USES)
        with suppress(Undecided):
            while self._count(steps) < wanted:
                more = self.to_use(steps[-1].state, has_guessed=True)
                if not more:
                    break
                steps += more
        return self._written(steps, None)

    def _count(self, steps: list[Step]) -> int:
        return sum(len(self.target.uses(each)) for each in steps)

    def _again(self, state: State, like: Step, command: bytes | None = None) -> Step | None:
        with suppress(Unsupported):
            if like.command:
                return self.model.send(
                    state, like.state[STATICS, SELECTED], command or like.command
                )
        return None

    def _halving(self, state: State, use: Step) -> tuple[list[Step], float] | None:
        """If the release compares a number of the terminal's with a secret, each command can halve
        the range in which the secret lies. Gives the commands, and the bits that they find."""
        if len(use.trace.compared) != 1 or not use.command:
            return None
        at, width, secret = use.trace.compared[0]

        def ask(state: State, number: int) -> Step | None:
            command = patched(use.command, at, number.to_bytes(width))
            step = self._again(state, use, command) if command else None
            is_same = step and [each.other for each in step.trace.compared] == [secret]
            return step if is_same else None

        low, high = 0, (1 << 8 * width - 1) - 1
        whole, steps = high + 1, list[Step]()
        if not low < secret < high:
            return None
        ends = [ask(state, each) for each in (secret - 1, secret, secret + 1)]
        below, equal, above = (each and each.exchanges[-1].response for each in ends)
        if not (below and above) or below == above or equal not in (below, above):
            return None
        while low < high:
            middle = (low + high + 1) // 2
            if not (step := ask(state, middle - (equal == above))):
                break
            response = step.exchanges[-1].response
            if response not in (below, above):
                return None
            low, high = (middle, high) if response == below else (low, middle - 1)
            note = f"it is {low}" if low == high else f"it is from {low} to {high}"
            *first, last = step.exchanges
            steps.append(step._replace(exchanges=(*first, last._replace(note=note))))
            state = step.state
        is_all = low == high or len(steps) == self.target.channel.at_most.uses
        return (
            (steps, math.log2(whole / (high - low + 1)))
            if is_all and low <= secret <= high
            else None
        )

    def _written(self, steps: list[Step], bits: float | None) -> Scenario:
        """A bounded one ends with one more try, to show that it fails."""
        channel, exchanges, uses = self.target.channel, list[Exchange](), 0
        word = "guess" if channel.sort == "pin" else "use"
        for step in steps:
            *first, last = step.exchanges
            if made := len(self.target.uses(step)):
                uses += made
                last = last._replace(note=last.note or f"{word} {uses}")
            exchanges += [*first, last]
        begun = next(at for at, each in enumerate(steps) if self.target.uses(each))
        commands = sum(bool(each.command) for each in steps[begun:])
        after = self._again(steps[-1].state, steps[-1]) if uses == channel.at_most.uses else None
        if after and not self.target.uses(after):
            exchanges += [
                *after.exchanges[:-1],
                after.exchanges[-1]._replace(note=f"no {word} is left"),
            ]
        return Scenario(self.model.installs, exchanges, Witness(uses, commands, bits))


def witness(target: Target, budget: Budget) -> None:
    """Gives the channel a scenario, if one is found."""
    channel = target.channel
    channel.scenario = on_model(
        target.card, budget, lambda model: _Search(model, target).scenario()
    )
    found = channel.scenario and channel.scenario.witnessed
    if found and found.bits and channel.verdict == "unbounded":
        channel.capacity = found.bits / found.commands
