"""Reads a certificate back, to show it and to measure it. Nothing here checks it."""

from collections import Counter
from functools import lru_cache

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.analyses.flow.section.bits import unpack_forms
from ifverifier.analyses.flow.section.encode import (
    HAS_POLICY,
    HAS_PROOF,
    claimed_symbols,
    frame_widths,
)
from ifverifier.analyses.flow.section.model import (
    Assumption,
    Certificate,
    FieldLabel,
    Frame,
    MethodCertificate,
    Proof,
    Regions,
)
from ifverifier.analyses.flow.section.package import part_for
from ifverifier.analyses.flow.section.pool import PoolReader
from ifverifier.certificate import envelope
from ifverifier.certificate import format as fmt
from ifverifier.certificate.format import ClassBit, Init, Mode, Slot, Step
from ifverifier.certificate.numbers import Cursor
from ifverifier.containers.cap import CapClass, Package
from ifverifier.containers.classfile import ClassFile, Code, Method
from ifverifier.program.symbols import ClassSymbol, FieldSymbol, Symbol

PARTS = ("signatures", "proofs", "external_methods", "fields", "policy")


def read(cls: ClassFile) -> Certificate | None:
    if isinstance(cls, CapClass):
        return _read_part(cls)
    decoder = _decode(cls)
    return decoder.certificate if decoder else None


def _read_part(cls: CapClass) -> Certificate | None:
    if envelope.opened(cls) is None:
        return None
    try:
        whole, decoder = _decode_package(cls.package)
        return part_for(cls, whole, decoder.certificate)
    except ValueError:
        raise envelope.malformed(cls) from None


@lru_cache(maxsize=8)
def _decode_package(package: Package) -> tuple[CapClass, "_Decoder"]:
    decoder = _decode(whole := package.outlined())
    assert decoder is not None
    return whole, decoder


def sizes(cls: ClassFile) -> dict[str, int]:
    """The bytes that each part adds to the class. What parts share counts for the first to use it,
    and the attribute's header and name, and any other section, count as policy. For a class of a
    CAP file they are those of its whole package."""
    is_part = isinstance(cls, CapClass) and read(cls)
    decoder = (
        _decode_package(cls.package)[1] if isinstance(cls, CapClass) and is_part else _decode(cls)
    )
    if decoder is None:
        return dict.fromkeys(PARTS, 0)
    counts = decoder.spent + Counter(decoder.users.values())
    counts["policy"] += decoder.size - counts.total()
    return {part: counts[part] for part in PARTS}


def _decode(cls: ClassFile) -> "_Decoder | None":
    found = envelope.opened(cls)
    try:
        return _Decoder(cls, found) if found else None
    except (IndexError, ValueError):
        raise envelope.malformed(cls) from None


