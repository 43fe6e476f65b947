"""Random applets that pass secrets through shared buffers.

A command has one or two *visits*: a secret is put in a region, used, covered, and something near it
is shown. Visits are written to be correct. Some programs then get a slip in one or two of their
choices, and some are statements in no order at all. Only the oracle says which of them leak.
"""

import random
from typing import NamedTuple

from soundness.buffers import steps
from soundness.buffers.draft import LASTING, SIZE, TRANSIENT, Draft, mentions, nest, plus, short
from soundness.buffers.numbers import REFUSE, bounded
from soundness.buffers.steps import Region

CORRECT, SLIPPED, JUMBLED = "correct", "slipped", "jumbled"
_KINDS = [CORRECT] * 9 + [SLIPPED] * 9 + [JUMBLED] * 2
_UNLABELLED = ("scratch", "scratch", "spare", "common", "left.data", "right.data")
_INPUTS = {
    "p1": "buf[ISO7816.OFFSET_P1]",
    "p2": "buf[ISO7816.OFFSET_P2]",
    "wide": "Util.getShort(buf, ISO7816.OFFSET_CDATA)",
}


class Zone(NamedTuple):
    """Room for a region: 48 bytes from `base`."""

    array: str
    base: int


def kind_of(seed):
    return _KINDS[seed % len(_KINDS)]


def generate(seed):
    draft = _written(Draft(seed), kind_of(seed))
    if kind_of(seed) == SLIPPED:
        chance = random.Random(f"slips {seed}")
        slips = chance.choices(range(draft.choices or 1), k=chance.choice((1, 2, 2, 3)))
        draft = _written(Draft(seed, slips), SLIPPED)
    return draft.project(f"buffers{seed}")


def _written(draft, kind):
    count = 1 if kind == JUMBLED else draft.pick(1, 1, 1, 2, 2, 3)
    bodies = [_jumble(draft) if kind == JUMBLED else _command(draft) for _ in range(count)]
    bodies = [_with_inputs(each) for each in bodies]
    if count == 1 and draft.maybe(0.6):
        dispatch = bodies[0]
    else:
        cases = []
        for at, body in enumerate(bodies):
            name = draft.method(f"command{at}", f"private void command{at}(APDU apdu)", body.copy)
            label = f"case {at}" if at < count - 1 else "default"
            cases.append(f"{label}:\n{name}(apdu);\nbreak;")
        dispatch = [nest("switch (apdu.getBuffer()[ISO7816.OFFSET_INS]) {\n", cases, "}")]
    start = "if (selectingApplet()) return;"
    draft.method("process", "public void process(APDU apdu)", lambda: [start, *dispatch])
    return draft


def _with_inputs(statements):
    text = "".join(map(str, statements))
    inputs = [f"short {name} = {value};" for name, value in _INPUTS.items() if mentions(text, name)]
    return ["byte[] buf = apdu.getBuffer();", *inputs, *statements]


def _command(draft):
    if draft.maybe(0.12):
        return _through_two_parameters(draft)
    first = _visit(draft, Zone(_array(draft), 72), steps.publish) if draft.maybe(0.15) else []
    if first and mentions("".join(map(str, first)), "buf"):
        first += steps.wipe(draft, Region("buf", 72, 48))
    return first + _visit(draft, Zone(_array(draft), draft.pick(8, 16, 24)), steps.send)


def _array(draft):
    array = draft.pick("buf", "buf", "buf", "work", *[draft.pick(*_UNLABELLED)] * 3)
    if array in ("scratch", "spare"):
        either = f"JCSystem.getTransactionDepth() > 0 ? {TRANSIENT} : {LASTING}"
        if (made := draft.slip(None, LASTING, either)) is not None:
            draft.first_values[array] = made
    return array


def _region(draft, zone):
    """Statements that choose a region of a zone, and the region."""
    statements, array, offset, length = [], zone.array, zone.base, draft.pick(16, 16, 32)
    if draft.maybe(0.35):
        statements, name = bounded(draft, 15)
        offset = draft.name("at")
        statements.append(f"short {offset} = {short(plus(name, zone.base))};")
    if draft.maybe(0.15):
        more, name = bounded(draft, 31)
        length = draft.name("size")
        statements += [*more, f"short {length} = {short(plus(name, 1))};"]
    if array != "buf" and draft.maybe(0.25):
        other = draft.pick(array, array, draft.pick(*_UNLABELLED) if array != "work" else array)
        value, array = array if other == array else f"p1 > 4 ? {array} : {other}", draft.name("it")
        statements.append(f"byte[] {array} = {value};")
    return statements, Region(array, offset, length)


