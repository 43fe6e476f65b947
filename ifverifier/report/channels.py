"""The report of `channels`, as text and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ifverifier.prover.channels.results import Channel, Channels, Exchange, Scenario
from ifverifier.prover.findings import Place
from ifverifier.report import json, text
from ifverifier.report.sources import Sources
from ifverifier.report.words import Style, count, dump, unqualified

ASSUMES = (
    "`prove` passes; no timing, tearing or faults; one install of each applet; SELECT costs nothing"
)
_LOOKS = {"unbounded": "red", "unknown": "yellow", "bounded": "green", "closed": "green"}
_MOST_LISTED = 8


def shown(found: Channels, *, everything: bool) -> list[Channel]:
    """Without those whose strength is an algorithm's, and pairs of applets with nothing between."""
    return [
        each
        for each in found.channels
        if everything or not (each.folded or (each.kind, each.verdict) == ("shared", "closed"))
    ]


def not_counted(found: Channels) -> dict[str, int]:
    """The calls of each sort."""
    calls = Counter[str]()
    for each in found.channels:
        if each.folded and each.commands:
            calls[each.folded] += len(each.places)
    return dict(calls.most_common())


def title(channel: Channel) -> str:
    if channel.kind == "shared":
        return f"{channel.sender} to {channel.receiver}"
    name = unqualified(channel.release or "")
    if channel.sort == "padding":
        return f"the padding of {name}"
    return f"{name} on {unqualified(channel.object)}" if channel.object else name


def where(places: Sequence[Place], sources: Sources) -> str:
    first, *more = (sources.location(each).rpartition("/")[2] for each in places)
    return first + f", and {len(more)} more" * bool(more)


def _number(figure: float) -> str:
    return f"{figure:,.3f}".rstrip("0").rstrip(".")


def _bits(figure: float) -> str:
    return f"{_number(figure)} bit{'s' * (figure != 1)}"


def _commands(names: Sequence[str]) -> str:
    if not names:
        return "no command"
    more = len(names) - _MOST_LISTED
    listed = ", ".join(names[:_MOST_LISTED]) + f" and {more} more" * (more > 0)
    return f"command{'s' * (len(names) > 1)} {listed}"


def _cycle(names: Sequence[str]) -> str:
    if len(names) <= 2 * _MOST_LISTED:
        return " ".join(names)
    return f"{' '.join(names[:_MOST_LISTED])} ... ({count(len(names), 'command')})"


def _reach(channel: Channel) -> Iterator[str]:
    if channel.through:
        more = len(channel.through) - _MOST_LISTED
        yield (
            "through "
            + ", ".join(channel.through[:_MOST_LISTED])
            + f" and {more} more" * (more > 0)
        )
    if channel.sent_by:
        yield f"sent by {_commands(channel.sent_by)}; read by {_commands(channel.commands)}"
    if channel.kind == "release" and (channel.commands or channel.verdict == "closed"):
        line = _commands(channel.commands)
        if channel.needs:
            is_mixed = len(channel.needs) > 1
            each = (
                f"({' or '.join(e)})" if is_mixed and e[1:] else " or ".join(e)
                for e in channel.needs
            )
            line += f", after {' and '.join(each)}"
        if channel.chosen:
            line += "; the terminal chooses " + ", ".join(f"`{each}`" for each in channel.chosen)
        yield line


def _bounds(channel: Channel) -> Iterator[str]:
    bits, uses, total = channel.at_most
    parts = [] if bits is None else [f"{_bits(bits)} a command"]
    if uses is not None:
        words = ("guess", "guesses") if channel.sort == "pin" else ("use", "uses")
        parts.insert(0, count(uses, *words))
    if total is not None:
        parts.append(f"{_bits(total)} in all")
    clauses = [f"at most {', '.join(parts)}"] if parts else []
    if channel.cycle:
        helped = "".join(f", with {each}" for each in channel.refilled_with)
        clauses.append(f"cycle: {_cycle(channel.cycle)}{helped}")
    if clauses and channel.verdict != "closed":
        yield "; ".join(clauses)


def _witnessed(channel: Channel) -> Iterator[str]:
    if not channel.scenario:
        if channel.verdict == "unbounded" and channel.sort != "padding" and not channel.folded:
            yield "not witnessed: no scenario was found"
        return
    uses, commands, bits = channel.scenario.witnessed
    if channel.kind == "shared" and channel.capacity:
        yield f"witnessed: {_bits(channel.capacity)} a command{_code(channel.scenario)}"
    elif channel.kind == "shared":
        yield "witnessed: 1 change of the answer"
    else:
        words = ("guess", "guesses") if channel.sort == "pin" else ("use", "uses")
        made = count(uses, *words) if bits is None else _bits(bits)
        yield f"witnessed: {made} in {count(commands, 'command')}"


def spelt(exchanges: Sequence[Exchange]) -> str:
    """By their INS bytes."""
    return " ".join(f"{each.command[1]:02X}" for each in exchanges if not each.is_select)


