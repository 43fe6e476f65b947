"""A dishonest prover: `PYTHONPATH=tests python -m soundness.liar 100000`.

It forges well-formed certificates, no two the same, for the programs in tests/programs that leak.
With the program's policy as its floor, the checker must never accept all of its classes.

One that leaks only key material is left out, since it is the prover that decides what that is.
"""

import argparse
import sys
from collections import Counter, defaultdict
from pathlib import Path

from soundness.liar_cap import CapLiar
from soundness.liar_class import Liar

from ifverifier.loader.checker import Status
from support.card_cases import on_card
from support.cases import all_cases


def class_liars(case, seed):
    return [Liar(f"{case}-{each}", case.compiled(each), seed) for each in case.releases]


def cap_liars(case, seed):
    """If it converts. The lies are about flows, and have no proof of access rules."""
    program = not case.notes("load file") and on_card(case)
    return [CapLiar(str(case), program, seed)] if program and not program.rules().books else []


def leaks_only_key_material(case):
    return all("the key material" in each.secret for each in case.compiled().analysis.findings)


def results(number, seed=0, cases=None, liars_of=class_liars):
    """So many lies, spread over the programs; fewer only if they run out."""
    leaking = [case for case in all_cases() if case.leaks] if cases is None else cases
    leaking = [case for case in leaking if not (case.on_card and leaks_only_key_material(case))]
    liars = [liar for case in leaking for liar in liars_of(case, seed)]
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
    parser.add_argument("--cap", action="store_true", help="in load files, not in class files")
    options = parser.parse_args()
    liars_of, suffix = (cap_liars, ".ijc") if options.cap else (class_liars, ".class")

    tally, programs, accepted = defaultdict(Counter), set(), 0
    for done, result in enumerate(results(options.count, options.seed, None, liars_of), 1):
        tally[result.kind][result.status.name] += 1
        programs.add(result.program)
        if result.status == Status.OK:
            accepted += 1
            for name, data in result.classes.items():
                path = options.out / str(done) / f"{name}{suffix}"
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
