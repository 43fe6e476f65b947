"""Try random buffer programs: `PYTHONPATH=tests python -m soundness.buffers 10000`.

A program that leaks under a shadow memory must be refused by the prover and by the checker, and
the two must always agree.
"""

import argparse
import sys
from collections import Counter

from soundness.buffers.programs import kind_of
from soundness.buffers.trial import shrunk, trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="how many programs")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--shrink", type=int, default=3, help="failures to show, of each kind")
    parser.add_argument("--alarms", action="store_true", help="name the seeds of false alarms")
    parser.add_argument("--cap", action="store_true", help="convert each program to a CAP file")
    options = parser.parse_args()

    tally, faults = Counter(), Counter()
    results = trials(options.seed, options.count, as_cap=options.cap)
    for seed, result in enumerate(results, options.seed):
        verdict = "leak" if result.leak else "accepted" if result.accepted else "refused"
        tally.update([verdict, (kind_of(seed), verdict)])
        if options.alarms and verdict == "refused":
            print(f"seed {seed}, {kind_of(seed)}: refused", flush=True)
        if result.fault:
            faults[result.fault] += 1
            print(f"seed {seed}: {result.fault}: {result.detail} {result.leak or ''}", flush=True)
            if faults[result.fault] <= options.shrink:
                print(shrunk(result, as_cap=options.cap).program.listing())
        if (done := seed - options.seed + 1) % 100 == 0:
            so_far = ", ".join(f"{tally[each]} {each}" for each in _VERDICTS)
            print(f"{done} of {options.count}: {so_far}, {faults.total()} failed", file=sys.stderr)

    for kind in sorted(
        {kind_of(seed) for seed in range(options.seed, options.seed + options.count)}
    ):
        print(f"{kind}: " + ", ".join(f"{tally[kind, each]} {each}" for each in _VERDICTS))
    print(f"{options.count} programs: {tally['leak']} leak")
    print(f"{tally['accepted']} of the other {options.count - tally['leak']} are accepted")
    print(f"failures: {dict(faults) or 'none'}")
    return bool(faults)


_VERDICTS = ("leak", "accepted", "refused")

if __name__ == "__main__":
    sys.exit(main())
