"""`python -m benchmarks`: measures, then writes Markdown, JSON and a chart."""

import argparse
import json
import os
import platform
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import (
    analyses,
    applets,
    chart,
    devices,
    headlines,
    ifspec,
    library,
    markdown,
    planted,
    programs,
    scaling,
    tables,
    talk,
)
from benchmarks.bench import ROOT, Bench, Figures, run
from ifverifier.atomic import replacing
from ifverifier.errors import InputError
from ifverifier.text import printable

_PAGE = ROOT / "docs" / "benchmarks.md"
_README = ROOT / "README.md"
_EXAMPLES = ("wallet", "purse")


def _tables(bench: Bench, options: argparse.Namespace) -> list[Figures]:
    paths = [*options.jar, *(programs.inside(options.originals) if options.originals else ())]
    given = [programs.given(path, options.classpath) for path in paths]
    own = options.workload or ([] if given else talk.STAND_INS)
    rows = []
    chosen = [*(programs.own(name).compiled(bench) for name in own), *given]
    for number, program in enumerate(chosen, 1):
        bench.step(f"tables: {program.name} ({number} of {len(chosen)})")
        rows.append(
            tables.measure(bench, program, avr=not options.no_avr, loader=not options.no_loader)
        )
    return rows


def _ifspec(bench: Bench, options: argparse.Namespace) -> Figures:
    samples, results = ifspec.core_samples(options.ifspec), []
    for number, sample in enumerate(samples, 1):
        bench.step(f"ifspec: {sample.name} ({number} of {len(samples)})")
        results.append(ifspec.judge(sample))
    return {**ifspec.totals(results), "samples": [each._asdict() for each in results]}


def _applets(bench: Bench, options: argparse.Namespace) -> list[Figures]:
    given = [programs.given_applet(folder) for folder in options.applet]
    rows = []
    for applet in given or map(programs.own, _EXAMPLES):
        bench.step(f"applets: {applet.name}")
        flowdroid = not options.no_flowdroid
        rows.append(applets.measure(bench, applet, options.classpath, flowdroid=flowdroid))
    return rows


def _planted(bench: Bench, _: argparse.Namespace) -> list[Figures]:
    draw = planted.Draw(most=100)
    return [planted.measure(bench, programs.own(name), draw) for name in _EXAMPLES]


def _programs(bench: Bench, options: argparse.Namespace, part: str) -> Iterator[programs.Program]:
    given = [programs.given(path, "") for path in options.program]
    own = [programs.own(name).compiled(bench) for name in _EXAMPLES]
    for program in [*own, *programs.own_caps(), *given]:
        bench.step(f"{part}: {program.name}")
        yield program


def _devices(bench: Bench, options: argparse.Namespace) -> list[Figures]:
    return [devices.measure(bench, each) for each in _programs(bench, options, "devices")]


def _analyses(bench: Bench, options: argparse.Namespace) -> list[Figures]:
    return [analyses.measure(bench, each) for each in _programs(bench, options, "analyses")]


_PARTS: dict[str, Callable[[Bench, argparse.Namespace], object]] = {
    "tables": _tables,
    "ifspec": _ifspec,
    "planted": _planted,
    "devices": _devices,
    "analyses": _analyses,
    "applets": _applets,
    "scaling": lambda bench, _: scaling.measure(bench),
    "library": lambda bench, options: library.measure(bench, options.library, options.release),
}


def _options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(_PARTS)} (default: all); or none")
    add("--out", type=Path, default=ROOT / "build" / "benchmarks", metavar="FOLDER")
    add("--docs", action="store_true", help="also rewrite the figures in the docs and the README")
    add("--rounds", type=int, default=3, metavar="N", help="the least of N times counts")
    add("--workload", action="append", choices=talk.STAND_INS, help="tables: this stand-in")
    add("--jar", action="append", type=Path, default=[], help="tables: this jar or class folder")
    add("--originals", type=Path, metavar="FOLDER", help="tables: each jar or folder in FOLDER")
    add("--no-avr", action="store_true", help="tables: leave out the simulated AVR")
    add("--no-loader", action="store_true", help="tables: leave out the Java loader")
    add("--program", action="append", type=Path, default=[], help="devices, analyses: this too")
    add("--ifspec", type=Path, metavar="FOLDER", help="ifspec: a checkout of statycc/ifspec")
    add("--applet", action="append", type=Path, default=[], help="applets: a folder of sources")
    add("--no-flowdroid", action="store_true", help="applets: leave out FlowDroid")
    add("--classpath", default="", help="what javac and the JVM need for your jars and applets")
    add("--library", type=Path, default=Path("/usr/share/java/bcprov.jar"), metavar="JAR")
    add("--release", type=Path, metavar="FOLDER", help="library: a checkout of the last release")
    options = parser.parse_intermixed_args(arguments)
    for part in options.parts:
        if part not in (*_PARTS, "none"):
            parser.error(f"{part}: the parts are {', '.join(_PARTS)} and none")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if "ifspec" in options.parts and not options.ifspec:
        parser.error("the part ifspec needs --ifspec FOLDER")
    chosen = options.parts or [part for part in _PARTS if part != "ifspec" or options.ifspec]
    options.parts = [part for part in _PARTS if part in chosen]
    return options


def _machine() -> Figures:
    information = Path("/proc/cpuinfo")
    model = information.exists() and re.search(r"model name\s*: (.*)", information.read_text())
    return {
        "processor": model[1] if model else platform.processor(),
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "java": " ".join(run(["java", "--version"]).output.split()[:2]),
    }


def _earlier(path: Path) -> Figures:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: is not a file of results") from error


def _write(path: Path, text: str) -> None:
    with replacing(path) as replace:
        replace(text.encode())


def _measure(options: argparse.Namespace) -> Figures:
    """Adds to the results of earlier runs. If a part fails, the others go on."""
    path = options.out / "results.json"
    results, complete = _earlier(path), True
    with TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.rounds)
        for part in options.parts:
            bench.step(part)
            try:
                results |= {part: _PARTS[part](bench, options), "machine": _machine()}
            except InputError as error:
                bench.step(f"{part} failed: {error}")
                complete = False
            else:
                _write(path, json.dumps(results, indent=1) + "\n")
    if not complete:
        raise InputError(f"a part failed, so no report is written; {path} keeps the others")
    if not results:
        raise InputError(f"{path}: there are no results yet")
    bench.step(f"done; the reports go to {options.out}")
    return results


def _publish(results: Figures, options: argparse.Namespace) -> None:
    report = markdown.report(results)
    _write(options.out / "results.md", report)
    chart.draw(results, options.out / "chart.svg")
    if options.docs:
        _write(_PAGE, markdown.fill(_PAGE.read_text("utf-8"), results))
        _write(_README, headlines.fill(_README.read_text("utf-8"), results))
        chart.draw(results, _PAGE.with_suffix(".svg"))
    print(report, end="")


def main(arguments: list[str] | None = None) -> int:
    options = _options(arguments)
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        _publish(_measure(options), options)
    except (InputError, OSError) as error:
        print(printable(f"benchmarks: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
