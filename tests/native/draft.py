"""Classes whose certificates are written out, so that they can say anything at all.

    Draft("A").method("m", "(I)I", "iload_0; ireturn", "R <- v:p0")

Code is the assembler's, with `;` between items. A signature is rows, with `;` between them. A value
is entries such as `i:Sec v:p0 r:p0^p`; in a proof `r` is only the pointer. `n0` is the first
private node and `f0` the first family. Wherever an offset is needed, a label will do.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from ifverifier.analyses.access.section import encoded as access_section
from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.analyses.flow.section import encoded
from ifverifier.analyses.flow.section.model import (
    Assumption,
    Certificate,
    FieldLabel,
    Frame,
    MethodCertificate,
    Proof,
)
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate.envelope import sealed
from ifverifier.certificate.format import ATTRIBUTE, CERTIFICATE_VERSION, Init, Mode, Section
from ifverifier.certificate.numbers import Cursor, number
from ifverifier.containers.classfile import (
    ACC_ABSTRACT,
    ACC_INTERFACE,
    ACC_PUBLIC,
    ACC_STATIC,
    Tag,
    parameters,
    parse,
    with_attribute,
)
from ifverifier.program.control import EXIT
from support.assembler import Assembler, _Body

OBJECT = "java/lang/Object"
INSTANCE = ACC_PUBLIC
STATIC = ACC_PUBLIC | ACC_STATIC
ABSTRACT = ACC_PUBLIC | ACC_ABSTRACT
INTERFACE = ABSTRACT | ACC_INTERFACE
CONTRACT = None
"""In place of an assumed signature: whatever the platform's contract says."""

_NODES = {
    "Deep": nodes.DEEP,
    "Static": nodes.STATIC,
    "IO": nodes.IO,
    "R^p": nodes.RESULT,
    "Ex^p": nodes.THROWN,
    "Sec": nodes.SEC,
    "Static^s": nodes.STATIC_SECRET,
    "IO^s": nodes.IO_SECRET,
    "Fault": nodes.FAULT,
    "Ex": nodes.EX,
    "R": nodes.R,
}


def node(name, arity=0):
    if name in _NODES:
        return _NODES[name]
    letter, digits, part = re.fullmatch(r"([pnf])(\d+)(|\^p|\^s)", name).groups()
    if letter == "p":
        return nodes.value_node(int(digits)) + ("", "^p", "^s").index(part)
    return int(digits) + (nodes.value_node(arity) if letter == "n" else nodes.FIRST_FAMILY)


def value(text, arity=0, reference=4):
    bits = {"i": 1, "v": 3, "r": reference}
    return sum(bits[entry[0]] << 3 * node(entry[2:], arity) for entry in text.split())


def signature(text, flags=0, callbacks=0, guard=0):
    if not isinstance(text, str):
        return text
    rows = (row.partition("<-") for row in text.split(";") if row.strip())
    parsed = {node(target.strip()): value(entries, reference=7) for target, _, entries in rows}
    return Signature.of(parsed, flags, callbacks, guard)


def family(text):
    """`own a/.b/;` is a kind and its readers."""
    kind, _, readers = text.partition(" ")
    return Family(FamilyKind[kind.upper()], readers)


def frame(*slots, regions=()):
    """A slot is a value, a constant, or None if it is dead. A region is its end and condition."""
    return regions, slots


def proof_of(
    arity, labels, frames=None, opens=None, places=None, private=(), catch="Static", followed=()
):
    labels = {"exit": EXIT, **labels}

    def regions(pairs):
        return tuple((labels.get(end, end), value(text, arity)) for end, text in pairs)

    proof = Proof([value(row, arity) for row in private], node(catch, arity))
    for at, (pairs, slots) in (frames or {}).items():
        values = tuple(value(s, arity) if isinstance(s, str) else s and 0 for s in slots)
        constants = tuple(each for each in enumerate(slots) if isinstance(each[1], int))
        proof.frames.append(Frame(labels.get(at, at), regions(pairs), values, constants))
    proof.followed = {labels.get(at, at) for at in followed}
    proof.branches = {labels.get(at, at): regions(each) for at, each in (opens or {}).items()}
    proof.places = {labels.get(at, at): node(n, arity) for at, n in (places or {}).items()}
    return proof


@dataclass
class Parts:
    """The bytes of a certificate. `body` is the rest of the flow section, after its tables."""

    version: int
    bits: int
    pool: bytes
    tables: bytes
    body: bytes
    later_sections: bytes = b""
    tag: int = Section.FLOW

    @classmethod
    def split(cls, data):
        cursor = Cursor(data)
        return cls(
            CERTIFICATE_VERSION, cursor.byte(), cursor.block(), cursor.block(), data[cursor.at :]
        )

    def joined(self):
        blocks = b"".join(len(block).to_bytes(2) + block for block in (self.pool, self.tables))
        flow = bytes((self.bits,)) + blocks + self.body
        return bytes((self.version,)) + sealed({self.tag: flow})[1:] + self.later_sections


