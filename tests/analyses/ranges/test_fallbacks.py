"""Which labelled arrays are stores of seeds: not a work array, even where it is persistent."""

import pytest

from ifverifier import prove
from support.java import compile_java, jcardsim_jar

APPLET = """package %s;
import javacard.framework.*;
import javacard.security.*;

public class A extends Applet {
    static final short Z = 0, N = 32, SIZE = 200;
    byte[] work, master = new byte[N];
    final MessageDigest sha = MessageDigest.getInstance(MessageDigest.ALG_SHA_256, false);
    final KeyAgreement ecdh = KeyAgreement.getInstance(KeyAgreement.ALG_EC_SVDP_DH_PLAIN, false);
    final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);

    A() {
        try {
            work = JCSystem.makeTransientByteArray(SIZE, JCSystem.CLEAR_ON_DESELECT);
        } catch (SystemException e) {
            work = new byte[SIZE];
        }
    }

    public static void install(byte[] b, short o, byte l) { new A().register(); }

    void mac() {
        sha.reset();
        sha.update(master, Z, N);
        sha.doFinal(work, Z, N, work, (short) 100);
    }

    public void process(APDU apdu) {
        byte[] b = apdu.getBuffer();
        if (b[1] == 0) {
            ecdh.generateSecret(b, N, b[4], work, Z);
            mac();
            key.setKey(work, (short) 100);
            return;
        }
        sha.reset();
        sha.doFinal(b, N, N, work, Z);
        mac();
        Util.arrayCopyNonAtomic(work, %s, b, Z, N);
        apdu.setOutgoingAndSend(Z, N);
    }
}
"""


@pytest.mark.parametrize(("name", "offset", "ok"), [("hash", "Z", True), ("stale", "N", False)])
def test_only_what_was_just_put_there_may_be_sent(tmp_path, name, offset, ok):
    (tmp_path / "A.java").write_text(APPLET % (name, offset))
    (policy := tmp_path / "policy").write_text(
        f"secret {name}.A.work, {name}.A.sha, {name}.A.master;"
    )
    built = compile_java(tmp_path, tmp_path / "classes", classpath=jcardsim_jar())
    assert prove(built, policy=policy).ok == ok


SEEDED = """package seeded;
import javacard.framework.*;
import javacard.security.*;

public class A extends Applet {
    static final short Z = 0, N = 32;
    final byte[] work = JCSystem.makeTransientByteArray(N, JCSystem.CLEAR_ON_RESET);
    byte[] master = %s, either;
    final MessageDigest sha = MessageDigest.getInstance(MessageDigest.ALG_SHA_256, false);
    final RandomData random = RandomData.getInstance(RandomData.ALG_SECURE_RANDOM);
    final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);

    public static void install(byte[] b, short o, byte l) { new A().register(); }

    public void process(APDU apdu) {
        byte[] b = apdu.getBuffer();
        if (b[1] == 0) {
            random.generateData(b, N, N);
            Util.arrayCopyNonAtomic(b, N, master, Z, N);
            apdu.setOutgoingAndSend(%s, N);
            return;
        }
        either = b[2] == 0 ? master : work;
        sha.doFinal(master, Z, N, work, Z);
        key.setKey(work, Z);
    }
}
"""


@pytest.mark.parametrize("made", ["new byte[N]", "JCSystem.makeTransientByteArray(N, (byte) 1)"])
@pytest.mark.parametrize(("sent", "ok"), [("Z", True), ("N", False)])
def test_a_seed_is_secret_on_its_way_to_its_store(tmp_path, made, sent, ok):
    (tmp_path / "A.java").write_text(SEEDED % (made, sent))
    (policy := tmp_path / "policy").write_text(
        "import seeded.A; secret A.work, A.master, A.either, A.sha;"
    )
    built = compile_java(tmp_path, tmp_path / "classes", classpath=jcardsim_jar())
    assert prove(built, policy=policy).ok == ok


def test_a_nonce_that_is_hashed_beside_another_secret_may_be_sent(tmp_path):
    source = SEEDED % ("JCSystem.makeTransientByteArray(N, (byte) 1), root = new byte[N]", "N")
    source = source.replace("sha.doFinal", "sha.update(root, Z, N); sha.doFinal")
    (tmp_path / "A.java").write_text(source)
    labels = "import seeded.A; secret A.work, A.master, A.either, A.sha, A.root;"
    (policy := tmp_path / "policy").write_text(labels)
    built = compile_java(tmp_path, tmp_path / "classes", classpath=jcardsim_jar())
    assert prove(built, policy=policy).ok
