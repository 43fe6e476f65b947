"""Who owns each secret: domains, the families of secret nodes, and the labels of fields."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.section.model import Certificate, FieldLabel
from ifverifier.analyses.flow.signature import Signature
from ifverifier.containers.classfile import ACC_STATIC, Tag
from ifverifier.policy import FieldKey, Rules
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Key

Readers = Mapping[FieldKey, str]
"""The text of the family of each field whose domain shares, or is shared with."""


def package(name: str) -> str:
    return name[: name.rfind("/") + 1]


class Domains:
    """The table of families is complete once this is built: private nodes are numbered after it."""

    def __init__(
        self,
        classes: Iterable[Class],
        published: Mapping[Class, Certificate],
        rules: Rules,
        labels: Mapping[FieldKey, Label],
        readers: Readers,
    ) -> None:
        self._classes, self._published, self._rules = list(classes), published, rules
        self.families: list[Family] = []
        self._nodes: dict[Family, int] = {}
        self.sharing = {name for pair in rules.shares for name in pair}
        self.readers = {reader for _, reader in rules.shares}
        """The domains that some other is known to share with."""
        self._packages = self.sharing | {
            package(cls.name)
            for cls in self._classes
            if cls.flags & (Is.APPLET | Is.SHAREABLE) and not cls.flags & Is.ABSTRACT
        }
        self._domains = {cls: self._find_domain(cls) for cls in self._classes}
        self.names = sorted({name for name in self._domains.values() if name is not None})
        for name in self.names:
            self.node(Family.of(name))
            self.node(Family.of(name, FamilyKind.CODE))
        for certificate in published.values():
            for family in certificate.families:
                self.node(family)
                self.readers.update(family.readers[1:])
        self._users: dict[Class, str] | None = None
        self.owners: dict[FieldKey, str | None] = {}
        self._labels: dict[tuple[Class, Key], FieldLabel] = {}
        for cls in self._classes:
            for key, position in cls.fields.items():
                if cls in published:
                    self._adopt(cls, key, published[cls].labels[position])
                elif label := labels.get((cls.name, *key)):
                    self._labels[cls, key] = FieldLabel(label, self._family(cls, key, readers))

    def of(self, cls: Class) -> str | None:
        return self._domains.get(cls)

    def is_strict(self, cls: Class) -> bool:
        return cls.name in self._rules.strict or package(cls.name) in self._rules.strict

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
        """A field's label as the code of a domain sees it."""
        label = self._labels.get((declaring, key), FieldLabel()) if declaring else FieldLabel()
        if domain is not None and label.family == self._nodes[Family.of(domain)]:
            return FieldLabel(label.label)
        return label

    def has_strict_secret(self, cls: Class) -> bool:
        families = (self._labels.get((cls, key), FieldLabel()).family for key in cls.fields)
        return any(self.family(node, None).kind is FamilyKind.OWN for node in families)

    def has_ownerless_secret(self, cls: Class) -> bool:
        labels = (self._labels[cls, key] for key in cls.fields if (cls, key) in self._labels)
        return any(not self.family(label.family, self.of(cls)).text for label in labels)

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

    def _find_domain(self, cls: Class) -> str | None:
        if cls in self._published:
            return self._published[cls].domain
        if cls.name in self.sharing:
            return cls.name
        return package(cls.name) if package(cls.name) in self._packages else None

    def _adopt(self, cls: Class, key: Key, label: FieldLabel) -> None:
        certificate = self._published[cls]
        if label.family:
            family = certificate.families[label.family - nodes.FIRST_FAMILY]
            self._labels[cls, key] = FieldLabel(label.label, self.node(family))
        elif label.label:
            own = 0 if certificate.domain is None else self.node(Family.of(certificate.domain))
            self._labels[cls, key] = FieldLabel(label.label, own)

    def _family(self, cls: Class, key: Key, readers: Readers) -> int:
        assert cls.file is not None
        field = (cls.name, *key)
        owner = self.owners[field] = self._owner(cls)
        is_static = cls.file.fields[cls.fields[key]].access & ACC_STATIC
        kind = FamilyKind.OWN if self.is_strict(cls) and not is_static else FamilyKind.PLAIN
        family = Family(kind, readers.get(field, Family.of(owner).text))
        return 0 if family == Family.of(None) else self.node(family)

    def _owner(self, cls: Class) -> str | None:
        """A library's secrets belong to the domain that refers to it most directly."""
        if self._domains[cls] is not None or not self.names:
            return self._domains[cls]
        if self._users is None:
            by_name = {each.name: each for each in self._classes}
            self._users = {each: name for each, name in self._domains.items() if name is not None}
            queue = list(self._users)
            for user in queue:
                for used in filter(None, map(by_name.get, referenced(user))):
                    if used not in self._users:
                        self._users[used] = self._users[user]
                        queue.append(used)
        return self._users.get(cls, self.names[0])


def referenced(cls: Class) -> list[str]:
    assert cls.file is not None
    pool = cls.file.pool
    return [pool.class_name(at) for at in range(len(pool)) if pool.tag(at) == Tag.CLASS]
