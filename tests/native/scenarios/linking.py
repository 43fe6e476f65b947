"""Assumptions, and the classes that answer them in the same load or another, in any loader."""

from native.draft import ABSTRACT, CONTRACT, INSTANCE, INTERFACE, OBJECT, STATIC, Draft, signature
from native.scenario import Scenario, in_both_orders, verdict, within

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.signature import COPIES, FOLDED, NATIVE, OPEN, OUTSIDE, Group
from ifverifier.certificate.format import Init, Mode, Role
from ifverifier.containers.classfile import ACC_FINAL, ACC_NATIVE, ACC_PRIVATE, Tag
from ifverifier.loader.checker import Status as S

QUIET, LOUD = "R", "R; IO"
SYNCHRONIZED = 0x20


def having(flows, name="B", *supertypes, access=INSTANCE, kind=INSTANCE):
    """A class with `m()V`. `kind` is the class's own access."""
    return Draft(name, *supertypes, access=kind).method(flows=flows, access=access)


def user(owner="B", flows=QUIET, mode=Mode.VIRTUAL, name="A", **more):
    return Draft(name).assumes(f"{owner} m ()V", flows, mode, **more)


def interface_user(owner="I"):
    return user(owner, tag=Tag.INTERFACE_METHOD)


def interface():
    return Draft("I", access=INTERFACE).method(code=None, flows="", access=ABSTRACT)


def default(flows, name="I", *parents):
    return having(flows, name, OBJECT, parents, kind=INTERFACE)


def answering(status, actual, assumed):
    """A static method of one parameter, and an assumption about it."""
    callee = Draft("B").method("m", "(I)V", flows=actual)
    return Scenario(status, callee, Draft().assumes("B m (I)V", assumed))


def quiet_and_loud(name, steps):
    """The same loads, with a method that keeps to the assumption and with one that does not."""
    return {
        f"{name} that is quiet": Scenario(S.OK, *steps(QUIET), verdict),
        f"{name} that is loud": Scenario(S.BAD_ASSUMPTION, *steps(LOUD)),
    }


def subclass_in(relation, users_loader, loader):
    def loads(flows):
        return [within(users_loader, user()), within(loader, having(flows, "C", "B"))]

    name = f"subclass in the user's {relation}"
    late = quiet_and_loud(f"a late {name}", lambda m: [having(QUIET), *loads(m)])
    return late | quiet_and_loud(f"an early {name}", lambda m: [having(QUIET), *loads(m)[::-1]])


def native(flows):
    return Draft().method(code=None, flows=flows, access=STATIC | ACC_NATIVE)


def comparable(flows, access=INSTANCE):
    draft = Draft("B", interfaces=["java/lang/Comparable"])
    return draft.method("compareTo", "(Ljava/lang/Object;)I", "iconst_0; ireturn", flows, access)


def comparable_sink():
    """A lambda may implement it, and has no role of its own."""
    draft = Draft("I", interfaces=["java/lang/Comparable"], access=INTERFACE)
    return draft.method("compareTo", "(Ljava/lang/Object;)I", None, "", ABSTRACT, roles=Role.SINK)


def sorter(flows):
    return Draft().assumes_callback(Group.ORDER, flows)


def initialiser(text, **more):
    flows = "R; Static <- r:Static; Fault; Ex; Ex^p <- r:Static"
    draft = Draft("B", **more).field("f").field("a", "[I").field("own", access=INSTANCE)
    draft.method("<clinit>", "()V", f"{text}; return", flows, places={0: "Static"})
    return draft.assumes_initialiser("B")


def filling(element):
    return f"iconst_2; newarray int; dup; {element}; putstatic B a [I"


ORDER = {
    "the same flows": answering(S.OK, "R; IO <- v:p0", "R; IO <- v:p0"),
    "fewer flows": answering(S.OK, "R; IO <- i:p0", "R; Static; IO <- v:p0 v:Static"),
    "a row that is not assumed": answering(S.BAD_ASSUMPTION, "R; IO", "R"),
    "a source that is not assumed": answering(S.BAD_ASSUMPTION, "R; IO <- i:p0", "R; IO"),
    "a kind that is not assumed": answering(S.BAD_ASSUMPTION, "R; IO <- v:p0", "R; IO <- i:p0"),
    "a return that is not assumed": answering(S.BAD_ASSUMPTION, "R", "Ex"),
    "a way outside that is not assumed": answering(S.BAD_ASSUMPTION, signature("R", OPEN), "R"),
    "a callback that is not assumed": answering(S.BAD_ASSUMPTION, signature("R", callbacks=1), "R"),
    "a guard that the code lacks": answering(S.BAD_ASSUMPTION, "R", signature("R", guard=1)),
    "a copy that the code is not": answering(S.BAD_ASSUMPTION, "R", signature("R", COPIES)),
    "the outside world": Scenario(S.OK, user("java/lang/NoSuchClass", OUTSIDE, Mode.EXACT)),
    "the outside world, assumed of one argument only": Scenario(
        S.BAD_ASSUMPTION, user("java/lang/NoSuchClass", OUTSIDE._replace(flags=OPEN), Mode.EXACT)
    ),
    "reflection, assumed to be only the outside world": Scenario(
        S.BAD_ASSUMPTION, user("java/lang/reflect/Field", OUTSIDE, Mode.EXACT)
    ),
    "native code": Scenario(S.OK, native(NATIVE)),
    "native code that claims to read no secret": Scenario(S.BAD_SIGNATURE, native(OUTSIDE)),
    "a contract claimed of checked code": Scenario(
        S.BAD_CERTIFICATE, having(QUIET), user(flows=CONTRACT)
    ),
    "a contract claimed of a class not loaded": Scenario(S.BAD_CERTIFICATE, user(flows=CONTRACT)),
}

