"""Which node holds each secret: the families of secret nodes, and the labels of fields."""

from __future__ import annotations

from collections.abc import Mapping

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.section.model import Certificate, FieldLabel
from ifverifier.analyses.flow.signature import Signature
from ifverifier.policy import FieldKey
from ifverifier.program.access import ACC_STATIC
from ifverifier.program.hierarchy import Class
from ifverifier.program.symbols import Key
from ifverifier.prover.link.program import Program

Readers = Mapping[FieldKey, str]
"""The text of the family of each field whose domain shares, or is shared with."""


class Secrets:
    """The table of families is complete once this is built: private nodes are numbered after it."""

    def __init__(
        self,
        program: Program,
        published: Mapping[Class, Certificate],
        labels: Mapping[FieldKey, Label],
        readers: Readers,
    ) -> None:
        self.domains, self._published, self.chosen = program.domains, published, readers
        self.families: list[Family] = []
        self._nodes: dict[Family, int] = {}
        self.readers = {reader for _, reader in program.rules.shares}
        """The domains that some other is known to share with."""
        for name in self.domains.names:
            self.node(Family.of(name))
            self.node(Family.of(name, FamilyKind.CODE))
        for certificate in published.values():
            for family in certificate.families:
                self.node(family)
                self.readers.update(family.readers[1:])
        self.owners: dict[FieldKey, str | None] = {}
        self._labels: dict[tuple[Class, Key], FieldLabel] = {}
        for cls in program.classes:
            for key, position in cls.fields.items():
                if cls in published:
                    self._adopt(cls, key, published[cls].labels[position])
                elif label := labels.get((cls.name, *key)):
                    self._labels[cls, key] = FieldLabel(label, self._family(cls, key, readers))

    def node(self, family: Family) -> int:
        if family.kind is FamilyKind.OTHER:
            return self.node(family._replace(kind=FamilyKind.OWN)) + 1
        if family not in self._nodes:
            self._nodes[family] = nodes.FIRST_FAMILY + len(self.families)
            self.families.append(family)
            if family.kind is FamilyKind.OWN:
                self.families.append(family._replace(kind=FamilyKind.OTHER))
        return self._nodes[family]

    def family(self, node: int, domain: str | None) -> Family:
        """The label of a secret node, in the code of a domain."""
        if node < nodes.FIRST_FAMILY:
            return Family.of(domain)
        family = self.families[node - nodes.FIRST_FAMILY]
        return family if family.text else Family.of(domain, family.kind)

    def label(self, declaring: Class | None, key: Key, domain: str | None) -> FieldLabel:
        """Rule [field-label]. A field's label as the code of a domain sees it."""
        label = self._labels.get((declaring, key), FieldLabel()) if declaring else FieldLabel()
        if domain is not None and label.family == self._nodes[Family.of(domain)]:
            return FieldLabel(label.label)
        return label

    def has_strict_secret(self, cls: Class) -> bool:
        families = (self._labels.get((cls, key), FieldLabel()).family for key in cls.fields)
        return any(self.family(node, None).kind is FamilyKind.OWN for node in families)

    def has_ownerless_secret(self, cls: Class) -> bool:
        labels = (self._labels[cls, key] for key in cls.fields if (cls, key) in self._labels)
        return any(not self.family(label.family, self.domains.of(cls)).text for label in labels)

    def has_secret_fields(self) -> bool:
        return bool(self._labels)

    def imported(self, cls: Class, signature: Signature) -> Signature:
        """A signature from a published certificate, with this table's nodes."""
        families = self._published[cls].families
        first = nodes.FIRST_FAMILY
        return signature.with_nodes(lambda n: n if n < first else self.node(families[n - first]))

    def translated(self, signature: Signature, source: str | None, target: str | None) -> Signature:
        """A signature of one domain's code, as another's sees it. A library names a domain's
        secrets by their family, where the domain's own code has its plain secret nodes."""
        if source is None and target is None:
            return signature
        theirs = None if source in (None, target) else self._nodes[Family.of(source)]
        ours = None if target is None else self._nodes[Family.of(target)]

        if theirs is None and not signature.names(nodes.FIRST_FAMILY):
            return signature

        def name(node: int) -> int:
            if node < nodes.FIRST_FAMILY:
                return theirs if theirs and nodes.is_secret(node) else node
            return nodes.SEC if node == ours else node

        return signature.with_nodes(name)

    def _adopt(self, cls: Class, key: Key, label: FieldLabel) -> None:
        certificate = self._published[cls]
        if label.family:
            family = certificate.families[label.family - nodes.FIRST_FAMILY]
            self._labels[cls, key] = FieldLabel(label.label, self.node(family))
        elif label.label:
            own = 0 if certificate.domain is None else self.node(Family.of(certificate.domain))
            self._labels[cls, key] = FieldLabel(label.label, own)

    def _family(self, cls: Class, key: Key, readers: Readers) -> int:
        field = (cls.name, *key)
        owner = self.owners[field] = self.domains.owner(cls)
        is_static = cls.field_access(key) & ACC_STATIC
        kind = FamilyKind.OWN if self.domains.is_strict(cls) and not is_static else FamilyKind.PLAIN
        family = Family(kind, readers.get(field, Family.of(owner).text))
        return 0 if family == Family.of(None) else self.node(family)
