"""What a release with `through` gives may leave only by the calls that it names."""

import pytest

from ifverifier import InputError, check, prove
from support.converter import convert
from support.java import compile_java, jcardsim_jar

APPLET = """package %s;
import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;

public class A extends Applet {
    static final short Z = 0, N = 32;
    final byte[] record = new byte[64];
    final Cipher aes = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_CBC_NOPAD, false);
    short kept;

    public static void install(byte[] b, short o, byte l) { new A().register(); }

    public void process(APDU apdu) {
        byte[] b = apdu.getBuffer();
        boolean isPlain = b[2] == 0;
        Util.arrayCopy(record, %s, b, N, N);
        respond(apdu, b, isPlain);
    }

    void respond(APDU apdu, byte[] b, boolean isPlain) {
        %s
        apdu.setOutgoingAndSend(N, N);
    }
}
"""
SEAL = "aes.doFinal(b, N, N, b, N);"
BUGS = {
    "deleted": "",
    "halved": "aes.doFinal(b, N, (short) 16, b, N);",
    "on_a_condition": f"if (!isPlain) {SEAL}",
    "written_elsewhere": "aes.doFinal(b, N, N, b, (short) 64);",
    "sent_before": f"if (isPlain) {{ apdu.setOutgoingAndSend(N, N); return; }} {SEAL}",
    "kept": f"kept = Util.getShort(b, N); {SEAL}",
    "tested": f"if (b[N] == 0) ISOException.throwIt(ISO7816.SW_WRONG_DATA); {SEAL}",
}
PROGRAMS = {"sealed": ("N", SEAL), "moved": ("Z", SEAL)} | {k: ("N", v) for k, v in BUGS.items()}
COPY = "Util.arrayCopy in A.process of A.record[32..63]"
WAY = "through Cipher.doFinal in A.respond"
POLICY = 'import %s.A; secret A.record; declassify %s because "the chain code";'


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    sources = tmp_path_factory.mktemp("detours")
    for name, parts in PROGRAMS.items():
        (sources / name).mkdir()
        (sources / name / "A.java").write_text(APPLET % (name, *parts))
    return compile_java(sources, sources / "classes", classpath=jcardsim_jar())


@pytest.fixture
def proved(built, tmp_path):
    def proved(name, release=f"{COPY} {WAY}", inputs=None):
        (policy := tmp_path / "policy").write_text(POLICY % (name, release))
        output = None if inputs else tmp_path / "out"
        return prove(inputs or built / name, policy=policy, output=output, warn=lambda _: None)

    return proved


def test_what_goes_that_way_is_released_and_checks(proved, tmp_path):
    report, warnings = proved("sealed"), []
    assert report.ok
    assert report.releases[0].through == "javacardx.crypto.Cipher.doFinal in sealed.A.respond"
    assert check(tmp_path / "out", policy=tmp_path / "policy", warn=warnings.append).ok
    assert "only `prove` holds the code to" in warnings[0]


@pytest.mark.parametrize("name", BUGS)
def test_what_goes_round_it_is_a_finding(proved, tmp_path, name):
    found = proved(name).findings
    assert found and not (tmp_path / "out").exists()
    (remedy,) = found[0].remedies
    assert "only through javacardx.crypto.Cipher.doFinal" in remedy.text and not remedy.statement
    assert proved(name, COPY).ok


def test_the_way_out_releases_nothing_else(proved):
    (found,) = proved("moved").findings
    assert found.secret == "moved.A.record[0..31]"
    assert proved("sealed", f"Util.arrayFill in A.process {WAY}").findings


def test_a_send_can_be_a_way_out(proved):
    release = f"{COPY} {WAY} or APDU.setOutgoingAndSend in A.respond at 1"
    assert proved("sent_before", release).ok
    assert proved("sent_before", release.replace("at 1", "at 2")).findings


def test_two_releases_do_not_let_each_other_out(proved):
    both = f'{COPY} {WAY} because "one"; declassify read A.record in A.process '
    both += "through Cipher.update in A.respond"
    assert proved("deleted", both).findings


def test_a_call_that_is_also_released_with_no_way_out_is_refused(proved):
    (refusal,) = proved("deleted", f'{COPY} {WAY} because "one"; declassify {COPY}').refusals
    assert "both with `through` and without" in refusal.reason


def test_a_way_out_that_names_no_call_gets_a_warning(built, tmp_path):
    (policy := tmp_path / "policy").write_text(POLICY % ("deleted", f"{COPY} {WAY}"))
    warnings = []
    prove(built / "deleted", policy=policy, warn=warnings.append)
    assert "has no such call of javacardx.crypto.Cipher.doFinal" in warnings[0]


def test_there_may_be_many_ways_out(proved):
    assert proved("sealed", f"{COPY} {WAY}" + " or Cipher.doFinal in A.respond" * 1100).ok


def test_a_released_read_is_held_to_it_too(proved):
    release = f"read A.record in A.process {WAY}"
    assert proved("sealed", release).ok
    assert proved("on_a_condition", release).findings


@pytest.mark.slow
def test_a_package_is_held_to_it_too(built, proved, tmp_path):
    caps = convert([built / "sealed", built / "halved"], tmp_path)
    assert proved("sealed", inputs=caps["sealed"]).ok
    assert proved("halved", inputs=caps["halved"]).findings


@pytest.mark.parametrize(
    ("way", "message"),
    [
        ("through Cipher.doFinal", "say where that is called"),
        ("through Cipher.doFinall in A.respond", "doFinal"),
        (f"{WAY} or", "name the method"),
    ],
)
def test_a_wrong_way_out_is_an_error(proved, way, message):
    with pytest.raises(InputError, match=message):
        proved("sealed", f"{COPY} {way}")
