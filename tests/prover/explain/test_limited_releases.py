"""`of` and `limit` hold a call to the cells that they name."""

import pytest

from ifverifier import InputError, check, prove
from support.converter import convert
from support.java import compile_java, jcardsim_jar

APPLET = """package %s;
import javacard.framework.*;
import javacard.security.*;
public class A extends Applet {
    static final short Z = 0, N = 16;
    final byte[] record = new byte[32], other = new byte[32];
    short count;

    public static void install(byte[] b, short o, byte l) { new A().register(); }

    public void process(APDU apdu) {
        byte[] b = apdu.getBuffer();
        %s
        apdu.setOutgoingAndSend(Z, N);
    }

    final byte[] work = JCSystem.makeTransientByteArray((short) 64, JCSystem.CLEAR_ON_DESELECT);
    final MessageDigest sha = MessageDigest.getInstance(MessageDigest.ALG_SHA_256, false);
    final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);

    static byte differ(byte[] x, short i, byte[] y, short j, short length) {
        byte sum = 0;
        for (short n = 0; n < length; n++) sum |= (byte) (x[(short) (i + n)] ^ y[(short) (j + n)]);
        return sum;
    }

    void test(byte[] b) { b[0] = differ(record, N, b, N, N); }

    void copy(byte[] b, byte length) { Util.arrayCopy(record, N, b, Z, length); }

    byte peek(byte[] x, short i) { return (byte) (x[i] ^ record[0]); }
}
"""
COPY, HASH, TEST, PEEK = "Util.arrayCopy", "MessageDigest.doFinal", "A.differ", "A.peek"
SEND = "APDU.sendBytesLong"
FILL = "Util.arrayFillNonAtomic(work, Z, N, b[2]); "
WITHIN = {
    "exact": (COPY, "Util.arrayCopy(record, N, b, Z, N);"),
    "bounded": (COPY, "Util.arrayCopy(record, (short) (N + (b[2] & 7)), b, Z, (short) 9);"),
    "to_the_end_at_most": (COPY, "Util.arrayCopy(record, N, b, Z, b[4]);"),
    "by_a_local": (COPY, "byte[] from = record; Util.arrayCopy(from, N, b, Z, N);"),
    "sent_in_part": (SEND, "apdu.sendBytesLong(record, N, (short) 8);"),
    "hashed": (HASH, "sha.doFinal(record, N, N, b, Z);"),
    "tested": (TEST, "b[0] = differ(record, N, b, N, N);"),
    "tested_with_fresh_cells": (TEST, FILL + "b[0] = differ(record, N, work, Z, N);"),
    "tested_beside_a_key": (TEST, "key.getKey(b, (short) 64); b[0] = differ(record, N, b, N, N);"),
}
ASTRAY = {
    "moved": (COPY, "Util.arrayCopy(record, Z, b, Z, N);", "A.record[0..15]"),
    "one_early": (COPY, "Util.arrayCopy(record, (short) 15, b, Z, N);", "A.record[15..30]"),
    "chosen": (COPY, "Util.arrayCopy(record, b[2], b, Z, N);", "A.record[0..31]"),
    "wrapping": (
        COPY,
        "Util.arrayCopy(record, (short) (N + (b[2] & 255) * 257), b, Z, (short) 1);",
        "A.record[0..31]",
    ),
    "another_array": (COPY, "Util.arrayCopy(other, N, b, Z, N);", "A.other[16..31]"),
    "either_array": (COPY, "Util.arrayCopy(b[2] == 0 ? record : other, N, b, Z, N);", "argument 1"),
    "a_second_call": (
        COPY,
        "Util.arrayCopy(record, N, b, Z, N); Util.arrayCopy(record, Z, b, Z, N);",
        "A.record[0..15]",
    ),
    "secret_length": (COPY, "Util.arrayCopy(record, N, b, Z, other[0]);", "argument 5"),
    "offset_by_a_secret": (
        COPY,
        "Util.arrayCopy(record, other[0] == b[2] ? N : (short) 24, b, Z, (short) 8);",
        "argument 2",
    ),
    "half_hashed": (HASH, "sha.doFinal(record, N, (short) 8, b, Z);", "A.record[16..23]"),
    "any_part_hashed": (HASH, "sha.doFinal(record, N, b[4], b, Z);", "A.record[16..31]"),
    "not_hashed": (HASH, "sha.doFinal(b, N, N, b, Z);", "other than not_hashed.A.record[16..31]"),
    "test_moved": (TEST, "b[0] = differ(record, Z, b, N, N);", "A.record[0..15]"),
    "one_byte_tested": (TEST, "b[0] = differ(record, N, b, N, (short) 1);", "A.record[16..16]"),
    "tested_with_a_secret": (TEST, "b[0] = differ(record, N, other, Z, N);", "A.other[0..15]"),
    "tested_with_stale_cells": (TEST, FILL + "b[0] = differ(record, N, work, N, N);", "[16..31]"),
    "tested_with_a_key": (
        TEST,
        "key.getKey(b, N); b[0] = differ(record, N, b, N, N);",
        "argument 3",
    ),
    "read_by_the_callee": (PEEK, "b[0] = peek(record, N);", "A.record[0..0]"),
}
SET = {
    "key_set": "key.setKey(record, N);",
    "key_moved": "key.setKey(record, (short) 8);",
    "key_not_set": "",
    "key_set_in_finally": "try { count++; apdu.setOutgoing(); } finally { key.setKey(record, N); }",
    "by_a_subtype": "((InitializedMessageDigest) sha).update(record, Z, N);",
    "key_left_by_the_caller": "key.getKey(b, N); test(b);",
    "key_beside": "key.getKey(b, (short) 64); test(b);",
    "beside_another_leak": "count = other[1]; copy(b, other[0]);",
}
LABELS = "import %s.A; secret A.record, A.other, A.work;"
RELEASE = 'declassify %s in A.process of A.record[16..31] because "the identifier";'
LIMIT = "limit AESKey.setKey in A.process to A.record[16..31];"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    sources = tmp_path_factory.mktemp("limited")
    for name, body in ({name: each[1] for name, each in (WITHIN | ASTRAY).items()} | SET).items():
        (sources / name).mkdir()
        (sources / name / "A.java").write_text(APPLET % (name, body))
    return compile_java(sources, sources / "classes", classpath=jcardsim_jar())


