"""The report of `access`."""

from collections.abc import Iterator
from itertools import groupby

from ifverifier.prover.commands.naming import listed
from ifverifier.prover.findings import AccessRow, AccessTable, all_of
from ifverifier.report import claim, json, text
from ifverifier.report.sources import Sources
from ifverifier.report.words import Style, count, dump, shortener, unqualified

_UNGUARDED = "unguarded"


def as_json(table: AccessTable, sources: Sources) -> str:
    rows = [
        {**vars(row), "calls": [json.step(call, sources) for call in row.calls]}
        for row in table.rows
    ]
    return dump(
        {
            "ok": table.ok,
            "rows": rows,
            "pins": table.pins,
            "trusted": table.trusted,
            "findings": [json.finding(each, sources) for each in table.findings],
            "refusals": [json.refusal(each) for each in table.refusals],
        }
    )


def as_text(table: AccessTable, sources: Sources, style: Style) -> str:
    lines = []
    for owner, rows in groupby(table.rows, lambda row: row.entry.rpartition(".")[0]):
        lines += [style(owner, "bold"), *_rows(owner, list(rows), sources, style), ""]
    for finding in table.findings:
        lines += [*text.of_finding(finding, sources, style), ""]
    for refusal in table.refusals:
        lines += [text.of_refusal(refusal, style), ""]
    if table.trusted:
        lines.append(style(f"{claim.TRUSTED}: {', '.join(table.trusted)}."))
    return "\n".join([*lines, *_conclusion(table, style)]) + "\n"


def _rows(owner: str, rows: list[AccessRow], sources: Sources, style: Style) -> Iterator[str]:
    short = shortener(owner)
    for (commands, handler), group in groupby(rows, lambda row: (row.commands, row.handler)):
        yield style(f"  {listed(commands)}" + (f": {short(handler)}" if handler else ""), "cyan")
        for row in group:
            after = all_of(row.after)
            guard = (
                style(f"after {short(after)}", "green") if after else style(_UNGUARDED, "yellow")
            )
            objects = f" ({short(', '.join(row.objects))})" if row.objects else ""
            first, more = row.calls[0], len(row.calls) - 1
            where = sources.location(first.place).rpartition("/")[2]
            detail = f"{unqualified(first.text)} at {where}" + f", and {more} more" * bool(more)
            yield f"    {guard}: {style(row.operation + objects)}  {style(detail, 'dim')}"


def _conclusion(table: AccessTable, style: Style) -> Iterator[str]:
    if table.refusals:
        yield style(f"{count(len(table.refusals), 'place')} cannot be analysed.", "red")
        return
    unguarded = sum(not row.after for row in table.rows)
    if table.rows:
        yield f"{count(len(table.rows), 'sensitive operation')}; {unguarded:,} {_UNGUARDED}."
    else:
        yield "No entry uses a private key, reads out a key, or changes a PIN."
    if unguarded:
        yield ("Those may be meant, or have a guard that is no PIN object. A policy can name it.")
    if table.findings:
        yield style(
            f"{count(len(table.findings), 'breach', 'breaches')} of the access rules.", "red"
        )
