"""The entries of load files, and floors and books that name members by their symbols."""

import zlib

from native.cap_draft import Cap, api_symbol, domain_of, u2
from native.cap_scenario import OK, block, card, general_rule, rule, twins
from native.draft import signature
from native.scenario import verdict
from native.scenarios.cap_linking import after_deleting, library

from ifverifier.analyses.access.section import Part, Summary
from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.analyses.flow.signature import OPEN, Group
from ifverifier.certificate.book import ENTRY, Book, Does, Made, On
from ifverifier.certificate.format import RESULT_SEEN, Mode, Role
from ifverifier.certificate.numbers import encoded_names
from ifverifier.certificate.symbols import SymbolKind, encoded_list
from ifverifier.containers.cap.components import Tag
from ifverifier.images.records import FLOOR_SECTIONS_SHIFT

SECRET = "v:Static^s v:Sec"
LEAKS = {"code": "getstatic_s @0; putstatic_s @2; return", "flows": f"R; Static <- {SECRET}"}
RETURNS = {"code": "getstatic_s @0; sreturn", "flows": f"R <- {SECRET}"}


def holder(letter="a", *uses, **claims):
    return Cap(letter, *uses, **claims).secret()


def an_applet():
    return holder().applet()


def judged(name, make, honest, lying, reason="ENTRY_LEAKS"):
    return twins(name, reason, make, honest, lying)


def inherits_a_leak(interfaces):
    draft = an_applet().interface("I", "()V", extends=["Shareable"]).cls("Base")
    return draft.method(at="Base.1", **LEAKS).cls("Sub", "Base", {key: [1] for key in interfaces})


def constructed(roles):
    draft = holder().cls(export=True, statics=["init"]).method("init", static=False, **LEAKS)
    return draft.method(at="C.1", roles=roles)


def opening(flags):
    draft = holder().applet(flows=signature("R", flags)).cls()
    return draft.method("equals", "(L)S", at="C.0", **RETURNS)


ENTRIES = {
    "an install method that leaks": card("ENTRY_LEAKS", holder().cls().applet(**LEAKS)),
    **judged(
        "a process method that leaks",
        lambda token: (
            an_applet().cls(extends="Applet").method("m", "(L)V", at=f"C.{token}", **LEAKS)
        ),
        8,
        7,
    ),
    **judged(
        "a method of the platform's interface that leaks",
        lambda token: (
            an_applet()
            .cls(implements={"AppletEvent": [token]})
            .method("quiet", at="C.1")
            .method(at="C.2", **LEAKS)
        ),
        1,
        2,
    ),
    **judged("an inherited method that a service makes an entry", inherits_a_leak, "", "I"),
    **judged(
        "an exported method, if all public ones are entries",
        lambda statics: holder(all_public=True).cls(export=True, statics=statics).method(**LEAKS),
        [],
        ["m"],
    ),
    **judged("the constructor of an entry's object", constructed, 0, Role.ENTRY),
    **judged(
        "the reason of an exception",
        lambda token: (
            an_applet().cls(extends="ISOException").method("m", "()S", at=f"C.{token}", **RETURNS)
        ),
        3,
        1,
    ),
    **judged("an override that the outside can call", opening, 0, OPEN, "OVERRIDE_LEAKS"),
    "a library that waits for its applet": card("NO_ENTRY", holder().cls(), verdict),
}

LIBRARY = library()
BASE_M = LIBRARY.symbol("Base.1", SymbolKind.VIRTUAL)
PLAIN = Cap().cls(fields=1).method()
FIELD, METHOD = PLAIN.symbol("C.0"), PLAIN.symbol("m")
SOURCED = "R <- v:IO^s"


def labelled(label):
    draft = Cap().cls(fields=1)
    return draft.secret("C.0", label) if label else draft


def field_rule(name, reason, role, honest, lying):
    return twins(name, reason, labelled, honest, lying, rules=[rule(role, FIELD)])


def gaining(token):
    """The interface's method is a sink, and the class may inherit one that is not."""
    draft = Cap().interface("I", "()V", roles=Role.SINK).cls("Base").method(at="Base.1")
    return draft.cls("Sub", "Base", {"I": [token]}).method("own", at="Sub.2", roles=Role.SINK)


def sensing(flows):
    """It calls `m` twice, and claims this of the second call."""
    draft = Cap().cls().method("m", "()S", "sconst_0; sreturn")
    code = "invokestatic m; pop; second:; invokestatic m; pop; return"
    sites = {"second": (Mode.EXACT, flows, False)} if flows else {}
    return draft.method("caller", code=code, sites=sites)


def releasing(at, read=False):
    draft = holder().cls().method("m", "()S", **RETURNS).assumes("m", RETURNS["flows"])
    use = "getstatic_s @0" if read else "invokestatic m"
    claim = (Mode.EXACT, "R" if read else f"R; IO^s <- {SECRET}", True)
    code = f"first:; {use}; pop; second:; {use}; pop; return"
    return draft.method("caller", code=code, flows=f"R; IO^s <- {SECRET}", sites={at: claim})


CALLER, SECOND = sensing(None).symbol("caller"), 4


def built(draft):
    summed = (draft.components[tag] for tag in (Tag.ConstantPool, Tag.Class, Tag.Method))
    checksum = zlib.crc32(b"".join(summed)).to_bytes(4)
    return general_rule(Role.BUILD, domain_of(draft.letter).encode(), checksum)


def with_keys(interface):
    return Cap().cls(fields=1, implements={key: [] for key in interface})