def _expose(draft, region, source=None):
    if source:
        return steps.copy(draft, source, steps.overrun(draft, region))
    if region.length in (16, 32) and draft.maybe(0.8):
        way = steps.make_key if draft.maybe(0.15) else steps.get_key
        return way(draft, draft.slip(region, region.moved(1), region.moved(-8)))
    return steps.copy(draft, Region("vault", 0, region.length), steps.overrun(draft, region))


def _meanwhile(draft, zone, region):
    """What happens while the secret is there."""
    statements = steps.use(draft, region) if draft.maybe(0.5) else []
    statements += steps.risk(draft) if draft.maybe(0.3) else []
    if zone.base < 64 and draft.maybe(0.15):
        further = Zone(draft.pick(zone.array, _array(draft)), 72)
        second = Region(further.array, further.base, region.length)
        inside = _expose(draft, second, region) + steps.use(draft, second)
        statements += _wiped_after(draft, inside, second)
    if draft.maybe(0.15):
        near = Region(draft.pick(zone.array, draft.pick(*_UNLABELLED)), 0, 8)
        if near.array != "work":
            statements += steps.publish(draft, draft.slip(near, near.longer(17), near.longer(64)))
    return statements + _change(draft, region)


def _change(draft, region):
    """Nothing; or with a slip, the names of a region come to mean another."""
    changes = [[f"{region.offset}++;"]] * isinstance(region.offset, str)
    changes += [[f"{region.length}--;"]] * isinstance(region.length, str)
    if region.array.startswith("it") or region.array in ("spare", "common"):
        changes += [[f"{region.array} = scratch;"], [f"if (p2 == 1) {region.array} = null;"]]
    return draft.slip([], *changes) if changes else []


def _wiped_after(draft, inside, region):
    """However those statements end."""
    first, second = steps.wipe(draft, region), draft.name("e")
    if draft.maybe(0.75):
        return draft.slip([nest("try {\n", inside, "} finally {\n", first, "}")], inside + first)
    caught = draft.slip(draft.pick("Throwable", "Exception"), "CryptoException", "ISOException")
    handler = [*steps.wipe(draft, region), REFUSE]
    early = draft.slip([], ["if (p1 == 1) return;"])
    return [
        nest("try {\n", inside + early, f"}} catch ({caught} {second}) {{\n", handler, "}"),
        *first,
    ]


def _cover(draft, region):
    """Statements, and the part of the region that is public once they have completed."""
    way = draft.pick("wipe", "wipe", "encrypt", "encrypt", "condense", "overwrite")
    if way == "encrypt" and region.length in (16, 32):
        return steps.encrypt(draft, region), region
    if way == "condense":
        statements, length = steps.condense(draft, region)
        return statements, region._replace(length=length)
    if way == "overwrite":
        target = steps.missed(draft, region)
        copied = steps.copy(draft, Region("store", 0, target.length), target)
        return draft.pick(copied, [f"random.generateData({target});"]), region
    return steps.wipe(draft, region), region


def _visit(draft, zone, show):
    start, region = _region(draft, zone)
    inside = _expose(draft, region) + _meanwhile(draft, zone, region)
    if zone.array == "buf" and draft.maybe(0.25):
        # The secret stays, and the reply ends before it.
        more, count = bounded(draft, 7)
        shown = Region("buf", draft.slip(zone.base - 7, zone.base - 6, zone.base), count)
        return start + more + inside + show(draft, shown)
    if zone.array not in ("buf", "work") and draft.maybe(0.5):
        shown = draft.pick(region, Region(zone.array, 0, 64))
        return start + _wiped_after(draft, inside, region) + show(draft, shown)
    cover, clean = _cover(draft, region)
    is_all_clean = zone.array == "buf" and clean == region
    shown = (
        Region("buf", 0, 72) if is_all_clean and draft.maybe(0.4) else steps.overrun(draft, clean)
    )
    if zone.array not in ("buf", "work"):
        return start + _wiped_after(draft, inside + cover + show(draft, shown), region)
    if draft.maybe(0.2):
        caught = draft.pick("CryptoException", "RuntimeException")
        handler = draft.pick([REFUSE], steps.wipe(draft, region._replace(length=32)))
        header = f"}} catch ({caught} {draft.name('e')}) {{\n"
        return [
            *start,
            nest("try {\n", inside + cover, header, draft.slip(handler, []), "}"),
            *show(draft, shown),
        ]
    late = draft.slip([], [f"key16.getKey({shown.place});"]) if zone.array == "buf" else []
    return start + inside + cover + show(draft, shown) + late


