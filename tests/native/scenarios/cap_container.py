"""Load files that are malformed, and outlines that lie."""

from native.cap_draft import CERTIFICATE, STOP, Cap, payload, u2
from native.cap_scenario import OK, card, twins
from native.draft import frame

from ifverifier.certificate.format import Section
from ifverifier.containers.cap.components import Tag

OUTLINE = Section.PACKAGE
FIRST_ROW, ROW = 4, 6


def plain(*arguments, **more):
    return Cap().cls().method("m", *arguments, **more)


def running(code, type="()V", flows="R", **more):
    return plain(type, code, flows, **more)


def adding(tag, info):
    return plain().whole(lambda data: data + bytes((tag,)) + info)


def in_an_array(draft=None, extra=0):
    data = plain().components[CERTIFICATE]
    statics = u2(2, 1, 1) + b"\3" + u2(len(data) + extra) + data + u2(0, 0)
    return (draft or plain()).edited(Tag.StaticField, lambda _: statics)


def in_shorts(draft):
    data = plain().components[CERTIFICATE]
    statics = u2(len(data) + 2, 0, 0, 0, len(data) + 2) + data + u2(len(data) + 2)
    return draft.edited(Tag.StaticField, lambda _: statics)


def uncarried():
    return plain().edited(CERTIFICATE, lambda _: None)


def cut(tag, count=1, draft=None):
    return (draft or plain()).edited(tag, lambda data: data[:-count])


COMPONENTS = {
    **{f"format 2.{n}": card(OK, Cap(minor=n).cls().method(at="C.1")) for n in (1, 2, 3)},
    "a wrong magic number": card("MAGIC", plain().setting(Tag.Header, 0, b"\xca")),
    "format 2.4": card("CAP_VERSION", Cap(minor=4).cls()),
    "format 3.1": card("CAP_VERSION", plain().setting(Tag.Header, 5, b"\3")),
    "the extended format": card("EXTENDED", plain().setting(Tag.Header, 6, b"\x08")),
    "a component of no known kind": card("UNKNOWN_COMPONENT", adding(14, u2(0))),
    "a vendor's component": card("UNKNOWN_COMPONENT", adding(0x90, u2(8) + b"natives!")),
    "a component twice": card("COMPONENT_TWICE", adding(Tag.Method, u2(1) + b"\0")),
    "a last component that is cut": card("CUT_COMPONENT", adding(Tag.Debug, u2(9))),
    "a Descriptor that says anything": card(OK, adding(Tag.Descriptor, u2(2, 0xFFFF))),
    "static resources": card(OK, adding(Tag.StaticResources, u2(0, 2, 0))),
    "64 KB of static resources": card("RESOURCES_SIZE", adding(Tag.StaticResources, u2(1, 0))),
    "no static fields' component": card(
        "COMPONENT_MISSING", plain().edited(Tag.StaticField, lambda _: None)
    ),
    "a header that ends in its AID": card("PAST_COMPONENT", cut(Tag.Header)),
    "imports that end in an AID": card("PAST_COMPONENT", cut(Tag.Import)),
    "applets that end in an offset": card("PAST_COMPONENT", cut(Tag.Applet, 1, Cap().applet())),
    "classes that end in a table": card(
        "PAST_COMPONENT", cut(Tag.Class, 1, Cap().cls(implements={"Shareable": [0]}))
    ),
    "exports that end in a table": card(
        "PAST_COMPONENT", cut(Tag.Export, 2, Cap().cls(export=True, static_fields=[0]))
    ),
    "a pool with a byte to spare": card(
        "POOL_LENGTH", plain().edited(Tag.ConstantPool, lambda data: data + b"\0")
    ),
    "a short AID": card(
        "AID", plain().edited(Tag.Header, lambda data: data[:9] + b"\4" + data[10:14])
    ),
    "a remote class": card("REMOTE", Cap().cls(flags=0x20)),
    "an inherited method with another token": card(
        "TOKEN_MAPPING", Cap(minor=3).cls(mapping=b"\1\xff").method(at="C.1")
    ),
}

CARRIERS = {
    "no certificate": card("NO_CERTIFICATE", uncarried()),
    "a certificate in an array": card(OK, in_an_array(uncarried())),
    "a certificate in shorts": card(OK, in_shorts(uncarried())),
    "a certificate in an array and a component": card("TWO_CERTIFICATES", in_an_array()),
    "a certificate in shorts and a component": card("TWO_CERTIFICATES", in_shorts(plain())),
    "an array that runs out of its component": card("PAST_COMPONENT", in_an_array(uncarried(), 5)),
    "a certificate longer than its carrier": card(
        "PAYLOAD_LENGTH", cut(CERTIFICATE).whole(lambda data: data + b"\x09\0\0")
    ),
    "a certificate of another format": card(
        "FORMAT", plain().edited(CERTIFICATE, lambda _: payload(b"\3"))
    ),
}


