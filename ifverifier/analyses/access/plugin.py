"""The access analysis of one linked program, under one book."""

from collections import defaultdict
from functools import cache, partial, reduce

from ifverifier.analyses.access import section, summaries
from ifverifier.analyses.access.breaches import Breach
from ifverifier.analyses.access.facts import Logic
from ifverifier.analyses.access.judge import Judge
from ifverifier.analyses.access.matching import Matching
from ifverifier.analyses.access.method import CONDITIONS, MethodRules, Setting
from ifverifier.analyses.access.section import Part, Summary
from ifverifier.analyses.access.state import Record
from ifverifier.analyses.access.summaries import BOTTOM, PLAIN, Signature, world
from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.certificate.book import VERDICT, Book, Does
from ifverifier.program.access import ACC_ABSTRACT
from ifverifier.program.control import live_locals
from ifverifier.program.hierarchy import Class, Member
from ifverifier.prover.link import graph
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Implementation, Link, Provider
from ifverifier.prover.link.program import Assumed
from ifverifier.prover.solve import fixpoint
from ifverifier.prover.solve.interface import ProgramAnalysis
from ifverifier.prover.solve.walker import walk

_MOST_OWED = 6
"""Of a method's parameters, how many are tried as the value that sets a flag."""


class Access(ProgramAnalysis[Signature]):
    def __init__(self, flows: Flows, book: Book) -> None:
        """`flows` is solved. Its frames, and the calls that it knows never to return, are used."""
        super().__init__(flows.program)
        self.flows, self.book = flows, book
        self.matching = Matching(self.program, book)
        self._logic = cache(partial(Logic, book))
        self.logic = self._logic(1)
        self.records: dict[Body, Record] = {}
        self.published: dict[Class, Part] = {
            cls: part
            for cls in self.program.published
            for part in (section.read(cls.file) if cls.file else ())
            if part.book == book
        }
        units: dict[object, dict[int, dict[Link, None]]] = defaultdict(dict)
        self.links = {cls: units[cls.unit] for cls in self.program.classes}
        """For each method that a class or its package calls, by number. One claim is for all."""
        for body in self.program.bodies:
            for (number, _), link in body.links.items():
                self.links[body.method.owner].setdefault(number, {})[link] = None
        self.setting = cache(self._setting)

    def run(self) -> "Access":
        """Solves it. A method is not solved again for a link that only shares its claim, so in the
        rare class that has such links it all is."""
        is_shared = any(len(each) > 1 for links in self.links.values() for each in links.values())
        before = None
        while before is None or (is_shared and before != self.signatures):
            before = dict(self.signatures)
            fixpoint.solve(self)
        return self

    def breaches(self) -> list[Breach]:
        is_open = self.flows.judge.is_open()
        judge = Judge(self.program, self.book, self.matching, self.records, self.summary)
        return judge.breaches(is_open=is_open)

    @property
    def held(self) -> dict[Body, dict[int, tuple[int, int]]]:
        """Before each instruction but a move or a jump: the conditions that surely hold, and those
        that do if they did at the method's start."""
        return {
            body: {at: (world(each, 0), world(each, 1)) for at, each in record.held.items()}
            for body, record in self.records.items()
        }

    def summary(self, provider: Provider) -> Summary:
        return self.signatures[provider].summary

    def assumed(self, cls: Class, number: int) -> Summary:
        """What a class claims of one of its symbols."""
        if use := self.program.references[cls].fields.get(number):
            return Summary(*self.matching.of_field(use))
        return reduce(self.join, map(self.signatures.__getitem__, self.links[cls][number])).summary

    def initial(self, provider: Provider) -> Signature:
        match provider:
            case graph.Published(member=Member(access=access)) if access & ACC_ABSTRACT:
                return PLAIN
            case graph.Published(library=library) if library not in self.published:
                return Signature(Summary(kills=self.book.killable))
            case graph.Published(library=library, where=int(position)):
                summary = self.published[library].methods.get(position, Summary())
                return Signature(summary._replace(may=0, must=0), CONDITIONS)
            case graph.Unknown():
                return PLAIN
            case Body() | Link():
                return BOTTOM
        return PLAIN

    def solve(self, body: Body) -> Signature:
        rules = MethodRules(self.setting(body))
        walk(rules)
        self.records[body] = rules.record
        return summaries.signature_of(rules, self.logic)

    def join(self, first: Signature, second: Signature) -> Signature:
        return summaries.join(self.logic, first, second)

    def adapt(self, link: Link, implementation: Implementation, signature: Signature) -> Signature:
        """Rule [access-unseen]. A lambda's target is judged as an entry, and gives nothing."""
        if not implementation.wrapping:
            return signature
        return signature if isinstance(implementation.provider, graph.Published) else PLAIN

    def finish(self, link: Link, joined: Signature) -> Signature:
        may, must = self.matching.of_call(link, self._passes_on)
        summary = joined.summary
        # In a recursion, a callee that is not solved yet has shown nothing so far.
        if joined is not BOTTOM and not any(map(self._is_unsolved, link.implementations)):
            summary = joined.trimmed(joined.shown & CONDITIONS)
        return Signature(summary._replace(may=may, must=must), joined.shown)

    def assumption(self, assumed: Assumed) -> Signature:
        part = self.published.get(assumed.library)
        found = part.assumptions.get(assumed.claim.symbol) if part and assumed.claim else None
        return Signature(found or Summary())

    def covers(self, assumption: Signature, signature: Signature) -> bool:
        return summaries.covers(self.logic, assumption.summary, signature.summary)

    def _is_unsolved(self, implementation: Implementation) -> bool:
        return self.signatures[implementation.provider] is BOTTOM

    def _passes_on(self, provider: Provider) -> bool:
        return bool(self.logic.learn(self.summary(provider).result, False) & VERDICT)

    def _setting(self, body: Body) -> Setting:
        cls, facts = body.method.owner, self.flows.methods[body]
        offsets = [frame.offset for frame in facts.proof.frames]
        live = live_locals(body.routine, {*offsets, *body.routine.targets})
        has_flags = any(each.does is Does.SETS_FLAG for each in self.book.entries)
        slots = _number_slots(body.method)[:_MOST_OWED] if has_flags else ()
        links = self.program.references[cls].links
        never_returns = {
            number
            for number, _ in body.links
            if number in links and nodes.R not in dict(self.flows.signatures[links[number]].rows)
        }
        return Setting(
            body,
            self.book,
            self.matching,
            self._logic(2 + len(slots)),
            slots,
            {offset: live[offset] for offset in offsets},
            facts.on_this,
            partial(self.assumed, cls),
            never_returns,
        )


def _number_slots(method: Member) -> tuple[int, ...]:
    """Of the parameters that may be what a setter stores, booleans first."""
    slot, slots = int(not method.is_static), []
    for each in method.type.parameters:
        if str(each) in ("boolean", "byte", "short", "int"):
            slots.append((str(each) != "boolean", slot))
        slot += each.size
    return tuple(slot for _, slot in sorted(slots))
