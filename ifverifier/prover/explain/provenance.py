"""Finds which secrets go through each release, and which are made keys or PINs.

A proof joins all secrets in a few nodes. So the program is solved once more, with a node of its own
for each secret and each release. An entry's row for a release's node then lists what it lets out,
through any number of calls and branches. No verdict rests on this.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.analyses.flow.nodes import DATA, POINTS
from ifverifier.analyses.flow.rules import adapt
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.section.model import Certificate, FieldLabel
from ifverifier.analyses.flow.signature import HANDLES_SECRETS, Signature
from ifverifier.analyses.ranges.format import Index, View
from ifverifier.analyses.ranges.marks import Marks
from ifverifier.certificate.format import HOST, Role
from ifverifier.policy import FieldKey, Release
from ifverifier.program.names import java_name
from ifverifier.prover.explain.holes import Holes
from ifverifier.prover.explain.wording import material_name
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Contract, Implementation, Link, Provider
from ifverifier.prover.link.program import Program
from ifverifier.prover.link.roles import OBSERVED
from ifverifier.prover.link.sites import released_calls, released_reads
from ifverifier.prover.ranges.marking import Marking, name_of
from ifverifier.prover.ranges.states import Site
from ifverifier.prover.solve import fixpoint
from ifverifier.prover.solve.components import components

UNNAMED = "other secrets"
"""Those of a library or a RIFL port, whatever native code reads, and any past `_MOST_NAMED`."""
_MOST_NAMED = 200
"""Each node makes every value longer."""
_MOST_BUFFERS = 64
_KEYED, _OTHER_BUFFERS = object(), object()


class Provenance(Flows):
    def __init__(
        self,
        program: Program,
        certificates: Mapping[str, Certificate],
        labels: Mapping[FieldKey, Label],
        holes: Holes,
    ) -> None:
        """It changes the program, which no other analysis may use. `holes` are the proof's."""
        super().__init__(program, certificates, labels, {}, HOST)
        self._nodes_of: dict[Hashable, int] = {}
        self._names: dict[int, str] = {}
        self._at_call: dict[Link, list[Release]] = {}
        self._sources: set[Link] = set()
        self._deferred: set[Provider] = {body for body in program.bodies if body.released}
        """Released here by each caller instead, which must see what the method gives."""
        self._rows: dict[int, int] = defaultdict(int)
        self._buffers: set[int] = set()
        """The nodes of holes, through which named secrets pass."""
        self._material: dict[Link, tuple[int, int]] = {}
        """The calls that give key material, each with its row and the secret's node."""
        for each in (_KEYED, *program.rules.releases):
            self._add_node(each)
        for body in program.bodies:
            body.released = False
            self._name_secrets(body)
            self._part_calls(body)
        if holes.marking:
            self._mark(holes.marking)
            self._name_material(holes)
        fixpoint.solve(self)
        for provider in dict.fromkeys(entry.provider for entry in self.judge.judged()):
            signature = self.signatures[provider]
            if provider in self._deferred:
                signature = self._noted(signature, signature, self._everywhere(provider))
            for target, value in signature.rows:
                self._rows[target] |= value

    def through(self, release: Release) -> list[str]:
        return self._behind(self._rows[self._nodes_of[release]])

    def through_read(self, release: Release) -> list[str]:
        """All that is ever put in the field counts, since an array is released for good."""
        value = 0
        for body in self.program.bodies:
            for rule, offset in released_reads(body, self.program.roles):
                if rule == release and (node := self.methods[body].labels[offset].family):
                    value |= nodes.explicit(node)
        return self._behind(value)

    def keyed(self) -> list[str]:
        """The secrets that decide what some key or PIN is set to."""
        return self._behind(self._rows[self._nodes_of[_KEYED]])

    def _behind(self, value: int) -> list[str]:
        """The secrets in a value, those that are written to them, and their aliases."""
        counted = nodes.EXPLICIT if self.program.rules.level is Level.EXPLICIT else DATA
        found = dict.fromkeys(node for node, _ in nodes.entries(value & counted))
        followed = self._names.keys() | self._buffers
        reached = [node for node in found if node in followed]
        for node in reached:
            joined = {each for each, _ in nodes.entries(self._rows[node] & (counted | POINTS))}
            joined.update(each for each in self._names if self._rows[each] & nodes.pointer(node))
            reached += (joined & followed).difference(reached)
            if node in self._buffers:
                found |= dict.fromkeys(joined)
        named, unnamed = self._names.keys() & reached, found.keys() - self._buffers
        if not named and self.judge.has_secrets and any(map(nodes.is_secret, unnamed)):
            return [UNNAMED]
        return sorted(self._names[node] for node in named)

    # Before it is solved

    def _add_node(self, meaning: Hashable) -> int:
        if meaning not in self._nodes_of:
            family = Family(FamilyKind.PLAIN, str(len(self._nodes_of)))
            self._nodes_of[meaning] = self.secrets.node(family)
        return self._nodes_of[meaning]

    def _add_secret(self, name: str) -> int:
        if name not in self._nodes_of and len(self._names) >= _MOST_NAMED:
            name = UNNAMED
        self._names[self._add_node(name)] = name
        return self._nodes_of[name]

    def _name_secrets(self, body: Body) -> None:
        labels = self.methods[body].labels
        for offset, use in body.fields.items():
            if use.key and (label := labels[offset].label):
                name = f"{java_name(use.key[0])}.{use.key[1]}"
                labels[offset] = FieldLabel(label, self._add_secret(name))
        for link in (call.link for call in body.calls.values() if call.link):
            contracts = (self.signatures[each.provider] for each in link.implementations)
            is_giving = any(each.flags & HANDLES_SECRETS for each in contracts)
            if is_giving or self._stated_roles(link) & Role.SOURCE:
                self._add_secret(link.name)

    def _part_calls(self, body: Body) -> None:
        """Gives each released call a link of its own, to tell the releases of one method apart."""
        by_offset: dict[int, list[Release]] = defaultdict(list)
        for release, offset in released_calls(body, self.program.roles):
            by_offset[offset].append(release)
        sources = {each.method.name for each in self.program.roles.sources_in(body.method)}
        for offset, releases in by_offset.items():
            link = body.calls[offset].link
            assert link is not None and link.resolved is not None
            body.assume_at(offset, link := link.copy())
            self._at_call[link] = releases
            if link.resolved and link.resolved.name in sources:
                self._sources.add(link)
                self._add_secret(link.name)

    def _mark(self, marking: Marking) -> None:
        """Gives each hidden read one node with the writes that it may see."""
        bodies = {name_of(body.method): body for body in self.methods}
        near: dict[Site, list[Site]] = defaultdict(list)
        for read, writes in marking.dirty.items():
            near[read] += writes
            for write in writes:
                near[write].append(read)
        groups = components(list(near), near.__getitem__)
        joined = {site: group[0] for group in groups for site in group}
        for body, own in marking.marks.items():
            marks = {}
            for offset, each in own.items():
                operands = list(each.operands)
                for slot, views in enumerate(operands):
                    if View.HIDDEN in (views.read, views.write):
                        site = Site(body, offset, slot)
                        node = self._add_buffer(joined.get(site, site))
                        operands[slot] = views._replace(node=node)
                marks[offset] = Marks(each.safe, tuple(operands))
            self.methods[bodies[name_of(body.method)]].marks = marks

    def _add_buffer(self, site: Site) -> int:
        is_spare = site in self._nodes_of or len(self._buffers) < _MOST_BUFFERS
        self._buffers.add(node := self._add_node(site if is_spare else _OTHER_BUFFERS))
        return node

    def _name_material(self, holes: Holes) -> None:
        bodies = {name_of(body.method): body for body in self.methods}
        for spot, material in holes.material.items():
            body, offset = bodies[name_of(spot[0].method)], spot[1]
            node = self._add_secret(material_name(spot, material))
            call, marks = body.calls.get(offset), self.methods[body].marks
            if call is None or (link := call.link) is None:
                drawn = (material.slot,) if material.is_source else ()
                keyed = None if material.is_source else material.slot
                own = marks[offset]._replace(drawn=drawn, keyed=keyed, secret=node)
                self.methods[body].marks = {**marks, offset: own}
                continue
            if link not in self._at_call:  # Such a one is this call's alone already.
                body.assume_at(offset, link := link.copy())
            is_result = material.slot == Index.RESULT
            self._material[link] = nodes.R if is_result else nodes.public_node(material.slot), node

    def _stated_roles(self, link: Link) -> int:
        """A released call's link has none, though what they give is just what it releases."""
        roles = link.roles | Role.SOURCE * (link in self._sources)
        if link.named and link.resolved and self.program.roles.matter:
            roles |= self.program.roles.standing(link.named, link.resolved.key).roles & OBSERVED
        return roles

    # While it is solved

    def settled(self, body: Body) -> None:
        """No proof is wanted."""

    def adapt(self, link: Link, implementation: Implementation, signature: Signature) -> Signature:
        provider = implementation.provider
        if isinstance(provider, Contract):
            if signature.flags & HANDLES_SECRETS:
                signature = self._from(link, signature)
            if sets_key(link, self.program) and (set_to := signature.row(nodes.secret_node(0))):
                signature = signature.adding(self._nodes_of[_KEYED], set_to & DATA)
        if link in self._material:
            row, node = self._material[link]
            signature = signature.adding(row, nodes.explicit(node))
        releases = self._at_call.get(link, []) if implementation.released else []
        releases = [*releases, *self._everywhere(provider)]
        adapted = super().adapt(link, implementation, signature)
        if not releases:
            return adapted
        plain = super().adapt(link, implementation._replace(released=False), signature)
        plain = self.finish(replace(link, roles=self._stated_roles(link)), plain)
        if provider in self._deferred:
            return self._noted(adapted.released(), plain, releases)
        return self._noted(adapted, plain, releases, came_released=not implementation.released)

    def finish(self, link: Link, joined: Signature) -> Signature:
        signature = adapt.finished(link, joined)
        return self._from(link, signature) if link.roles & Role.SOURCE else signature

    def _everywhere(self, provider: Provider) -> list[Release]:
        member = provider.member
        if member is None or not self.program.roles.is_released(member):
            return []
        return list(self.program.roles.releases(member.owner, member, None))

    def _from(self, link: Link, signature: Signature) -> Signature:
        """What a key's method or a source takes from an unnamed secret is named after the call."""
        node = self._nodes_of.get(link.name, nodes.SEC)
        for target, value in signature.rows if node != nodes.SEC else ():
            read = [
                n for n, _ in nodes.entries(value) if nodes.is_secret(n) and n < nodes.FIRST_FAMILY
            ]
            if read and not nodes.is_secret(target):
                signature = signature.adding(target, nodes.explicit(node))
        return signature

    def _noted(
        self,
        signature: Signature,
        plain: Signature,
        releases: list[Release],
        came_released: bool = False,
    ) -> Signature:
        """Adds what `plain` gives to public places to each release's row. What it leaves an alias
        to is not released. Native code and a proved library's come released, with all that in the
        row of `IO^s`."""
        given = plain.row(nodes.IO_SECRET) or 0 if came_released else 0
        for target, value in plain.rows:
            if not nodes.is_secret(target):
                given |= value & DATA & ~(((value & POINTS) >> 2) * 3)
        for release in releases:
            signature = signature.adding(self._nodes_of[release], given)
        return signature


def sets_key(link: Link, program: Program) -> bool:
    """Whether the call is to a key or a PIN, whose secret part it may then set."""
    is_key = program.hierarchy.platform.is_key
    return link.named is not None and any(is_key(each.name) for each in link.named.supertypes)
