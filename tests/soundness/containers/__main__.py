"""Random programs in both containers: `PYTHONPATH=tests python -m soundness.containers 900`."""

import argparse
import sys
from collections import Counter

from soundness.containers.trial import KINDS, trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="how many programs of each kind")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--kind", choices=KINDS, help="make programs of this kind only")
    options, failures = parser.parse_args(), 0
    for kind in [options.kind] if options.kind else KINDS:
        tally = Counter(converted=0, accepted=0, excused=0, failed=0)
        for seed, each in trials(kind, options.seed, options.count):
            tally.update(converted=1, accepted=each.packages, excused=each.is_excused)
            tally.update(failed=not each.agree)
            if not each.agree:
                print(f"{kind} {seed}: {each}", flush=True)
        print(f"{kind}: {', '.join(f'{number} {name}' for name, number in tally.items())}")
        failures += tally["failed"]
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
