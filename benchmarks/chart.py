"""The main figures as one chart, with a panel for each that the results hold."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.bench import Figures
from benchmarks.markdown import TOOLS, VERIFIERS
from ifverifier.text import printable

_COLOURS = ("#1f6fb2", "#b5b5b5", "#666666", "#8fbbdd")


class _Panel(NamedTuple):
    title: str
    names: list[str]
    series: dict[str, list[float | None]]
    """Ours first."""
    form: str


def draw(results: Figures, path: Path) -> None:
    panels = list(_panels(results))
    if not panels:
        return
    rows = [panels[start : start + 2] for start in range(0, len(panels), 2)]
    heights = [1 + 0.17 * max(len(p.names) * len(p.series) for p in row) for row in rows]
    with matplotlib.rc_context(
        {"svg.hashsalt": "", "svg.fonttype": "none", "text.parse_math": False, "font.size": 9}
    ):
        figure = Figure(figsize=(10, sum(heights)), layout="constrained")
        grid = figure.add_gridspec(len(rows), 2, height_ratios=heights)
        for place, panel in enumerate(panels):
            _bars(figure.add_subplot(grid[place]), panel)
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def _panels(results: Figures) -> Iterator[_Panel]:
    for key, title, form in (
        ("growth_percent", "Class growth (%)", "{:.0f}"),
        ("checker_maximum_kb", "Checker's maximum memory (KB)", "{:.2f}"),
    ):
        if rows := [row for row in results.get("tables", []) if key in row]:
            series = {"ifverifier": [row[key] for row in rows]}
            if any(row["talk"] for row in rows):
                series["2008, on the originals"] = [
                    row["talk"] and row["talk"][key] for row in rows
                ]
            yield _Panel(title, [row["name"] for row in rows], series, form)
    if library := results.get("library"):
        timed = {name: library.get(f"{key}_seconds") for key, name in VERIFIERS.items()}
        series = {name: [1000 * seconds] for name, seconds in timed.items() if seconds}
        yield _Panel("Verifying a library (ms of CPU)", [library["name"]], series, "{:.0f}")
    if rows := results.get("applets", []):
        series = {
            name: [row[key]["seconds"] if key in row else None for row in rows]
            for key, name in TOOLS.items()
        }
        yield _Panel(
            "An applet, whole process (s)", [row["name"] for row in rows], series, "{:.2f}"
        )


def _bars(axes: Axes, panel: _Panel) -> None:
    height = 0.8 / len(panel.series)
    for index, (label, values) in enumerate(panel.series.items()):
        known = {at + index * height: value for at, value in enumerate(values) if value is not None}
        if known:
            lengths = list(known.values())
            bars = axes.barh(list(known), lengths, height, label=label, color=_COLOURS[index])
            axes.bar_label(bars, fmt=panel.form, padding=3, fontsize=8)
    middles = [at + 0.4 - height / 2 for at in range(len(panel.names))]
    axes.set_yticks(middles, map(printable, panel.names))
    axes.invert_yaxis()
    axes.set_xticks([])
    axes.margins(x=0.12, y=0.02)
    axes.tick_params(length=0)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    axes.set_title(f"{panel.title}; less is better", loc="left", fontweight="bold", fontsize=10)
    axes.legend(loc="upper left", bbox_to_anchor=(0, 0), ncols=2, frameon=False)