DICTIONARIES = {
    "an assumption that waits": Scenario(S.PENDING, user(), verdict),
    "a supertype that is not loaded": Scenario(S.NO_SUPERTYPE, Draft("C", "B")),
    "a class that extends itself": Scenario(S.NO_SUPERTYPE, Draft("B", "B")),
    "a class loaded twice": Scenario(S.DUPLICATE, Draft(), Draft()),
    "a loose assumption after a tight one": Scenario(
        S.BAD_ASSUMPTION, user(), user(flows=LOUD, name="C"), having(LOUD)
    ),
    "a tight assumption after a loose one": Scenario(
        S.BAD_ASSUMPTION, user(flows=LOUD, name="C"), user(), having(LOUD)
    ),
    "a virtual assumption after an exact one": Scenario(
        S.BAD_ASSUMPTION,
        user(mode=Mode.EXACT, name="C"),
        user(),
        having(QUIET),
        having(LOUD, "D", "B"),
    ),
    **in_both_orders(
        "a method taken as final", S.BAD_ASSUMPTION, having(QUIET), user=user(mode=Mode.FINAL)
    ),
    **{
        f"{name}, taken as final": Scenario(S.OK, callee, user(mode=Mode.FINAL))
        for name, callee in {
            "a final method": having(QUIET, access=INSTANCE | ACC_FINAL),
            "a private method": having(QUIET, access=ACC_PRIVATE),
            "a method of a final class": having(QUIET, kind=INSTANCE | ACC_FINAL),
        }.items()
    },
    **in_both_orders(
        "a secret field named through a subclass",
        S.BAD_LABEL,
        Draft("B").field("f", label=Label.SECRET),
        Draft("C", "B"),
        user=Draft().assumes_label("C f I", Label.PUBLIC),
    ),
    **in_both_orders(
        "a public field taken as secret",
        S.BAD_LABEL,
        Draft("B").field("f"),
        user=Draft().assumes_label("B f I", Label.SECRET),
    ),
}

LATE = {
    **quiet_and_loud("a late subclass", lambda m: [having(QUIET), user(), having(m, "C", "B")]),
    **quiet_and_loud("an early subclass", lambda m: [having(QUIET), having(m, "C", "B"), user()]),
    **quiet_and_loud(
        "a late grandchild", lambda m: [user(), having(QUIET), Draft("C", "B"), having(m, "D", "C")]
    ),
    **quiet_and_loud(
        "a late method named through a subclass", lambda m: [user("C"), having(m), Draft("C", "B")]
    ),
    **quiet_and_loud(
        "a late implementation that is inherited",
        lambda m: [interface(), interface_user(), having(m), Draft("C", "B", ["I"])],
    ),
    **quiet_and_loud(
        "a late default method",
        lambda m: [interface(), interface_user(), default(m, "J", "I")],
    ),
    **quiet_and_loud(
        "a default method that a late class brings in",
        lambda m: [user(), default(m), Draft("B", OBJECT, ["I"])],
    ),
    **quiet_and_loud(
        "a package-private method overridden past a stranger",
        lambda m: [
            user("p/B"),
            having(QUIET, "p/B", access=0),
            having(QUIET, "q/C", "p/B", access=0),
            having(m, "p/D", "q/C", access=0),
        ],
    ),
    **quiet_and_loud(
        "a late class with an unknown supertype",
        lambda m: [
            user("java/lang/Unknown", OUTSIDE),
            having(m.replace("IO", "Static"), "C", "java/lang/Other"),
        ],
    ),
    **quiet_and_loud("a late callback", lambda m: [sorter(signature("R", FOLDED)), comparable(m)]),
    **quiet_and_loud(
        "an early callback", lambda m: [comparable(m), sorter(signature("R", FOLDED))]
    ),
    **in_both_orders(  # Whatever a callback does is taken to depend on its receiver anyway.
        "a synchronized callback",
        S.OK,
        comparable(QUIET, INSTANCE | SYNCHRONIZED),
        user=sorter(signature("R", FOLDED)),
    ),
    **in_both_orders(
        "a callback that is an abstract sink, not taken for one",
        S.WEAK_POLICY,
        comparable_sink(),
        user=sorter(signature("R", FOLDED)),
    ),
    "a callback assumed of one argument only": Scenario(
        S.BAD_ASSUMPTION, sorter("R"), comparable(QUIET)
    ),
    "a late subclass is not held to an exact assumption": Scenario(
        S.OK, having(QUIET), user(mode=Mode.EXACT), having(LOUD, "C", "B"), verdict
    ),
}