class _Decoder:
    def __init__(self, cls: ClassFile, found: envelope.Envelope) -> None:
        body, self.size = found.sections[fmt.Section.FLOW], found.size
        # Format 1's claims have today's form. Its proofs, which are of no more use, do not.
        self.is_current = found.version == fmt.CERTIFICATE_VERSION
        self.cursor = cursor = Cursor(body)
        bits = cursor.byte()
        self.users: dict[int, str] = {}
        self.pool = PoolReader(cursor.block(), self._used)
        self.tables = cursor.block()
        self.spent = Counter(proofs=len(self.tables))
        self.part, self.part_start = "fields", cursor.at
        self.certificate = certificate = Certificate(
            Level(bits & 3),
            bool(bits & ClassBit.ALL_PUBLIC),
            bool(bits & ClassBit.STRICT),
            self.pool.domain,
            self.pool.families,
        )
        certificate.named_only = bool(bits & ClassBit.NAMED_ONLY)
        certificate.keeps_this = bool(bits & ClassBit.KEEPS_THIS)
        certificate.walled = bool(bits & ClassBit.WALLED)
        certificate.labels = [self._label() for _ in cls.fields]
        certificate.methods = [self._method(method) for method in cls.methods]
        for symbol in claimed_symbols(cls):
            self._symbol(symbol)
        self._start("external_methods")
        groups = cursor.byte()
        for group in range(8):
            if groups >> group & 1:
                certificate.callbacks[group] = self.pool.signature(cursor.number())
        self._start("policy")
        if cursor.at != len(body):
            raise ValueError("trailing bytes")

    def _start(self, part: str) -> None:
        self.spent[self.part] += self.cursor.at - self.part_start
        self.part, self.part_start = part, self.cursor.at

    def _used(self, start: int, end: int) -> None:
        for offset in range(start, end):
            self.users.setdefault(offset, self.part)

    def _label(self) -> FieldLabel:
        label = self.cursor.number()
        return FieldLabel(Label(label & 3), self.pool.family(label >> 2))

    def _claim(self, claim: int) -> Assumption:
        signature = self.pool.signature(claim >> 3) if claim >> 3 else None
        return Assumption(Mode(claim & 3), signature, bool(claim & fmt.Claim.RELEASED))

    def _symbol(self, symbol: Symbol) -> None:
        index, is_field = symbol.number, isinstance(symbol, FieldSymbol)
        self._start("fields" if is_field else "external_methods")
        if is_field:
            self.certificate.fields[index] = self._label()
        elif claim := self.cursor.number():
            if isinstance(symbol, ClassSymbol):
                self.certificate.initialisers[index] = Init(claim)
            else:
                self.certificate.assumptions[index] = self._claim(claim)

    def _method(self, method: Method) -> MethodCertificate:
        cursor = self.cursor
        self._start("signatures")
        head = cursor.number()
        own = MethodCertificate(self.pool.signature(head >> 2))
        if head & HAS_POLICY:
            self._start("policy")
            own.roles, own.ports = cursor.take(2)
            for _ in range(cursor.byte()):
                key, claim = cursor.number(), self._claim(cursor.number())
                if key >= fmt.FIRST_SITE_KEY:
                    own.sites[key - fmt.FIRST_SITE_KEY] = claim
                else:
                    own.assumptions[key >> 1, bool(key & 1)] = claim
        if head & HAS_PROOF:
            self._start("proofs")
            proof = Cursor(cursor.take(cursor.number()))
            if method.code and self.is_current:
                own.proof = self._proof(proof, method.code, nodes.value_node(method.arity))
        return own

    def _proof(self, cursor: Cursor, code: Code, first_private: int) -> Proof:
        proof, widths = Proof(), frame_widths(code, len(self.tables))
        outline = [tuple(map(cursor.fixed, widths)) for _ in range(cursor.number())]
        if count := cursor.byte():
            rows = dict(self.pool.signature(cursor.number(), in_signature=False).rows)
            proof.private_rows = [rows.get(first_private + index, 0) for index in range(count)]
        if code.handlers:
            proof.catch_node = self.pool.node(cursor.byte())
        if outline:
            values = Cursor(self.tables, cursor.number())
            base = [self.pool.value(values.number()) for _ in range(code.max_locals)]
            for offset, state in outline:
                proof.frames.append(self._frame(offset, Cursor(self.tables, state), base))
        offset = 0
        for _ in range(cursor.number()):
            head = cursor.number()
            offset += head >> 1
            if head & 1 == Step.REGION:
                proof.branches[offset] = self._regions(cursor.number())
            elif node := cursor.byte():
                proof.places[offset] = self.pool.node(node)
            else:
                proof.followed.add(offset)
        return proof

    def _frame(self, offset: int, cursor: Cursor, base: list[int]) -> Frame:
        height, regions = cursor.number(), self._regions(cursor.number())
        slots: list[int | None] = []
        constants, forms = [], list[Slot]()
        for slot in range(len(base) + height):
            form, *forms = forms or unpack_forms(cursor.take(1))
            if form is Slot.GIVEN:
                given = cursor.number()
                if given >= fmt.FIRST_CONSTANT:
                    constants.append((slot, given - fmt.FIRST_CONSTANT))
                slots.append(self.pool.value(given) if given < fmt.FIRST_CONSTANT else 0)
            elif form is Slot.BASE and slot < len(base):
                slots.append(base[slot])
            else:
                slots.append(None if form is Slot.DEAD else 0)
        return Frame(offset, regions, tuple(slots), tuple(constants))

    def _regions(self, offset: int) -> Regions:
        regions: list[tuple[int, int]] = []
        while offset:
            if len(regions) > fmt.HOST.regions:
                raise ValueError("regions in a circle")
            cursor = Cursor(self.tables, offset)
            regions.append((cursor.number() - 1, self.pool.value(cursor.number())))
            offset = cursor.number()
        return tuple(reversed(regions))
