"""Class files and certificates that are malformed, or past a bound."""

from native.draft import ABSTRACT, INSTANCE, STATIC, Draft, frame, signature
from native.scenario import Scenario

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.section.model import Assumption
from ifverifier.analyses.flow.signature import COPIES, FOLDED
from ifverifier.certificate.format import HOST, MAX_LOCAL_ASSUMPTIONS, MAX_POOL, SMALL, Mode, Role
from ifverifier.certificate.numbers import number
from ifverifier.containers.classfile import ACC_NATIVE, Tag
from ifverifier.loader.checker import Status as S
from support.assembler import u2

RETURNS = u2(0, 0, 0, 1) + b"\xb1" + u2(0, 0)
WIDEST_IN_FLIGHT = SMALL.flight_bytes // (3 * SMALL.nodes // 8)


def code(text, flows="R", descriptor="()V", **more):
    return Draft().method("m", descriptor, text, flows, **more)


def at(offset, new):
    return lambda data: data[:offset] + new + data[offset + len(new) :]


def with_constant(value, version=49, **more):
    draft = Draft(version=version)
    draft.pool.literal(value, **more)
    return draft


def spelt(spelling):
    return with_constant("?" * len(spelling), 47).replacing(b"?" * len(spelling), spelling)


def long_in_the_last_slot():
    draft = with_constant(1, wide=True)
    return draft.edited(at(8, u2(draft.pool.count - 1)))


def attribute_of_negative_length():
    """It leads back into the attribute before it, where a hidden header leads on to the end."""
    draft = Draft()
    hidden, back = u2(draft.pool.utf8("X"), 0, 12), draft.pool.utf8("Y")
    draft.field("f", attributes=[("X", hidden), ("Y", b""), ("Z", b"")])
    return draft.replacing(hidden + u2(back, 0, 0), hidden + u2(back, 0xFFFF, 0x10000 - 12))


def using(mnemonic, constant):
    draft = Draft()
    return draft.method(code=[(mnemonic, constant(draft.pool)), "return"])


def calling_a_field():
    """What linking notes of a secret field would pass for a call that never returns."""
    draft = using("invokestatic", lambda pool: pool.member(Tag.FIELD, "B", "f", "[[I"))
    return draft.assumes_label("B f [[I", Label.CONTENTS).replacing(b"[[I", b"()V")


def calling_into_no_class():
    draft = Draft()
    index = draft.pool.member(Tag.METHOD, "B", "m", "()V")
    constant = bytes((Tag.METHOD,)) + u2(draft.pool.class_("B"))
    draft.method(code=[("invokestatic", index), "return"])
    return draft.replacing(constant, constant[:1] + u2(0xFFFF))


def catching_a_field():
    """What linking notes of a public field would pass for a class that catches no fault."""
    draft = code("iconst_1; dup; idiv; return", "R; Fault", handlers=[(0, 3, 3, "B")])
    field = draft.pool.member(Tag.FIELD, "B", "f", "I")
    return draft.replacing(u2(0, 3, 3, draft.pool.class_("B")), u2(0, 3, 3, field))


def with_local_assumptions(count):
    """The body starts with the method's head, roles and ports, a count, a key and a claim."""
    draft = Draft()
    local = {draft.pool.member(Tag.METHOD, "B", "m", "()V"): Assumption(Mode.EXACT, signature("R"))}
    draft.method(local=local)
    return draft.with_parts(body=lambda b: b[:3] + bytes((count,)) + b[4:6] * count + b[6:])


def with_contract(*, is_own):
    """Only the class may say that a call has the platform's contract."""
    draft = Draft()
    index = draft.pool.member(Tag.METHOD, "java/lang/Math", "abs", "(I)I")
    draft.certificate.assumptions[index] = contract = Assumption(Mode.EXACT, None)
    code = "iconst_0; invokestatic java/lang/Math abs (I)I; pop; return"
    return draft.method(code=code, local={index: contract} if is_own else None)


def with_regions(count):
    return code("goto end; end:; return", frames={"end": frame(regions=[("exit", "")] * count)})


def with_handlers(count):
    return code("nop; return", handlers=[(0, 1, 0, "B")] * count)


def with_values_in_flight(count):
    """Each stack slot gets a value of its own, in a method with the most nodes."""
    loads = "".join(f"iload {index}; ineg;" for index in range(count))
    private = [""] * (SMALL.nodes - 8 - 3 * count)
    return code(loads + "return", descriptor=f"({'I' * count})V", private=private, max_stack=count)


