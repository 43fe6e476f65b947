"""`prove`'s report for a terminal or a log."""

import re
from collections.abc import Iterator, Sequence

from ifverifier.containers.cap import packages_of
from ifverifier.prover.commands.naming import listed
from ifverifier.prover.findings import Finding, Place, Refusal, Step
from ifverifier.report import claim, verdict
from ifverifier.report.model import (
    Report,
    headline,
    method_of,
    refused_name,
    released_name,
    stated,
    title,
)
from ifverifier.report.sources import Sources
from ifverifier.report.words import Style, classes, count

_LISTED = 10
"""Of a list that is long by nature. JSON and HTML have all of it."""
_FOLDED = 3
_PACKAGE = re.compile(r"(?<![\w$.])(?:[a-z]\w*\.)+(?=[A-Z][\w$]*\.[\w$<])")


def render(report: Report, style: Style) -> str:
    lines = []
    for finding in report.findings:
        lines += [*of_finding(finding, report.sources, style), ""]
    for chain in report.analysis.chains if report.findings else ():
        lines += [*verdict.of_chain(chain, style), ""]
    for refusal in report.analysis.refusals:
        lines += [of_refusal(refusal, style), ""]
    lines += [
        *_summary(report, style),
        "",
        *map(style, claim.scope(report.analysis, with_names=False)),
    ]
    lines.append(_conclusion(report, style))
    return "\n".join(lines) + "\n"


def of_refusal(refusal: Refusal, style: Style) -> str:
    name = style(refused_name(refusal), "bold")
    return f"{name}: {style('cannot be analysed:', 'red')} {style(refusal.reason)}"


def of_finding(finding: Finding, sources: Sources, style: Style) -> Iterator[str]:
    where = style(f"{sources.location(finding.place)}:", "bold")
    yield f"{where} {style(f'{title(finding)}:', 'red')} {style(headline(finding), 'bold')}"
    yield style(f"  in {method_of(finding.place)}, reached from {finding.entry}{_calls(finding)}")
    if finding.rule:
        yield style(f"  the rule: {stated(finding.rule)}")
    if finding.sight:
        yield style(f"  {finding.sight.text}")
    steps = finding.trace[finding.lead_in :]
    if all(step.place != finding.place for step in steps) and (line := sources.line(finding.place)):
        yield style(f"     | {line}", "cyan")
    quoted = None
    for number, step in enumerate(steps, 1):
        yield f"{number:>3}. {_step(step, sources, style)}"
        line = sources.line(step.place)
        if line and line != quoted:
            yield style(f"     | {line}", "cyan")
        quoted = line
    yield from _consequences(finding, sources, style)
    for number, remedy in enumerate(finding.remedies):
        left = "" if remedy.left is None else f" That leaves {_leaks(remedy.left)}."
        yield style(f"  {'Or:' if number else 'To settle it:'} {_plain(remedy.text)}{left}")
        for statement in re.split("(?<=;)\n", remedy.statement) if remedy.statement else ():
            yield style(f"       {statement}", "green")


def _leaks(number: int) -> str:
    return count(number, "leak") if number else "no leak"


def _calls(finding: Finding) -> str:
    """The start of a leak's trace, on one line."""
    calls = finding.trace[: finding.lead_in]
    is_command = finding.is_leak and finding.commands and finding.entry.endswith(".process")
    words = f" by {listed(finding.commands)}" if is_command else ""
    places = (f"{method_of(each.place)}:{each.place.line or '?'}" for each in calls)
    return f"{words}, through the calls at {' > '.join(places)}" if calls else words


def _consequences(finding: Finding, sources: Sources, style: Style) -> Iterator[str]:
    steps = finding.consequences
    if finding.is_leak:
        # A release covers each place that is alike, so the reader must see them to judge it.
        alike = {_short(each.place, sources): None for each in finding.alike}
        if alike:
            yield style(f"  The same at {_first(list(alike), 2 * _LISTED)}")
        lines = (_short(each.place, sources) for each in steps)
        if others := [each for each in lines if each not in alike]:
            more = count(len(others), "more line")
            yield style(f"  It bears on {more}: {_first(others, _FOLDED)}")
    elif steps:
        yield "  Other ways there:"
        yield from (f"     {_step(step, sources, style)}" for step in steps[:_FOLDED])
        if len(steps) > _FOLDED:
            yield f"     and {len(steps) - _FOLDED:,} more"


