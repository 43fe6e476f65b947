"""What an applet does with a region of an array. Each function returns statements."""

from typing import NamedTuple

from soundness.buffers.draft import nest, plus, short
from soundness.buffers.numbers import REFUSE

_REGION = "byte[] a, short at, short n"
_TWO = "byte[] from, short start, byte[] a, short at, short n"


class Region(NamedTuple):
    array: str
    offset: int | str
    length: int | str

    @property
    def place(self):
        return f"{self.array}, {short(self.offset)}"

    def __str__(self):
        return f"{self.place}, {short(self.length)}"

    def cell(self, index=0):
        return f"{self.array}[{short(plus(self.offset, index))}]"

    def moved(self, by):
        return self._replace(offset=plus(self.offset, by))

    def longer(self, by):
        return self._replace(length=plus(self.length, by))


PASSED, PASSED_SOURCE = Region("a", "at", "n"), Region("from", "start", "n")
_MISTAKEN = {
    "scratch": "spare",
    "spare": "scratch",
    "left.data": "right.data",
    "right.data": "left.data",
}


def missed(draft, region, step=1):
    """The region, or with a slip one that does not cover it."""
    other = region._replace(array=_MISTAKEN.get(region.array, "scratch"))
    moved = (region.moved(step), region.moved(-step), region._replace(offset=0))
    return draft.slip(region, *moved, region.longer(-step), region.longer(-step), other)


def overrun(draft, region):
    """The region, or with a slip one that reaches beyond it."""
    beyond = (region.longer(1), region.longer(16), region.moved(1), region.moved(-1))
    return draft.slip(region, *beyond, region._replace(offset=0, length=112))


def loop(draft, length, statement):
    """Runs `statement(i)` for each index below the length."""
    i, n = draft.name("i"), short(length)
    up, down = (
        f"short {i} = 0; {i} < {n}; {i}++",
        f"short {i} = {short(plus(length, -1))}; {i} >= 0; {i}--",
    )
    header = draft.pick(up, up, up, down, f"short {i} = 0; {i} != {n}; {i}++")
    header = draft.slip(
        header,
        up.replace("= 0", "= 1"),
        up.replace(f"{i}++", f"{i} += 2"),
        up.replace("<", "<="),
        down.replace(">=", ">"),
    )
    leave = draft.slip(
        [], [f"if ({i} == 9) break;"], [f"if ({i} == 3) continue;"], [f"if ({i} == 5) {i}++;"]
    )
    return [nest(f"for ({header}) {{\n", [*leave, statement(i)], "}")]


def _fill(_, region):
    return [f"Util.arrayFillNonAtomic({region}, (byte) 0);"]


def _fill_by_loop(draft, region):
    store = draft.slip("= 0", "^= 1", "&= 15")
    return loop(draft, region.length, lambda i: f"{region.cell(i)} {store};")


def _fill_by_cursor(draft, region):
    i, end = draft.name("i"), short(plus(region.offset, region.length))
    store = draft.slip(f"{region.array}[{i}++] = 0;", f"{region.array}[++{i}] = 0;")
    return [f"short {i} = {short(region.offset)};", nest(f"while ({i} < {end}) {{\n", [store], "}")]


def _fill_in_parts(draft, region):
    if not isinstance(region.length, int) or region.length < 8:
        return _fill(draft, region)
    cut = draft.pick(1, 2, 7)
    head = {1: [f"{region.cell()} = 0;"], 2: [f"Util.setShort({region.place}, (short) 0);"]}
    parts = head.get(cut, _fill(draft, region._replace(length=cut)))
    parts += _fill(draft, missed(draft, region.moved(cut).longer(-cut)))
    return parts[:: draft.pick(1, -1)]


def _fill_by_helper(draft, region):
    def body():
        skip = draft.slip(
            [], ["if (n > 16) return;"], ["if (at > 16) return;"], ["n--;"], ["at++;"]
        )
        return skip + draft.pick(_fill, _fill, _fill_by_loop, _fill_by_cursor)(draft, PASSED)

    return [f"{draft.method('wipe', f'private static void wipe({_REGION})', body)}({region});"]


def _fill_by_override(draft, region):
    if "class Wiper" not in draft.classes:
        header = f"void wipe({_REGION}) {{\n"
        draft.classes["class Wiper"] = [nest(header, _fill(draft, PASSED), "}")]
        override = nest(
            header, _fill_by_loop(draft, missed(draft, PASSED)._replace(array="a")), "}"
        )
        draft.classes["class LoopWiper extends Wiper"] = [override]
    return [f"wiper.wipe({region});"]


def wipe(draft, region):
    ways = [*[_fill] * 8, *[_fill_by_loop, _fill_in_parts, _fill_by_helper] * 3, _fill_by_cursor]
    statements = draft.pick(*ways, _fill_by_override)(draft, missed(draft, region))
    sometimes = nest(f"if ({draft.pick('p1 != 3', 'p2 < 8', 'wide >= 0')}) {{\n", statements, "}")
    return draft.slip(statements, [], [sometimes])