def chain_of_classes(count):
    return [Draft("C0"), *(Draft(f"C{index}", f"C{index - 1}") for index in range(1, count))]


def cloneable(times):
    return Draft(interfaces=["java/lang/Cloneable"] * times)


def bounded(name, status, steps):
    """With each checker's bounds, the most that it takes and one more."""
    return {
        f"{how} {name} for {which}": Scenario(expected, *steps(bounds, more), bounds=[which], **big)
        for which, bounds, big in (("host", HOST, {"store_bytes": 1 << 20}), ("small", SMALL, {}))
        for how, expected, more in (("the most", S.OK, 0), ("too many", status, 1))
    }


CLASSES = {
    "a class with nothing in it": Scenario(S.OK, Draft()),
    "an empty file": Scenario(S.BAD_CLASS, Draft().edited(lambda data: b"")),
    "a file cut in its constants": Scenario(S.BAD_CLASS, Draft().edited(lambda data: data[:20])),
    "a file cut by one byte": Scenario(S.BAD_CLASS, Draft().edited(lambda data: data[:-1])),
    "a byte after the end": Scenario(S.BAD_CLASS, Draft().edited(lambda data: data + b"\0")),
    "a wrong magic number": Scenario(S.BAD_CLASS, Draft().edited(at(0, b"PK"))),
    "version 44": Scenario(S.UNSUPPORTED, Draft().edited(at(6, u2(44)))),
    "version 45.2": Scenario(S.UNSUPPORTED, Draft().edited(at(4, u2(2, 45)))),
    "version 45.3": Scenario(S.OK, Draft(version=45)),
    "version 70": Scenario(S.UNSUPPORTED, Draft().edited(at(6, u2(70)))),
    "a constant with an unknown tag": Scenario(
        S.BAD_CLASS, with_constant(0x61626364).replacing(b"\3abcd", b"\2abcd")
    ),
    "a long in the last slot of the pool": Scenario(S.BAD_CLASS, long_in_the_last_slot()),
    "shortest spellings": Scenario(S.OK, spelt(b"\xc0\x80\xc3\xa9\xe0\xa0\x80")),
    "a slash in two bytes": Scenario(S.BAD_CLASS, spelt(b"\xc0\xaf")),
    "a letter in two bytes": Scenario(S.BAD_CLASS, spelt(b"\xc1\x81")),
    "a letter in three bytes": Scenario(S.BAD_CLASS, spelt(b"\xe0\x81\x81")),
    "an attribute of negative length": Scenario(S.BAD_CLASS, attribute_of_negative_length()),
    "a field declared twice": Scenario(
        S.BAD_CLASS, Draft().field("one").field("two").replacing(b"two", b"one")
    ),
    "a method declared twice": Scenario(
        S.BAD_CLASS, Draft().method("one").method("two").replacing(b"two", b"one")
    ),
    "two bodies": Scenario(
        S.BAD_CLASS, Draft().method(attributes=[("Code", RETURNS)]).wearing(Draft().method())
    ),
    "an abstract method with a body": Scenario(
        S.BAD_CLASS, Draft().method(access=ABSTRACT).wearing(Draft().method())
    ),
    "a plain method with no body": Scenario(
        S.BAD_CLASS, Draft().method(code=None).wearing(Draft().method())
    ),
    "a native initialiser": Scenario(
        S.BAD_CLASS,
        Draft().method("<clinit>", code=None, access=STATIC | ACC_NATIVE).wearing(Draft().method()),
    ),
    "an initialiser that is not static": Scenario(
        S.BAD_CLASS, Draft().method("<clinit>", access=INSTANCE).wearing(Draft().method())
    ),
}

