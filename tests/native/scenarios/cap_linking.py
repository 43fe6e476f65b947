"""Linking by tokens: classes, calls, the firewall, and the deletion of packages."""

from native.cap_draft import Cap, aid_of, domain_of, u2
from native.cap_scenario import OK, card, twins
from native.draft import CONTRACT, signature
from native.scenario import verdict
from native.scenarios.storage import class_points_to_itself

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.signature import FOLDED, Group
from ifverifier.certificate.format import Mode
from ifverifier.containers.cap.components import Tag
from ifverifier.containers.cap.exports import ExportedClass, Exports
from ifverifier.images.cap.contracts import cap_contracts
from ifverifier.images.cap.records import ENUMS
from ifverifier.images.records import At, Store

LOUD = {"code": "sconst_0; putstatic_s @2; return", "flows": "R; Static"}
QUIET = {}
FAULTS = "R; Fault"
VENDOR = Exports("com/v", aid_of("v"), 1, {0: ExportedClass("com/v/V", False)})


def library(letter="l", **method):
    return Cap(letter).cls("Base", export=True, fields=1).method(at="Base.1", **method)


def calls(draft, text, name="call"):
    verb = "invokeinterface 1" if text.split(".")[-2] in "IJ" else "invokevirtual"
    return draft.method(name, code=f"aconst_null; {verb} {text}; return", flows=FAULTS)


def importing(draft, aids, major=1):
    draft.imports |= dict.fromkeys(aids, major)
    return draft.cls()


def chain(length):
    draft = Cap().cls("C0")
    for depth in range(1, length):
        draft.cls(f"C{depth}", f"C{depth - 1}")
    return draft


def using_too_many():
    """It imports a library 254 times, and so uses that library's own library too."""
    inner = Cap("k").cls()
    outer, again = Cap("l", inner).cls(), bytes((0, 1, 5)) + aid_of("l")
    draft = Cap().cls().edited(Tag.Import, lambda data: b"\xff" + data[1:] + again * 254)
    return inner, outer, draft


CLASSES = {
    "two packages of one AID": card("NAME_TAKEN", Cap().cls(), Cap().cls()),
    "a package with the API's AID": card(
        "NAME_TAKEN",
        Cap().cls().edited(Tag.Header, lambda d: d[:9] + bytes.fromhex("07A0000000620101")),
    ),
    "an import that is not loaded": card("NO_IMPORT", Cap("a", library()).cls()),
    "an import of another major version": card(
        "NO_IMPORT", library(), importing(Cap(), [aid_of("l")], major=2)
    ),
    "over 255 packages in use": card("IMPORTS", *using_too_many()),
    "a superclass that comes later": card("NO_SUPERTYPE", Cap().cls("B", "C").cls("C")),
    "a superclass that is not exported": card(
        "NO_SUPERTYPE", Cap("l").cls(), importing(Cap(), [aid_of("l")]).cls("D", str(0x80FF))
    ),
    "an interface as a superclass": card("SUPERTYPE_KIND", Cap().cls(extends="PIN")),
    "a class as an interface": card("SUPERTYPE_KIND", Cap().cls(implements={"OwnerPIN": []})),
    "a final superclass": card("SUPERTYPE_KIND", Cap().cls(extends="APDU")),
    "a vendor's superclass": card(
        "SUPERTYPE_KIND",
        importing(Cap(), [VENDOR.aid]).cls("D", str(0x8000)),
        contracts=cap_contracts([VENDOR]),
    ),
    "too many supertypes": card("SUPERTYPES", chain(32)),
    "a table past token 127": card(
        "TABLE_RANGE", Cap().cls().method(at="C.1").setting(Tag.Class, 6, b"\x80")
    ),
    "a static method in a table": card(
        "STATIC_IN_TABLE", Cap().cls().method(at="C.1", static=True)
    ),
    "a method with two tokens": card("TWO_TOKENS", Cap().cls(methods={2: "m"}).method(at="C.1")),
    "a virtual method that is called by its offset": card(
        "CALLED_BY_OFFSET",
        Cap()
        .cls()
        .method(at="C.1", code="aload_0; invokespecial m; return", flows="R; Fault <- v:p0"),
    ),
    "an interface implemented by a package-private method": card(
        "HIDDEN_IMPLEMENTATION",
        Cap().interface("I", "()V").cls(implements={"I": [128]}).method(at="C.128"),
    ),
    **twins(
        "a class that omits a superinterface",
        "INTERFACE_OMITTED",
        lambda listed: (
            Cap()
            .interface("I", "()V")
            .interface("J", "()V", extends=["I"])
            .cls(implements={key: [1] for key in listed})
            .method(at="C.1")
        ),
        "IJ",
        "J",
    ),
    "an override of a final method": card(
        "OVERRIDES_FINAL", Cap().cls(extends="Applet").applet().method(at="C.1")
    ),
    "an applet that exports a class": card("APPLET_EXPORTS", Cap().cls(export=True).applet()),
    "an applet that exports a service": card(OK, Cap().interface(extends=["Shareable"]).applet()),
    "an applet in no domain": card(
        "MADE_IN_NO_DOMAIN",
        Cap(domain=None).cls(extends="Applet").method(code="new C; pop; return"),
    ),
    "an applet in no domain that nothing makes": card(OK, Cap(domain=None).cls(extends="Applet")),
    "an abstract applet in no domain": card(
        OK, Cap().cls(extends="Applet").method(at="C.8", code=None)
    ),
    "an install method in no domain": card(
        "NO_DOMAIN", Cap().cls().method("m", "(LSS)V").edited(Tag.Applet, lambda _: b"\1\0" + u2(1))
    ),
    "a package in another's domain": card("FOREIGN_DOMAIN", Cap(domain=domain_of("b")).cls()),
}


