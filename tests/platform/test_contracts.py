"""What the contracts that matter most must say, and must not."""

import pytest

from ifverifier.analyses.flow.signature import COPIES, HANDLES_SECRETS, REFLECTION

OBJECT = "Ljava/lang/Object;"
ARRAYCOPY = f"java/lang/System.arraycopy({OBJECT}I{OBJECT}II)V"
COPY = "javacard/framework/Util.arrayCopy([BS[BSS)S"
GET_KEY = "javacard/security/AESKey.getKey([BS)B"
SET_KEY = "javacard/security/AESKey.setKey([BS)V"
DIGEST = "javacard/security/MessageDigest.doFinal([BSS[BS)S"
CIPHER = "javacardx/crypto/Cipher.doFinal([BSS[BS)S"
KDF = "javacardx/security/derivation/DerivationFunction"
GP = "org/globalplatform"
THROW_IT = "javacard/framework/ISOException.throwIt(S)V"


@pytest.fixture
def method(lookup):
    def find(text):
        owner, _, member = text.partition(".")
        name, _, descriptor = member.partition("(")
        return lookup(owner, (name, f"({descriptor}"))

    return find


@pytest.mark.parametrize(
    ("text", "target", "sources"),
    [
        (ARRAYCOPY, "p2^p", "v:p0 r:p0^p v:p1 v:p2 v:p3 v:p4"),
        (ARRAYCOPY, "p0^p", None),
        (f"java/lang/Object.clone(){OBJECT}", "R^p", "r:R^p v:p0 r:p0^p"),
        ("java/lang/Object.hashCode()I", "Static", "v:p0 i:p0^p"),
        ("java/lang/String.intern()Ljava/lang/String;", "R", "v:Static i:Sec v:p0 v:p0^p"),
        ("java/lang/String.intern()Ljava/lang/String;", "Static", "i:Sec v:p0 v:p0^p"),
        ("java/lang/Integer.valueOf(I)Ljava/lang/Integer;", "R", "v:p0"),
        ("java/lang/Math.max(II)I", "Fault", None),
        ("java/lang/System.exit(I)V", "R", None),
        ("java/io/PrintStream.println(I)V", "IO", "v:p0 v:p0^p v:p1"),
        (f"java/util/List.add({OBJECT})Z", "p0^p", "v:p0 v:p1 r:p1^p"),
        (f"java/util/List.get(I){OBJECT}", "R", "v:p0 v:p0^p v:p1"),
        (f"java/util/Map.put({OBJECT}{OBJECT}){OBJECT}", "Static", "v:p1 i:p1^p"),
        (COPY, "Fault", "v:p0 v:p1 v:p2 v:p3 v:p4"),
        (COPY, "R", "v:p3 v:p4"),
        (THROW_IT, "R", None),
        (THROW_IT, "Ex", "v:p0"),
        ("javacard/framework/APDU.getBuffer()[B", "R^p", "r:IO"),
        ("javacard/framework/Applet.register()V", "Static", "v:p0 r:p0^p"),
        ("javacard/framework/JCSystem.abortTransaction()V", "IO", ""),
        ("javacard/framework/OwnerPIN.update([BSB)V", "Static", "v:p0"),
        (SET_KEY, "p0^s", "v:p0 v:p1 v:p1^p v:p2"),
        (SET_KEY, "Static", "v:p0"),
        (GET_KEY, "p1^p", "v:Sec v:p0 v:p0^s v:p1 v:p2"),
        ("javacard/security/ECPrivateKey.isInitialized()Z", "R", "v:Static v:p0"),
        (DIGEST, "p4^p", "v:p0 v:p0^p v:p1 v:p1^p v:p2 v:p3 v:p4 v:p5"),
        (DIGEST, "R", "v:p0"),
        (CIPHER, "p4^p", "v:p0 v:p0^p v:p1 v:p1^p v:p2 v:p3 v:p4 v:p5"),
        (CIPHER, "Fault", "v:Static v:p0 i:p0^p v:p1 i:p1^p v:p2 v:p3 v:p4 v:p5"),
        ("javacard/security/RSAPrivateKey.getModulus([BS)S", "p1^p", "v:Static v:p0 v:p1 v:p2"),
        ("javacard/security/XECPublicKey.getEncoded([BS)S", "p1^p", "v:Static v:p0 v:p1 v:p2"),
        ("javacard/security/XECPrivateKey.getEncoded([BS)S", "p1^p", "v:Sec v:p0 v:p0^s v:p1 v:p2"),
        ("javacard/security/SM4Key.getKey([BS)B", "p1^p", "v:Sec v:p0 v:p0^s v:p1 v:p2"),
        ("javacard/framework/JCSystem.getUnusedCommitCapacity()S", "R", "v:IO i:Sec"),
        (
            "javacard/framework/JCSystem.getAvailableMemory([BSB)V",
            "p0^p",
            "v:IO i:Sec v:p0 v:p1 v:p2",
        ),
        (f"{KDF}.lastBytes([BSS)S", "p1^p", "v:Sec v:p0 v:p0^s v:p1 v:p2 v:p3"),
        (
            f"{GP}/Authority.recoverKey([BSS[BS)S",
            "p4^p",
            "v:IO v:Sec v:p0 v:p1 v:p1^p v:p2 v:p3 v:p4 v:p5",
        ),
        (f"{GP}/SecureChannel.wrap([BSS)S", "IO", "v:p0 v:p1 v:p1^p v:p2 v:p3"),
        (f"{GP}/CVM.verify([BSBB)S", "R", "v:IO v:p0 v:p1 v:p1^p v:p2 v:p3 v:p4"),
    ],
)
def test_row(method, rows, text, target, sources):
    assert rows(method(text).signature).get(target) == sources


@pytest.mark.parametrize(
    "text",
    [
        "java/lang/StringBuilder.append(I)Ljava/lang/StringBuilder;",
        f"java/util/List.add({OBJECT})Z",
        f"java/util/Vector.addElement({OBJECT})V",
        f"java/util/LinkedList.get(I){OBJECT}",
        f"java/util/TreeMap.put({OBJECT}{OBJECT}){OBJECT}",
        "java/io/DataOutputStream.writeInt(I)V",
    ],
)
def test_containers_share_no_hidden_state(method, rows, text):
    assert not {"Static", "IO"} & rows(method(text).signature).keys()


def test_a_new_object_does_nothing(method, rows):
    assert rows(method("java/lang/Object.<init>()V").signature) == {"R": ""}


def test_flags(method):
    assert method(ARRAYCOPY).signature.flags == COPIES
    assert method(GET_KEY).signature.flags == HANDLES_SECRETS
    assert method(f"java/lang/String.valueOf({OBJECT})Ljava/lang/String;").signature.guard == 1
    assert method("java/lang/System.load(Ljava/lang/String;)V").signature == REFLECTION


@pytest.mark.parametrize(
    "text",
    [
        "java/lang/Object.finalize()V",
        "java/lang/RuntimeException.getMessage()Ljava/lang/String;",
        "javacard/framework/Applet.process(Ljavacard/framework/APDU;)V",
        "javacard/framework/MultiSelectable.deselect(Z)V",
        "javacard/framework/AppletEvent.uninstall()V",
        "javacard/framework/ISOException.getReason()S",
        f"{GP}/upgrade/OnUpgradeListener.onSave()L{GP}/upgrade/Element;",
        f"{GP}/contactless/CLApplet.notifyCLEvent(S)V",
    ],
)
def test_entries(method, text):
    assert method(text).entry
