"""The signatures that a call applies: its link's, and those of what the platform calls back."""

from ifverifier.analyses.flow.nodes import EX, FAULT, R
from ifverifier.analyses.flow.rules.calls import plan_of
from ifverifier.analyses.flow.rules.method import Exits
from ifverifier.analyses.flow.signature import Group, Signature
from ifverifier.program.hierarchy import Class
from ifverifier.prover.link.body import Body, Call
from ifverifier.prover.link.graph import Link
from ifverifier.prover.link.linker import Linker
from ifverifier.prover.solve.interface import Signatures


class Callees:
    def __init__(self, linker: Linker, signatures: Signatures[Signature]) -> None:
        self._linker, self.signatures = linker, signatures
        self.used: dict[Class, dict[int, Link]] = {}
        """The groups of callbacks that each class's proofs rely on."""

    def callbacks(self, link: Link, caller: Body) -> list[Link]:
        """Rule [callback]. An override that is called back may itself lead to more callbacks."""
        groups, links = self.signatures[link].callbacks, {}
        while missing := [g for g in range(len(Group)) if groups >> g & 1 and g not in links]:
            for group in missing:
                links[group] = self._linker.callback(group, caller.domain)
                self.used.setdefault(caller.method.owner, {})[group] = links[group]
                groups |= self.signatures[links[group]].callbacks
        return list(links.values())

    def exits(self, call: Call, caller: Body) -> Exits:
        """Apart from what the receiver, and an initialiser, may add."""
        if call.link is None:
            return Exits(True, True, False)
        signature = self.signatures[call.link]
        rows = plan_of(signature).rows
        throws, faults = EX in rows, FAULT in rows
        for link in self.callbacks(call.link, caller) if signature.callbacks else ():
            throws |= self.signatures[link].row(EX) is not None
            faults |= self.signatures[link].row(FAULT) is not None
        return Exits(R in rows, throws, faults)
