"""A scenario: steps taken on a new store, and the status that the last one must give."""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from native.driver import BOUNDS, Driver

from ifverifier.analyses.flow.lattice import Level
from ifverifier.images.images import NO_FLOOR, policy_image
from ifverifier.images.reasons import REASONS
from ifverifier.loader.checker import Status
from ifverifier.policy import MethodName, Rules

PARENTS = bytes((0, 0, 0))
"""Loaders 1 and 2 are siblings under loader 0."""


def named(text):
    return MethodName(*text.split("."), "")


def policy(**changes):
    """`secret A.secret; entry A.run; sink Out.put; flows implicit;`, with these changes."""
    usual = {
        "secret_names": [("A", "secret", False)],
        "entries": [named("A.run")],
        "sinks": [named("Out.put")],
        "level": Level.IMPLICIT,
    }
    return Rules(**usual | changes)


def within(loader, draft, parents=PARENTS):
    return lambda checker: checker.load(draft.data, loader, parents)


def verdict(checker):
    return checker.verdict()


class Scenario:
    """A step is a `Draft` to load, or a function of the checker. All but the last must succeed.

    It is run with the floor and, expecting `floorless` if that is given, without one; and with
    each of `bounds`. `method` is the position of the method that the rejection must name, and
    `reason` its reason. A floor is `Rules`, or compiled already.
    """

    def __init__(
        self,
        status,
        *steps,
        floor=None,
        floorless=None,
        bounds=BOUNDS,
        method=None,
        reason=None,
        **sizes,
    ):
        self.steps, self.bounds, self.method, self.sizes = steps, bounds, method, sizes
        self.reason = reason
        self.floor = floor or policy()
        self.statuses = {True: status, False: status if floorless is None else floorless}


def in_both_orders(name, status, *loaded, user, **options):
    """The user's assumptions fare the same whether it comes after these classes or before them."""
    return {
        f"{name}, user last": Scenario(status, *loaded, user, **options),
        f"{name}, user first": Scenario(status, user, *loaded, **options),
    }


def _without_one(flows):
    """The signature without each of its rows, and without each of their entries."""
    rows = [row.replace("<-", "").split() for row in flows.split(";")]
    for position, (target, *entries) in enumerate(rows):
        losses = {target: []}
        for lost in entries:
            losses[f"{target} <- {lost}"] = [[target, *(each for each in entries if each != lost)]]
        for lost, row in losses.items():
            rest = rows[:position] + row + rows[position + 1 :]
            yield lost, ";".join(f"{first} <- {' '.join(others)}" for first, *others in rest)


def least(name, flows, steps, status=Status.BAD_SIGNATURE, **options):
    """This signature is accepted, and none below it. `steps` makes the steps from a signature."""
    weaker = {
        f"{name}, without {lost}": Scenario(status, *steps(rest), bounds=["small"], **options)
        for lost, rest in _without_one(flows)
    }
    return {name: Scenario(Status.OK, *steps(flows), **options), **weaker}


class Run(NamedTuple):
    name: str
    scenario: Scenario
    bounds: str
    has_floor: bool

    def __str__(self):
        return f"{self.name} ({self.bounds}, {'floor' if self.has_floor else 'no floor'})"

    @property
    def status(self):
        return self.scenario.statuses[self.has_floor]

    def driver(self, programs, site_off=-1):
        return Driver(programs[self.bounds], site_off=site_off, **self.scenario.sizes)

    def prepare(self, checker):
        """Takes every step but the last."""
        floor = self.scenario.floor if self.has_floor else NO_FLOOR
        floor = floor if isinstance(floor, bytes) else policy_image(floor)
        assert checker.format(floor).status == Status.OK
        for position, step in enumerate(self.scenario.steps[:-1]):
            outcome = _take(step, checker)
            assert outcome is None or outcome.status == Status.OK, f"step {position}: {outcome}"

    def finish(self, checker):
        outcome = _take(self.scenario.steps[-1], checker)
        reason = REASONS.get((outcome.status, outcome.reason))
        assert outcome.status == self.status, f"{self}: {outcome} {reason}, not {self.status.name}"
        assert not reason or self.scenario.reason in (None, reason.name), reason
        assert self.scenario.method in (None, outcome.method), outcome


def _take(step, checker):
    return step(checker) if callable(step) else checker.load(step.data)


def all_runs():
    """Of the table `SCENARIOS` in each file of scenarios/."""
    return [
        Run(f"{path.stem}: {name}", scenario, bounds, has_floor)
        for path in sorted(Path(__file__).with_name("scenarios").glob("*.py"))
        for name, scenario in import_module(f"native.scenarios.{path.stem}").SCENARIOS.items()
        for bounds in scenario.bounds
        for has_floor in (True, False)
    ]