CODE = {
    "no code": Scenario(S.BAD_CLASS, code([]).wearing(Draft().method())),
    "code that runs off its end": Scenario(S.BAD_CLASS, code("nop")),
    "a last instruction cut short": Scenario(S.BAD_CLASS, code(["return", b"\x11\0"])),
    "a jsr to no frame": Scenario(S.NO_FRAME, code("jsr end; end:; return")),
    "an opcode that does not exist": Scenario(S.UNSUPPORTED, code([b"\xfe", "return"])),
    "wide before nop": Scenario(S.BAD_CLASS, code([b"\xc4\0", "return"])),
    "a wide local": Scenario(
        S.OK, code("iconst_0; istore 300; iinc 300 1; return"), bounds=["host"]
    ),
    "a parameter with no local": Scenario(
        S.BAD_CLASS, code("return", "R", "(J)V", max_locals=1).wearing(Draft().method())
    ),
    "a local past the last": Scenario(S.BAD_CLASS, code("iload_1; return", max_locals=1)),
    "a long in the last local": Scenario(S.BAD_CLASS, code("lload_0; return", max_locals=1)),
    "a stack that overflows": Scenario(S.BAD_CLASS, code("lconst_0; return", max_stack=1)),
    "a stack that underflows": Scenario(S.BAD_CLASS, code("pop; return", max_locals=1)),
    "a call short of arguments": Scenario(
        S.BAD_CLASS, code("invokestatic B m (I)I; return", max_locals=1).assumes("B m (I)I")
    ),
    "a call with a void parameter": Scenario(
        S.BAD_CLASS,
        code("invokestatic B m (Z)V; return").assumes("B m (Z)V").replacing(b"(Z)V", b"(V)V"),
    ),
    "a call of a field": Scenario(
        S.BAD_CLASS, using("invokestatic", lambda pool: pool.member(Tag.FIELD, "B", "f", "I"))
    ),
    "a call of a field that has a method's type": Scenario(S.BAD_CLASS, calling_a_field()),
    "a call into a class that is no constant": Scenario(S.BAD_CLASS, calling_into_no_class()),
    "a read of a method": Scenario(
        S.BAD_CLASS, using("getstatic", lambda pool: pool.member(Tag.METHOD, "B", "m", "()V"))
    ),
    "a handler that catches a field": Scenario(S.BAD_CLASS, catching_a_field()),
    "new of a string": Scenario(S.BAD_CLASS, using("new", lambda pool: pool.literal("A"))),
    "a switch with 2^30 + 1 cases": Scenario(
        S.BAD_CLASS, code(["return", b"\xaa\0\0" + u2(0, 0, 0, 0, 0x4000, 0, 0, 0)])
    ),
}


def followed_by(sections):
    return Draft().with_parts(later_sections=lambda _: sections)


CERTIFICATES = {
    "an earlier format": Scenario(S.BAD_VERSION, Draft().with_parts(version=lambda old: old - 1)),
    "a section of no known analysis": Scenario(S.BAD_VERSION, followed_by(b"\7\0")),
    "no flow section": Scenario(S.BAD_CERTIFICATE, Draft().with_parts(tag=lambda _: 7)),
    "an assumed signature whose offset wraps into the pool": Scenario(
        S.BAD_CERTIFICATE,
        Draft()
        .assumes("B m ()V")
        .with_parts(body=lambda body: body[:-2] + number(1 << 19 | body[-2]) + body[-1:]),
    ),
    "two flow sections": Scenario(S.BAD_CERTIFICATE, followed_by(b"\1\0")),
    "a section that runs past the end": Scenario(S.BAD_CERTIFICATE, followed_by(b"\7\1")),
    "a later format": Scenario(S.BAD_VERSION, Draft().with_parts(version=lambda old: old + 1)),
    "no flows level": Scenario(S.BAD_CERTIFICATE, Draft(level=0)),
    "a pool that is too large": Scenario(
        S.BAD_CERTIFICATE, Draft().with_parts(pool=lambda pool: pool.ljust(MAX_POOL + 1, b"\0"))
    ),
    "a byte after the certificate": Scenario(
        S.BAD_CERTIFICATE, Draft().with_parts(body=lambda body: body + b"\0")
    ),
    "a signature that runs out of its pool": Scenario(
        S.BAD_CERTIFICATE, Draft().method().with_parts(pool=lambda pool: pool[:-1])
    ),
    "a signature whose offset wraps into the pool": Scenario(
        S.BAD_CERTIFICATE,
        Draft().method().with_parts(body=lambda body: number(1 << 18 | body[0]) + body[1:]),
    ),
    "a label that wraps to public": Scenario(
        S.BAD_CERTIFICATE, Draft().field("f", label=1 << 16).assumes_label("A f I", 0)
    ),
    "an assumed label that does not exist": Scenario(
        S.BAD_CERTIFICATE, Draft().assumes_label("B f I", 3)
    ),
    "an initialiser claim that does not exist": Scenario(
        S.BAD_CERTIFICATE, Draft().assumes_initialiser("B", 3)
    ),
    "an assumption with no mode": Scenario(S.BAD_CERTIFICATE, Draft().assumes("B m ()V", mode=0)),
    "a node past the last that there can be": Scenario(
        S.BAD_CERTIFICATE, code("return", "R; IO <- v:p82", roles=Role.ENTRY)
    ),
    "a node past the method's last": Scenario(S.BAD_CERTIFICATE, code("return", "R <- v:p0")),
    "an assumption about an argument that is not passed": Scenario(
        S.BAD_CERTIFICATE,
        code("iconst_0; pop; invokestatic B m ()I; return").assumes("B m ()I", "R <- v:p0"),
    ),
    "a slot whose value is outside the pool": Scenario(
        S.BAD_CERTIFICATE,
        code("iconst_0; goto end; end:; return", frames={"end": frame("v:IO")}).with_parts(
            tables=lambda tables: tables[:-1] + number(MAX_POOL)
        ),
    ),
    **{
        f"code whose own signature is {name}": Scenario(S.BAD_CERTIFICATE, code("return", flows))
        for name, flows in {
            "folded": signature("R", FOLDED),
            "a copy": signature("R", COPIES),
            "guarded": signature("R", guard=1),
        }.items()
    },
    "a contract that the class assumes": Scenario(S.OK, with_contract(is_own=False)),
    "a contract that one method assumes": Scenario(S.BAD_CERTIFICATE, with_contract(is_own=True)),
    "the most assumptions of one method": Scenario(
        S.OK, with_local_assumptions(MAX_LOCAL_ASSUMPTIONS)
    ),
    "too many assumptions of one method": Scenario(
        S.BAD_CERTIFICATE, with_local_assumptions(MAX_LOCAL_ASSUMPTIONS + 1)
    ),
}


