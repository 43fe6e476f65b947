"""The flow section, as bytes."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.section.bits import FORMS_IN_A_BYTE, pack_forms
from ifverifier.analyses.flow.section.model import (
    Assumption,
    Certificate,
    FieldLabel,
    MethodCertificate,
    Proof,
    Regions,
)
from ifverifier.analyses.flow.section.pool import PoolWriter, place, value_size
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate import format as fmt
from ifverifier.certificate.envelope import TooLarge
from ifverifier.certificate.format import ClassBit, Slot, Step
from ifverifier.certificate.numbers import number
from ifverifier.containers.classfile import ClassFile, Code, symbols_of
from ifverifier.program.symbols import CallSite, Symbol

HAS_PROOF, HAS_POLICY = 1, 2


def encoded(cls: ClassFile, certificate: Certificate) -> bytes:
    return _Encoder(cls, certificate).encode()


def claimed_symbols(cls: ClassFile) -> list[Symbol]:
    """The symbols that a certificate speaks of, in its order: call sites last."""
    return sorted(symbols_of(cls), key=lambda symbol: isinstance(symbol, CallSite))


def frame_widths(code: Code, tables_size: int) -> tuple[int, int]:
    return 1 + (code.size > 0x100), 1 + (tables_size > 0x100)


def _signatures(certificate: Certificate) -> Iterator[Signature]:
    assumptions = list(certificate.assumptions.values())
    for method in certificate.methods:
        yield method.signature
        assumptions += (*method.assumptions.values(), *method.sites.values())
    yield from (each.signature for each in assumptions if each.signature is not None)
    yield from certificate.callbacks.values()


def _all_regions(proof: Proof) -> Iterator[Regions]:
    yield from (frame.regions for frame in proof.frames)
    yield from proof.branches.values()


def _proof_values(proof: Proof) -> Iterator[int]:
    yield from proof.private_rows
    for slots in dict.fromkeys(frame.slots for frame in proof.frames):
        yield from filter(None, slots)
    for regions in dict.fromkeys(_all_regions(proof)):
        yield from (condition for _, condition in regions)


def _used_families(certificate: Certificate) -> list[tuple[int, Family]]:
    """The domain's own code comes first, and each OTHER straight after its OWN."""
    if not certificate.families:
        return []
    named = [label.family for label in (*certificate.labels, *certificate.fields.values())]
    values = 0
    for signature in _signatures(certificate):
        for target, value in signature.rows:
            named.append(target)
            values |= value
    for method in certificate.methods:
        named += [method.proof.catch_node, *method.proof.places.values()]
        for value in _proof_values(method.proof):
            values |= value
    named += (node for node, _ in nodes.entries(values))
    table = dict(enumerate(certificate.families, nodes.FIRST_FAMILY))
    used = {table[node] for node in named if node in table}
    for kind, text in list(used):
        if kind in (FamilyKind.OWN, FamilyKind.OTHER):
            used |= {Family(FamilyKind.OWN, text), Family(FamilyKind.OTHER, text)}
    code = Family.of(certificate.domain, FamilyKind.CODE)
    if used and certificate.domain is not None:
        used.add(code)
    if len(used) > fmt.MAX_FAMILIES:
        raise TooLarge(f"it handles more than {fmt.MAX_FAMILIES} families of secrets")
    node_of = {family: node for node, family in table.items()}
    order = sorted(used, key=lambda family: (family != code, family.text, family.kind))
    return [(node_of[family], family) for family in order]


