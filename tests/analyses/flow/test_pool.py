"""Whatever is written into a pool is read back."""

from hypothesis import given, settings
from hypothesis import strategies as st

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.section.pool import PoolReader, PoolWriter
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate.format import HOST
from ifverifier.certificate.numbers import Cursor, number

FAMILIES = [Family.of("a/", FamilyKind.CODE), Family.of("b/")]
NUMBERED = list(enumerate(FAMILIES, nodes.FIRST_FAMILY))
NODES = [*range(nodes.STATIC, HOST.nodes - len(FAMILIES)), *dict(NUMBERED)]
BYTE = st.integers(0, 255)


def values(*bits):
    entries = st.dictionaries(st.sampled_from(NODES), st.sampled_from(bits), max_size=6)
    return entries.map(lambda each: sum(bits << 3 * node for node, bits in each.items()))


targets = st.sampled_from([nodes.FAULT, nodes.EX, nodes.R]) | st.sampled_from(NODES)
rows = st.dictionaries(targets, values(1, 3, 7), max_size=20)
signatures = st.builds(Signature.of, rows, st.integers(0, 15), BYTE, BYTE)


def test_numbers():
    for value, size in {0: 1, 0x7F: 1, 0x80: 2, 0x3FFF: 2, 0x4000: 3, 0x1FFFFF: 3}.items():
        cursor = Cursor(number(value) + b"\xff")
        assert (cursor.number(), cursor.at) == (value, size)


@settings(max_examples=60)
@given(st.lists(values(1, 3, 4, 5, 7), max_size=5), st.lists(signatures, max_size=3))
def test_values_and_signatures_are_read_back_and_stored_once(values, signatures):
    writer = PoolWriter("a/", NUMBERED)
    offsets = list(map(writer.value, values)), list(map(writer.signature, signatures))
    data = bytes(writer.data)
    reader = PoolReader(data)
    assert (reader.domain, reader.families) == ("a/", FAMILIES)
    assert list(map(reader.value, offsets[0])) == values
    assert list(map(reader.signature, offsets[1])) == signatures
    assert offsets == (list(map(writer.value, values)), list(map(writer.signature, signatures)))
    assert writer.data == data