def in_both_orders(name, reason, make, honest, lying):
    """`make` gives a library, and two packages that import it."""

    def swapped(argument):
        first, *rest = make(argument)
        return [first, *reversed(rest)]

    return twins(name, reason, make, honest, lying) | twins(
        f"{name}, the other way round", reason, swapped, honest, lying
    )


def overriding(method, caller=Cap, provider=Cap):
    base = library()
    user = calls(caller("a", base).cls(), "l.Base.1")
    return [base, user, provider("b", base).cls("Sub", "l.Base").method(at="Sub.1", **method)]


def implementing(method, tokens=(2,), shareable=False, make=Cap):
    base = Cap("l").interface("I", "()V", extends=["Shareable"] * shareable)
    user = calls(make("a", base).cls(), "l.I.0")
    provider = make("b", base).cls(implements={"l.I": tokens})
    return [base, user, provider.method("other", at="C.1").method(at="C.2", **method)]


def applet(*arguments, **claims):
    return Cap(*arguments, **claims).applet()


def sharing(method):
    """The caller has a node for what the provider's code sees."""
    base, _, provider = implementing(method, shareable=True, make=applet)
    families = [f"code {domain_of('a')}.", f"code {domain_of('b')}."]
    user = applet("a", base, families=families).cls().assumes("l.I.0", "R; f1 <- v:p0 v:p0^p")
    return [
        base,
        user.method(code="aconst_null; invokeinterface 1 l.I.0; return", flows="R; Fault; f1"),
        provider,
    ]


def through_a_library(method):
    """The applet uses the overriding library only through another."""
    base = library()
    inner = Cap("k", base).cls("Sub", "l.Base").method(at="Sub.1", **method)
    outer = Cap("m", inner).cls()
    return [base, inner, outer, calls(applet("a", base, outer).cls(), "l.Base.1")]


def package_private(method):
    draft = Cap().cls("Base").method("quiet", at="Base.128").cls("Sub", "Base")
    return calls(draft.method(at="Sub.128", **method), "Base.128")


def super_call(method):
    base = library(**method)
    code = "aload_0; invokesuper Sub.1; return"
    draft = Cap("a", base).cls("Sub", "l.Base")
    return [base, draft.method(at="Sub.2", code=code, flows="R; Fault <- v:p0")]


def static_call(method):
    base = (
        Cap("l").cls("Base", export=True, statics=["other", "m"]).method("other").method(**method)
    )
    return [base, Cap("a", base).cls().method(code="invokestatic l.Base.1; return")]


def reading(text, label):
    base = (
        Cap("l").cls("Base", export=True, fields=1, static_fields=[4]).secret("@4").secret("Base.0")
    )
    code = f"getstatic_s {text}" if "static" in label[0] else f"aconst_null; getfield_s {text}"
    user = Cap("a", base).cls().method(code=f"{code}; pop; return", flows=FAULTS)
    return [base, user.assumes_label(text, label[1])]


def calling_back(method, make=Cap):
    """One package lets the platform call `equals`, and the other overrides it."""
    user = (
        make("a")
        .cls()
        .assumes_callback(Group.IDENTITY, signature("R; Fault <- v:p0 v:p0^p", FOLDED))
    )
    code = method.get("code", "return").replace("return", "sconst_0; sreturn")
    provider = make("b").cls().method("equals", "(L)S", code, method.get("flows", "R"), at="C.0")
    return [Cap("l").cls(), user, provider]


