"""From a policy's bytes to its text."""

import pytest

from ifverifier import InputError
from ifverifier.policy import read_policy

RIFL = """<?xml version="1.0" encoding="{}"?>
<riflspec><interfacespec><assignable handle="h">
<source><field class="A" name="clé"/></source></assignable></interfacespec>
<domains><domain name="low"/><domain name="high"/></domains>
<flowrelation><flow from="low" to="high"/></flowrelation>
<domainassignment><assign handle="h" domain="high"/></domainassignment></riflspec>"""


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "policy").write_bytes(data)
        return read_policy([tmp_path / "policy"])

    return read


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "windows-1252", "UTF-16", "UTF-16BE"])
def test_rifl_is_in_the_encoding_that_it_declares(read, encoding):
    (port,) = read(RIFL.format(encoding).encode(encoding)).ports
    assert port.name.parts == ("A", "clé")


@pytest.mark.parametrize("encoding", ["nonsense", "hex", "undefined"])
def test_an_unknown_encoding_is_named(read, encoding):
    with pytest.raises(InputError, match=f"the encoding {encoding} is not known"):
        read(RIFL.format(encoding).encode())


def test_a_policy_as_powershell_saves_it(read):
    assert str(read("secret A.key;\r\n".encode("utf-16")).secrets[0]) == "A.key"


@pytest.mark.parametrize("separator", "\u2028\u2029\x85\v\f")
def test_a_comment_cannot_hide_what_looks_like_the_next_line(read, separator):
    with pytest.raises(InputError, match=rf":2: U\+{ord(separator):04X} may look like the end"):
        read(f"\n# the key{separator}secret A.key;".encode())
    text = f'# ends here{separator}\ndeclassify A.f because "#1{separator}and 2";'
    assert len(read(text.encode()).releases) == 1