class _Encoder:
    def __init__(self, cls: ClassFile, certificate: Certificate) -> None:
        self.cls, self.certificate = cls, certificate
        self.pool = PoolWriter(certificate.domain, _used_families(certificate))
        self.tables = bytearray()
        self.offsets: dict[bytes, int] = {}

    def encode(self) -> bytes:
        certificate = self.certificate
        self._order_by_use()
        pairs = list(zip(self.cls.methods, certificate.methods, strict=True))
        states = [self._states(m.code, own.proof) if m.code else (0, []) for m, own in pairs]
        if len(self.tables) > fmt.MAX_TABLES:
            raise TooLarge(f"its frames take more than {fmt.MAX_TABLES} bytes")
        body = b"".join(self._label(label) for label in certificate.labels)
        for (method, own), (base, offsets) in zip(pairs, states, strict=True):
            code = method.code
            proof = self._proof(code, method.arity, own.proof, base, offsets) if code else b""
            body += self._method(own, proof)
        body += b"".join(self._symbol(each.number) for each in claimed_symbols(self.cls))
        body += bytes((sum(1 << group for group in certificate.callbacks),))
        for _, signature in sorted(certificate.callbacks.items()):
            body += number(self.pool.signature(signature) if signature != Signature() else 0)
        if len(self.pool.data) > fmt.MAX_POOL:
            raise TooLarge(f"its signatures and values take more than {fmt.MAX_POOL} bytes")
        bits = certificate.level | ClassBit.ALL_PUBLIC * certificate.all_public
        bits |= ClassBit.NAMED_ONLY * certificate.named_only
        bits |= ClassBit.KEEPS_THIS * certificate.keeps_this
        bits |= ClassBit.WALLED * certificate.walled
        head = bytes((bits | ClassBit.STRICT * certificate.strict,))
        blocks = (len(block).to_bytes(2) + block for block in (self.pool.data, self.tables))
        return head + b"".join(blocks) + body

    def _order_by_use(self) -> None:
        """Low offsets take one byte, so what is named most often for its size goes first."""
        uses: Counter[tuple[int, bool]] = Counter()
        for signature in dict.fromkeys(_signatures(self.certificate)):
            uses.update((value, True) for _, value in signature.rows)
        for method in self.certificate.methods:
            uses.update((value, False) for value in _proof_values(method.proof))
        for value, in_signature in sorted(uses, key=lambda each: value_size(*each) / uses[each]):
            self.pool.value(value, in_signature)
        for method in self.certificate.methods:
            for regions in dict.fromkeys(_all_regions(method.proof)):
                self._regions(regions)

    def _table(self, data: bytes) -> int:
        if data not in self.offsets:
            self.tables += b"" if self.tables else b"\0"  # Offset 0 stands for no region.
            self.offsets[data] = place(self.tables, data, 1)
        return self.offsets[data]

    def _regions(self, regions: Regions) -> int:
        offset = 0
        for end, condition in regions:
            record = number(end + 1) + number(self.pool.value(condition)) + number(offset)
            offset = self._table(record)
        return offset

    def _states(self, code: Code, proof: Proof) -> tuple[int, list[int]]:
        """The offset of the base, which has each local's commonest value, and of each state."""
        if not proof.frames:
            return 0, []
        distinct = dict.fromkeys(frame.slots for frame in proof.frames)
        base = []
        for local in range(code.max_locals):
            values = Counter(filter(None, (slots[local] for slots in distinct)))
            base.append(values.most_common(1)[0][0] if values else 0)
        packed = cache(lambda slots, constants: self._slots(slots, base, dict(constants)))
        states = [
            number(len(each.slots) - len(base))
            + number(self._regions(each.regions))
            + packed(each.slots, each.constants)
            for each in proof.frames
        ]
        base_bytes = b"".join(number(self.pool.value(value)) for value in base)
        return self._table(base_bytes), list(map(self._table, states))

    def _slots(
        self, slots: tuple[int | None, ...], base: list[int], constants: dict[int, int]
    ) -> bytes:
        forms, given = [], {}
        for slot, value in enumerate(slots):
            if value is None:
                forms.append(Slot.DEAD)
            elif slot in constants:
                forms.append(Slot.GIVEN)
                given[slot] = number(fmt.FIRST_CONSTANT + constants[slot])
            elif slot < len(base) and value == base[slot]:
                forms.append(Slot.BASE)
            elif value:
                forms.append(Slot.GIVEN)
                given[slot] = number(self.pool.value(value))
            else:
                forms.append(Slot.EMPTY)
        # Each byte of forms is followed by the values that it calls for.
        groups = [bytes((byte,)) for byte in pack_forms(forms)]
        for slot, data in given.items():
            groups[slot // FORMS_IN_A_BYTE] += data
        return b"".join(groups)

    def _proof(self, code: Code, count: int, proof: Proof, base: int, states: list[int]) -> bytes:
        first_private = place = nodes.value_node(count)
        steps: list[tuple[int, int, bytes]] = []
        for offset, node in sorted(proof.places.items()):
            if node != place:
                steps.append((offset, Step.PLACE, bytes((self.pool.node(node),))))
                place = node
        steps += ((offset, Step.PLACE, b"\0") for offset in proof.followed)
        for offset, regions in proof.branches.items():
            steps.append((offset, Step.REGION, number(self._regions(regions))))
        if not (steps or states or proof.private_rows):
            return b""
        data = bytearray(number(len(states)))
        offset_width, state_width = frame_widths(code, len(self.tables))
        for frame, state in zip(proof.frames, states, strict=True):
            data += frame.offset.to_bytes(offset_width) + state.to_bytes(state_width)
        data.append(len(proof.private_rows))
        if proof.private_rows:
            data += number(self.pool.private_rows(first_private, proof.private_rows))
        if code.handlers:
            data.append(self.pool.node(proof.catch_node))
        data += (number(base) if states else b"") + number(len(steps))
        previous = 0
        for offset, kind, operand in sorted(steps):
            data += number((offset - previous) << 1 | kind) + operand
            previous = offset
        return bytes(data)

    def _method(self, own: MethodCertificate, proof: bytes) -> bytes:
        claims = {index << 1 | special: each for (index, special), each in own.assumptions.items()}
        claims |= {fmt.FIRST_SITE_KEY + offset: each for offset, each in own.sites.items()}
        has_policy = bool(own.roles or own.ports or claims)
        offset = self.pool.signature(own.signature) if own.signature != Signature() else 0
        data = number(offset << 2 | HAS_POLICY * has_policy | HAS_PROOF * bool(proof))
        if has_policy:
            if len(claims) > fmt.MAX_LOCAL_ASSUMPTIONS:
                raise TooLarge(f"a method treats over {fmt.MAX_LOCAL_ASSUMPTIONS} calls apart")
            data += bytes((own.roles, own.ports, len(claims)))
            for key, assumption in sorted(claims.items()):
                data += number(key) + self._claim(assumption)
        return data + number(len(proof)) + proof if proof else data

    def _label(self, label: FieldLabel) -> bytes:
        return number(self.pool.label(label.family) << 2 | label.label)

    def _claim(self, assumption: Assumption) -> bytes:
        mode, signature, released = assumption
        offset = 0 if signature is None else self.pool.signature(signature)
        return number(offset << 3 | fmt.Claim.RELEASED * released | mode)

    def _symbol(self, index: int) -> bytes:
        certificate = self.certificate
        if index in certificate.assumptions:
            return self._claim(certificate.assumptions[index])
        if index in certificate.fields:
            return self._label(certificate.fields[index])
        return number(certificate.initialisers.get(index, 0))