def copy(draft, source, target):
    def by_loop(source, target):
        return loop(draft, target.length, lambda i: f"{target.cell(i)} = {source.cell(i)};")

    def by_call(source, target):
        return [f"Util.{draft.pick('arrayCopy', 'arrayCopyNonAtomic')}({source.place}, {target});"]

    def by_helper(source, target):
        def body():
            return draft.pick(by_loop, by_call)(PASSED_SOURCE, PASSED)

        name = draft.method("move", f"private static void move({_TWO})", body)
        return [f"{name}({source.place}, {target});"]

    return draft.pick(by_call, by_call, by_call, by_call, by_loop, by_helper)(source, target)


def get_key(draft, region):
    """The length must be 16 or 32."""
    size = draft.slip(region.length, 32)
    if draft.maybe(0.75):
        return [f"key{size}.getKey({region.place});"]
    header = f"private short fetch{size}(byte[] a, short at)"
    name = draft.method(f"fetch{size}", header, lambda: [f"return key{size}.getKey(a, at);"])
    return [f"{name}({region.place});"]


def make_key(draft, region):
    """Bytes that are public until they become a key. The length must be 16 or 32."""
    sent = Region("buf", 7, region.length)
    ways = [[f"random.generateData({region});"], [f"cipher.doFinal({sent}, {region.place});"]]
    staged = [copy(draft, sent, region)] * (region.array not in ("buf", "a"))
    return [*draft.pick(*ways, *staged), f"key{region.length}.setKey({region.place});"]


def encrypt(draft, region):
    """In place. The length must be 16 or 32."""
    draft.release("Cipher.doFinal", "cipher.doFinal")
    part = missed(draft, region, 16)
    if draft.maybe(0.7):
        statement = f"cipher.doFinal({part}, {part.place});"
    else:
        body = ["return cipher.doFinal(a, at, n, a, at);"]
        statement = (
            f"{draft.method('seal', f'private short seal({_REGION})', lambda: body)}({part});"
        )
    return draft.slip([statement], [], [nest("if (p2 != 1) {\n", [statement], "}")])


def condense(draft, region):
    """Writes a MAC or a hash at the start. Also returns how long that is."""
    target = missed(draft, region).place
    if draft.maybe(0.5):
        draft.release("Signature.sign", "mac.sign")
        return [f"mac.sign({region}, {target});"], 16
    if draft.slip(True, False):
        draft.release("MessageDigest.doFinal", "digest.doFinal")
    if draft.maybe(0.7):
        return [f"digest.doFinal({region}, {target});"], 32
    absorb, finish = f"digest.update({region});", f"digest.doFinal({region}, {target});"
    reset = draft.slip(["digest.reset();"], [])
    return [nest("try {\n", [absorb, *risk(draft), finish], "} finally {\n", reset, "}")], 32


def use(draft, region):
    """Works on a secret where it lies, and keeps it there or in a secret field."""
    first = region.cell()
    right = draft.pick(
        [f"key{region.length}.setKey({region.place});"] if region.length in (16, 32) else [],
        [f"{first} ^= 90;"],
        [f"tally = {first};"],
        [f"if ({first} > 0) tally++;"],
        [f"if (tally > 0) {first} = 1;"],
        [f"Util.arrayCopy({region.place}, vault, (short) 0, {short(region.length)});"],
    )
    return draft.slip(
        right,
        [f"total = {first};"],
        [f"if ({first} > 0) total++;"],
        [f"if ({first} > 0) {REFUSE}"],
        [f"if ({first} > 0) {region.cell(-1)} = 1;"],
        [f"{region.array}[(short) ({first} & 3)] = 1;"],
        [f"{region.cell(region.length)} = {first};"],
        [f"tally = vault[{first}];"],
    )


def risk(draft):
    """Something that a command can make fail."""
    return [
        draft.pick(
            f"if (p2 == 2) {REFUSE}",
            "total = (short) (100 / p2);",
            "total = store[p2];",
            "Util.setShort(store, wide, p1);",
        )
    ]


def publish(draft, region):
    """Puts a region where all can see it, and sends nothing."""
    return draft.pick(
        copy(draft, region, region._replace(array="store", offset=0)),
        [f"total = {region.cell(plus(region.length, -1))};"]
        if isinstance(region.length, int)
        else [],
        [f"total = Util.arrayCompare({region.place}, store, (short) 0, {short(region.length)});"],
    )


def send(draft, region):
    start = ["apdu.setOutgoing();", f"apdu.setOutgoingLength({short(region.length)});"]
    bounds = f"{short(region.offset)}, {short(region.length)}"
    if draft.maybe(0.15):
        body = [
            "apdu.setOutgoing();",
            "apdu.setOutgoingLength(n);",
            "apdu.sendBytesLong(a, at, n);",
        ]
        draft.method("reply", f"private static void reply(APDU apdu, {_REGION})", lambda: body)
        return [f"reply(apdu, {region});"]
    if region.array == "buf":
        whole = [f"apdu.setOutgoingAndSend({bounds});"]
        return draft.pick(whole, whole, [*start, f"apdu.sendBytes({bounds});"])
    if draft.maybe(0.4):
        return [*start, f"apdu.sendBytesLong({region});"]
    reply = Region("buf", 0, region.length)
    return [
        *copy(draft, region, reply),
        f"apdu.setOutgoingAndSend((short) 0, {short(reply.length)});",
    ]