def calling(text, **more):
    return Cap().cls().interface("I", "(S)V").method("f", "(S)V").method("m", code=text, **more)


def with_unused_constant(entry):
    draft = running("getstatic_s @0; pop; return")
    return draft.edited(Tag.ConstantPool, lambda data: data[:-4] + entry)


def into_a_method(draft, tag):
    """The component's last offset is moved one byte on."""
    return draft.edited(tag, lambda data: data[:-1] + bytes((data[-1] + 1,)))


CALL_I = "aconst_null; sconst_0; invokeinterface 2 I.0; return"
FAULTS = "R; Fault"

OUTLINES = {
    "no outline": card("NO_OUTLINE", plain().edited(OUTLINE, lambda _: None)),
    "an outline with more headers than methods": card(
        "OUTLINE_LENGTH", plain().setting(OUTLINE, 0, u2(2))
    ),
    "an outline with too many fields": card(
        "OUTLINE_LENGTH", plain().edited(OUTLINE, lambda data: data[:-2] + u2(1))
    ),
    "an outline with a byte to spare": card(
        "OUTLINE_INTERFACES", plain().edited(OUTLINE, lambda data: data + b"\0")
    ),
    "an interface with more methods than rows": card(
        "INTERFACE_ROWS", Cap().interface("I", "()V").edited(OUTLINE, lambda d: d[:-1] + b"\2")
    ),
    "two methods at one offset": card(
        "METHOD_ORDER", plain().method("n").setting(OUTLINE, FIRST_ROW + ROW, u2(1))
    ),
    "a constant that leads into a method": card(
        "NOT_A_START", into_a_method(running("invokestatic m; return"), Tag.ConstantPool)
    ),
    "an applet that starts inside a method": card(
        "NOT_A_START", into_a_method(Cap().applet(), Tag.Applet)
    ),
    "a table that leads into a method": card(
        "NOT_A_START", into_a_method(plain(at="C.1"), Tag.Class)
    ),
    "an export that leads into a method": card(
        "NOT_A_START", into_a_method(Cap().cls(export=True, statics=["m"]).method(), Tag.Export)
    ),
    "a method with fewer words than its header": card(
        "METHOD_WORDS", plain("(S)V").setting(OUTLINE, FIRST_ROW + 3, b"\0")
    ),
    "a method with flags of no meaning": card("METHOD_FLAGS", plain(flags=0x20)),
    "a long header": card(OK, plain(flags=0x80, locals=20)),
    **twins(
        "a reference returned as a number",
        "OTHER_RESULT",
        lambda result: running(
            "aload_0; areturn", f"(L){result}", "R <- v:p0; R^p <- r:p0^p r:Deep"
        ),
        "L",
        "S",
    ),
    **twins(
        "a reference that is called a number",
        "NUMBER_AS_REFERENCE",
        lambda numbers: running("aload_0; pop; return", "(L)V", numbers=numbers),
        0,
        1,
    ),
    **twins(
        "an object of getfield_this that is called a number",
        "NUMBER_AS_REFERENCE",
        lambda numbers: (
            Cap()
            .cls(fields=1)
            .method(
                "m", "(L)V", "getfield_s_this C.0; pop; return", "R; Fault <- v:p0", numbers=numbers
            )
        ),
        0,
        1,
    ),
    "a static method called with a receiver": card(
        "RECEIVER", calling("sconst_0; invokespecial f; return", flows=FAULTS)
    ),
    "a call through an interface": card(OK, calling(CALL_I, flows=FAULTS)),
    "a call through an interface with other words": card(
        "CALL_WORDS", calling(CALL_I.replace(" 2 ", " 1 "), flows=FAULTS)
    ),
    "a call through an interface that is not listed": card(
        "UNLISTED_CALL",
        calling("aconst_null; sconst_0; bytes 8e 02 0000 00; return"),
    ),
    "a call through what is no class": card(
        "MEMBER_CLASS", calling(CALL_I, flows=FAULTS).setting(Tag.ConstantPool, 6, b"\2")
    ),
    "an install method with a receiver": card("INSTALL", Cap().applet(static=False)),
    "an abstract install method": card("ABSTRACT_UNLISTED", Cap().applet(None)),
    "an abstract method that is called by its offset": card("ABSTRACT_UNLISTED", plain(code=None)),
    "a label on a field that is not there": card(
        "NO_SUCH_FIELD", Cap().cls(fields=1).secret("C.1")
    ),
    "two labels on a field": card("MEMBER_TWICE", Cap().cls().secret().secret()),
    "a constant of no known kind": card("UNKNOWN_CONSTANT", with_unused_constant(b"\7\0\0\0")),
}


def handling(*handlers, **more):
    text = "start:; sconst_1; sconst_0; sdiv; pop; end:; return; catch:; pop; return"
    frames = {"catch": frame("r:Static r:Deep")}
    draft = Cap().cls().method("before", code="nop; return")
    return draft.method(code=text, flows=FAULTS, handlers=handlers, frames=frames, **more)