def _code(scenario: Scenario) -> str:
    codes = {tuple(spelt(each.exchanges) for each in choices) for choices in scenario.strategy}
    code = codes.pop()
    if codes or len(code) > 4 or len(set(code)) < len(code):
        return f", by a strategy of {count(len(scenario.strategy), 'state')}"
    return ", with " + " and ".join(f"{symbol} as {each}" for symbol, each in enumerate(code))


def details(channel: Channel, sources: Sources) -> list[str]:
    lines = [*_reach(channel), *_bounds(channel)]
    lines += (f"its counter is refilled at {where([each], sources)}" for each in channel.refills)
    if channel.unblockers:
        each = (
            name if guesses is None else f"{name} ({count(guesses, 'guess', 'guesses')})"
            for name, guesses in channel.unblockers
        )
        lines.append(f"more only with {' or '.join(each)}")
    if channel.reveals:
        lines.append(f"may reveal all of {', '.join(channel.reveals)}")
    if channel.reason:
        lines.append(f"not decided: {channel.reason}")
    return [*map(unqualified, lines), *_witnessed(channel)]


def conclusion(found: Channels, listed: list[Channel]) -> str:
    verdicts = Counter(each.verdict for each in listed)
    counts = ", ".join(f"{number} {verdict}" for verdict, number in verdicts.items())
    return f"{count(len(listed), 'channel')}: {counts}" if listed else "No channel to list"


def as_text(found: Channels, sources: Sources, style: Style, *, everything: bool) -> str:
    lines, listed = [], shown(found, everything=everything)
    for each in listed:
        place = f" ({where(each.places, sources)})" if each.places else ""
        lines.append(
            style(f"{each.verdict:<11}", _LOOKS[each.verdict])
            + style(title(each), "bold")
            + style(place)
        )
        lines += (style(f"  {line}") for line in details(each, sources))
    lines += [""] * bool(listed)
    for refusal in found.refusals:
        lines += [text.of_refusal(refusal, style), ""]
    lines.append(f"{conclusion(found, listed)}.")
    if found.reason:
        lines.append(
            style(f"Nothing can be bounded, and channels may be missing: {found.reason}.", "yellow")
        )
    if not everything and (calls := not_counted(found)):
        sorts = ", ".join(count(number, sort) for sort, number in calls.items())
        lines.append(f"Not counted: {sorts} (--all)")
    lines.append(style(f"Assumes: {ASSUMES}", "dim"))
    for rule in found.rules:
        verdict = style("holds", "green") if rule.holds else style("fails", "red")
        why = f": {unqualified(rule.why)}" if rule.why else ""
        lines.append(f"{verdict}: " + style(f"{unqualified(rule.rule)}{why}"))
    return "\n".join(lines) + "\n"


def _exchange(exchange: Exchange) -> dict[str, object]:
    return {
        "applet": exchange.applet or None,
        "command": exchange.command.hex().upper() or "reset",
        "response": exchange.response.hex().upper(),
        "note": exchange.note or None,
    }


def _scenario(scenario: Scenario) -> dict[str, object]:
    return {
        "install": [
            {"aid": aid.hex().upper(), "class": applet, "parameters": parameters.hex().upper()}
            for aid, applet, parameters in scenario.installs
        ],
        "script": list(map(_exchange, scenario.exchanges)),
        "witnessed": scenario.witnessed._asdict(),
        "setup": scenario.setup,
        "strategy": [
            [
                {"script": list(map(_exchange, each.exchanges)), "next": each.next}
                for each in choices
            ]
            for choices in scenario.strategy
        ],
    }


def _channel(channel: Channel, sources: Sources) -> dict[str, object]:
    document: dict[str, object] = {
        "kind": channel.kind,
        "verdict": channel.verdict,
        "reason": channel.reason,
        "commands": channel.commands,
        "at_most": channel.at_most._asdict(),
        "cycle": channel.cycle,
        "capacity": channel.capacity and round(channel.capacity, 5),
    }
    if channel.kind == "shared":
        for name in ("sender", "receiver", "through", "sent_by"):
            document[name] = getattr(channel, name)
    else:
        names = ("release", "object", "sort", "needs", "chosen", "reveals", "refilled_with")
        document |= {name: getattr(channel, name) for name in names}
        document["places"] = [json.place_of(each, sources) for each in channel.places]
        document["refills"] = [json.place_of(each, sources) for each in channel.refills]
        document["unblockers"] = [each._asdict() for each in channel.unblockers]
    return {**document, "scenario": channel.scenario and _scenario(channel.scenario)}


def as_json(found: Channels, sources: Sources, *, everything: bool) -> str:
    listed = (each for each in found.channels if everything or not each.folded)
    return dump(
        {
            "ok": found.ok,
            "channels": [_channel(each, sources) for each in listed],
            "not_counted": {} if everything else not_counted(found),
            "applets": found.applets,
            "calls": [each._asdict() for each in found.calls],
            "rules": [each._asdict() for each in found.rules],
            "reason": found.reason,
            "refusals": [json.refusal(each) for each in found.refusals],
        }
    )
