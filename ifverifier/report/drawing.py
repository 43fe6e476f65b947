"""Lays out the drawing of one flow: the secret, the methods that it passes, the public place."""

import textwrap
from itertools import groupby
from typing import NamedTuple

from ifverifier.prover.commands.naming import listed
from ifverifier.prover.findings import Finding
from ifverifier.report.model import method_of
from ifverifier.text import printable

WIDTH = 300
LINE = 17
_CHARACTERS = 38
_MOST_LINES = 3
_PADDING = 9
_GAP = 26


class Box(NamedTuple):
    role: str
    """`secret`, `method`, `crossing` (the method of the finding) or `public`."""
    caption: str
    lines: list[str]
    title: str
    top: int
    height: int

    @property
    def bottom(self) -> int:
        return self.top + self.height


def boxes(finding: Finding) -> list[Box]:
    """From top to bottom. Steps in a row that lie in one method share a box."""
    first, last, here = ("secret", finding.secret), ("public", finding.target), "crosses here"
    if finding.kind == "access":
        first, last = ("command", listed(finding.commands)), ("operation", finding.target)
        here = "the rule breaks here"
    contents = [("secret", *first)]
    numbered = enumerate((step.place for step in finding.trace), 1)
    for _, run in groupby(numbered, lambda s: (s[1].class_name, s[1].method, s[1].descriptor)):
        numbers, places = zip(*run, strict=True)
        caption = f"steps {numbers[0]} to {numbers[-1]}" if numbers[1:] else f"step {numbers[0]}"
        if finding.place in places:
            contents.append(("crossing", f"{caption}: {here}", method_of(places[0])))
        else:
            contents.append(("method", caption, method_of(places[0])))
    contents.append(("public", *last))

    laid: list[Box] = []
    for role, caption, text in contents:
        lines = _wrapped(printable(text))
        top = laid[-1].bottom + _GAP if laid else 1
        laid.append(Box(role, caption, lines, text, top, 2 * _PADDING + LINE * (len(lines) + 1)))
    return laid


def _wrapped(text: str) -> list[str]:
    """Breaks a long dotted name after a dot, which textwrap does only for a hyphen."""
    marked = text.replace(".", ".\t") if len(text) > _CHARACTERS else text
    wrapper = textwrap.TextWrapper(
        _CHARACTERS, expand_tabs=False, replace_whitespace=False, max_lines=_MOST_LINES
    )
    return [line.replace("\t", "") for line in wrapper.wrap(marked)]
