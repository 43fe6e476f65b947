"""The host's APDUs, against the link model's table of cases."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifverifier.loader.device.apdu import Command, tagged
from support.link_model import body_of


@given(st.lists(st.sampled_from([0, 0, 1, 2, 3]), max_size=12).map(bytes))
def test_exactly_the_cases_of_iso_7816_are_read(apdu):
    if body_of(apdu) is None:
        with pytest.raises(ValueError):
            Command.parse(apdu)
    else:
        command = Command.parse(apdu)
        assert ((command.data, command.expected), bytes(command)) == (body_of(apdu), apdu)


@pytest.mark.parametrize("expected", [0, 1, 256, 257, 65536])
@pytest.mark.parametrize("length", [0, 1, 255, 256, 65535])
def test_lengths_are_extended_when_they_must_be(length, expected):
    assert body_of(bytes(Command(0x80, 1, 2, 3, bytes(length), expected))) == (
        bytes(length),
        expected,
    )


@pytest.mark.parametrize(
    ("length", "head"), [(0, "c400"), (127, "c47f"), (128, "c48180"), (256, "c4820100")]
)
def test_a_length_takes_ber_s_shortest_form(length, head):
    assert tagged(0xC4, bytes(length)) == bytes.fromhex(head) + bytes(length)