def _first(items: Sequence[str], most: int) -> str:
    return ", ".join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)


def _plain(words: str) -> str:
    """Without packages. The headline and the statements have them."""
    return _PACKAGE.sub("", words)


def _short(place: Place, sources: Sources) -> str:
    return sources.location(place).rpartition("/")[2]


def _step(step: Step, sources: Sources, style: Style) -> str:
    where = f"({method_of(step.place)}, {_short(step.place, sources)})"
    return f"{style(_plain(step.text))} {style(where, 'dim')}"


def _summary(report: Report, style: Style) -> Iterator[str]:
    analysis = report.analysis
    level = analysis.level.name.lower()
    yield f"Analysed {count(analysis.methods, 'method')} with `flows {level}`."
    yield from _section("Entries", analysis.entries, style, _LISTED)
    secrets = [s.name for s in analysis.secrets if s.origin == "policy"]
    secrets += [f"{s.name} (source)" for s in analysis.secrets if s.origin == "source"]
    for kind, names in (("keys", analysis.keys), ("PIN", analysis.pins)):
        secrets += [f"{name} ({kind})" for name in names if name not in secrets]
    yield from _section("Secrets", secrets, style, _LISTED)
    if material := [secret.name for secret in analysis.secrets if secret.origin == "material"]:
        yield from _section("Calls whose output becomes a key", material, style, _LISTED)
    if inferred := [secret.name for secret in analysis.secrets if secret.origin == "inferred"]:
        yield from _section("Inferred secrets", inferred, style)
    declared = [each for each in analysis.releases if not each.built_in]
    yield f"Releases: {len(declared):,}"
    for release in declared:
        yield style(f'  {released_name(release)}: "{release.reason}"', "dim")
        if covered := claim.coverage(release):
            yield style(f"    {covered}", "dim")
    if built_in := [released_name(r) for r in analysis.releases if r.built_in]:
        yield from _section("Built-in releases", built_in, style, _LISTED)
    if analysis.rules:
        yield from _section("Access rules", [stated(rule) for rule in analysis.rules], style)
        yield from _section(claim.TRUSTED, analysis.trusted, style)
    yield from _section("Methods that no entry reaches", analysis.unreached, style, _FOLDED)
    for heading, advice, names in (
        (claim.WOULD_LEAK, claim.WOULD_LEAK_ADVICE, analysis.would_leak),
        (claim.EXPOSED, claim.EXPOSED_ADVICE, analysis.exposed),
    ):
        if names:
            yield from _section(heading, names, style, 2 * _LISTED)
            yield f"  {advice}"
    if analysis.uncontracted:
        heading = "Methods with no contract, taken as the outside world"
        yield from _section(heading, analysis.uncontracted, style, 2 * _LISTED)
    if report.stale:
        yield f"Baseline findings that are gone: {report.stale:,}; --write-baseline drops them."


def _section(
    heading: str, items: Sequence[str], style: Style, most: int | None = None
) -> Iterator[str]:
    yield f"{heading}: {len(items):,}"
    shown = items if most is None or len(items) <= most + 1 else items[:most]
    yield from (style(f"  {item}", "dim") for item in shown)
    if len(shown) < len(items):
        yield style(f"  and {len(items) - len(shown):,} more; --format json lists them", "dim")


def _conclusion(report: Report, style: Style) -> str:
    analysis = report.analysis
    look = "green" if claim.is_proved(analysis) else "yellow" if report.ok else "red"
    line = style(f"{report.conclusion}.", look)
    if report.output:
        packages = packages_of(analysis.inputs.values())
        written = count(len(packages), "package") if packages else classes(len(analysis.classes))
        line += style(f" Wrote {written} to {report.output}")
        line += "." if analysis.ok else ", which `check` will reject."
    return line