class Draft:
    """Unless told otherwise it assumes that fields are public and that initialisers are inert."""

    def __init__(
        self,
        name="A",
        super_name=OBJECT,
        interfaces=(),
        access=ACC_PUBLIC,
        version=49,
        level=Level.IMPLICIT,
        families=(),
        **claims,
    ):
        self.assembler = Assembler(name, super_name, interfaces, access, version)
        self.pool = self.assembler.pool
        self.pool.utf8(ATTRIBUTE)
        self.certificate = Certificate(level, families=list(map(family, families)), **claims)
        self._part_edits, self._edits, self._wearing = {}, [], None

    def field(self, name, descriptor="I", label=Label.PUBLIC, held=None, access=STATIC, **more):
        """It also assumes its own field's label."""
        self.assembler.field(name, descriptor, access, **more)
        self.certificate.labels.append(FieldLabel(label, node(held) if held else 0))
        return self.assumes_label(f"{self.assembler.name} {name} {descriptor}", label, held)

    def method(
        self,
        name="m",
        descriptor="()V",
        code="return",
        flows="R",
        access=STATIC,
        *,
        roles=0,
        frames=None,
        opens=None,
        places=None,
        private=(),
        catch="Static",
        local=None,
        followed=(),
        ports=0,
        **more,
    ):
        """`local` maps a constant's index to an assumption that this method alone makes."""
        items = [item.strip() for item in code.split(";")] if isinstance(code, str) else code
        self.assembler.method(name, descriptor, items, access, **more)
        arity = len(parameters(descriptor)) + (not access & ACC_STATIC)
        proof = proof_of(
            arity,
            _Body(self.pool, items or ())._labels,
            frames,
            opens,
            places,
            private,
            catch,
            followed,
        )
        own = {(index, False): each for index, each in (local or {}).items()}
        claims = MethodCertificate(signature(flows), roles, own, proof, ports)
        self.certificate.methods.append(claims)
        return self

    def offsets(self, code):
        """Of the labels in some code."""
        return _Body(self.pool, [item.strip() for item in code.split(";")])._labels

    def assumes(self, member, flows="R", mode=Mode.EXACT, released=False, tag=Tag.METHOD):
        """`member` is `B m ()V`, or a constant's index."""
        index = self.pool.member(tag, *member.split()) if isinstance(member, str) else member
        self.certificate.assumptions[index] = Assumption(mode, signature(flows), released)
        return self

    def assumes_label(self, member, label, held=None):
        index = self.pool.member(Tag.FIELD, *member.split())
        self.certificate.fields[index] = FieldLabel(label, node(held) if held else 0)
        return self

    def assumes_initialiser(self, name, init=Init.ACTIVE):
        self.certificate.initialisers[self.pool.class_(name)] = init
        return self

    def assumes_callback(self, group, flows):
        self.certificate.callbacks[group] = signature(flows)
        return self

    def with_access(self, *parts, edit=bytes):
        """Adds an access section. The edit takes its bytes."""
        return self.with_section(Section.ACCESS, edit(access_section(parts)))

    def with_section(self, tag, data):
        section = bytes((tag,)) + number(len(data)) + data
        return self.with_parts(later_sections=lambda _: section)

    def with_parts(self, **edits):
        """Each edit takes one of the certificate's `Parts`, and gives its replacement."""
        self._part_edits.update(edits)
        return self

    def edited(self, edit):
        """The edit takes the whole annotated class."""
        self._edits.append(edit)
        return self

    def replacing(self, old, new):
        def edit(data):
            assert data.count(old) == 1, f"{old} occurs {data.count(old)} times"
            return data.replace(old, new)

        return self.edited(edit)

    def wearing(self, *others):
        """It takes the certificates of others instead, so it need not even be well formed."""
        self._wearing = others
        return self

    @cached_property
    def data(self):
        if self._wearing is None:
            data = with_attribute(self._parsed(), ATTRIBUTE, self._attribute())
        else:
            for other in self._wearing:
                self.assembler.attribute(ATTRIBUTE, other._attribute())
            data = self.assembler.assemble()
        for edit in self._edits:
            data = edit(data)
        return data

    def _parsed(self):
        return parse(self.assembler.assemble(), "draft")

    def _attribute(self):
        cls = self._parsed()
        for index in range(len(cls.pool)):
            if cls.pool.tag(index) == Tag.CLASS:
                self.certificate.initialisers.setdefault(index, Init.INERT)
        parts = Parts.split(encoded(cls, self.certificate))
        for name, edit in self._part_edits.items():
            setattr(parts, name, edit(getattr(parts, name)))
        return parts.joined()