def failing_under_handlers(divisions=1):
    """Each division is checked against each handler's frame."""
    return code(
        ["from:", "iconst_1", *["dup", "idiv"] * divisions, "to:", "return", "caught:", "return"],
        flows="R; Fault",
        max_locals=8000,
        handlers=[("from", "to", "caught", "java/lang/ArithmeticException")] * 1024,
        frames={"caught": frame(*[None] * 8001)},
    )


LIMITS = {
    "too much work": Scenario(S.TOO_MANY_STEPS, failing_under_handlers(), bounds=["host"]),
    "an unchecked handler behind the one for faults": Scenario(
        S.NO_FRAME,
        code(
            "from:; iconst_1; dup; idiv; to:; return; first:; return; second:; return",
            flows="R",
            handlers=[
                ("from", "to", "first", "java/lang/RuntimeException"),
                ("from", "to", "second", None),
            ],
            frames={"first": frame(*[None] * 5)},
            max_locals=4,
        ),
    ),
    **bounded(
        "nodes",
        S.TOO_MANY_NODES,
        lambda most, more: [code("return", private=[""] * (most.nodes - 8 + more))],
    ),
    **bounded(
        "slots", S.TOO_MANY_SLOTS, lambda most, more: [code("return", max_stack=most.slots + more)]
    ),
    **bounded(
        "handlers", S.TOO_MANY_HANDLERS, lambda most, more: [with_handlers(most.handlers + more)]
    ),
    **bounded(
        "regions", S.TOO_MANY_REGIONS, lambda most, more: [with_regions(most.regions + more)]
    ),
    **bounded(
        "supertypes",
        S.TOO_MANY_SUPERTYPES,
        lambda most, more: chain_of_classes(most.supertypes - 1 + more),
    ),
    **bounded(
        "mentions of an interface",
        S.TOO_MANY_SUPERTYPES,
        lambda most, more: [cloneable(most.supertypes - 1 + more).wearing(cloneable(1))],
    ),
    "the most values in flight": Scenario(S.OK, with_values_in_flight(WIDEST_IN_FLIGHT)),
    "too many values in flight": Scenario(
        S.TOO_MANY_VALUES, with_values_in_flight(WIDEST_IN_FLIGHT + 1), bounds=["small"]
    ),
    "values in flight that are dropped or equal take no room": Scenario(
        S.OK,
        code(
            "iload_0; ineg; iload_1; ineg; iload_0; ineg;"
            + "iload_1; ineg; pop; iload_0; ineg; pop;" * 60
            + "ireturn",
            "R <- v:p0",
            "(II)I",
        ),
    ),
}


SCENARIOS = CLASSES | CODE | CERTIFICATES | LIMITS
