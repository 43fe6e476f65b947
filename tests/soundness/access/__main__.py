"""Try access rules on random applets: `PYTHONPATH=tests python -m soundness.access 10000`.

An applet that a monitor sees break a rule must be refused by the prover and by the checker, and
the two must always agree. Each failure is printed with its policy and its source.
"""

import argparse
import sys
from collections import Counter

from soundness.access.trial import trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="how many programs")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    options = parser.parse_args()

    tally, faults = Counter(), Counter()
    for result in trials(options.seed, options.count):
        tally["broken" if result.broken else "accepted" if result.accepted else "refused"] += 1
        if result.fault:
            faults[result.fault] += 1
            print(f"{result.program.package}: {result.fault}: {result.detail}")
            print(result.program.listing(), flush=True)
        if tally.total() % 200 == 0:
            print(f"{tally.total()}: {dict(tally)}, {faults.total()} failed", file=sys.stderr)

    print(f"{tally.total()} programs: {tally['broken']} are seen to break a rule")
    print(f"of the other {tally.total() - tally['broken']}, {tally['accepted']} are accepted")
    print(f"failures: {dict(faults) or 'none'}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
