"""What each release covers: its calls or reads, and the secrets that go through them."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.policy import Release
from ifverifier.policy.observing import UNOBSERVED_REASON
from ifverifier.prover.explain.provenance import Provenance, sets_key
from ifverifier.prover.explain.wording import place_of
from ifverifier.prover.findings import Analysis, Place, Released
from ifverifier.prover.link.program import Program
from ifverifier.prover.link.sites import released_calls, released_reads


def cover(flows: Flows, analysis: Analysis, relink: Callable[[], Provenance]) -> None:
    """Lists the releases, and the labelled secrets that the built-in ones can give away. `relink`
    solves the program again, and is called only if there is something to ask of it."""
    program, provenance = flows.program, cache(relink)
    rules, is_solved = program.rules, not program.refusals
    calls, reads = _sites(program)
    inputs = {cls.name for cls in program.inputs}

    def listed(rule: Release, is_read: bool) -> Released:
        holder = (rule.within or rule.method).owner
        is_here = is_solved and (holder in inputs or program.hierarchy.is_platform(holder))
        secrets = None
        if is_here and rule.reason != UNOBSERVED_REASON:
            secrets = tuple((provenance().through_read if is_read else provenance().through)(rule))
        name, within = "read " * is_read + str(rule.method), rule.within and str(rule.within)
        sites = tuple(dict.fromkeys((reads if is_read else calls)[rule]))
        at, of, through = rule.at or None, rule.limits or None, rule.exits or None
        return Released(name, within, rule.reason, False, at, sites, secrets, of, through)

    analysis.releases = [listed(each, False) for each in rules.releases]
    analysis.releases += (listed(each, True) for each in rules.released_reads)
    built_in = _built_in(program)
    analysis.releases += built_in
    labelled = {each.name for each in analysis.secrets if each.origin in ("policy", "inferred")}
    labelled -= {*analysis.keys, *analysis.pins}
    sources = {each.name for each in (*rules.sources, *(s.method for s in rules.site_sources))}
    if is_solved and built_in and (labelled or sources) and _sets_keys(program):
        found = provenance().keyed()
        analysis.keyed = [n for n in found if n in labelled or n.rpartition(".")[2] in sources]


def _sites(program: Program) -> tuple[dict[Release, list[Place]], dict[Release, list[Place]]]:
    calls: dict[Release, list[Place]] = defaultdict(list)
    reads: dict[Release, list[Place]] = defaultdict(list)
    for body in program.bodies if program.rules.releases or program.rules.released_reads else ():
        for release, offset in released_calls(body, program.roles):
            calls[release].append(place_of(body, offset))
        for release, offset in released_reads(body, program.roles):
            reads[release].append(place_of(body, offset))
    return calls, reads


def _built_in(program: Program) -> list[Released]:
    """One for each method, whatever its overloads. A call that is made a source has none."""
    kept = (each for each in program.linker.contracts if each not in program.linker.withdrawn)
    sites: dict[tuple[str, str], dict[Place, None]] = {
        (str(each), each.release): {} for each in sorted(kept, key=str) if each.release
    }
    for body in program.bodies if sites else ():
        for offset, (link, *_) in body.calls.items():
            for each in link.implementations if link and not link.withdraws else ():
                member = each.provider.member
                if member and member.release and (str(member), member.release) in sites:
                    sites[str(member), member.release][place_of(body, offset)] = None
    return [
        Released(name, None, what, True, sites=tuple(places))
        for (name, what), places in sites.items()
    ]


def _sets_keys(program: Program) -> bool:
    return any(
        link.resolved
        and link.resolved.contract
        and link.resolved.contract.row(nodes.secret_node(0))
        and sets_key(link, program)
        for link in program.linker.links.values()
    )