FLOORS = {
    **field_rule("a secret array", "FIELD_NOT_SECRET", Role.SECRET, Label.CONTENTS, None),
    **field_rule(
        "a secret number",
        "FIELD_NOT_SECRET",
        Role.SECRET | Role.LENGTH,
        Label.SECRET,
        Label.CONTENTS,
    ),
    **field_rule("a field that is an output", "SEEN_FIELD_SECRET", Role.LENGTH, None, Label.SECRET),
    **twins(
        "an array of keys, and a key of the package's",
        "BARE_KEYS",
        with_keys,
        [],
        ["Key"],
        rules=[rule(Role.SECRET, FIELD, ports=1)],
    ),
    **twins(
        "a static entry",
        "ROLE_MISSING",
        lambda roles: Cap().cls().method(roles=roles),
        Role.ENTRY,
        0,
        rules=[rule(Role.ENTRY, METHOD)],
    ),
    **twins(
        "a virtual sink",
        "ROLE_MISSING",
        lambda roles: library(roles=roles),
        Role.SINK,
        0,
        rules=[rule(Role.SINK, BASE_M)],
    ),
    **twins(
        "a released method",
        "METHOD_RELEASED",
        lambda roles: Cap().cls().method(roles=Role.RELEASE).method("other", roles=roles),
        0,
        Role.RELEASE,
        rules=[rule(Role.RELEASE, METHOD)],
    ),
    **twins(
        "a seen result",
        "PORT_MISSING",
        lambda ports: library(ports=ports, flows="R; IO"),
        RESULT_SEEN,
        0,
        rules=[rule(0, BASE_M, ports=RESULT_SEEN)],
    ),
    **twins("an inherited method as a sink", "INHERITED_GAINS_ROLE", gaining, 2, 1),
    "the platform's method as an entry": card(
        "PLATFORM_HAS_ROLE",
        Cap().interface("I", "(L)S", roles=Role.ENTRY).cls(implements={"I": [0]}),
    ),
    **twins(
        "a source at one call",
        "ROLE_NOT_SHOWN",
        sensing,
        SOURCED,
        None,
        rules=[rule(Role.SOURCE, METHOD, callers=[CALLER], sites=[SECOND])],
    ),
    **twins(
        "a release at one call",
        "CALL_RELEASED",
        releasing,
        "second",
        "first",
        rules=[rule(Role.RELEASE, METHOD, callers=[CALLER], sites=[SECOND])],
    ),
    **twins(
        "a release of one read",
        "READ_RELEASED",
        lambda at: releasing(at, read=True),
        "second",
        "first",
        rules=[rule(Role.RELEASED_READ, PLAIN.symbol("@0"), callers=[CALLER], sites=[SECOND])],
    ),
    **twins(
        "another build",
        "OTHER_BUILD",
        lambda fields: Cap().cls(fields=fields).method(),
        1,
        2,
        rules=[built(PLAIN)],
    ),
}


def entry(on, does, *members, mask=0, number=0, value=0, callers=()):
    names = encoded_list(members) + encoded_names("") + encoded_list(callers)
    return ENTRY.pack(on, does, 0, 1, mask, 0, number, value) + names + encoded_names("", "")


def book(*entries):
    return Book((), tokens=u2(0, 0) + b"\1" + encoded_names("") + b"".join(entries))


def ruled(name, reason, make, honest, lying, rules, **options):
    floor = [general_rule(Role.BOOK, rules.encoded())]
    first = Level.FAULTS | 1 << FLOOR_SECTIONS_SHIFT
    return twins(name, reason, make, honest, lying, rules=floor, first=first, **options)


RESET = book(entry(On.CALL, Does.REQUIRES, api_symbol("PIN.reset"), mask=1))
NEEDS = {0: Summary(needs=1)}


def resetting(may, needs=NEEDS, letter="a"):
    """Through OwnerPIN, where the method has another token than in the interface."""
    code = "aconst_null; invokevirtual OwnerPIN.reset; return"
    flows = "R; Fault <- v:Static; Static <- v:Static"
    draft = Cap(letter).cls().method(code=code, flows=flows)
    draft.assumes_callback(Group.OTHER, "")
    return draft.with_access(Part(RESET, {"OwnerPIN.reset": Summary(may)}, needs))


def starting(image):
    draft = Cap().cls()
    draft.statics = image
    return draft


def static_rule(does, **more):
    return book(entry(On.WRITE, does, PLAIN.symbol("@0"), mask=1, **more))


def a_short(value):
    return starting(u2(2, 0, 0, 0, 2, value) if value else u2(2, 0, 0, 2, 0))


def an_array(value):
    return starting(u2(2, 1, 1) + b"\3" + block(bytes((0, value))) + u2(0, 0))


BOOKS = {
    **ruled(
        "an event through a subtype",
        "EVENT_OMITTED",
        resetting,
        1,
        0,
        RESET,
        floorless="EVENT_OMITTED",
    ),
    "an operation with no test": card("UNGUARDED", resetting(1, {})),
    "a book that a deleted package brought": card(
        OK, *after_deleting("a", resetting(1), resetting(1, letter="b"), resetting(1))
    ),
    **ruled(
        "a flag that starts set", "FLAG_STARTS_SET", a_short, 0, 1, static_rule(Does.SETS_FLAG)
    ),
    **ruled(
        "a constant that starts as another",
        "CONSTANT_NOT_SET",
        a_short,
        7,
        8,
        static_rule(Does.KEEPS_CONSTANT, number=2, value=7),
    ),
    **ruled(
        "a flags' array that starts set",
        "STARTS_NOT_NEW",
        an_array,
        0,
        1,
        static_rule(Does.TAKES_NEW, number=Made.ARRAY),
    ),
}

SCENARIOS = ENTRIES | FLOORS | BOOKS
