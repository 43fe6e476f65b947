"""Random cards: an applet, its base class in a library, and often a peer that shares a service.

The runs of a program may differ only in what is not released. So the key differs between runs,
and can be read and set, only in programs that use no cipher; and the PIN is the same in all.
"""

import random

from soundness.generated.project import LIBRARY, RIG, Project, block, fill, source_file

IMPORTS = ("javacard.framework.*", "javacard.security.*", "javacardx.crypto.*")
ZERO, BLOCK = "(short) 0", "(short) 16"
WHOLE = f"{ZERO}, {BLOCK}"

COMMON = {
    "int": ["x", "x", "1", "$place", "$place", "($int + $int)"],
    "test": ["$int > 1"],
    "place": ["$array[0]", "count"],
    "array": ["a", "a", "work"],
    "statement": [
        *["$place = (byte) $int;"] * 3,
        "x = (short) $int;",
        "if ($test) {\n$block}",
    ],
}

# For each feature: the base applet's fields, and what its code and its subclass's can then say.
FEATURES = {
    "util": ([], {
        "int": [
            f"Util.getShort($array, {ZERO})",
            f"Util.arrayCompare($array, {ZERO}, $array, {WHOLE})",
        ],
        "statement": [
            f"Util.arrayCopy($array, {ZERO}, $array, {WHOLE});",
            f"Util.arrayCopyNonAtomic($array, {ZERO}, $array, {ZERO}, (short) ($int & 3));",
            f"Util.arrayFillNonAtomic($array, {WHOLE}, (byte) $int);",
            f"Util.setShort($array, {ZERO}, (short) $int);",
        ],
    }),
    "status": ([], {
        "statement": [
            "if ($test) ISOException.throwIt(ISO7816.SW_WRONG_DATA);",
            "if (x == 3) ISOException.throwIt((short) (0x6300 | $int & 15));",
            "try {\n$block} catch (ISOException e#) {\nx = e#.getReason();\n}",
        ],
    }),
    "faults": ([], {
        "int": ["$array[$int]", "(6 / $int)"],
        "statement": [
            "Util.setShort($array, (short) $int, x);",
            "try {\n$block} catch (RuntimeException e#) {\nx = 2;\n}",
        ],
    }),
    "hidden": (["byte hidden;", "byte[] hiddenBytes = new byte[32];"], {
        "place": ["hidden"],
        "array": ["hiddenBytes"],
    }),
    "keys": ([], {
        "statement": [f"key.getKey($array, {ZERO});", f"key.setKey($array, {ZERO});"],
    }),
    "ciphers": ([
        "Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_CBC_NOPAD, false);",
        "Signature mac = Signature.getInstance(Signature.ALG_AES_MAC_128_NOPAD, false);",
        "{\ncipher.init(key, Cipher.MODE_ENCRYPT);\nmac.init(key, Signature.MODE_SIGN);\n}",
    ], {
        "statement": [
            f"cipher.init(key, Cipher.MODE_ENCRYPT, $array, {WHOLE});",
            f"cipher.update($array, {WHOLE}, $array, {ZERO});",
            f"cipher.doFinal($array, {WHOLE}, $array, {ZERO});",
            f"mac.update($array, {WHOLE});",
            f"mac.sign($array, {WHOLE}, $array, {ZERO});",
        ],
    }),
    "digests": ([
        "MessageDigest digest = MessageDigest.getInstance(MessageDigest.ALG_SHA, false);",
        "Checksum sum = Checksum.getInstance(Checksum.ALG_ISO3309_CRC16, false);",
    ], {
        "statement": [
            f"digest.update($array, {WHOLE});",
            f"digest.doFinal($array, {WHOLE}, $array, {ZERO});",
            "digest.reset();",
            f"sum.doFinal($array, {WHOLE}, $array, {ZERO});",
        ],
    }),
    "pins": ([
        "OwnerPIN pin = new OwnerPIN((byte) 9, (byte) 2);",
        f"{{\npin.update(new byte[2], {ZERO}, (byte) 2);\n}}",
    ], {
        "int": ["pin.getTriesRemaining()"],
        "test": ["pin.isValidated()"],
        "statement": [
            f"pin.check(new byte[2], {ZERO}, (byte) 2);",
            f"pin.check(new byte[] {{1, 2}}, {ZERO}, (byte) 2);",
            "pin.resetAndUnblock();",
        ],
    }),
}  # fmt: skip

