"""A dishonest prover: `PYTHONPATH=tests python -m soundness.liar 100000`.

It forges well-formed certificates, no two the same, for the programs in tests/programs that leak.
With the program's policy as its floor, the checker must never accept all of its classes.
"""

import argparse
import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

from soundness import liar_covers as covers
from soundness.liar_lies import EDITS, STORIES, Forgery, NothingToSay

from ifverifier.images.images import policy_image
from ifverifier.loader.checker import HostChecker, Status
from support.cases import all_cases, load_order
from support.forge import annotate
from support.twins import Twins

LIES_PER_PROOF = 5
"""For so many lies about a program, the prover may be run once in search of a cover story."""
PATIENCE = 200
"""After so many repeats in a row, a program has no more lies to give."""


class Result(NamedTuple):
    program: str
    kind: str
    what: str
    status: Status
    floor: bytes
    classes: dict[str, bytes]


class Liar:
    """Tells lies about one program."""

    def __init__(self, case, release, seed):
        self.name, self.program = f"{case}-{release}", case.compiled(release)
        self.random = Random(f"{seed} {self.name}")
        self.classes, self.honest = self.program.classes, self.program.analysis.classes
        self.truth = covers.certificates_of(self.program.analysis)
        self.order = load_order(self.honest)
        self.floor = policy_image(self.program.rules())  # With what its annotations say.
        self.empty_store = HostChecker(self.floor).image()
        self.covers = {"instruction": [], "policy": []}
        self.told = {hash(tuple(self.honest[name] for name in self.order))}
        self._searches = self._cover_searches()

    def lies(self, number):
        for kind, what, classes, rules in (self._searches.pop() for _ in self._budget(number)):
            if story := covers.cover(classes, rules, self.truth):
                self.covers[kind].append((what, story))
        for _ in range(number):
            result = next(filter(None, (self._attempt() for _ in range(PATIENCE))), None)
            if result is None:
                return
            yield result

    def _budget(self, lies):
        return range(min(len(self._searches), -(-lies // LIES_PER_PROOF)))

    def _cover_searches(self):
        rules = self.program.rules()
        searches = [
            ("instruction", what, classes, rules) for what, classes in covers.blanked(self.classes)
        ]
        searches += [
            ("policy", what, self.classes, each)
            for what, each in covers.weakened(self.classes, rules)
        ]
        self.random.shuffle(searches)
        return searches

    def _attempt(self):
        forgery = Forgery(self.classes, self.truth, self.covers, self.random)
        lie = self.random.choice(STORIES if self.random.random() < 0.5 else EDITS)
        try:
            what = lie(forgery)
            if lie in EDITS:
                self.random.choice((forgery.hush, forgery.borrow_signatures))()
        except NothingToSay:
            return None
        classes = {name: self._annotated(name, forgery.certificates[name]) for name in self.order}
        if (key := hash(tuple(classes.values()))) in self.told:
            return None
        self.told.add(key)
        status = judge(Twins(store=self.empty_store), classes)
        return Result(self.name, lie.__name__, what, status, self.floor, classes)

    def _annotated(self, name, certificate):
        if certificate == self.truth[name]:
            return self.honest[name]
        return annotate(self.classes[name], certificate)


def judge(checker, classes):
    """The first status that is not OK, if there is one."""
    for data in classes.values():
        if status := checker.load(data).status:
            return status
    return checker.verdict().status


def results(number, seed=0, cases=None):
    """So many lies, spread over the programs; fewer only if they run out."""
    leaking = [case for case in all_cases() if case.leaks] if cases is None else cases
    liars = [Liar(case, release, seed) for case in leaking for release in case.releases]
    while number and liars:
        share, left = -(-number // len(liars)), []
        for liar in liars:
            wanted = min(share, number)
            told = list(liar.lies(wanted))
            yield from told
            number -= len(told)
            left += [liar] * (len(told) == wanted)
        liars = left


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="how many lies")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("build/lies"), help="for accepted ones")
    options = parser.parse_args()

    tally, programs, accepted = defaultdict(Counter), set(), 0
    for done, result in enumerate(results(options.count, options.seed), 1):
        tally[result.kind][result.status.name] += 1
        programs.add(result.program)
        if result.status == Status.OK:
            accepted += 1
            for name, data in result.classes.items():
                path = options.out / str(done) / f"{name}.class"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            print(f"ACCEPTED, in {options.out / str(done)}:", *result[:3])
        if done % 10000 == 0:
            print(f"{done} of {options.count}: {accepted} accepted", file=sys.stderr)

    for kind, statuses in sorted(tally.items()):
        listed = ", ".join(f"{name} {times}" for name, times in statuses.most_common())
        print(f"{statuses.total():7} {kind.replace('_', ' ')}: {listed}")
    total = sum(statuses.total() for statuses in tally.values())
    print(f"{total} lies about {len(programs)} programs: {accepted} accepted")
    return bool(accepted) or total < options.count


if __name__ == "__main__":
    sys.exit(main())
