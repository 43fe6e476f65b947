"""`prove`'s report as one page, with no script and nothing to fetch."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import jinja2

from ifverifier import __version__
from ifverifier.prover.commands.naming import listed
from ifverifier.prover.findings import Command, Finding, Released, Sensitive, all_of
from ifverifier.report import card, claim, drawing, model
from ifverifier.report.digests import FOLDER_COMMAND
from ifverifier.report.words import count, shortener, unqualified
from ifverifier.text import printable


class _Anchor(NamedTuple):
    id: str
    label: str


def _anchors(report: model.Report) -> dict[Finding | Released, _Anchor]:
    """The declared releases come first, so theirs are R1, R2 and so on."""
    releases = sorted(report.analysis.releases, key=lambda release: release.built_in)
    kinds: list[tuple[str, str, Sequence[Finding | Released]]] = [
        ("finding", "", report.findings),
        ("accepted", "accepted ", report.accepted),
        ("release", "R", releases),
    ]
    return {
        each: _Anchor(f"{kind}-{at}", f"{label}{at}")
        for kind, label, items in kinds
        for at, each in enumerate(items, 1)
    }


def _by_class(rows: Sequence[Command]) -> Iterator[tuple[str, list[Command]]]:
    for owner, own in groupby(rows, lambda row: row.entry.rpartition(".")[0]):
        yield owner, list(own)


def _by_guard(
    operations: Sequence[Sensitive],
) -> list[tuple[tuple[str, ...], dict[str, list[str]]]]:
    """The unguarded ones first. Under each guard, each operation with all its objects."""
    guards: dict[tuple[str, ...], dict[str, list[str]]] = {}
    for each in operations:
        objects = guards.setdefault(each.after, {}).setdefault(each.operation, [])
        objects += (name for name in each.objects if name not in objects)
    return sorted(guards.items())


def _is_tested(after: Sequence[str]) -> bool:
    return any("inside " not in condition for condition in after)


def _instructions(rows: Sequence[Command]) -> int:
    return sum(name.startswith("INS ") for row in rows for name in row.commands)


def page(template: str, **names: object) -> str:
    """The template, and the macros that it imports, see those names."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(names, count=count, version=__version__)
    text = environment.get_template(template).render()
    return text.encode("ascii", "xmlcharrefreplace").decode()  # Whatever the console's encoding.


def render(report: model.Report) -> str:
    analysis = report.analysis
    return page(
        "page.html",
        report=report,
        analysis=analysis,
        plan=card.draw(analysis.card, analysis.chains),
        all_of=all_of,
        anchors=_anchors(report),
        by_class=_by_class,
        by_guard=_by_guard,
        claim=claim,
        folder_command=FOLDER_COMMAND,
        instructions=_instructions,
        is_tested=_is_tested,
        listed=listed,
        shortener=shortener,
        unqualified=unqualified,
        drawing=drawing,
        layout=card,
        model=model,
        sources=report.sources,
    )