STATE = [
    "protected byte count;",
    "protected byte[] work = new byte[32];",
]
KEY = [
    "AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);",
    f"{{\nkey.setKey(new byte[16], {ZERO});\n}}",
]
PROCESS = f"""public void process(APDU apdu) {{
if (selectingApplet()) return;
byte[] a = apdu.getBuffer();
short x = a[ISO7816.OFFSET_P1];
%s
apdu.setOutgoingAndSend({ZERO}, (short) 4);
}}"""
SERVE = "public short serve(short x) {\nbyte[] a = new byte[32];\n$block\nreturn (short) $int;\n}"
SHARE = "public Shareable getShareableInterfaceObject(AID client, byte p) {\nreturn this;\n}"
CALL_SERVICE = (
    "x = ((Service) JCSystem.getAppletShareableInterfaceObject(JCSystem.lookupAID("
    "new byte[] {1, 2, 3, 4, %d}, (short) 0, (byte) 5), (byte) 0)).serve((short) $int);"
)
INSTALL = "public static void install(byte[] b, short at, byte n) {\nnew %s().register();\n}"


def generate(seed):
    chance = random.Random(seed)
    features = chance.sample(sorted(FEATURES), chance.randint(1, 3))
    if "keys" in features and "ciphers" in features:
        features.remove(chance.choice(("keys", "ciphers")))
    has_peer = chance.random() < 0.4
    files = _applet(chance, features, has_peer) + (_peer(chance) if has_peer else [])
    statements = [
        ("secret @.app.Card.secret;", "byte secret;"),
        ("secret @.lib.Base.hidden;", "byte hidden;"),
        ("secret @.lib.Base.hiddenBytes;", "hiddenBytes ="),
    ]
    if chance.random() < 0.5:
        statements.append(("@.app shares with @.peer;", "class Peer"))
    files.append(_rig("keys" in features))
    apart = chance.random() < 0.5
    return Project(f"card{seed}", block(files), tuple(statements), apart, True, on_card=True)


def _rules(*additions):
    return {
        kind: [option for rules in (COMMON, *additions) for option in rules.get(kind, ())]
        for kind in COMMON
    }


def _applet(chance, features, has_peer):
    fields = KEY * bool({"keys", "ciphers"} & set(features))
    fields += [line for name in features for line in FEATURES[name][0]]
    base = STATE + [line if line[0] == "{" else f"protected {line}" for line in fields]
    card = ["public byte secret;", INSTALL % "Card"]
    in_base = [FEATURES[name][1] for name in features] * 3
    taints = ["work[0] = secret;", "if (secret > 0) {\n$block}"]
    in_card = [*in_base, {"int": ["secret"], "place": ["secret"], "statement": taints * 2}]
    call = "x = %s((short) $int, $array);"

    def add(members, template, *more):
        rules = _rules(*(in_base if members is base else in_card), *more)
        members.append(fill(chance, rules, template))

    step = "protected short %s(short x, byte[] a) {\n$block\nreturn (short) $int;\n}"
    add(base, step % "help")
    helps = {"statement": [call % "help"]}
    if is_abstract := chance.random() < 0.5:
        base.append("protected abstract short hook(short x, byte[] a);")
    else:
        add(base, step % "hook", helps)
    if is_abstract or chance.random() < 0.7:
        add(card, step % "hook", helps, {"statement": [call % "super.hook"] * (not is_abstract)})
    add(base, PROCESS % f"$block{call % 'hook'}\n$block", helps)
    if has_peer or chance.random() < 0.5:
        calls = [call % "hook", "super.process(apdu);\nif (x < 9) return;"]
        calls += [CALL_SERVICE % 2] * 6 * has_peer
        add(card, PROCESS % "$block$block", helps, {"statement": calls})
    header, imports = "public class Card extends Base", [*IMPORTS, "@.lib.*"]
    if has_peer:
        add(chance.choice((base, card)), SERVE, helps)
        card.append(SHARE)
        header, imports = f"{header} implements Service", [*imports, "@.peer.*"]
    return [
        source_file("app", header, card, imports),
        source_file(LIBRARY, "public abstract class Base extends Applet", base, IMPORTS),
    ]


def _peer(chance):
    calls = {"statement": [CALL_SERVICE % 1] * 3}
    members = [*STATE, INSTALL % "Peer", SHARE, fill(chance, _rules(), SERVE)]
    members.append(fill(chance, _rules(calls), PROCESS % "$block\na[0] = (byte) x;\na[1] = count;"))
    service = ["short serve(short x);"]
    return [
        source_file(
            "peer", "public class Peer extends Applet implements Service", members, IMPORTS
        ),
        source_file("peer", "public interface Service extends Shareable", service, IMPORTS),
    ]


def _rig(secret_key):
    """In one piece, so that the shrinker leaves it whole."""
    run = f"""public static int secret;
static CardRig rig;
public static int run(int x) throws Exception {{
if (rig == null) rig = new CardRig(Main.class, "@", secret, {str(secret_key).lower()});
rig.send(x);
return 0;
}}"""
    return source_file(RIG, "public class Main", [run], ["rig.CardRig"])
