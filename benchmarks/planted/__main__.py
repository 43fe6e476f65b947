"""`python -m benchmarks.planted`: how many planted bugs a policy catches in any applet."""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.bench import Bench, Figures
from benchmarks.planted import KINDS, Draw, measure
from benchmarks.programs import Sources
from ifverifier.errors import InputError
from ifverifier.text import printable


def _options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.planted", description=__doc__)
    add, usual = parser.add_argument, Draw()
    add("sources", nargs="+", type=Path, metavar="FOLDER", help="the applet's Java sources")
    add("-p", "--policy", action="append", type=Path, default=[], help="several add up")
    add("--api", default="", metavar="CLASSPATH", help="the card's API (default: jCardSim's)")
    add("--library", action="append", type=Path, default=[], help="a jar that is analysed too")
    add("--seed", type=int, default=usual.seed, metavar="N", help="of the draw")
    add("--most", type=int, default=usual.most, metavar="N", help="bugs of each kind (default: 10)")
    add("--kind", action="append", choices=KINDS, help="only this kind; may be repeated")
    add("--format", choices=("text", "json"), default="text")
    options = parser.parse_args(arguments)
    if not (0 < options.most < 1 << 31 and 0 <= options.seed < 1 << 63):
        parser.error("--most must be at least 1 and --seed at least 0, and neither may be huge")
    return options


def _text(result: Figures) -> list[str]:
    lines = []
    for bug in result["bugs"]:
        lines.append("{outcome:8}{file}:{line}: {kind}: {old}  =>  {new}".format(**bug))
        lines += [f"{'':8}{bug['said']}"] if bug["said"] else []
    lines += ["", f"{'Kind':24}{'Sites':>6}{'Planted':>9}{'Caught':>8}{'Refused':>9}{'Missed':>8}"]
    rows = {kind: [bug for bug in result["bugs"] if bug["kind"] == kind] for kind in KINDS}
    for kind, bugs in {**rows, "all": result["bugs"]}.items():
        sites = sum({bug["kind"]: bug["sites"] for bug in bugs}.values())
        count = [bug["outcome"] for bug in bugs].count
        outcomes = f"{count('caught'):8}{count('refused'):9}{count('missed'):8}"
        lines += [f"{kind:24}{sites:6}{len(bugs):9}{outcomes}"] if bugs or kind == "all" else []
    if findings := result["original_findings"]:
        lines.append(f"The unchanged applet has findings ({findings}), which may hide a bug's.")
    return lines


def main(arguments: list[str] | None = None) -> int:
    options = _options(arguments)
    applet = Sources(options.sources[0].resolve().name, options.sources, options.policy, True)
    draw = Draw(options.seed, options.most, options.kind or tuple(KINDS))
    try:
        with TemporaryDirectory() as scratch:
            result = measure(Bench(Path(scratch)), applet, draw, options.api, options.library)
    except (InputError, OSError) as error:
        print(printable(f"planted: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 2
    as_text = "\n".join(map(printable, _text(result)))
    print(json.dumps(result, indent=1) if options.format == "json" else as_text)
    return 0


if __name__ == "__main__":
    sys.exit(main())
