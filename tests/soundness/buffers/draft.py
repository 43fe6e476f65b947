"""An applet while it is being written: its members, its policy, and the slip that it is to have."""

import itertools
import random
import re

from soundness.generated.project import Project, block, source_file
from soundness.generated.source import Tree

IMPORTS = ("javacard.framework.*", "javacard.security.*", "javacardx.crypto.*")
SIZE = 128
"""Of every array. The APDU buffer is longer."""
TRANSIENT = f"JCSystem.makeTransientByteArray((short) {SIZE}, JCSystem.CLEAR_ON_DESELECT)"
LASTING = f"new byte[{SIZE}]"
_KEY = "(AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) {}, false)"
_INSTALL = """public static void install(byte[] given, short at, byte length) {
new Card(given, at).register();
}"""

# For each field: its type, its first value, and what the constructor then does.
FIELDS = {
    "key16": ("final AESKey", _KEY.format(128), "key16.setKey(given, at);"),
    "key32": ("final AESKey", _KEY.format(256), "key32.setKey(given, at);"),
    "cipher": (
        "final Cipher",
        "Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false)",
        "cipher.init(key16, Cipher.MODE_ENCRYPT);",
    ),
    "mac": (
        "final Signature",
        "Signature.getInstance(Signature.ALG_AES_MAC_128_NOPAD, false)",
        "mac.init(key16, Signature.MODE_SIGN);",
    ),
    "digest": (
        "final MessageDigest",
        "MessageDigest.getInstance(MessageDigest.ALG_SHA_256, false)",
    ),
    "random": ("final RandomData", "RandomData.getInstance(RandomData.ALG_SECURE_RANDOM)"),
    "scratch": ("final byte[]", TRANSIENT),
    "spare": ("byte[]", TRANSIENT),
    "common": ("static byte[]", "null", f"common = {TRANSIENT};"),
    "work": ("final byte[]", TRANSIENT),
    "vault": ("final byte[]", LASTING),
    "store": ("final byte[]", LASTING),
    "left": ("final Box", "new Box()"),
    "right": ("final Box", "new Box()"),
    "wiper": ("Wiper", "new Wiper()", "if (given[at] == 0) wiper = new LoopWiper();"),
    "cursor": ("short", "0"),
    "total": ("short", "0"),
    "tally": ("short", "0"),
}
SECRET_FIELDS = ("work", "vault", "tally")


def short(expression):
    text = str(expression)
    if re.fullmatch(r"-?\d+", text):
        return f"(short) {text}"
    return text if re.fullmatch(r"\w+", text) else f"(short) ({text})"


def plus(expression, more):
    if isinstance(expression, int) and isinstance(more, int):
        return expression + more
    if not (expression and more):
        return expression or more
    return (
        f"{expression} - {-more}"
        if isinstance(more, int) and more < 0
        else f"{expression} + {more}"
    )


def nest(*parts):
    """A statement from texts and from lists of the statements inside it."""
    return Tree("line", tuple(block(each) if isinstance(each, list) else each for each in parts))


def mentions(text, name):
    return re.search(rf"\b{name}\b", text) is not None


class Draft:
    def __init__(self, seed, slips=()):
        """`slips` are the numbers of the choices that go wrong. They change no other choice."""
        self.chance, self._slips, self._slipping = random.Random(seed), slips, random.Random(~seed)
        self.choices, self._numbers = 0, itertools.count(1)
        self.methods, self.classes, self.releases = {}, {}, {}
        self.first_values = {}

    def slip(self, right, *wrong):
        self.choices += 1
        return self._slipping.choice(wrong) if self.choices - 1 in self._slips else right

    def pick(self, *options):
        return self.chance.choice(options)

    def maybe(self, probability):
        return self.chance.random() < probability

    def name(self, stem):
        return f"{stem}{next(self._numbers)}"

    def method(self, name, header, body):
        """Adds a method, unless an earlier use has. `body` makes its statements."""
        if name not in self.methods:
            self.methods[name] = None
            self.methods[name] = nest(f"{header} {{\n", body(), "}")
        return name

    def release(self, method, call):
        self.releases.setdefault(method, call)

    def project(self, name):
        text = "".join(map(str, [*self.methods.values(), *self.classes.values()]))
        text += " key16" * (mentions(text, "cipher") or mentions(text, "mac"))
        if mentions(text, "left") or mentions(text, "right"):
            self.classes["class Box"] = [f"final byte[] data = {TRANSIENT};"]
        fields, setup = [], []
        for field, (kind, value, *more) in FIELDS.items():
            if mentions(text, field):
                first = self.first_values.get(field, value)
                is_default = first in ("0", "null")
                fields.append(f"private {kind} {field}{'' if is_default else f' = {first}'};")
                setup += more
        constructor = nest("private Card(byte[] given, short at) {\n", setup, "}")
        members = [*fields, constructor, _INSTALL, *self.methods.values()]
        files = [source_file("app", "public class Card extends Applet", members, IMPORTS)]
        files += [source_file("app", *each, IMPORTS) for each in self.classes.items()]
        statements = [
            (f"secret @.app.Card.{each};", f"{FIELDS[each][0]} {each}") for each in SECRET_FIELDS
        ]
        statements += [
            (f'declassify {method} because "it hides its input";', call)
            for method, call in self.releases.items()
        ]
        return Project(name, block(files), tuple(statements), False, True, on_card=True)