@pytest.fixture
def proved(built, tmp_path):
    def proved(name, statement=None, inputs=None):
        statement = RELEASE % (WITHIN | ASTRAY)[name][0] if statement is None else statement
        (policy := tmp_path / "policy").write_text(LABELS % name + statement)
        warnings = []
        output = None if inputs else tmp_path / "out"
        report = prove(inputs or built / name, policy=policy, output=output, warn=warnings.append)
        return report, warnings

    return proved


@pytest.mark.parametrize("name", WITHIN)
def test_a_call_within_the_cells_is_released(proved, name):
    report, warnings = proved(name)
    assert report.ok and not warnings
    assert report.releases[0].of == f"{name}.A.record[16..31]"


@pytest.mark.parametrize("name", ASTRAY)
def test_a_call_that_strays_is_one_finding_that_says_what_it_reads(proved, tmp_path, name):
    (found,) = proved(name)[0].findings
    assert found.place.line == 13 and found.commands
    assert found.secret.endswith(ASTRAY[name][2])
    assert found.target.endswith(f"which is limited to {name}.A.record[16..31]")
    assert not (tmp_path / "out").exists()


def test_with_no_slice_it_names_only_the_array(proved):
    release = RELEASE.replace("[16..31]", "") % COPY
    assert proved("another_array", release)[0].findings
    assert proved("chosen", release)[0].ok


