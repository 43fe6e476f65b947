"""Proofs that do not hold. Most are one change away from one that does."""

from native.draft import CONTRACT, INSTANCE, Draft, frame, signature
from native.scenario import Scenario, least, named, policy

from ifverifier.analyses.flow.signature import OPEN, Group
from ifverifier.certificate.format import HOST, Mode, Role
from ifverifier.loader.checker import Status as S
from ifverifier.policy import Release
from support.assembler import u2

UNTIL_END = [("end", "i:p0")]
RELEASING = policy(releases=[Release(named("A.m"), None, "")])
VALUE_OF = "java/lang/String valueOf (Ljava/lang/Object;)Ljava/lang/String;"


def code(descriptor, text, flows="R", **more):
    return Draft().method("m", descriptor, text, flows, **more)


def choice(flows="R <- i:p0", opens=UNTIL_END, inside=UNTIL_END, result="i:p0"):
    """return p0 ? 1 : 0"""
    return code(
        "(I)I",
        "iload_0; if:; ifeq else; iconst_1; goto end; else:; iconst_0; end:; ireturn",
        flows,
        opens={"if": opens} if opens else {},
        frames={"else": frame(None, regions=inside), "end": frame(None, result)},
    )


def moving_the_end():
    """One arm says that the region ends sooner, and then gives its constant for public."""
    return code(
        "(I)I",
        "iload_0; if:; ifeq else; spin:; goto spin; else:; nop; sooner:; iconst_0; ireturn",
        opens={"if": [("exit", "i:p0")]},
        frames={
            "spin": frame(None, regions=[("exit", "i:p0")]),
            "else": frame(None, regions=[("sooner", "i:p0")]),
            "sooner": frame(None),
        },
    )


def early_return(end):
    """if (p0) return;"""
    regions = [(end, "i:p0")]
    return code(
        "(I)V",
        "iload_0; if:; ifeq end; return; end:; return",
        opens={"if": regions},
        frames={"end": frame(None, regions=regions)},
    )


def joining(*slots):
    return code("(I)V", "iload_0; goto end; end:; iload_0; return", frames={"end": frame(*slots)})


def storing(flows):
    """p0[0] = p1"""
    text = "aload_0; iconst_0; aload_1; aastore; return"
    return code("([[I[I)V", text, f"R; Fault <- v:p0 v:p1; {flows}")


def in_private_array(row):
    """return new int[] {p0}[0]"""
    text = "iconst_1; newarray int; dup; iconst_0; iload_0; iastore; iconst_0; iaload; ireturn"
    return code("(I)I", text, "R <- v:p0; Fault", private=[row])


def allocating(place, flows="R", **more):
    return code("([I)V", "new A; return", flows, places={0: place}, **more)


def catching(**proof):
    text = "try:; iconst_1; iload_0; divide:; idiv; return; catch:; return"
    opens = {"divide": [("exit", "i:p0")]}
    return code("(I)V", text, handlers=[("try", "catch", "catch")], **{"opens": opens, **proof})


CAUGHT = {"catch": frame(None, "v:p0 r:Static r:Deep", regions=[("exit", "i:p0")])}


def calling(opcode, mode, owner="B"):
    text = f"aload_0; {opcode} {owner} other ()V; return"
    draft = code("()V", text, "R; Fault <- v:p0", access=INSTANCE).method("other", access=INSTANCE)
    return draft.assumes(f"{owner} other ()V", mode=mode) if mode else draft


def calling_back(groups):
    draft = code("()V", "invokestatic B m ()V; return")
    for group in groups:
        draft.assumes_callback(group, signature("", callbacks=1 << Group.ORDER))
    return draft.assumes("B m ()V", signature("R", callbacks=1 << Group.TEXT))


def called_back(flows):
    """The callback writes Static and may fail, and its result decides all that the callee does."""
    draft = code("()I", "invokestatic B m ()I; ireturn", flows)
    draft.assumes_callback(Group.TEXT, "R <- v:IO; Static; Fault")
    return [draft.assumes("B m ()I", signature("R", callbacks=1 << Group.TEXT))]


def opening(flags):
    draft = code("()V", "invokestatic B m ()V; return", signature("R", flags))
    return draft.assumes("B m ()V", signature("R", OPEN))


def released(descriptor, text, flows):
    return code(descriptor, text, flows, roles=Role.RELEASE)


def agreeing(first, second, then="nop"):
    """return p0 ? first : second, said to be 1 either way"""
    text = "iload_0; if:; ifeq else; one:; bipush {}; istore_1; {}; goto end; else:; bipush {};"
    return code(
        "(I)I",
        f"{text.format(first, then, second)} istore_1; end:; iload_1; ireturn",
        opens={"if": UNTIL_END},
        frames={"else": frame(None, None, regions=UNTIL_END), "end": frame(None, 1)},
        followed=["one", "else"],
    )


