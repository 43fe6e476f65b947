"""An array that holds a key beside public bytes."""

import pytest

import ifverifier
from ifverifier.errors import InputError
from support.converter import convert
from support.java import compile_java, jcardsim_jar

APPLET = """package %s;
import javacard.framework.*;
import javacard.security.*;

public class A extends Applet {
    private byte[] record, other;
    private short count;
    private final AESKey key =
        (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);

    private A() {
        try {
            record = JCSystem.makeTransientByteArray((short) 32, JCSystem.CLEAR_ON_RESET);
        } catch (SystemException e) {
            record = new byte[32];
        }
    }

    public static void install(byte[] b, short o, byte l) { new A().register(); }

    static void copy(byte[] from, short at, byte[] to, short start, short length) {
        for (short i = 0; i < length; i++) to[(short) (start + i)] = from[(short) (at + i)];
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (buffer[1] == 1) {
            Util.arrayCopy(buffer, (short) 5, record, (short) 0, (short) 16);
        } else if (buffer[1] == 2) {
            %s
        } else {
            %s
            apdu.setOutgoingAndSend((short) 0, (short) 17);
        }
    }
}
"""
KEEP = "key.getKey(record, (short) 16);"
SEND = "Util.arrayCopy(record, (short) 0, buffer, (short) 0, (short) 16);"
PASSING = {
    "apart": (KEEP, SEND),
    "by_helper": ("copy(record, (short) 16, record, (short) 20, (short) 8);" + KEEP, SEND),
    "by_local": (
        "byte[] k = record; for (short i = 16; i < 32; i++) k[i] ^= record[(short) 31];",
        "for (short i = 0; i < 16; i++) buffer[i] = record[i];",
    ),
    "public_anywhere": ("record[buffer[2]] = buffer[3];" + KEEP, SEND),
}
LEAKING = {
    "key_in_slice": ("key.getKey(record, (short) 15);", SEND),
    "read_too_far": (KEEP, SEND.replace("16", "17")),
    "helper_into_slice": ("copy(record, (short) 16, record, (short) 8, (short) 8);", SEND),
    "secret_anywhere": ("record[buffer[2]] = record[20];", SEND),
    "on_a_condition": ("if (record[20] == 0) record[3] = 1;", SEND),
}
REFUSED = {
    "be stored anywhere else": ("other = record; key.getKey(other, (short) 0);", SEND),
    "be anything but a new one": ("byte[] b = new byte[32]; b[0] = 1; record = b;" + KEEP, SEND),
}
PROGRAMS = PASSING | LEAKING | {f"refused{n}": each for n, each in enumerate(REFUSED.values())}
SLICED = "secret {0}.A.record; public {0}.A.record[0..15];"


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    sources = tmp_path_factory.mktemp("slices")
    for name, parts in PROGRAMS.items():
        (sources / name).mkdir()
        (sources / name / "A.java").write_text(APPLET % (name, *parts))
    return compile_java(sources, sources / "classes", classpath=jcardsim_jar())


def policy(folder, name, text=SLICED):
    (path := folder / f"{hash(text)}.policy").write_text(text.format(name))
    return path


def proved(classes, folder, name, text=SLICED, **options):
    rules = policy(folder, name, text)
    return ifverifier.prove(classes / name, policy=rules, output=folder / "out", **options)


@pytest.mark.parametrize("name", PASSING)
def test_the_public_cells_may_be_sent(classes, tmp_path, name):
    assert proved(classes, tmp_path, name).ok
    assert ifverifier.check(tmp_path / "out", policy=policy(tmp_path, name)).ok


@pytest.mark.parametrize("name", LEAKING)
def test_a_secret_stays_out_of_them(classes, tmp_path, name):
    assert proved(classes, tmp_path, name, force=True).findings
    verdict = ifverifier.check(tmp_path / "out", policy=policy(tmp_path, name))
    assert [each.status for each in verdict.rejections] == ["LEAK"]


@pytest.mark.parametrize(("number", "cause"), list(enumerate(REFUSED)))
def test_an_array_that_may_be_lost_from_sight_is_refused(classes, tmp_path, number, cause):
    (refusal,) = proved(classes, tmp_path, f"refused{number}").refusals
    assert f"A.record has slices, so its array must not {cause}" in refusal.reason


def test_a_secret_slice_leaves_the_rest_public(classes, tmp_path):
    assert proved(classes, tmp_path, "apart", "secret {}.A.record[16..31];").ok
    assert not proved(classes, tmp_path, "apart", "secret {}.A.record[15..31];").ok
    assert not proved(classes, tmp_path, "apart", "secret {0}.A.record[16..31], {0}.A.record;").ok


@pytest.mark.parametrize("as_package", [False, True])
def test_the_floor_must_have_the_slice(classes, tmp_path, as_package):
    given, out = classes / "apart", tmp_path / "out"
    if as_package:
        given = convert([classes / "apart"], tmp_path / "caps")["apart"]
    assert ifverifier.prove(given, policy=policy(tmp_path, "apart"), output=out).ok
    assert ifverifier.check(out, policy=policy(tmp_path, "apart", SLICED.replace("15", "19"))).ok
    for floor in ("secret {}.A.record;", SLICED.replace("15", "14")):
        verdict = ifverifier.check(out, policy=policy(tmp_path, "apart", floor))
        assert [each.status for each in verdict.rejections] == ["WEAK_POLICY"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("secret {}.A.record[4..3];", "its first cell and its last"),
        ("secret {}.A.record[0..40000];", "up to 32766"),
        ("secret {}.A.count[0..3];", "only an array of numbers"),
        ("secret {0}.A.record[0..8]; public {0}.A.record[8];", r"\[8..8\] is public here"),
    ],
)
def test_a_slice_that_means_nothing_is_an_error(classes, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        proved(classes, tmp_path, "apart", text)
