"""One method's heap while it is being solved.

A *node* stands for some objects, and its *row* is the join of all that the method writes to them.
A visible node's row goes into the signature. A private node holds objects that never leave.
"""

from __future__ import annotations

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.nodes import DATA, FIRST_FAMILY, FIRST_PARAMETER, IS_DEEP, POINTS, SEC
from ifverifier.analyses.flow.rules.method import MethodFacts
from ifverifier.analyses.ranges.format import View
from ifverifier.analyses.ranges.marks import Views
from ifverifier.certificate.format import Type

CATCH = 1 << 16
"""Stands, among the offsets that make objects, for the exceptions that handlers catch."""

_SECRET_PART = {
    nodes.STATIC: nodes.STATIC_SECRET,
    nodes.IO: nodes.IO_SECRET,
    nodes.STATIC_SECRET: nodes.STATIC_SECRET,
    nodes.IO_SECRET: nodes.IO_SECRET,
}


class Heap:
    """Each place that makes objects has a private node of its own, unless the method's
    placement says otherwise."""

    def __init__(self, method: MethodFacts) -> None:
        secrets, domain = method.secrets, method.body.domain
        self.method, self.families = method, secrets.families
        self.parameters_end = nodes.value_node(method.arity)
        self.first_private = (
            FIRST_FAMILY + len(self.families) if self.families else self.parameters_end
        )
        self.end = self.first_private + len(method.body.routine.instructions) + 1
        self.pointers = POINTS & nodes.span(1, self.end)
        self.private = POINTS & nodes.span(self.first_private, self.end)
        self.riders = 0
        """Bits above all the nodes, which stay with a value that is loaded through a reference. The
        analysis itself has none."""
        self.rows: dict[int, int] = {}
        self.sites: dict[int, int] = {}
        self._shared: dict[int, int] = {}
        self.private_count = 0
        self._read = 0
        self._stale = False
        self._code = 0
        if self.families and domain is not None:
            self._code = secrets.node(Family.of(domain, FamilyKind.CODE))
            self._family_data = DATA & nodes.span(FIRST_FAMILY, self.first_private)

    def take_stale(self) -> bool:
        """Whether a row has grown since it was read, so that the method must be walked again."""
        stale, self._read, self._stale = self._stale, 0, False
        return stale

    def place(self, offset: int) -> int:
        """Rule [placement]. A pointer to the node for the objects that are made at an offset."""
        node = self.sites.get(offset)
        if node is None:
            node = self.method.placement.get(offset)
            if node is None or node < 0:
                key = offset if node is None else node
                if key not in self._shared:
                    self._shared[key] = self.first_private + self.private_count
                    self.private_count += 1
                node = self._shared[key]
            self.sites[offset] = node
            self.allow(node)
        return 4 << 3 * node

    def allow(self, node: int) -> None:
        """Some nodes may hold a new object only if the signature tells the caller so."""
        if node in (nodes.RESULT, nodes.THROWN) or FIRST_PARAMETER <= node < self.parameters_end:
            self.rows[node] = self.rows.get(node, 0) | 4 << 3 * node

    def load(self, reference: int) -> int:
        """Rule [load-from-node]. A visible node stands for its own contents, whatever they are. A
        private one holds only what its row says."""
        pointers = reference & self.pointers
        private = pointers & self.private
        pointers ^= private
        value = pointers | pointers >> 1 | pointers >> 2
        self._read |= private
        while private:
            bit = private.bit_length() - 1
            private ^= 1 << bit
            value |= self.rows.get(bit // 3, 0)
        return value

    def reach(self, value: int) -> int:
        """The value, and everything that can be loaded through it in any number of steps."""
        done = 0
        while new := value & self.pointers ^ done:
            done |= new
            value |= self.load(new)
            if not new & self.private:
                break
        return value

    def secret_nodes(self) -> int:
        """Every bit of each."""
        families = nodes.span(FIRST_FAMILY, self.first_private) if self.families else 0
        return nodes.secret_bits(self.method.arity) | families

    def to_secret(self, reference: int) -> int:
        """A pointer to the secret parts of the objects that a reference may point to."""
        secret = reference & self.riders & POINTS
        for node, _ in nodes.entries(reference & self.pointers):
            if FIRST_PARAMETER <= node < self.parameters_end:
                secret |= 4 << 3 * (node + 2 - (node - FIRST_PARAMETER) % 3)
            else:
                secret |= 4 << 3 * _SECRET_PART.get(node, SEC)
        return secret

    def secret_part(self, reached: int) -> int:
        """A private object's is empty if this method writes no secret part."""
        secret = self.to_secret(reached) | reached & self.riders
        if reached & self.pointers == reached & self.private and not self.families:
            self._read |= 4 << 3 * SEC
            if SEC not in self.rows:
                return secret
        return self.reach(secret)

    def typed(self, value: int, kind: Type) -> int:
        """Rule [immutable-values]. What is used as a number or a string holds its data itself."""
        if not value & self.pointers:
            return value & DATA
        if kind is Type.VALUE:
            return self.reach(value) & DATA
        return value | IS_DEEP if kind is Type.DEEP else (value | IS_DEEP) ^ IS_DEEP

    def read_through(self, views: Views, cells: int) -> int:
        """Rule [mark]. `cells` is what a read of an array gives by its label."""
        if views.read is View.SHOWN:
            return nodes.explicit(nodes.STATIC) | cells & self.riders
        return cells | nodes.explicit(views.node or SEC) * (views.read is View.HIDDEN)

    def written_through(self, views: Views, array: int) -> int:
        if views.write is View.NATURAL:
            return array
        node = nodes.STATIC if views.write is View.SHOWN else views.node or SEC
        return array & ~self.pointers | nodes.pointer(node)

    def flow(self, target: int, value: int) -> None:
        """Adds to one visible row."""
        self.rows[target] = self.rows.get(target, 0) | value

    def store(self, reference: int, value: int) -> None:
        """Rule [store-in-row]. Adds to the row of every node that the reference may point into."""
        pointers, rows = reference & self.pointers, self.rows
        if value & IS_DEEP:
            value ^= IS_DEEP
        while pointers:
            bit = pointers.bit_length() - 1
            pointers ^= 1 << bit
            old = rows.get(bit // 3)
            new = rows[bit // 3] = (old or 0) | value
            if new != old and self._read >> bit & 1:
                self._stale = True

    def is_this(self, reference: int) -> bool:
        this = nodes.pointer(nodes.public_node(0))
        return self.method.has_this and reference & (self.pointers | IS_DEEP) == this

    def is_own(self, node: int) -> bool:
        return node >= FIRST_FAMILY and self.families[node - FIRST_FAMILY].kind is FamilyKind.OWN

    def handle(self, value: int) -> None:
        """Rule [code-sees]. The domain's code sees this value, so it must be allowed to read it."""
        if self._code and value & self._family_data:
            self.flow(self._code, value & (self._family_data | self.riders & DATA))