def _through_two_parameters(draft):
    """A shared method writes a reply to one array and works in another, which may be the same."""
    reply, room = Region("reply", "replyAt", 16), Region("a", "at", 16)
    is_wiped = draft.maybe(0.6)

    def body():
        answer = draft.pick(
            [f"Util.arrayFillNonAtomic({reply}, (byte) 42);"], [f"random.generateData({reply});"]
        )
        inside = steps.get_key(draft, room) + steps.use(draft, room)
        work = _wiped_after(draft, inside, room) if is_wiped else inside
        return draft.pick(answer + work, work + answer)

    inputs = "short p1, short p2, short wide"
    header = f"byte[] reply, short replyAt, byte[] a, short at, {inputs}"
    name = "rekeyAndWipe" if is_wiped else "rekey"
    draft.method(name, f"private void {name}({header})", body)
    array = draft.pick("buf", draft.pick(*_UNLABELLED)) if is_wiped else "buf"
    shown = Region(draft.pick(array, "buf"), 0, 16)
    at = draft.slip(draft.pick(16, 32), 8, 15, 0)
    call = f"{name}({shown.place}, {array}, {short(at)}, p1, p2, wide);"
    return [call, *steps.send(draft, steps.overrun(draft, shown))]


def _jumble(draft):
    """Statements in no order, on a few regions that often overlap."""
    arrays = [draft.pick("buf", "buf", "work", *_UNLABELLED) for _ in range(2)]
    statements, name = bounded(draft, 15)
    statements += [f"byte[] it = p1 > 4 ? {arrays[0]} : {arrays[1]};"]
    offsets = [draft.pick(0, 16, 32, name, plus(name, 16)) for _ in range(2)]

    def region():
        array = draft.pick(arrays[0], arrays[0], arrays[0], arrays[1], "it")
        return Region(array, draft.pick(*offsets), draft.pick(16, 16, 32))

    def some(depth):
        return [line for _ in range(draft.pick(1, 1, 2)) for line in one(depth)]

    def one(depth):
        i, e = draft.name("i"), draft.name("e")
        plain = [
            *[lambda: steps.wipe(draft, region())] * 3,
            lambda: steps.get_key(draft, region()),
            lambda: steps.make_key(draft, region()),
            lambda: steps.encrypt(draft, region()),
            lambda: steps.condense(draft, region())[0],
            lambda: steps.copy(draft, region(), region()),
            lambda: steps.publish(draft, region()),
            lambda: steps.use(draft, region()),
            lambda: steps.risk(draft),
            lambda: [draft.pick(f"{name} += 16;", f"it = {arrays[0]};", "if (p2 == 4) return;")],
        ]
        nested = [
            lambda: [nest("if (p2 > 6) {\n", some(1), "} else {\n", some(1), "}")],
            lambda: [nest("try {\n", some(1), "} finally {\n", some(1), "}")],
            lambda: [
                nest("try {\n", some(1), f"}} catch (RuntimeException {e}) {{\n", some(1), "}")
            ],
            lambda: [nest(f"for (short {i} = 0; {i} < 2; {i}++) {{\n", some(1), "}")],
            lambda: ["JCSystem.beginTransaction();", *some(1), "JCSystem.abortTransaction();"],
        ]
        return draft.pick(*plain, *nested * (not depth))()

    inside = [*steps.get_key(draft, region()), *some(0), *some(0)]
    if draft.maybe(0.5):
        wipes = [steps.wipe(draft, Region(each, 0, draft.pick(32, 48, SIZE))) for each in arrays]
        inside = [nest("try {\n", inside, "} finally {\n", wipes[0] + wipes[1], "}")]
    return statements + inside + steps.send(draft, region())
