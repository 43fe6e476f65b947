"""Warns of the releases that cover nothing. Each would hide a leak that is written there later."""

from collections import defaultdict
from collections.abc import Iterator

from ifverifier.prover.findings import Analysis, Released
from ifverifier.report.model import released_name


def idle_releases(analysis: Analysis) -> Iterator[str]:
    """One statement may stand for several overloads, and is idle only if all of them are."""
    statements: dict[object, list[Released]] = defaultdict(list)
    for each in analysis.releases:
        name = each.method.partition("(")[0].rpartition(".")[2]
        statements[name, each.within, each.at, each.of, each.reason].append(each)
    for releases in statements.values():
        if all(each.secrets == () for each in releases):
            first = releases[0]
            cause = _cause(releases, has_leaks=any(e.kind != "access" for e in analysis.findings))
            yield f"the release of {released_name(first)} covers nothing: {cause}"


def _cause(releases: list[Released], *, has_leaks: bool) -> str:
    is_read = releases[0].method.startswith("read ")
    if releases[0].within and not any(each.sites for each in releases):
        return f"that method has no such {'read' if is_read else 'call'}"
    if is_read:
        return "the field is not labelled secret"
    if has_leaks:
        return "a secret that has leaked is not followed to it, so settle the findings first"
    return "no secret goes through it, and an alias to one is never released"
