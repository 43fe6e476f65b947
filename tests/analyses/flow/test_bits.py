import pytest

from ifverifier.analyses.flow.section import bits
from ifverifier.analyses.flow.section.bits import ValueEntry
from ifverifier.certificate.format import Slot


def test_forms_fill_a_byte_from_its_lowest_bits():
    forms = [Slot.BASE, Slot.GIVEN, Slot.DEAD, Slot.EMPTY, Slot.GIVEN]
    assert bits.pack_forms(forms) == bytes((0b11_00_10_01, 0b10))
    assert bits.unpack_forms(bits.pack_forms(forms)) == [*forms, *[Slot.DEAD] * 3]


def test_a_value_is_read_up_to_its_last_entry():
    entries = [ValueEntry(31, False, 0), ValueEntry(2, True, 3)]
    assert bits.pack_entries(entries) == bytes((0b11111_0_00, 0b00010_1_11))
    assert list(bits.unpack_entries(b"\0" + bits.pack_entries(entries) + b"\xff", 1)) == entries


@pytest.mark.parametrize("offset", [0, 1, 9])
def test_a_value_with_no_last_entry_is_refused(offset):
    with pytest.raises(IndexError):
        list(bits.unpack_entries(b"\x09", offset))
