import pytest

from ifverifier.containers.classfile import decode_name, encode_name, java_type, parameters, returns


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("", b""),
        ("a/B", b"a/B"),
        ("\0", b"\xc0\x80"),
        ("é€", b"\xc3\xa9\xe2\x82\xac"),
        ("\U0001f600", b"\xed\xa0\xbd\xed\xb8\x80"),
        ("\ud83d", b"\xed\xa0\xbd"),
        ("\ude00x\ud83d", b"\xed\xb8\x80x\xed\xa0\xbd"),
    ],
)
def test_modified_utf8(text, data):
    assert encode_name(text) == data
    assert decode_name(data) == text


@pytest.mark.parametrize(
    "data",
    [b"\0", b"\xc1\x81", b"\xe0\x81\x81", b"\xe0\x80\x80", b"\xf0\x9f\x98\x80", b"\xc3", b"\x80"],
)
def test_other_spellings_are_refused(data):
    with pytest.raises(ValueError):
        decode_name(data)


@pytest.mark.parametrize(
    ("descriptor", "taken", "given"),
    [
        ("()V", (), "V"),
        ("([BSJ)[[I", ("[B", "S", "J"), "[[I"),
        ("(LI;[La/B;I)La/B;", ("LI;", "[La/B;", "I"), "La/B;"),
        ("(La)b;)Lc)V;", ("La)b;",), "Lc)V;"),
    ],
)
def test_method_descriptors(descriptor, taken, given):
    assert (parameters(descriptor), returns(descriptor)) == (taken, given)


def test_java_spelling():
    spelt = [java_type(each) for each in ("V", "[B", "[[La/B$C;", "LI;")]
    assert spelt == ["void", "byte[]", "a.B$C[][]", "I"]