def guarding_a_store(frames):
    """The firewall stops a store of a global array, so the handler can run."""
    code = "start:; aconst_null; putstatic_a @0; end:; return; catch:; pop; return"
    handlers = [("start", "end", "catch", None)]
    proof = {"handlers": handlers, "frames": frames, "catch": "Static"}
    return Cap().cls().method(code=code, flows="R; Static", **proof)


def handlers_apart():
    """The handler of another method is put between the two of this one."""
    any_ = ("start", "end", "catch", None)
    draft = handling(any_, any_, any_).method("after", code="nop; return")
    return draft.edited(Tag.Method, lambda d: d[:9] + u2(len(d), 0) + d[13:])


ALL, ARITHMETIC = ("start", "end", "catch", None), ("start", "end", "catch", "ArithmeticException")


def leaking(code, flows, **more):
    return Cap().cls(fields=2).secret().method("m", code=code, flows=flows, **more)


def moves(name, code):
    """The code stores the secret in @2, and a number in the secret field."""
    text = f"getstatic_s @0; {code}; return"
    secret = "v:Static^s v:Sec"

    def make(row):
        return leaking(text, f"R; Static <- {row}; Static^s <- {secret}", locals=2, stack=8)

    return twins(f"a secret that {name} moves", "FLOW_OMITTED", make, secret, "")


def switching(name, text, push):
    frames = {"one": frame(), "other": frame()}
    code = f"{push}; {text}; one:; return; other:; return"
    return {
        name: card(OK, running(code, frames=frames)),
        f"{name} with no frame for a case": card(
            "NO_FRAME", running(code, frames={"other": frame()})
        ),
    }


CODE = {
    "an opcode that is not the VM's": card("OPCODE", running("bytes b9; return")),
    "an instruction that is cut": card("CUT_INSTRUCTION", running("return; bytes 11 00")),
    "a switch with too many cases": card("SWITCH_CASES", running("return; stableswitch 0 0 -1000")),
    **switching("stableswitch", "stableswitch other 0 0 one", "sconst_0"),
    **switching("slookupswitch", "slookupswitch other 1 7 one", "sconst_0"),
    **switching("itableswitch", "itableswitch other 0 0 0 0 one", "iconst_0"),
    **switching("ilookupswitch", "ilookupswitch other 1 0 7 one", "iconst_0"),
    "a dup_x into its own words": card("SIZES", running("iconst_0; dup_x 0x21; return")),
    "a swap_x of three words": card("SIZES", running("iconst_0; iconst_0; swap_x 0x31; return")),
    "a constant that is not there": card("NO_SUCH_CONSTANT", running("new #1; return")),
    "a class read as a field": card("CONSTANT_KIND", running("getstatic_s #0; return")),
    "a field that is called": card(
        "NOT_A_METHOD", running("getstatic_s @0; invokestatic #1; return")
    ),
    **moves("dup_x", "sconst_0; dup_x 0x12; pop; putstatic_s @2; putstatic_s @0"),
    **moves("swap_x", "iconst_0; swap_x 0x21; putstatic_s @2; putstatic_i @0"),
    **moves("an int", "s2i; istore_0; iinc 0 1; sconst_0; putstatic_s @0; iload_0; putstatic_i @2"),
    **twins(
        "a secret that putfield_this stores",
        "FLOW_OMITTED",
        lambda row: leaking(
            "getstatic_s @0; putfield_s_this C.0; return",
            f"R; Fault <- v:p0; p0^p <- i:p0 {row}",
            static=False,
        ),
        "v:Static^s v:Sec",
        "",
    ),
    **twins(
        "a receiver that is not new",
        "ROW_MISSING",
        lambda made: (
            Cap()
            .cls()
            .method("init", static=False)
            .method(code=f"{made}; dup; invokespecial init; pop; return", private=[""])
        ),
        "new C",
        "aconst_null",
    ),
    "a handler": card(OK, handling(ARITHMETIC, (*ALL, STOP))),
    "the handler of a store": card(OK, guarding_a_store({"catch": frame("r:Static r:Deep")})),
    "the handler of a store, left out": card("NO_FRAME", guarding_a_store({"end": frame()})),
    "a handler that stops before a later one": card("STOP_BIT", handling((*ARITHMETIC, STOP), ALL)),
    "a handler in the method before": card("HANDLER_OUTSIDE", handling(("start", "end", -3, None))),
    "a handler past its method": card("HANDLER_OUTSIDE", handling(("start", "end", 9, None))),
    "a handler whose range starts in the method before": card(
        "HANDLER_OUTSIDE", handling((-1, "end", "catch", None))
    ),
    "handlers that do not follow each other": card("HANDLERS_APART", handlers_apart()),
}

SCENARIOS = COMPONENTS | CARRIERS | OUTLINES | CODE