LOADERS = {
    **subclass_in("child", 0, 1),
    **subclass_in("parent", 1, 0),
    **subclass_in("sibling", 1, 2),
    **quiet_and_loud("a parent's late answer", lambda m: [within(1, user()), within(0, having(m))]),
    "a sibling's class answers nothing": Scenario(
        S.PENDING, within(1, user()), within(2, having(LOUD)), verdict
    ),
    "a child's class answers nothing": Scenario(
        S.PENDING, within(0, user()), within(1, having(QUIET)), verdict
    ),
    "an assumption is not implied by a sibling's": Scenario(
        S.BAD_ASSUMPTION, within(2, user()), within(1, user()), within(1, having(LOUD))
    ),
    "siblings define one name": Scenario(
        S.OK, within(1, having(QUIET)), within(2, having(LOUD)), within(1, user()), verdict
    ),
    "a child defines its parent's name": Scenario(S.DUPLICATE, Draft(), within(1, Draft())),
    "a parent defines its child's name": Scenario(S.DUPLICATE, within(1, Draft()), Draft()),
    "a supertype in a sibling": Scenario(
        S.NO_SUPERTYPE, within(1, Draft("B")), within(2, Draft("C", "B"))
    ),
}

_CONSTANTS = "lconst_1; putstatic B f I; bipush -1; putstatic B f I; ldc 70000; putstatic B f I"
_ARRAY = "iconst_2; newarray int;"
INITIALISERS = {
    f"an initialiser that {name}, taken as inert": Scenario(
        status, initialiser(text), Draft().assumes_label("B f I", Label.PUBLIC)
    )
    for name, (status, text) in {
        "stores constants": (S.OK, _CONSTANTS),
        "fills an array": (S.OK, filling("sipush 1; bipush 9; iastore")),
        "drops a constant": (S.BAD_ASSUMPTION, "iconst_0; pop"),
        "stores what it did not push": (S.BAD_ASSUMPTION, "iload_0; putstatic B f I"),
        "reads a field": (S.BAD_ASSUMPTION, "getstatic B f I; putstatic B f I"),
        "writes another class": (S.BAD_ASSUMPTION, "iconst_0; putstatic C f I"),
        "writes a field that it lacks": (S.BAD_ASSUMPTION, "iconst_0; putstatic B g I"),
        "writes an instance's field": (S.BAD_ASSUMPTION, "iconst_0; putstatic B own I"),
        "makes a negative array": (S.BAD_ASSUMPTION, "iconst_m1; newarray int; putstatic B a [I"),
        "writes past an array": (S.BAD_ASSUMPTION, filling("iconst_2; iconst_0; iastore")),
        "stores an element that is no constant": (
            S.BAD_ASSUMPTION,
            filling("iconst_0; dup; iastore"),
        ),
        "stores an index in a field": (S.BAD_ASSUMPTION, _ARRAY + "dup; iconst_0; putstatic B f I"),
        "copies more than its array": (
            S.BAD_ASSUMPTION,
            f"{_CONSTANTS}; {_ARRAY} dup2; iconst_0; iconst_0; iastore; putstatic B a [I",
        ),
        "stores an object": (S.BAD_ASSUMPTION, filling("iconst_0; aconst_null; aastore")),
    }.items()
} | {
    "a superclass's initialiser, taken as inert": Scenario(
        S.BAD_ASSUMPTION,
        Draft().assumes_label("C f I", Label.PUBLIC),
        initialiser("iconst_0; pop"),
        Draft("C", "B"),
    )
}

RUNNING = {
    f"{what}, taken as initialised": Scenario(status, *steps)
    for what, status, *steps in (
        ("its own class", S.OK, initialiser("iconst_0; pop").assumes_initialiser("B", Init.INERT)),
        (
            "its own interface",
            S.BAD_ASSUMPTION,
            initialiser("iconst_0; pop", access=INTERFACE).assumes_initialiser("B", Init.INERT),
        ),
        (
            "a subclass",
            S.BAD_ASSUMPTION,
            initialiser("iconst_0; pop").assumes_initialiser("C", Init.INERT),
            Draft("C", "B"),
        ),
    )
}

SPECIAL = in_both_orders(
    "a private method that a special call selects",
    S.BAD_ASSUMPTION,
    Draft("B").method(access=INSTANCE),
    Draft("C", "B").method(flows="R; IO", access=ACC_PRIVATE),
    user=Draft().assumes("B m ()V", mode=Mode.VIRTUAL),
)

SCENARIOS = ORDER | DICTIONARIES | LATE | LOADERS | INITIALISERS | RUNNING | SPECIAL
