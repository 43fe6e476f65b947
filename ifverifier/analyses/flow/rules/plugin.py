"""The flow analysis of one linked program."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ifverifier.analyses.exact.facts import Fact, rely_on
from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.rules import adapt, exact, placement
from ifverifier.analyses.flow.rules.callees import Callees
from ifverifier.analyses.flow.rules.judge import Judge
from ifverifier.analyses.flow.rules.method import MethodFacts
from ifverifier.analyses.flow.rules.published import assumption_of
from ifverifier.analyses.flow.rules.secrets import Readers, Secrets
from ifverifier.analyses.flow.section.model import Certificate
from ifverifier.analyses.flow.signature import BOTTOM, HARMLESS, NATIVE, REFLECTION, Signature
from ifverifier.certificate.format import Bounds
from ifverifier.policy import FieldKey
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class
from ifverifier.program.names import java_name
from ifverifier.program.refusal import Unresolved
from ifverifier.prover.link import graph
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.claims import Claim
from ifverifier.prover.link.entries import Entry, Manner
from ifverifier.prover.link.graph import Implementation, Link, Provider
from ifverifier.prover.link.program import Assumed, Program
from ifverifier.prover.solve.fit import misfits
from ifverifier.prover.solve.interface import ProgramAnalysis

_USUAL_FAMILIES = 8
"""Nodes left free for families, in a program that has so many. A class with more may not fit."""


class Flows(ProgramAnalysis[Signature]):
    def __init__(
        self,
        program: Program,
        certificates: Mapping[str, Certificate],
        labels: Mapping[FieldKey, Label],
        readers: Readers,
        bounds: Bounds,
        facts: Iterable[Fact] = (),
    ) -> None:
        """`certificates` are those of the libraries that are proved already."""
        super().__init__(program)
        self.labels = labels
        self.published = {cls: certificates[cls.name] for cls in program.published}
        self.secrets = Secrets(program, self.published, labels, readers)
        self.callees = Callees(program.linker, self.signatures)
        self.judge = Judge(program, self.secrets, self.signatures)
        self.overwrite_this: set[Class] = {
            body.method.owner
            for body in program.bodies
            if not body.method.is_static and exact.writes_local_0(body.routine)
        }
        """In these classes, rule [this-not-null] does not hold."""
        units = {cls.unit for cls in self.overwrite_this}
        self.overwrite_this.update(cls for cls in program.classes if cls.unit in units)
        self.methods: dict[Body, MethodFacts] = {}
        for body in list(program.bodies):
            try:
                self.methods[body] = method = MethodFacts(body, self.secrets)
            except Unresolved as cause:
                program.drop(body, cause)
                continue
            if body.method.owner in self.overwrite_this:
                method.on_this = {}
        self._rely_on(facts)
        self._nodes = bounds.nodes - min(len(self.secrets.families), _USUAL_FAMILIES)
        self._last: dict[Body, placement.Solution] = {}

    def _rely_on(self, facts: Iterable[Fact]) -> None:
        by_method = defaultdict(list)
        for fact in facts:
            by_method[fact.cls, fact.method].append(fact)
        for body, method in self.methods.items() if by_method else ():
            if own := by_method.get((body.method.owner.name, body.method.key)):
                method.known = rely_on(self.program, body, own)

    def initial(self, provider: Provider) -> Signature:
        member = provider.member
        match provider:
            case graph.Contract() if member and member.contract:
                return member.contract
            case graph.Native() if member:  # Rule [native].
                return NATIVE.released() if self.program.roles.is_released(member) else NATIVE
            case graph.Published(library=library, where=Claim() as claim):
                signature = assumption_of(self.published[library], claim).signature
                assert signature is not None  # The linker makes none for a contract.
                return self.secrets.imported(library, signature)
            case graph.Published(library=library, where=int(position)):
                signature = self.published[library].methods[position].signature
                return self.secrets.imported(library, signature)
            case graph.Unwritten():
                return HARMLESS
            case graph.Unknown():
                return REFLECTION
        return BOTTOM

    def solve(self, body: Body) -> Signature:
        method = self.methods[body]
        room = self._nodes - nodes.value_node(method.arity)
        self._last[body] = solution = placement.solve(method, self.callees, room)
        method.solved += 1
        return placement.signature_of(solution.rules)

    def take_solutions(self) -> dict[Body, placement.Solution]:
        """Those of the methods that have been solved again. Their proofs are made anew."""
        solutions = dict(self._last)
        for body in solutions:
            self.settled(body)
        return solutions

    def settled(self, body: Body) -> None:
        method, solution = self.methods[body], self._last.pop(body)
        method.proof, method.steps = placement.proof_of(solution), solution.walked.steps

    def join(self, first: Signature, second: Signature) -> Signature:
        return first.join(second)

    def adapt(self, link: Link, implementation: Implementation, signature: Signature) -> Signature:
        signature = adapt.adapted(link, implementation, signature, self.secrets)
        is_muted = self.program.roles.named_only and implementation.released
        if is_muted and isinstance(implementation.provider, graph.Contract):
            return adapt.muted(signature)
        return signature

    def finish(self, link: Link, joined: Signature) -> Signature:
        return adapt.finished(link, joined)

    def assumption(self, assumed: Assumed) -> Signature:
        library, link, claim = assumed
        if claim is None:
            assert link.group is not None
            return self.secrets.imported(library, self.published[library].callbacks[link.group])
        if signature := assumption_of(self.published[library], claim).signature:
            return self.secrets.imported(library, signature)
        assert link.resolved is not None and link.resolved.contract is not None
        return link.resolved.contract

    def covers(self, assumption: Signature, signature: Signature) -> bool:
        return assumption.allows(signature)

    def misfit(self, assumed: Assumed, implementation: Implementation) -> str | None:
        """Rule [proved-base]. A library that was proved apart has no node for the secrets of an
        applet that overrides its methods. Those may pass for the caller's own only if no other
        applet can be that caller: there is just one, or the card's firewall keeps them apart."""
        library, link, _ = assumed
        domain, names = implementation.domain, self.program.domains.names
        is_stranger = Family.of(domain, FamilyKind.CODE) not in self.published[library].families
        if link.domain is None and domain is not None and is_stranger:
            has_firewall = link.named and link.named.flags & Is.APPLET
            if len(names) > 1 and not (has_firewall and all(map(_is_package, names))):
                name = java_name(library.name)
                return f"{name} was proved without it, and another applet could call it there"
            implementation = implementation._replace(domain=None)
        return super().misfit(assumed, implementation)

    def hold_to_libraries(self) -> None:
        """Once the program is solved. What an override gives its library may go anywhere, so one
        that does not fit is judged as an entry. It is refused if that shows no leak."""
        program = self.program
        causes: dict[tuple[Class, str | None], str] = {
            (cls, None): "it was proved with no applet to own its secrets, and there are several"
            for cls in program.published
            if len(program.domains.names) > 1 and self.secrets.has_ownerless_secret(cls)
        }
        for cls, method, cause, code in misfits(self):
            causes.setdefault((cls, method), cause)
            if code:
                self.judge.misfits[Entry(code, cls, Manner.PLAIN)] = None
        if causes and not any(self.judge.leaks()):
            for (cls, method), cause in causes.items():
                program.refuse(cls.name, method, f"{cause}; prove the two together")


def _is_package(domain: str) -> bool:
    return not domain or domain.endswith("/")
