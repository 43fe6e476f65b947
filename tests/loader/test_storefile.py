import pytest

from ifverifier import InputError
from ifverifier.loader import storefile
from ifverifier.policy import read_policy

STORE = storefile.Store(
    b"policy", b"digest", b"host 1", b"image", (b"one", b"two"), ("a/B",), {"a/C": "00"}
)
DATA = storefile.encode(STORE)


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "card").write_bytes(data)
        return storefile.read(tmp_path / "card")

    return read


def test_it_reads_back(read):
    assert read(DATA) == STORE


def test_every_cut_and_every_changed_byte_is_noticed(read):
    for at in range(1, len(DATA)):
        for damaged in (DATA[:at], DATA[:at] + bytes([DATA[at] ^ 1]) + DATA[at + 1 :]):
            with pytest.raises(InputError, match="card: "):
                read(damaged)


def test_a_later_format_is_named(read):
    with pytest.raises(InputError, match="has format 3"):
        read(DATA[:11] + b"\3" + DATA[12:])


def test_a_policy_is_the_same_in_any_layout(tmp_path):
    def digest(*texts):
        files = [tmp_path / f"{number}.policy" for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text, encoding="utf-8")
        return storefile.digest(read_policy(files))

    first = digest("secret a.B.C.x, a.B.y; sink a.Log.put;")
    assert first == digest("\ufeffsink a.Log.put;\r\n# why\r\n", "secret a.B.y;\nsecret a.B$C.x;")
    assert first != digest("secret a.B.C.x, a.B.y; source a.Log.put;")
    assert first != digest("secret a.B.C.x, a.B.y; sink a.Log.put; flows faults;")
    assert digest("a shares with b;") != digest("b shares with a;")
    never = "never a.B.f after a.B.g;"
    assert digest(never) == digest("", f"\n\n{never}") != digest("never a.B.g after a.B.f;")
    assert digest("") != storefile.digest(None)
