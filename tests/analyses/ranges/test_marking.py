"""A handler with two callers may read the header, though one of them gives it a secret."""

import pytest

from ifverifier import check, prove
from support.java import compile_java, jcardsim_jar

APPLET = """package %s;
import javacard.framework.*;
import javacard.security.*;

public class A extends Applet {
    static final short Z = 0, N = 16, FAR = 64;
    final byte[] work = JCSystem.makeTransientByteArray(FAR, JCSystem.CLEAR_ON_RESET);
    final byte[] seed = new byte[N];

    public static void install(byte[] b, short o, byte l) { new A().register(); }

    public void process(APDU apdu) {
        byte[] b = apdu.getBuffer();
        %s
        apdu.setOutgoingAndSend(Z, N);
    }

    void move(byte[] b) {
        if (b[2] != 0) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
        Util.arrayCopyNonAtomic(b, FAR, b, (short) 96, N);
    }

    void store(byte[] b) {
        if (b[2] != 0) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
        Util.arrayCopyNonAtomic(b, FAR, seed, Z, N);
    }
}
"""
CALLED = "if (b[1] == 0) %s(b); else { Util.arrayCopyNonAtomic(seed, Z, b, FAR, N); %s(b); }"
STAGED = "Util.arrayCopyNonAtomic(b, %s, work, Z, N); Util.arrayCopyNonAtomic(work, Z, b, Z, N);"
PROGRAMS = {
    "handler": CALLED % ("store", "store") + "Util.arrayCopyNonAtomic(b, %s, b, Z, N);",
    "staged": CALLED % ("move", "move") + STAGED,
}


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize(("offset", "ok"), [("N", True), ("FAR", False)])
def test_public_bytes_beside_a_secret_may_be_sent(tmp_path, name, offset, ok):
    (tmp_path / "A.java").write_text(APPLET % (name, PROGRAMS[name] % offset))
    (policy := tmp_path / "policy").write_text(f"secret {name}.A.work, {name}.A.seed;")
    built = compile_java(tmp_path, tmp_path / "classes", classpath=jcardsim_jar())
    assert prove(built, policy=policy, output=tmp_path / "out", force=True).ok == ok
    assert check(tmp_path / "out", policy=policy).ok == ok
