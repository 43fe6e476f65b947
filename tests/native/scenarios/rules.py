"""Each rule demands every flow of its least signature: without any one, the method is rejected."""

from native.draft import Draft, frame
from native.scenario import Scenario, least

from ifverifier.analyses.flow.lattice import Label
from ifverifier.certificate.format import Mode
from ifverifier.loader.checker import Status as S

ON_P0 = [("exit", "i:p0")]
INITIALISES = "Static; Ex; Ex^p <- r:Static"


def rule(descriptor, text, flows, assumes=None, **proof):
    """Fields named `s` are secret, and those named `c` hide their contents. `C` is not inert."""

    def steps(flows):
        draft = Draft().method("m", descriptor, text, flows, **proof).assumes_initialiser("C")
        draft.assumes_label("B s I", Label.SECRET).assumes_label("B c [I", Label.CONTENTS)
        return [draft.assumes(*assumes) if assumes else draft]

    return least(f"{text} {assumes[1] if assumes else ''}".strip(), flows, steps)


def under_a_branch(text, locals_after, *stack):
    """if (p0) { text }, which leaves a slot that the frame after it must show to depend on p0."""

    def steps(condition):
        regions = [("end", "i:p0")]
        slots = [each and each.replace("?", condition) for each in (*locals_after, *stack)]
        return Draft().method(
            "m",
            "(II)V",
            f"{'iconst_0;' * len(stack)} iload_0; if:; ifeq end; {text}; end:; return",
            opens={"if": regions},
            frames={"end": frame(*slots)},
        )

    return {
        f"{text}, under a branch": Scenario(S.OK, steps("i:p0")),
        f"{text}, under a branch that is omitted": Scenario(S.BAD_FRAME, steps("")),
    }


SCENARIOS = {
    **rule("(II)I", "iload_0; iload_1; iadd; ireturn", "R <- v:p0 v:p1"),
    **rule("(II)I", "iload_0; iload_1; idiv; ireturn", "R <- v:p0 v:p1; Fault <- v:p1"),
    **rule("(JI)J", "lload_0; iload_2; lshl; lreturn", "R <- v:p0 v:p1"),
    **rule("([I)I", "aload_0; arraylength; ireturn", "R <- v:p0; Fault <- v:p0"),
    **rule("([I)I", "aload_0; instanceof B; ireturn", "R <- v:p0"),
    **rule("([I)V", "aload_0; checkcast B; return", "R; Fault <- v:p0"),
    **rule("([I)[I", "aload_0; areturn", "R <- v:p0; R^p <- r:p0^p"),
    **rule("([I)V", "aload_0; monitorenter; return", "R; Fault <- v:p0; Static <- i:p0"),
    **rule(
        "([II)I",
        "aload_0; iload_1; iaload; ireturn",
        "R <- v:p0 v:p0^p v:p1; Fault <- v:p0 v:p1",
    ),
    **rule(
        "([III)V",
        "aload_0; iload_1; iload_2; iastore; return",
        "R; p0^p <- i:p0 v:p1 v:p2; Fault <- v:p0 v:p1",
    ),
    **rule(
        "([[I[I)V",
        "aload_0; iconst_0; aload_1; aastore; return",
        "R; p0^p <- i:p0 v:p1 r:p1^p; Fault <- v:p0 v:p1",
    ),
    **rule("(I)V", "iload_0; newarray int; return", "R; Fault <- v:p0", private=[""]),
    **rule(
        "(II)V",
        "iload_0; iload_1; multianewarray [[I 2; return",
        "R; Fault <- v:p0 v:p1; Static <- v:p0 v:p1 r:Static",
        places={0: "Static"},
    ),
    **rule("(LB;)I", "aload_0; getfield B f I; ireturn", "R <- v:p0 v:p0^p; Fault <- v:p0"),
    **rule("(LB;)I", "aload_0; getfield B s I; ireturn", "R <- v:p0 v:p0^s v:Sec; Fault <- v:p0"),
    **rule(
        "(LB;I)V", "aload_0; iload_1; putfield B f I; return", "R; p0^p <- i:p0 v:p1; Fault <- v:p0"
    ),
    **rule("(I)V", "iload_0; putstatic B s I; return", "R; Static^s <- v:p0"),
    **rule("([I)V", "aload_0; putstatic B c [I; return", "R; Static <- v:p0; Static^s <- r:p0^p"),
    **rule("()[I", "getstatic B c [I; areturn", "R <- v:Static; R^p <- r:Static^s"),
    **rule("()V", "getstatic C f I; return", f"R; {INITIALISES}"),
    **rule("()V", "new C; return", f"R; {INITIALISES}", private=[""]),
    **rule("()V", "invokestatic C m ()V; return", f"R; {INITIALISES}", ("C m ()V", "R")),
    **rule("(LB;)V", "aload_0; athrow", "Ex <- v:p0; Ex^p <- r:p0^p", opens={1: ON_P0}),
    **rule(
        "([II)I",
        "iload_1; aload_0; invokestatic B m (I[I)I; ireturn",
        "R <- v:p0^p; Fault <- i:p1; p0^p <- v:p1; IO <- r:p0^p",
        ("B m (I[I)I", "R <- v:p1^p; Fault <- i:p0; p1^p <- v:p0; IO <- r:p1^p"),
    ),
    **rule(
        "(LB;)I",
        "aload_0; invokevirtual B m ()I; ireturn",
        "R <- i:p0; Fault <- v:p0; IO <- i:p0",
        ("B m ()I", "R; IO", Mode.VIRTUAL),
    ),
    **under_a_branch("iconst_1; istore_1", (None, "v:p1 ?")),
    **under_a_branch("istore_1; iconst_0", (None, "v:p1 ?"), "i:p0"),
    **under_a_branch("iinc 1 1", (None, "v:p1 ?")),
    **under_a_branch("pop; iload_1", (None, None), "v:p1 ?"),
    **under_a_branch("swap", (None, None), "?", "?"),
    "a switch that opens no region": Scenario(
        S.BAD_REGION,
        Draft().method(
            "m", "(I)V", "iload_0; lookupswitch end; end:; return", frames={"end": frame(None)}
        ),
    ),
    "a switch with no frame for its default": Scenario(
        S.NO_FRAME, Draft().method(code="iconst_0; lookupswitch end; end:; return")
    ),
    "a throw from a region that ends before the exit": Scenario(
        S.BAD_REGION,
        Draft().method(
            "m",
            "(LB;)V",
            "aload_0; athrow; return",
            "Ex <- v:p0; Ex^p <- r:p0^p",
            opens={1: [(2, "i:p0")]},
        ),
    ),
    "a branch that shortens the region around it": Scenario(
        S.BAD_REGION,
        Draft().method(
            "m",
            "(II)I",
            "iload_1; iload_0; a:; ifeq spin; b:; ifeq end; end:; iconst_0; ireturn;"
            "spin:; goto spin",
            opens={"a": ON_P0, "b": [("end", "i:p0 i:p1")]},
            frames={
                "end": frame(None, None),
                "spin": frame(None, None, "v:p1", regions=ON_P0),
            },
        ),
    ),
    "a frame that the instruction before it does not fit": Scenario(
        S.BAD_FRAME, Draft().method("m", "(I)I", "iload_0; ireturn", frames={1: frame(None, "")})
    ),
}
