"""The README's copies of the figures. Each stands between two markers, within a line."""

import re
from collections.abc import Callable

from benchmarks import markdown
from benchmarks.bench import Figures
from ifverifier.report.words import count

_MARKED = re.compile(r"(<!-- figure: ([\w-]+) -->).*?(<!-- end -->)")


def fill(page: str, results: Figures) -> str:
    """Rewrites those for which there are results, and leaves the rest."""

    def filled(at: re.Match[str]) -> str:
        part = results.get(at[2])
        return f"{at[1]}{HEADLINES[at[2]](part)}{at[3]}" if part else at[0]

    return _MARKED.sub(filled, page)


def _ifspec(suite: Figures) -> str:
    return (
        "{missed} of {leaks} leaks missed; {accepted} of {secure} secure programs accepted"
    ).format(**suite)


def _applets(applets: list[Figures]) -> str:
    ratio = max(row["prove"]["seconds"] / row["javac"]["seconds"] for row in applets)
    return f"at most {ratio:.1f} times as long as compiling it"


def _tables(rows: list[Figures]) -> str:
    growth = markdown.total(rows).get("growth_percent")
    return f"{growth:.0f} % on {count(len(rows), 'program')}" if growth else "not measured"


def _library(library: Figures) -> str:
    rate = library["bytecode_bytes"] / library["checker_seconds"] / 1e6
    ratio = library["checker_seconds"] / library["hotspot_seconds"]
    return f"{rate:.1f} MB of bytecode a second; {ratio:.1f} times HotSpot's time to load it"


def _devices(programs: list[Figures]) -> str:
    ram = max(row["avr"]["peak_ram"] for row in programs)
    flash = sorted(row["avr"]["flash"] / 1024 for row in programs)
    return f"at most {ram:,} bytes of RAM, and {flash[0]:.0f} to {flash[-1]:.0f} KB of flash"


HEADLINES: dict[str, Callable[..., str]] = {
    "ifspec": _ifspec,
    "applets": _applets,
    "tables": _tables,
    "library": _library,
    "devices": _devices,
}
"""By the part of the results that each is made from."""
