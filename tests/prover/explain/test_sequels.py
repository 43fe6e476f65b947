"""A leak that only follows from a decision on a secret is no finding of its own."""

import pytest

from ifverifier import prove
from support.java import compile_java, jcardsim_jar

APPLET = """package %s;
import javacard.framework.*;

public class A extends Applet {
    static final short Z = 0, N = 16;
    final byte[] seed = new byte[N];
    final byte[] work = JCSystem.makeTransientByteArray((short) 64, JCSystem.CLEAR_ON_DESELECT);


    public static void install(byte[] b, short o, byte l) { new A().register(); }

    public void process(APDU apdu) {
        byte[] b = apdu.getBuffer();
        %s
        Util.arrayCopyNonAtomic(b, N, work, Z, N);
        Util.arrayCopyNonAtomic(work, Z, b, Z, N);
        %s
        apdu.setOutgoingAndSend(Z, N);
    }
}
"""
DECISION = "if (work[N] != 0) ISOException.throwIt(ISO7816.SW_WRONG_DATA);"
PROGRAMS = {
    "correct": ("", ""),
    "decides": (DECISION, ""),
    "leaks_too": (DECISION, "Util.arrayCopyNonAtomic(seed, Z, b, N, N); apdu.sendBytes(N, N);"),
}


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    sources = tmp_path_factory.mktemp("sequels")
    for name, parts in PROGRAMS.items():
        (sources / name).mkdir()
        (sources / name / "A.java").write_text(APPLET % (name, *parts))
        (sources / f"{name}.policy").write_text(f"secret {name}.A.work, {name}.A.seed;")
    built = compile_java(sources, sources / "classes", classpath=jcardsim_jar())
    return lambda name: prove(built / name, policy=sources / f"{name}.policy").findings


def test_the_decision_is_the_one_finding(findings):
    assert not findings("correct")
    (found,) = findings("decides")
    assert (found.kind, found.place.line) == ("implicit", 14)
    assert 16 in [each.place.line for each in found.consequences]
    assert found.remedies[0].left == 0


def test_a_leak_that_outlives_the_decision_stays(findings):
    assert [each.place.line for each in findings("leaks_too")] == [17, 14]
