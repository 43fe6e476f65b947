"""The report of `channels` as one page, with a sequence diagram for each scenario."""

from typing import NamedTuple

from ifverifier.prover.channels.results import Channels, Exchange, Scenario
from ifverifier.report import channels, html
from ifverifier.report.sources import Sources
from ifverifier.report.words import unqualified

LANE, ROW, HEAD, MARGIN, NOTES = 220, 22, 44, 70, 220
_MOST_EXCHANGES = 48
_LONGEST_LABEL = 26


class Arrow(NamedTuple):
    start: int
    end: int
    level: int
    label: str
    look: str
    note: str = ""


class Diagram(NamedTuple):
    lanes: list[tuple[int, str]]
    arrows: list[Arrow]
    width: int
    height: int
    left_out: int


def _shortened(label: str) -> str:
    return (
        label
        if len(label) <= _LONGEST_LABEL
        else label[: _LONGEST_LABEL - 1] + "\N{HORIZONTAL ELLIPSIS}"
    )


def _spaced(data: bytes, cut: int) -> str:
    return " ".join(each.hex().upper() for each in (data[:cut], data[cut:]) if each)


def draw(scenario: Scenario) -> Diagram:
    exchanges = scenario.exchanges[:_MOST_EXCHANGES]
    names = {each.applet.rpartition(".")[0]: each.applet for each in reversed(scenario.installs)}
    lanes, arrows = {"terminal": MARGIN}, list[Arrow]()

    def add(start: str, end: str, label: str, look: str, note: str = "") -> None:
        ends = [lanes.setdefault(each, MARGIN + LANE * len(lanes)) for each in (start, end)]
        level = HEAD + ROW * (len(arrows) + 1)
        arrows.append(Arrow(ends[0], ends[1], level, _shortened(label), look, note))

    def add_exchange(each: Exchange) -> None:
        if not each.command:
            add("terminal", [*lanes][-1], "reset", "select")
        elif each.is_select:
            add("terminal", each.applet, "SELECT", "select")
        else:
            add("terminal", each.applet, _spaced(each.command, 4), "command")
            own = {**names, each.applet.rpartition(".")[0]: each.applet}
            for caller, server, method in each.calls:
                add(own.get(caller, caller), own.get(server, server), method, "call")
            look = "response noted" if each.note else "response"
            add(each.applet, "terminal", _spaced(each.response, -2), look, each.note)

    for each in exchanges:
        add_exchange(each)
    return Diagram(
        [(at, _shortened(unqualified(name))) for name, at in lanes.items()],
        arrows,
        max(lanes.values()) + NOTES,
        HEAD + ROW * (len(arrows) + 1),
        len(scenario.exchanges) - len(exchanges),
    )


def as_html(found: Channels, sources: Sources, *, everything: bool) -> str:
    return html.page(
        "channels.html",
        found=found,
        listed=channels.shown(found, everything=everything),
        calls={} if everything else channels.not_counted(found),
        words=channels,
        draw=draw,
        sources=sources,
    )
