"""The check of an `OwnerPIN` cannot fail, unless that is null or runs an override."""

import pytest

import ifverifier
from support.java import compile_java, jcardsim_jar

APPLET = """import javacard.framework.*;
public class A extends Applet {
    static final short Z = 0, N = 8;
    final byte[] work = JCSystem.makeTransientByteArray(N, JCSystem.CLEAR_ON_RESET);
    final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) N);
    public static void install(byte[] b, short o, byte l) { new A().register(); }
    public void process(APDU apdu) {
        Util.arrayCopyNonAtomic(apdu.getBuffer(), N, work, Z, N);
        pin.check(work, Z, (byte) N);
        Util.arrayFillNonAtomic(work, Z, N, (byte) 0);
    }
}
"""
SUBCLASS = """class B extends javacard.framework.OwnerPIN {
    B() { super((byte) 3, (byte) 8); }
    public %s { throw new SecurityException(); }
}
"""
WRAPPER = """abstract class B implements javacard.framework.PIN {
    public byte getTriesRemaining() { throw new SecurityException(); }
}
"""
MADE_TO_READ = """import javacard.framework.*;
import javacard.security.*;
public class A extends Applet {
    static final short Z = 0, N = 16;
    static final byte[] work = JCSystem.makeTransientByteArray(N, JCSystem.CLEAR_ON_RESET);
    static byte seen;
    final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
    static class B extends OwnerPIN {
        B() { super((byte) 3, (byte) 8); }
        protected void setValidatedFlag(boolean is) { seen = work[0]; }
    }
    public static void install(byte[] b, short o, byte l) { new A().register(); }
    public void process(APDU apdu) {
        try { key.getKey(work, Z); %s }
        finally { Util.arrayFillNonAtomic(work, Z, N, (byte) 0); }
    }
}
"""
MADE_BY = {
    "A() { pin = %s; }": True,
    "A() { make(); } void make() { pin = %s; }": True,
    "A() { if (work[0] == 0) make(); } void make() { pin = %s; }": False,
    "A() { if (work[0] == 0) pin = %s; }": False,
    "A() { try { pin = %s; } catch (PINException e) {} }": False,
    "A() {} A(byte n) { pin = %s; }": False,
    "A() { pin = %s; } public void deselect() { pin = null; }": False,
}
CALLED_BACK = [
    "byte getTriesRemaining()",
    "boolean isValidated()",
    "void reset()",
    "void resetAndUnblock()",
    "void update(byte[] b, short at, byte length)",
    "boolean getValidatedFlag()",
    "void setValidatedFlag(boolean is)",
]


def compiled(folder, **sources):
    for name, text in sources.items():
        (folder / f"{name}.java").write_text(text)
    return compile_java(folder, folder / "classes", classpath=jcardsim_jar())


def checked_apart(classes, folder):
    for name in "AB":
        assert ifverifier.prove(classes / f"{name}.class", output=folder / name).ok
    return ifverifier.check([folder / "A", folder / "B"])


@pytest.mark.parametrize("method", CALLED_BACK)
def test_an_override_that_throws_may_skip_a_wipe(tmp_path, method):
    classes = compiled(tmp_path, A=APPLET, B=SUBCLASS % method)
    assert ifverifier.prove(classes).findings
    assert not checked_apart(classes, tmp_path).ok


def test_another_class_of_pin_is_not_called_back(tmp_path):
    classes = compiled(tmp_path, A=APPLET, B=WRAPPER)
    assert ifverifier.prove(classes).ok
    assert checked_apart(classes, tmp_path).ok


@pytest.mark.parametrize("call", ["new B();", ""])
def test_the_constructor_may_run_an_override(tmp_path, call):
    assert ifverifier.prove(compiled(tmp_path, A=MADE_TO_READ % call)).ok == (not call)


@pytest.mark.parametrize("members", MADE_BY)
def test_a_static_pin_is_not_null_if_every_installation_makes_it(tmp_path, members):
    made = "new OwnerPIN((byte) 3, (byte) N)"
    text = APPLET.replace(f"final OwnerPIN pin = {made};", "static OwnerPIN pin;" + members % made)
    report = ifverifier.prove(compiled(tmp_path, A=text), output=tmp_path / "out")
    assert report.ok == MADE_BY[members]
    assert not report.ok or ifverifier.check(tmp_path / "out").ok