def throwing(between, caught="E"):
    """try { throw new E(); } catch (E e) {}, which lets nothing escape"""
    return code(
        "(LE;)V",
        f"try:; new E; {between}; throw:; athrow; catch:; return",
        handlers=[("try", "catch", "catch", caught)],
        frames={"catch": frame(None, "v:p0 r:p0^p r:Static r:Deep", regions=[("exit", "i:p0")])},
        places={0: "Static"},
        opens={"throw": [("exit", "i:p0")]},
        followed=[0],
    )


def after_many_values(count):
    """return -p1, after so many other values were computed"""
    others = ("iload_0; ineg; pop;", "iload_2; ineg; pop;")
    text = "".join(others[index % 2] for index in range(count))
    return code("(III)I", f"{text} iload_1; ineg; ireturn", max_stack=HOST.slots - 3)


def initialising(flows):
    return code("()V", "getstatic B f I; return", flows).assumes_initialiser("B")


SCENARIOS = {
    "a choice": Scenario(S.OK, choice()),
    "a branch that opens no region": Scenario(
        S.BAD_REGION, choice("R", opens=(), inside=(), result="")
    ),
    "a region with too weak a condition": Scenario(
        S.BAD_REGION, choice("R", opens=[("end", "")], inside=[("end", "")], result="")
    ),
    "a frame that drops a region": Scenario(S.BAD_REGION, choice(inside=())),
    "a frame that moves a region's end": Scenario(S.BAD_REGION, moving_the_end()),
    "a frame that weakens a region": Scenario(S.BAD_REGION, choice(inside=[("end", "")])),
    "a frame that strengthens a region": Scenario(
        S.OK, choice("R <- i:p0 i:IO", inside=[("end", "i:p0 i:IO")], result="i:p0 i:IO")
    ),
    "a frame that omits a region's condition": Scenario(S.BAD_FRAME, choice("R", result="")),
    "a result that omits a region's condition": Scenario(S.BAD_SIGNATURE, choice("R")),
    "a return in a region that ends at the exit": Scenario(S.OK, early_return("exit")),
    "a return in a region that ends before it": Scenario(S.BAD_REGION, early_return("end")),
    "a return in a region that no branch opened": Scenario(
        S.BAD_REGION, code("(I)V", "nop; return; end:; return", opens={0: UNTIL_END})
    ),
    "the same constant on both arms": Scenario(S.OK, agreeing(1, 1)),
    "different constants taken as the same": Scenario(S.BAD_FRAME, agreeing(1, 2)),
    "an incremented constant taken as the same": Scenario(S.BAD_FRAME, agreeing(1, 1, "iinc 1 1")),
    "a new exception that is caught": Scenario(S.OK, throwing("nop")),
    "a new exception taken as caught by another class": Scenario(
        S.BAD_SIGNATURE, throwing("nop", "F")
    ),
    "another exception taken for the new one": Scenario(S.BAD_SIGNATURE, throwing("pop; aload_0")),
    "an exception above the new one": Scenario(S.BAD_SIGNATURE, throwing("aload_0")),
    "a value whose number in flight would wrap": Scenario(
        S.BAD_SIGNATURE, after_many_values(0x1000), bounds=["host"]
    ),
    "a frame": Scenario(S.OK, joining("v:p0", "v:p0")),
    "a frame that weakens a local": Scenario(S.BAD_FRAME, joining("i:p0", "v:p0")),
    "a frame that weakens the stack": Scenario(S.BAD_FRAME, joining("v:p0", "")),
    "a frame with too low a stack": Scenario(S.BAD_FRAME, joining("v:p0")),
    "a frame with too high a stack": Scenario(
        S.BAD_FRAME, code("()V", "return; end:; return", frames={"end": frame(*[""] * 9)})
    ),
    "a dead local that is used": Scenario(
        S.BAD_FRAME,
        code("(I)I", "goto end; end:; iload_0; ireturn", frames={"end": frame(None)}),
    ),
    "frames out of order": Scenario(
        S.BAD_FRAME, code("()V", "nop; nop; return", frames={2: frame(), 1: frame()})
    ),
    "a jump that wraps round to a frame": Scenario(
        S.NO_FRAME, code("()V", [b"\xc8" + u2(1, 5), "return"], frames={5: frame()})
    ),
    "a switch with no frame for one case": Scenario(
        S.NO_FRAME,
        code("()V", "iconst_0; lookupswitch a 1 b; a:; return; b:; return", frames={"a": frame()}),
    ),
    "a handler": Scenario(S.OK, catching(frames=CAUGHT)),
    "a handler with no frame": Scenario(S.NO_FRAME, catching(private=[""])),
    "a caught fault that opens no region": Scenario(
        S.BAD_REGION, catching(frames=CAUGHT, opens={})
    ),
    "a caught fault placed nowhere": Scenario(
        S.BAD_PLACEMENT, catching(frames=CAUGHT, catch="Deep")
    ),
    "a method that claims never to return": Scenario(S.BAD_SIGNATURE, code("()V", "return", "")),
    "a throw with no row": Scenario(S.BAD_SIGNATURE, code("()V", "aconst_null; athrow", "Fault")),
    "a fault with no row": Scenario(
        S.BAD_SIGNATURE, code("()V", "iconst_0; iconst_0; idiv; return")
    ),
    "a write of a constant with no row": Scenario(
        S.BAD_SIGNATURE, code("()V", "iconst_0; putstatic B f I; return")
    ),
    "a value shown as implicit": Scenario(
        S.BAD_SIGNATURE, code("(I)I", "iload_0; ireturn", "R <- i:p0")
    ),
    "a value moved by swap": Scenario(
        S.BAD_SIGNATURE, code("(II)I", "iload_0; iload_1; swap; ireturn", "R <- v:p1")
    ),
    "an alias": Scenario(S.OK, storing("p0^p <- i:p0 v:p1 r:p1^p")),
    "an alias shown as a value": Scenario(S.BAD_SIGNATURE, storing("p0^p <- i:p0 v:p1 v:p1^p")),
    "a private row": Scenario(S.OK, in_private_array("v:p0")),
    "a private row that omits a store": Scenario(S.BAD_SIGNATURE, in_private_array("")),
    "a pointer into a parameter's value": Scenario(
        S.BAD_PLACEMENT, code("(I)V", "return", "R <- r:p0")
    ),
    "an object in a private node": Scenario(S.OK, allocating("n0", private=[""])),
    "an object in a node past the last": Scenario(S.BAD_PLACEMENT, allocating("n0")),
    "an object in a parameter": Scenario(S.OK, allocating("p0^p", "R; p0^p <- r:p0^p")),
    "an object in a parameter, unknown to callers": Scenario(S.BAD_PLACEMENT, allocating("p0^p")),
    "an object in the result, unknown to callers": Scenario(S.BAD_PLACEMENT, allocating("R^p")),
    "an object in a parameter's secret part": Scenario(
        S.BAD_PLACEMENT, allocating("p0^s", "R; p0^s <- r:p0^s")
    ),
    "a virtual call": Scenario(S.OK, calling("invokevirtual", Mode.VIRTUAL)),
    "a virtual call taken as exact": Scenario(
        S.NO_ASSUMPTION, calling("invokevirtual", Mode.EXACT)
    ),
    "a call with no assumption": Scenario(S.NO_ASSUMPTION, calling("invokevirtual", None)),
    "a special call in its own class": Scenario(S.OK, calling("invokespecial", Mode.EXACT, "A")),
    "a special call far up taken as exact": Scenario(
        S.NO_ASSUMPTION, calling("invokespecial", Mode.EXACT)
    ),
    "a special call far up taken as final": Scenario(
        S.NO_ASSUMPTION, calling("invokespecial", Mode.FINAL)
    ),
    "callbacks": Scenario(S.OK, calling_back([Group.TEXT, Group.ORDER])),
    **least("a callback's flows", "R <- v:IO; Static <- v:IO; Fault <- v:IO", called_back),
    "a callback with no assumption": Scenario(S.NO_ASSUMPTION, calling_back([])),
    "a callback's callback with no assumption": Scenario(
        S.NO_ASSUMPTION, calling_back([Group.TEXT])
    ),
    "a contract's callback with no assumption": Scenario(
        S.NO_ASSUMPTION,
        code("([[I)V", ["aload_0", f"invokestatic {VALUE_OF}", "return"]).assumes(
            VALUE_OF, CONTRACT
        ),
    ),
    "a call to the outside": Scenario(S.OK, opening(OPEN)),
    "a call to the outside that is hushed up": Scenario(S.BAD_SIGNATURE, opening(0)),
    "an initialiser that may run": Scenario(S.OK, initialising("R; Static; Ex; Ex^p <- r:Static")),
    "an initialiser that may run, unrecorded": Scenario(
        S.BAD_SIGNATURE, initialising("R; Ex; Ex^p <- r:Static")
    ),
    "a release": Scenario(
        S.OK, released("(I)I", "iload_0; ireturn", "R; IO^s <- v:p0"), floor=RELEASING
    ),
    "a release that does not say of what": Scenario(
        S.BAD_SIGNATURE, released("(I)I", "iload_0; ireturn", "R"), floor=RELEASING
    ),
    "a release that hides an alias": Scenario(
        S.BAD_SIGNATURE,
        released("([I)[I", "aload_0; areturn", "R; R^p; IO^s <- v:p0"),
        floor=RELEASING,
    ),
}