def test_some_lets_a_hash_take_a_part(proved):
    release = RELEASE.replace(" of ", " of some ") % HASH
    assert proved("any_part_hashed", release)[0].ok
    assert proved("not_hashed", release)[0].findings


def test_it_may_name_several(proved):
    release = RELEASE.replace("[16..31]", "[16..31], A.other[0..15]") % TEST
    assert proved("tested_with_a_secret", release)[0].ok
    assert proved("tested", release)[0].findings


def test_a_limit_holds_a_call_to_its_cells(proved):
    report, warnings = proved("key_set", LIMIT)
    assert report.ok and not warnings
    (found,) = proved("key_moved", LIMIT)[0].findings
    assert found.secret == "key_moved.A.record[8..23]"


def test_a_limit_names_its_calls_as_a_source_does(proved):
    assert proved("by_a_subtype", LIMIT.replace("AESKey.setKey", "MessageDigest.update"))[
        0
    ].findings
    with pytest.raises(InputError, match="`finally` block"):
        proved("key_set_in_finally", LIMIT.replace(" to ", " at 1 to "))


def test_a_key_that_the_caller_has_left_in_the_buffer_counts(proved):
    release = RELEASE.replace("A.process", "A.test") % TEST
    assert proved("key_beside", release)[0].ok
    (found,) = proved("key_left_by_the_caller", release)[0].findings
    assert "which is limited to" in found.target


def test_another_leak_hides_no_call_that_strays(proved):
    found = proved("beside_another_leak", RELEASE.replace("A.process", "A.copy") % COPY)[0].findings
    assert "a secret in argument 5" in [each.secret for each in found]


def test_a_library_that_was_proved_apart_is_refused(proved, built, tmp_path):
    assert proved("exact")[0].ok
    report = prove(built / "key_not_set", policy=tmp_path / "policy", classpath=[tmp_path / "out"])
    (refusal,) = report.refusals
    assert refusal.class_name == "exact.A" and "proved apart" in refusal.reason


def test_a_limit_releases_nothing(proved):
    (found,) = proved("exact", LIMIT.replace("AESKey.setKey", COPY))[0].findings
    assert found.target == "the APDU buffer"


@pytest.mark.parametrize(("name", "at"), [("key_not_set", ""), ("key_set", " at 2")])
def test_a_limit_that_names_no_call_is_an_error(proved, name, at):
    with pytest.raises(InputError, match="process has no call"):
        proved(name, LIMIT.replace(" to ", f"{at} to "))


@pytest.mark.slow
def test_a_package_is_held_to_it_too(built, proved, tmp_path):
    names = "exact", "tested", "moved", "one_byte_tested"
    caps = convert([built / each for each in names], tmp_path)
    assert [proved(each, inputs=caps[each])[0].ok for each in names] == [True, True, False, False]


def test_a_remedy_names_the_cells_of_a_copy(proved):
    (found,) = proved("exact", "")[0].findings
    statement = next(each.statement for each in found.remedies if each.statement)
    assert " at 1 of exact.A.record[16..31] because " in statement
    assert proved("exact", statement)[0].ok


@pytest.mark.parametrize(("name", "statement"), [("exact", None), ("key_set", LIMIT)])
def test_check_says_that_it_does_not_hold_a_call_to_it(proved, tmp_path, name, statement):
    proved(name, statement)
    warnings = []
    assert check(tmp_path / "out", policy=tmp_path / "policy", warn=warnings.append).ok
    assert "only `prove` holds the code to" in warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (" in A.process", "", "`in"),
        ("A.record[16..31]", "A.count", "takes an array of numbers"),
        ("A.record[", "A.recrod[", "record"),
        ("16..31", "31..16", "its first cell and its last"),
    ],
)
@pytest.mark.parametrize("statement", [RELEASE % COPY, LIMIT.replace("AESKey.setKey", COPY)])
def test_wrong_cells_are_an_error(proved, statement, old, new, message):
    with pytest.raises(InputError, match=message):
        proved("exact", statement.replace(old, new))
