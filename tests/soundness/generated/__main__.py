"""Try random programs against a real JVM: `PYTHONPATH=tests python -m soundness.generated 20000`.

A program whose runs differ between secrets must be refused by the prover and by the checker, and
the two must always agree. Failures are shrunk and written in the form of regression cases.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from soundness.generated.trial import (
    KINDS,
    MIX,
    release_of,
    shrink_result,
    trials,
    write_regression,
)
from soundness.generated.verdicts import TOGETHER_ONLY

from support.cases import PROGRAMS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="how many programs")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--out", type=Path, default=PROGRAMS / "regressions", help="for failures")
    parser.add_argument("--shrink", type=int, default=3, help="failures to write, of each kind")
    parser.add_argument("--kind", choices=KINDS, help="make programs of this kind only")
    options = parser.parse_args()

    kinds = [options.kind] if options.kind else MIX
    tally, faults = Counter(programs=0), Counter()
    for seed, result in enumerate(trials(options.seed, options.count, kinds), options.seed):
        tally.update(programs=1, leak=result.leaks, accepted=result.accepted)
        tally.update(refused=not (result.leaks or result.accepted))
        tally.update(misfit=result.detail == TOGETHER_ONLY and not result.leaks)
        if result.fault:
            faults[result.fault] += 1
            if faults[result.fault] <= options.shrink:
                result = shrink_result(result, release_of(seed))
                print(f"wrote {write_regression(result, options.out)}")
            print(f"seed {seed}, release {release_of(seed)}: {result.fault}: {result.detail}")
        if tally["programs"] % 500 == 0:
            print(
                f"{tally['programs']} of {options.count}: {faults.total()} failed", file=sys.stderr
            )

    quiet = tally["programs"] - tally["leak"]
    print(f"{tally['programs']} programs: {tally['leak']} leak, {tally['accepted']} are accepted")
    print(f"{tally['refused']} of the {quiet} with no observed leak are refused")
    print(f"{tally['misfit']} of those because {TOGETHER_ONLY}")
    print(f"failures: {dict(faults) or 'none'}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
