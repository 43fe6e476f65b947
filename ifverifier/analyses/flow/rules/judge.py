"""Holds the signatures of the entries to the policy."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.depth import depth_of
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.lattice import Level
from ifverifier.analyses.flow.rules.secrets import Secrets
from ifverifier.analyses.flow.signature import HANDLES_SECRETS, OPEN, Signature
from ifverifier.certificate.format import Type
from ifverifier.program.flags import Is
from ifverifier.prover.link.entries import Called, Entry, Manner
from ifverifier.prover.link.program import Program
from ifverifier.prover.solve.interface import Signatures


class Leak(NamedTuple):
    """The bits of one row of an entry's signature that break the policy."""

    entry: Entry
    target: int
    bits: int


def _is_outcome(target: int) -> bool:
    return target < 0 or target in (nodes.RESULT, nodes.THROWN)


def goes_to_caller(target: int) -> bool:
    return nodes.value_node(1) <= target < nodes.FIRST_FAMILY or _is_outcome(target)


class Judge:
    def __init__(
        self, program: Program, secrets: Secrets, signatures: Signatures[Signature]
    ) -> None:
        self._program, self._secrets, self._signatures = program, secrets, signatures
        self.misfits: dict[Entry, None] = {}
        """The overrides that do more than a proved library assumed."""

    @cached_property
    def has_secrets(self) -> bool:
        program = self._program
        contracts = (member.contract for member in program.linker.contracts if member.contract)
        handled = any(contract.flags & HANDLES_SECRETS for contract in contracts)
        return handled or self._secrets.has_secret_fields() or program.roles.has_sources

    @property
    def exposes_keys(self) -> bool:
        """Whether a key or a PIN may be read where no contract keeps what it holds secret."""
        own = any(cls.flags & (Is.KEY | Is.LOOSE) for cls in self._program.classes)
        return own or bool(self._program.linker.uncontracted)

    def is_open(self) -> bool:
        """Rule [open-world]. Whether the outside can call any lambda, and any override of a
        platform method. It can once it is called itself, or is handed an object by an entry. So
        can a lambda's callbacks and, on a card, another applet."""
        program, signatures = self._program, self._signatures
        entries = program.entries
        hands_out = (_hands_out(each, signatures[each.provider]) for each in entries.called)
        if not program.roles.named_only and any(hands_out):
            return True
        entered = (signatures[each.provider] for each in entries.always)
        if any(each.flags & OPEN or each.callbacks for each in entered):
            return True
        is_card = any(cls.flags & (Is.APPLET | Is.SHAREABLE) for cls in program.classes)
        return is_card and entries.has_loose

    def judged(self) -> list[Entry]:
        entries = self._program.entries
        judged = entries.always | entries.overrides if self.is_open() else entries.always
        return list(judged | self.misfits)

    def leaks(self) -> Iterator[Leak]:
        for entry in self.judged() if self.has_secrets else ():
            for target, value in self._signatures[entry.provider].rows:
                bits = sum(
                    bits << 3 * node
                    for node, bits in nodes.entries(value)
                    if self.offends(entry, target, node, bits)
                )
                if bits:
                    yield Leak(entry, target, bits)

    def offends(self, entry: Entry, target: int, node: int, bits: int) -> bool:
        """Rule [leak], for one node in one row: a secret may not reach a public place, and a secret
        place may not point into a public one, through which it could be read."""
        level = Level.IMPLICIT if bits == 1 else Level.EXPLICIT
        if target == nodes.FAULT:
            level = Level.IMPLICIT if entry.manner is Manner.MAY_BE_CAUGHT else Level.FAULTS
        unseen = self._program.roles.named_only and entry.manner is not Manner.MAY_BE_CAUGHT
        if level > self._program.rules.level or (unseen and _is_outcome(target)):
            return False
        if not nodes.is_secret(node):
            return bits == 7 and (nodes.is_secret(target) or (unseen and _is_outcome(node)))
        if nodes.is_secret(target):
            return not self._may_flow(entry, target, node, bits == 7)
        # Rule [shared-result]: the caller of a Shareable method is checked too.
        is_shared = len(self._secrets.family(node, None).readers) > 1
        return not (entry.manner is Manner.SHARED and is_shared and goes_to_caller(target))

    def _may_flow(self, entry: Entry, target: int, source: int, shared: bool) -> bool:
        """Rule [family], between two secret places. `shared` says that they would share an object.
        A secret may go only where no more domains can read it, or release it."""
        domains = self._program.domains
        domain = domains.of(entry.owner)
        to, of = self._secrets.family(target, domain), self._secrets.family(source, domain)
        if of.kind is FamilyKind.OWN and target == source:
            return True
        if shared and to.kind is not FamilyKind.PLAIN:
            return False
        only_sees = to.kind is FamilyKind.CODE or target == nodes.IO_SECRET
        if of.kind is not FamilyKind.PLAIN and (shared or not only_sees):
            return False
        if not (to.text and of.text):
            is_base = entry.owner.flags & Is.APPLET and entry.manner is not Manner.MAY_BE_CAUGHT
            return to.text == of.text or bool(len(domains.names) < 2 and (to.text or is_base))
        return to.text == of.text or (not shared and _within(to, of))


def _hands_out(entry: Called, signature: Signature) -> bool:
    """Rule [handed-out]. Whether it may return an object, or put one in an argument."""
    returns_object = depth_of(entry.result) is Type.DEEP
    arguments = range(nodes.public_node(entry.has_this), nodes.FIRST_FAMILY, 3)
    return any(
        value & nodes.POINTS
        and (target in arguments or (target == nodes.RESULT and returns_object))
        for target, value in signature.rows
    )


def _within(inner: Family, outer: Family) -> bool:
    may_release = inner.kind is FamilyKind.CODE or inner.releasers <= outer.releasers
    return may_release and set(inner.readers) <= set(outer.readers)
