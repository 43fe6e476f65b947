"""Fuzzes the C checker under the address and undefined-behaviour sanitisers. Needs clang.

PYTHONPATH=tests python -m native.fuzz --seconds 3600
"""

import argparse
import sys
from pathlib import Path

from native.fuzz.fuzzer import FLAGS, Fuzzer

from support.cases import all_cases


def main():
    parser = argparse.ArgumentParser(prog="python -m native.fuzz", description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="of fuzzing, shared by the builds")
    parser.add_argument("--bounds", choices=FLAGS, help="only this build; else each in turn")
    parser.add_argument("--folder", type=Path, default=Path("build/fuzz"), help="keeps the corpus")
    parser.add_argument("--replay", type=Path, nargs="+", help="run these inputs instead")
    arguments = parser.parse_args()
    chosen = [arguments.bounds] if arguments.bounds else list(FLAGS)
    failed = False
    for bounds in chosen:
        fuzzer = Fuzzer(bounds, arguments.folder / bounds)
        fuzzer.build()
        if arguments.replay:
            result = fuzzer.replay(arguments.replay)
        else:
            for case in all_cases():
                fuzzer.seed(case)
            fuzzer.seed_scenarios()
            result = fuzzer.fuzz(f"-max_total_time={max(1, arguments.seconds // len(chosen))}")
        print(f"{bounds} bounds: {'FAILED' if result.returncode else 'no fault'}", flush=True)
        failed |= result.returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
