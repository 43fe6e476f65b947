"""Ways to take a number from a command and keep it within bounds, each with ways to get it wrong.

`p1` and `p2` are signed bytes of the command, and `wide` is a short.
"""

from soundness.buffers.draft import nest, short

REFUSE = "ISOException.throwIt(ISO7816.SW_WRONG_DATA);"


def bounded(draft, limit):
    """Statements, and the name of a short from 0 to `limit`, which is a power of 2 less one."""
    name, given = draft.name("n"), draft.pick("p1", "p2", "wide")
    way = draft.pick(_masked, _masked, _tested, _tested, _clamped, _scaled, _sum, _kept, _returned)
    return way(draft, name, given, limit), name


def _masked(draft, name, given, limit):
    right = draft.pick(
        *[f"{given} & {limit}"] * 3,
        f"({given} >> 1) & {limit}",
        f"({given} & 127) % {limit + 1}",
        f"({given} & {limit * 4 + 3}) >> 2",
        f"{limit} - ({given} & {limit})",
        f"{given} > 3 ? {limit} : 0",
    )
    wrong = (given, f"{given} & 127", f"{given} % {limit + 1}", f"({given} & {limit}) + 1")
    shifts = (f"{given} >>> 28", f"({given} & {limit}) << 2", f"(byte) ({given} & 255) >> 1")
    return [f"short {name} = {short(draft.slip(right, *wrong, *shifts))};"]


def _tested(draft, name, given, limit):
    high = draft.pick(f"{name} > {limit}", f"{name} >= {limit + 1}", f"{limit} < {name}")
    test = draft.slip(
        f"{name} < 0 || {high}",
        high,
        f"{name} < 0",
        f"{name} < 0 && {high}",
        f"{name} < 0 || {name} > {limit + 1}",
        f"{name} < 0 || (byte) ({name} + 100) > {limit + 100}",
        f"{name} < 0 || (short) ({name} + 32740) > {min(limit + 32740, 32760)}",
        f"{name} < 0 || (short) ({name} - 32767 - {limit + 2}) < 0",
    )
    return [f"short {name} = {given};", f"if ({test}) {REFUSE}"]


def _clamped(draft, name, given, limit):
    least = draft.slip(0, short(f"-{name}"), -1)
    most = draft.slip(limit, limit + 1, short(f"{name} - {limit}"))
    return [
        f"short {name} = {given};",
        f"if ({name} < 0) {name} = {least};",
        f"if ({name} > {limit}) {name} = {most};",
    ]


def _scaled(draft, name, given, limit):
    """The test is of a product, which must not overflow."""
    scale = draft.slip(draft.pick(2, 4, 16), 512, 1024)
    return [
        f"short {name} = (short) ({given} & 127);",
        f"if ((short) ({name} * {scale}) > {min(limit * scale, 32000)}) {REFUSE}",
    ]


def _sum(draft, name, given, limit):
    """Two steps that overflow and cancel."""
    far = draft.pick(32767, 32760, 20000)
    back = draft.slip(f"- {far}", f"+ {far}", f"- {far - 16}")
    return [
        f"short {name} = (short) (({given} & {limit}) + {far});",
        f"{name} = (short) ({name} {back});",
    ]


def _kept(draft, name, given, limit):
    """An earlier command has left it in a field."""
    if limit < 7:
        return _masked(draft, name, given, limit)
    stored = draft.slip(f"{given} & 7", f"{given} & 63", "cursor + 9", given)
    return [f"short {name} = cursor;", f"cursor = {short(stored)};"]


def _returned(draft, name, given, limit):
    def body():
        check = draft.slip(f"x < 0 || x > {limit}", "x < 0", f"x > {limit}")
        return [nest(f"if ({check}) {{\n", [REFUSE], "}"), "return x;"]

    method = draft.method(f"upTo{limit}", f"private static short upTo{limit}(short x)", body)
    return [f"short {name} = {method}({given});"]
