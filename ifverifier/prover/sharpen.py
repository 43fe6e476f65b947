"""Tries again with exact facts when a program leaks, and keeps only those that are needed.

A proof that relies on one needs a checker's full build, so a program that passes without them
never gets any.
"""

from collections.abc import Callable, Collection, Iterator

from ifverifier.analyses.exact.facts import Fact, facts_of
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.program.symbols import Key
from ifverifier.prover.explain.leaks import Explained, are_traced
from ifverifier.prover.explain.ways import stop_of
from ifverifier.prover.infer.forecast import Passage
from ifverifier.prover.infer.inference import Attempt, Labels, Search
from ifverifier.prover.link.body import Body

Solve = Callable[[Labels, Collection[Fact]], Flows]

_MOST_WORK = 400_000
"""Instructions solved, over all the trials that leave facts out."""
_FEWEST_TRIALS = 4


def sharpened(
    plain: Attempt[Explained], solve: Solve, explain: Callable[[Flows], list[Explained]]
) -> Attempt[Explained]:
    """`plain` itself, unless exact facts leave fewer leaks."""
    program, suspects = plain.flows.program, set(_on_the_way(plain))
    bodies = (body for body in program.bodies if _name(body) in suspects)
    if not any(facts_of(program, body) for body in bodies):
        return plain
    facts = [fact for body in program.bodies for fact in facts_of(program, body)]
    if not are_traced(plain.leaks) and any(solve(plain.flows.labels, facts).judge.leaks()):
        return plain  # It would take as long again, only to give another part of the leaks.
    sharp = Search(
        program.rules,
        lambda labels: solve(labels, facts),
        explain,
        plain.explained,
    ).run()
    if sharp.flows.program.refusals or len(sharp.leaks) >= len(plain.leaks):
        return plain
    return sharp if sharp.leaks else _with_fewest(sharp, facts, solve)


def _name(body: Body) -> tuple[str, Key]:
    return body.method.owner.name, body.method.key


def _on_the_way(attempt: Attempt[Explained]) -> Iterator[tuple[str, Key]]:
    """The methods that the leaks pass through. If none has a fact, a second try is not worth it."""
    earlier = (each for leak in attempt.leaks for each in attempt.history(leak))
    for leak in (*attempt.leaks, *earlier):
        if isinstance(leak, Passage):
            yield _name(leak.body)
        elif leak.lead:
            stops = (*leak.lead.way, *leak.lead.onwards, *map(stop_of, leak.lead.route.sites()))
            yield from (_name(stop.trace.body) for stop in stops)


def _with_fewest(passed: Attempt[Explained], facts: list[Fact], solve: Solve) -> Attempt[Explained]:
    """Leaves out half of the facts at a time, and halves again a half that cannot go."""
    flows, kept = passed.flows, set(facts)
    size = sum(len(body.routine.instructions) for body in flows.program.bodies)
    queue, trials = _halves(facts), max(_FEWEST_TRIALS, _MOST_WORK // size)
    while queue and trials:
        part, trials = queue.pop(0), trials - 1
        trial = solve(flows.labels, kept.difference(part))
        if trial.program.refusals or any(trial.judge.leaks()):
            queue += _halves(part)
        else:
            flows, kept = trial, kept.difference(part)
    return Attempt(flows, [], passed.reasons)


def _halves(facts: list[Fact]) -> list[list[Fact]]:
    middle = len(facts) // 2
    return [facts[:middle], facts[middle:]] if middle else []