CALLS = {
    "a class that is not there": card("UNRESOLVED", calls(Cap().cls(), "1.1")),
    "an import that is not there": card("UNRESOLVED", calls(Cap().cls(), f"{0x8500}.0")),
    "a field past its class's": card(
        "UNRESOLVED",
        Cap().cls(fields=1).method(code="aconst_null; getfield_s C.1; pop; return", flows=FAULTS),
    ),
    "a method that is not there": card("NO_SUCH_METHOD", calls(Cap().cls(), "C.9")),
    "an interface called as a class": card(
        "INTERFACE_CALL", calls(Cap().interface("K", "()V").cls(), "K.0")
    ),
    "another package's package-private method": card(
        "FOREIGN_TOKEN",
        base := Cap("l").cls("Base", export=True).method(at="Base.128"),
        calls(Cap("a", base).cls(), "l.Base.128"),
    ),
    "a claim with no mode": card(
        "NO_MODE", calls(Cap().cls(), "C.1").method(at="C.1").assumes("C.1", mode=0)
    ),
    "a virtual call claimed to be exact": card(
        "CALL_MODE", calls(Cap().cls(), "C.1").method(at="C.1").assumes("C.1", mode=Mode.EXACT)
    ),
    "a method of a package claimed to be final": card(
        "NOT_FINAL", calls(Cap().cls(), "C.1").method(at="C.1").assumes("C.1", mode=Mode.FINAL)
    ),
    "a contract claimed for a package's method": card(
        "NOT_A_CONTRACT", calls(Cap().cls(), "C.1").method(at="C.1").assumes("C.1", CONTRACT)
    ),
    "a class that lacks an interface's method": card("NOT_IMPLEMENTED", *implementing({}, [9])),
    "a class that has no token for an interface's method": card(
        "NOT_IMPLEMENTED", *implementing({}, [])
    ),
    "an override with another result": card(
        "OTHER_TYPE", *overriding({"type": "()S", "code": "sconst_0; sreturn"})
    ),
    **twins("a static call", "NOT_COVERED", static_call, QUIET, LOUD),
    **twins("a call of a super method", "NOT_COVERED", super_call, QUIET, LOUD),
    **twins("a package-private override", "NOT_COVERED", package_private, QUIET, LOUD),
    **in_both_orders("an override", "NOT_COVERED", overriding, QUIET, LOUD),
    **in_both_orders("an implementation", "NOT_COVERED", implementing, QUIET, LOUD),
    **in_both_orders("a callback", "NOT_COVERED", calling_back, QUIET, LOUD),
    **{
        name: scenario
        for kind in ("static", "instance")
        for name, scenario in twins(
            f"another package's secret {kind} field",
            "OTHER_LABEL",
            lambda label, kind=kind: reading("l.Base.0", (kind, label)),
            Label.SECRET,
            Label.PUBLIC,
        ).items()
    },
}

FIREWALL = {
    **in_both_orders(
        "a library's call, and an applet's override",
        "NOT_COVERED",
        lambda caller: overriding(LOUD, caller, applet),
        applet,
        Cap,
    ),
    **in_both_orders(
        "an interface between applets that is Shareable",
        "NOT_COVERED",
        lambda shareable: sharing(LOUD) if shareable else implementing(LOUD, make=applet),
        False,
        True,
    ),
    **in_both_orders(
        "a callback in another package",
        "NOT_COVERED",
        lambda make: calling_back(LOUD, make),
        applet,
        Cap,
    ),
    "a service that keeps to what is assumed": card(OK, *sharing(QUIET)),
    "an override in a library that the applet does not use": card(OK, *overriding(LOUD, applet)),
    **twins("an override in a library's library", "NOT_COVERED", through_a_library, QUIET, LOUD),
}


def delete(letter):
    return lambda checker: checker.delete(aid_of(letter))


def after_deleting(letter, *packages):
    """The last one comes after the deletion."""
    return [Cap("x").cls().secret(), *packages[:-1], delete(letter), packages[-1]]


def listing(letters):
    def step(checker):
        assert checker.packages() == list(map(aid_of, letters))
        return checker.verdict()

    return step


def move_outside_the_log(checker):
    checker.overwrite(ENUMS["STORE"]["MOVING"], b"\1" + bytes(4))
    checker.overwrite(Store.DIRTY, b"\1")


DELETION = {
    "deleting what is not loaded": card("NOT_LOADED", Cap().cls(), delete("b")),
    "deleting the API": card(
        "NOT_LOADED", lambda checker: checker.delete(bytes.fromhex("A0000000620101"))
    ),
    "deleting a library that is in use": card("IN_USE", *overriding(QUIET), delete("l")),
    "the packages that stay": card(OK, *map(library, "lmn"), delete("m"), listing("ln")),
    "loading a deleted package again": card(OK, Cap().cls(), delete("a"), Cap().cls()),
    "importing a deleted package": card("NO_IMPORT", *after_deleting("l", *overriding(QUIET)[:2])),
    "an override after its caller is deleted": card(OK, *after_deleting("a", *overriding(LOUD))),
    **{
        f"{name} after an earlier package is deleted": card(
            "NOT_COVERED", *after_deleting("x", *make(LOUD))
        )
        for name, make in (
            ("an override", overriding),
            ("an implementation", implementing),
            ("a callback", calling_back),
        )
    },
    "a deletion with no room for its copy": card(
        "NO_ROOM", *map(library, "lmn"), delete("l"), store_bytes=900
    ),
    "a deletion that would move records to outside the log": card(
        "MOVE", Cap().cls(), move_outside_the_log, verdict
    ),
    "a class that is its own superclass": card(
        "CLASS_CIRCLE",
        library(),
        class_points_to_itself(At.NAMES + 4, ENUMS["STORE"]["BUCKETS"]),
        overriding(QUIET)[1],
    ),
}

SCENARIOS = CLASSES | CALLS | FIREWALL | DELETION
