"""Applets of class files that were proved apart, and what would get round their firewall."""

from native.draft import ABSTRACT, INSTANCE, INTERFACE, OBJECT, Draft, signature
from native.scenario import Scenario, in_both_orders

from ifverifier.analyses.flow.signature import FOLDED, Group
from ifverifier.certificate.format import Mode, Role
from ifverifier.containers.classfile import Tag
from ifverifier.loader.checker import Status as S

LOUD = "R; IO"
SHAREABLE = "javacard/framework/Shareable"
BASE = Draft("Base").method(access=INSTANCE)


def walled(name, *supertypes, walled=True, **more):
    return Draft(name, *supertypes, **{"domain": f"{name[0]}/", "walled": walled, **more})


def user(name="a/A", **claims):
    return walled(name, **claims).assumes("Base m ()V", mode=Mode.VIRTUAL)


def provider(name="b/B", **claims):
    draft = walled(name, "Base", **claims).method(flows=LOUD, access=INSTANCE)
    return draft.method("<init>", access=INSTANCE).method("help")


def meeting(name, status, first, second):
    return in_both_orders(name, status, BASE, second, user=first)


def apart_with(name, status, third):
    """The two are accepted, and then the third decides. So it does if it comes first."""
    return {
        f"{name}, last": Scenario(status, BASE, user(), provider(), third),
        f"{name}, first": Scenario(status, BASE, third, provider(), user()),
    }


def through(*parents):
    face = Draft("I", OBJECT, parents, INTERFACE).method(code=None, flows="", access=ABSTRACT)
    caller = walled("a/A").assumes("I m ()V", mode=Mode.VIRTUAL, tag=Tag.INTERFACE_METHOD)
    return face, caller, walled("b/B", OBJECT, ["I"]).method(flows=LOUD, access=INSTANCE)


def calling_back(**claims):
    quiet = signature("R; Fault <- v:p0 v:p0^p", FOLDED)
    equals = ("equals", "(Ljava/lang/Object;)Z", "iconst_0; ireturn", LOUD, INSTANCE)
    caller = walled("a/A", **claims).assumes_callback(Group.IDENTITY, quiet)
    return caller, walled("b/B").method(*equals)


def walled_interface():
    face = walled("b/I", access=INTERFACE, version=52).method("m", flows=LOUD, access=INSTANCE)
    return face, walled("a/A").assumes("b/I m ()V", mode=Mode.VIRTUAL, tag=Tag.INTERFACE_METHOD)


MAIN = ("main", "([Ljava/lang/String;)V")

SCENARIOS = {
    **meeting("another applet's override", S.OK, user(), provider()),
    **meeting("an override that a library calls", S.BAD_ASSUMPTION, user(walled=False), provider()),
    **meeting("a library's override", S.BAD_ASSUMPTION, user(), provider(walled=False)),
    **meeting("an override in the same package", S.BAD_ASSUMPTION, user(), provider("a/B")),
    **meeting("a wall with no domain", S.BAD_ASSUMPTION, user(domain=None), provider()),
    **meeting("a wall round one class", S.BAD_ASSUMPTION, user(domain="a/A"), provider()),
    "a call that names the other applet's class": Scenario(
        S.BAD_ASSUMPTION, BASE, provider(), walled("a/A").assumes("b/B m ()V", mode=Mode.VIRTUAL)
    ),
    "an interface that is not Shareable": Scenario(S.OK, *through()),
    "an interface that is Shareable": Scenario(S.BAD_ASSUMPTION, *through(SHAREABLE)),
    "an interface with no contract above it": Scenario(S.BAD_ASSUMPTION, *through("java/nio/X")),
    "an interface's own code": Scenario(S.BAD_ASSUMPTION, *walled_interface()),
    "a callback for a later library": Scenario(S.BAD_ASSUMPTION, *calling_back(walled=False)[::-1]),
    "another applet's callback": Scenario(S.OK, *calling_back()),
    "a callback for a library": Scenario(S.BAD_ASSUMPTION, *calling_back(walled=False)),
    "an assumption that a walled one seems to imply": Scenario(
        S.BAD_ASSUMPTION, BASE, user(), user("a/Open", walled=False), provider()
    ),
    **apart_with("a third applet", S.OK, user("c/C")),
    **apart_with("a call of a constructor", S.NOT_SHARED, Draft("L").assumes("b/B <init> ()V")),
    **apart_with("a call of a static method", S.NOT_SHARED, Draft("L").assumes("b/B help ()V")),
    **apart_with("a call from within the wall", S.OK, walled("b/C").assumes("b/B help ()V")),
    **apart_with("a main method", S.NOT_SHARED, walled("b/C").method(*MAIN)),
    **apart_with("a named entry", S.NOT_SHARED, walled("b/C").method(roles=Role.ENTRY)),
    **apart_with("public entries", S.NOT_SHARED, walled("b/C", all_public=True).method()),
    **apart_with(
        "an install method",
        S.OK,
        walled("b/C", "javacard/framework/Applet").method("install", "([BSB)V"),
    ),
}
