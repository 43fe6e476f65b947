"""The prover's stages, in order."""

from collections.abc import Collection, Mapping

from ifverifier.analyses.access.books import books_of, refuse_unseen
from ifverifier.analyses.access.plugin import Access
from ifverifier.analyses.exact.facts import Fact
from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.rules import channels
from ifverifier.analyses.flow.rules.hidden import refuse_hidden_calls
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.rules.published import claims_of
from ifverifier.analyses.flow.rules.secrets import Readers
from ifverifier.analyses.flow.section import Certificate
from ifverifier.certificate.format import HOST, SMALL, Bounds
from ifverifier.containers.classfile import ClassFile
from ifverifier.policy import Rules
from ifverifier.prover.access.commands import commands_of
from ifverifier.prover.certify import annotated
from ifverifier.prover.explain.access import findings_of_breaches
from ifverifier.prover.explain.coverage import cover
from ifverifier.prover.explain.detours import detours, findings_of_detour
from ifverifier.prover.explain.holes import Holes
from ifverifier.prover.explain.leaks import Explained, explained
from ifverifier.prover.explain.provenance import Provenance
from ifverifier.prover.explain.strays import findings_of_strays
from ifverifier.prover.explain.summary import summarise
from ifverifier.prover.explain.telling import findings_of
from ifverifier.prover.findings import Analysis
from ifverifier.prover.infer.inference import Attempt, Labels, Search
from ifverifier.prover.infer.sharing import choose_readers
from ifverifier.prover.infer.spills import refuse_spills
from ifverifier.prover.link.program import Program
from ifverifier.prover.ranges.stage import Ranges
from ifverifier.prover.sharpen import sharpened
from ifverifier.prover.solve import fixpoint
from ifverifier.prover.solve.progress import Progress, begin, counted
from ifverifier.prover.unheld import refuse_unheld

Classes = Mapping[str, ClassFile]


def link(classes: Classes, libraries: Classes, rules: Rules) -> Program:
    """The program that an analysis starts from, with the policy's own labels."""
    return _link(classes, libraries, _certificates(libraries), rules, rules.labels)


def analyse(
    classes: Classes,
    libraries: Classes,
    rules: Rules,
    *,
    target: str = "host",
    by_command: bool = False,
    force: bool = True,
    progress: Progress | None = None,
) -> Analysis:
    """Unless forced, the classes of a program that leaks get no proof of their ranges."""
    bounds, certificates = HOST if target == "host" else SMALL, _certificates(libraries)
    attempt, ranges = _search(classes, libraries, certificates, rules, bounds, progress)
    flows = attempt.flows
    refuse_unheld(flows.program)
    books = _solve_books(flows, progress)
    analysis = Analysis(rules.level, findings_of_breaches(flows.program, books))
    marking = ranges.markings.get(flows) if force or not attempt.leaks else None
    analysis.classes = annotated(flows, books, marking, bounds, progress)
    analysis.refusals = list(flows.program.refusals)
    holes = Holes(ranges, flows)
    summarise(flows, holes, analysis)

    def provenance() -> Provenance:
        begin(progress, "finding what the releases cover")
        program = _link(classes, libraries, certificates, rules, flows.labels)
        return Provenance(program, certificates, flows.labels, holes)

    cover(flows, analysis, provenance)
    # After the certificates, since trying a remedy adds links that no certificate may mention.
    overstepped = findings_of_strays(flows, ranges.strays(flows))
    leaks = findings_of(attempt, progress)
    for detour in detours(rules) if not analysis.refusals else ():
        other, _ = _search(classes, libraries, certificates, detour.rules, bounds, progress)
        overstepped += findings_of_detour(detour, other, [*leaks, *overstepped])
        analysis.refusals += other.flows.program.refusals
    analysis.findings[:0] = *(each.beside(len(overstepped)) for each in leaks), *overstepped
    analysis.classes = {} if analysis.refusals else analysis.classes
    if by_command:
        begin(progress, "finding what each command reaches")
        analysis.commands = commands_of(flows, analysis)
    return analysis


def _search(
    classes: Classes,
    libraries: Classes,
    certificates: Mapping[str, Certificate],
    rules: Rules,
    bounds: Bounds,
    progress: Progress | None,
) -> tuple[Attempt[Explained], Ranges]:
    """The labels, marks and exact facts that leave the fewest leaks."""
    ranges = Ranges(libraries, progress)

    def solved(flows: Flows) -> Flows:
        if not flows.program.refusals:
            fixpoint.solve(flows, progress)
        return flows

    def solve(labels: Labels, facts: Collection[Fact] = ()) -> Flows:
        def unsolved(readers: Readers) -> Flows:
            begin(progress, "linking")
            program = _link(classes, libraries, certificates, rules, labels)
            return Flows(program, certificates, labels, readers, bounds, facts)

        plain = unsolved({})
        # Rule [bare-keys]. `secret` leaves an array of keys public while their contracts hold.
        bare_keys = [key for key, label in labels.items() if label is Label.PUBLIC]
        if bare_keys and plain.judge.exposes_keys:
            return solve({**labels, **dict.fromkeys(bare_keys, Label.CONTENTS)}, facts)
        readers = choose_readers(plain, lambda readers: solved(unsolved(readers)))
        flows = solved(unsolved(readers) if readers else plain)
        ranges.sharpen(flows)
        flows.hold_to_libraries()
        return flows

    def explain(flows: Flows) -> list[Explained]:
        return explained(flows, Holes(ranges, flows), progress)

    attempt = sharpened(Search(rules, solve, explain).run(), solve, explain)
    _refuse_unseen(attempt.flows, has_leaks=bool(attempt.leaks))
    return attempt, ranges


def _solve_books(flows: Flows, progress: Progress | None) -> list[Access]:
    program = flows.program
    stated = counted(list(books_of(program)), progress, "solving access rules")
    books = [Access(flows, each).run() for each in stated if not program.refusals]
    for each in books:
        refuse_unseen(each)
    return books


def _certificates(libraries: Classes) -> dict[str, Certificate]:
    return {name: found for name, cls in libraries.items() if (found := section.read(cls))}


def _link(
    classes: Classes,
    libraries: Classes,
    certificates: Mapping[str, Certificate],
    rules: Rules,
    labels: Labels,
) -> Program:
    claims = {name: claims_of(certificate) for name, certificate in certificates.items()}
    secret_fields = {key for key, label in labels.items() if label}
    return Program(classes, libraries, claims, rules, secret_fields)


def _refuse_unseen(flows: Flows, has_leaks: bool) -> None:
    """Flows that no signature shows. They have no trace, so leaks that have one come first."""
    if not flows.program.refusals:
        channels.check_sources(flows)
    if flows.judge.has_secrets:
        refuse_hidden_calls(flows)
    if not has_leaks:
        refuse_spills(flows)
        channels.refuse_wrappers(flows.program)
        channels.refuse_open_sources(flows)
