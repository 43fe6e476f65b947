"""Access rules: classes that break them, and certificates that lie about it.

Most use one book, about a class `B` that need not be loaded. Each lie has an honest twin.
"""

import re

from native.draft import ABSTRACT, CONTRACT, INSTANCE, INTERFACE, OBJECT, STATIC, Draft, frame
from native.draft import signature as flow_signature
from native.driver import STORE
from native.scenario import Scenario, in_both_orders, policy
from native.scenarios.call_sites import GET_FIELD, lambda_of, pure, reader, unclaimed

from ifverifier.analyses.access.facts import NOTHING, Fact
from ifverifier.analyses.access.section import Frame, Part, Summary
from ifverifier.analyses.flow.lattice import Level
from ifverifier.analyses.flow.signature import NATIVE, OPEN
from ifverifier.certificate.book import ANY_WIDTH, VERDICT, Book, Compare, Does, Entry, Made, On
from ifverifier.certificate.book import SlotIs as Is
from ifverifier.certificate.format import Mode, Role
from ifverifier.containers.classfile import ACC_FINAL, ACC_NATIVE, Tag
from ifverifier.images.images import policy_image
from ifverifier.loader.checker import HostChecker
from ifverifier.loader.checker import Status as S
from ifverifier.platform import platform
from support.assembler import u2

LIE, BROKEN = S.BAD_ACCESS_PROOF, S.UNGUARDED
PIN, START, INSIDE = 1, 2, 4
CHECKED, FLAGS, LEVEL, FLAG, MORE_FLAGS = 1, 2, 4, 8, 16
OWNER_PIN = "javacard/framework/OwnerPIN"
SHAREABLE = "javacard/framework/Shareable"


def of_b(on, does, member, mask=0, **more):
    return Entry(on, does, mask, cls="B", member=member, **more)


BOOK = Book(
    (
        of_b(On.CALL, Does.PLACES, "check", CHECKED),
        of_b(On.CALL, Does.GIVES, "demand", PIN),
        of_b(On.CALL, Does.REQUIRES, "sign", PIN),
        of_b(On.CALL, Does.KILLS, "reset", PIN),
        of_b(On.CALL, Does.ACCESSES, "fill", number=ANY_WIDTH),
        of_b(On.CALL, Does.ACCESSES, "setShort", number=2),
        of_b(On.CALL, Does.MAKES, "make", number=Made.TRANSIENT),
        of_b(On.CALL, Does.REENTERS, "run", parameters="(I)"),
        of_b(On.READ, Does.GUARDS, "flags", FLAGS),
        of_b(On.READ, Does.GUARDS, "more", MORE_FLAGS),
        of_b(On.CALL, Does.PLACES, "level", LEVEL),
        of_b(On.READ, Does.IS_CONSTANT, "index", value=1),
        of_b(On.WRITE, Does.KEEPS_CONSTANT, "index", value=1),
        of_b(On.WRITE, Does.TAKES_NEW, "flags", number=Made.TRANSIENT),
        of_b(On.WRITE, Does.TAKES_NEW, "more", number=Made.ARRAY),
        of_b(On.WRITE, Does.TAKES_NEW, "pin", number=Made.OBJECT),
        of_b(On.WRITE, Does.SETS_FLAG, "open", PIN),
        Entry(On.LOAD, Does.PLACES, FLAG, FLAGS, number=2),
        Entry(On.STORE, Does.SETS_FLAG, PIN, FLAGS, number=2),
        Entry(On.VALUE, Does.GIVES, PIN, CHECKED | FLAG),
        Entry(On.VALUE, Does.GIVES, PIN, LEVEL, test=Compare.HAS, value=3),
        Entry(On.VALUE, Does.GIVES, PIN, LEVEL, test=Compare.HAS, value=8),
        Entry(On.ENTER, Does.GIVES, INSIDE, within=("A", "inside", "")),
        Entry(On.RETURN, Does.REQUIRES, PIN, within=("A", "login", "")),
    ),
    START,
)
CHECK, DEMAND = "invokestatic B check ()Z", "invokestatic B demand ()V"
SIGN, RESET = "invokestatic B sign ()V", "invokestatic B reset ()V"
ANY = "invokestatic C any ()I"
ARRAY, GET_LEVEL = "getstatic B flags [B", "invokestatic B level ()S"
HELP = "C help ()V"
SHOWS_PIN = Fact(if_other=PIN)


def floor(*books):
    return policy(level=Level.EXPLICIT, books=list(books or [BOOK]))


def ruled(status, *steps, book=BOOK, **options):
    return Scenario(status, *steps, floor=floor(book), **options)


def bare(name="A", *more, **claims):
    return Draft(name, *more, level=Level.EXPLICIT, **claims)


def code(
    text="",
    own=None,
    assumed=None,
    frames=None,
    *,
    name="m",
    descriptor="()V",
    flows="R; Fault <- v:Static; Static <- r:Static r:Deep",
    slots=(),
    draft=None,
    book=BOOK,
    edit=bytes,
    **more,
):
    """A class with one method, and with no access section if `book` is None.

    `own` is the method's summary. Unless `assumed` says otherwise, each member of a class in the
    book is claimed to be just that. Each label has a frame, with these `slots` for the flow proof.
    """
    draft, text = draft or bare(), text if text.endswith("return") else f"{text}; return"
    labels = {label: frame(*slots) for label in re.findall(r"(\w+):", text)}
    draft.method(name, descriptor, text.strip("; "), flows, frames=labels, **more)
    part = Part(book, methods={0: own or Summary()}, proofs={0: frames or {}})
    for kind, member in re.findall(r"(invoke\w+|get\w+|put\w+) ([^;]+)", text):
        tag = {"invokeinterface": Tag.INTERFACE_METHOD}.get(kind, Tag.METHOD)
        index = draft.pool.member(tag if "(" in member else Tag.FIELD, *member.split())
        if "(" in member and index not in draft.certificate.assumptions:
            mode = Mode.EXACT if kind in ("invokestatic", "invokespecial") else Mode.VIRTUAL
            draft.assumes(index, "R; Fault", mode)
        owner = member.split()[0]
        bit = 1 << book.classes.index(owner) if book and owner in book.classes else 0
        part.assumptions[index] = (assumed or {}).get(member, Summary(bit, bit))
    return draft.with_access(part, edit=edit) if book else draft


def carrying(draft, claims=None, book=BOOK):
    return draft.with_access(Part(book, claims or {}))


def twins(name, status, make, honest, lying, **options):
    """`make` gives the steps, or the only one, from either of two arguments."""

    def scenario(status, argument, **options):
        steps = make(argument)
        return ruled(status, *(steps if isinstance(steps, list) else [steps]), **options)

    right = {key: each for key, each in options.items() if key != "floorless"}
    return {
        name: scenario(status, lying, **options),
        f"{name}: its twin": scenario(S.OK, honest, **right),
    }


def broken(name, honest, lying, /, **options):
    return twins(name, BROKEN, lambda text: code(text, **options), honest, lying)


def guarding(test, branch="ifeq", **options):
    return f"{test}; {branch} end; {SIGN}; end:"


# ---- Events, tests and verdicts ----

_EVENTS = {
    **broken("signing with no test", f"{DEMAND}; {SIGN}", SIGN),
    **broken("a verdict that is ignored", guarding(CHECK), f"{CHECK}; pop; {SIGN}"),
    **broken("a verdict that is inverted", guarding(CHECK, "ifle"), guarding(CHECK, "ifne")),
    **broken(
        "a verdict that may be zero",
        guarding(f"iconst_1; {CHECK}", "if_icmpne"),
        guarding(f"{ANY}; {CHECK}", "if_icmpne"),
    ),
    **broken(
        "a verdict or another", *(guarding(f"{CHECK}; {ANY}; {op}") for op in ("iand", "ior"))
    ),
    **broken(
        "a verdict plus another", *(guarding(f"{CHECK}; {x}; iadd; i2b") for x in (CHECK, ANY))
    ),
    **broken(
        "one of two bits",
        guarding(f"{GET_LEVEL}; iconst_3; iand; i2b; iconst_3", "if_icmpne"),
        guarding(f"{GET_LEVEL}; iconst_3; iand"),
    ),
    **broken(
        "constants with no common bit",
        guarding("iconst_0"),
        guarding("iconst_1; iconst_2; iand", "ifne"),
    ),
    **broken("another bit", *(guarding(f"bipush {n}; {GET_LEVEL}; iand") for n in (8, 4))),
    **broken(
        "another element",
        *(guarding(f"{ARRAY}; iconst_{n}; baload") for n in (2, 1)),
        opens={5: [("end", "i:Static")]},
    ),
    **twins(
        "a switch's default",
        LIE,
        lambda case: code(
            f"{CHECK}; lookupswitch yes {case} end; yes:; {SIGN}; end:",
            frames={0: Frame(PIN), 1: Frame()},
        ),
        0,
        1,
    ),
    **broken(
        "a verdict from before the end",
        guarding(f"{RESET}; {CHECK}"),
        guarding(f"{CHECK}; {RESET}"),
        own=Summary(kills=PIN),
    ),
    **broken(
        "a local that has changed",
        guarding(f"{CHECK}; istore_0; iload_0"),
        guarding(f"{CHECK}; istore_0; iinc 0 1; iload_0"),
        slots=[None],
    ),
    **broken("a return with no test", DEMAND, "", name="login"),
}

# ---- Flags ----


def storing(index, value="iconst_1"):
    return f"{ARRAY}; {index}; {value}; bastore"


def filling(call, index):
    return f"{ARRAY}; iconst_{index}; iconst_1; invokestatic B {call} ([BSS)V"


NEW_PIN, PUT_PIN = "iconst_1; newarray int", "putstatic B pin [I"
_FLAGS = {
    **broken("a flag set with no test", storing("iconst_2", CHECK), storing("iconst_2")),
    **broken("a flag set at any index", storing(ANY, "iconst_0"), storing(ANY)),
    **broken(
        "a flag set by a constant's field", storing("getstatic B index I"), storing(GET_LEVEL)
    ),
    **broken("a flag set by half a short", filling("setShort", 0), filling("setShort", 1)),
    **broken("a flag set by a fill", f"{DEMAND}; {filling('fill', 0)}", filling("fill", 0)),
    **broken("a flag's field", *(f"iconst_{n}; putstatic B open Z" for n in (0, 1))),
    **broken("a flag's array kept", f"{ARRAY}; arraylength; pop", f"{ARRAY}; putstatic C f [B"),
    **broken(
        "a flag's array that is another's",
        "aconst_null; putstatic B flags [B",
        "getstatic C f [B; putstatic B flags [B",
    ),
    **broken(
        "a flag's array that is persistent",
        "invokestatic B make ()[B; putstatic B flags [B",
        "iconst_4; newarray byte; putstatic B flags [B",
        places={1: "Static"},
    ),
    **broken(
        "a flag's array with a copy",
        "iconst_4; newarray byte; putstatic B more [B",
        "iconst_4; newarray byte; dup; putstatic B more [B",
        places={1: "Static"},
    ),
    **broken(
        "one object given twice",
        f"{NEW_PIN}; checkcast [I; {PUT_PIN}",
        f"{NEW_PIN}; dup; {PUT_PIN}; {PUT_PIN}",
        places={1: "Static"},
    ),
    **broken("a constant changed", *(f"iconst_{n}; putstatic B index I" for n in (1, 2))),
}


def with_constant(text, super_name=OBJECT, draft=None):
    draft = (draft or bare("B", super_name)).field("index")
    claims = dict.fromkeys(draft.certificate.fields, Summary(1, 1))
    return carrying(code(text, name="<clinit>", draft=draft, flows="R; Static"), claims)


def with_flag(attributes):
    draft = bare("B")
    value = u2(draft.pool.literal(1))
    draft.field("open", "Z", attributes=[(name, value) for name in attributes])
    return with_constant(SET_INDEX, draft=draft)


SET_INDEX = "iconst_1; putstatic B index I"
_CONSTANTS = {
    **twins("a constant that is not set", BROKEN, with_constant, SET_INDEX, ""),
    **twins("a flag that is declared set", BROKEN, with_flag, [], ["ConstantValue"]),
    "a constant with a namesake": ruled(
        BROKEN, with_constant(SET_INDEX, draft=bare("B").field("index", "S"))
    ),
    "a constant with no initialiser": ruled(BROKEN, code(draft=bare("B").field("index"))),
    **twins(
        "a constant that a superclass can read first",
        BROKEN,
        lambda text: [
            code(text, name="<clinit>", draft=bare("C"), flows="R; Fault; Static"),
            with_constant(SET_INDEX, "C").assumes_initialiser("C").assumes_initialiser("B"),
        ][: 2 if text else 1],
        "",
        "invokestatic D m ()V",
    ),
}

# ---- Frames ----


def claiming(name, value, honest, lying, before="", **options):
    """The value is on the stack at a frame, which makes a claim of it."""

    def make(claim):
        text = f"{value}; {before} goto end; end:"
        frames = {0: Frame(0, ((0, claim),))}
        return code(text, Summary(kills=PIN), frames=frames, slots=["v:Static r:Static"], **options)

    return twins(f"a frame that claims {name}", LIE, make, honest, lying)


def catching(state):
    text, handlers = f"{DEMAND}; return; caught:", [(0, 3, "caught", None)]
    slots = ["r:Static r:Deep"]
    return code(text, frames={0: Frame(state)}, handlers=handlers, slots=slots)


def through_cases(kill):
    """Unless a local is 5 or 7, the PIN holds; and then, also if it is 7."""
    claim = Fact(0, 5, 0, PIN, cases=((7, PIN),))
    text = f"{ANY}; istore_0; {DEMAND}; goto a; a:; goto b; b:; {kill} iload_0; bipush 7"
    frames = {0: Frame(0, ((0, claim),)), 2: Frame()}
    return code(guarding(text, "if_icmpne"), Summary(kills=PIN), frames=frames, slots=[""])


def many_verdicts(count):
    return code(f"{CHECK}; pop; " * 25 + f"{CHECK}; " * count + "nop", max_stack=24)


FLAG_ARRAY = Fact(Is.GUARDED, places=FLAGS)
_FRAMES = {
    **twins(
        "a frame that claims a condition",
        LIE,
        lambda first: code(f"{first}; goto end; end:; {SIGN}", frames={0: Frame(PIN)}),
        DEMAND,
        "nop",
    ),
    **twins("a handler that claims what the call gives", LIE, catching, 0, PIN),
    **claiming("something of false", CHECK, SHOWS_PIN, Fact(if_equal=PIN)),
    **claiming("something of true", ANY, NOTHING, SHOWS_PIN),
    **claiming(
        "something of a case", CHECK, Fact(cases=((1, PIN),)), Fact(pivot=1, cases=((0, PIN),))
    ),
    **claiming("a range", "sipush 300", Fact(Is.SHORT), Fact(Is.BYTE)),
    **claiming("another constant", "iconst_1", Fact(Is.CONSTANT, 1), Fact(Is.CONSTANT, 2)),
    **claiming("another place", GET_LEVEL, Fact(places=LEVEL), Fact(places=CHECKED)),
    **claiming(
        "a place from before the end",
        CHECK,
        Fact(Is.STALE, places=CHECKED),
        Fact(places=CHECKED),
        f"{RESET};",
    ),
    **claiming("a flag's array for any other", ARRAY, FLAG_ARRAY, NOTHING),
    **twins(
        "a frame that drops one of an array's places",
        LIE,
        lambda places: code(
            f"{ARRAY}; goto end; end:",
            frames={0: Frame(0, ((0, Fact(Is.GUARDED, places=places)),))},
            slots=["v:Static r:Static"],
            book=Book((*BOOK.entries, of_b(On.READ, Does.GUARDS, "flags", MORE_FLAGS))),
        ),
        FLAGS | MORE_FLAGS,
        MORE_FLAGS,
        book=Book(()),
    ),
    **twins(
        "a flag's array that is in no place",
        BROKEN,
        lambda claim: code(
            f"{ARRAY}; goto end; end:; iconst_1; iconst_1; bastore",
            frames={0: Frame(0, ((0, claim),))},
            slots=["v:Static r:Static"],
        ),
        FLAG_ARRAY,
        Fact(Is.GUARDED),
    ),
    **twins("a case from before the end", BROKEN, through_cases, "", f"{RESET};"),
    **twins("too many facts", S.TOO_MANY_VALUES, many_verdicts, 19, 20, bounds=["small"]),
}

# ---- Summaries ----


def returning(text, descriptor="()Z"):
    return code(f"{text}; ireturn", Summary(result=SHOWS_PIN), descriptor=descriptor)


def setter(own):
    text, flows = "iload_0; putstatic B open Z", "R; Static <- v:p0"
    return code(text, own, descriptor="(Z)V", flows=flows)


def fitting(name, actual, honest, lying, text=""):
    """`C.help` has the summary `actual`, and a caller assumes one of the others."""

    def scenarios(name, status, assumed):
        result = f"{text or 'iconst_0'}; ireturn"
        callee = code(
            result, actual, name="help", descriptor="(Z)Z", draft=bare("C"), flows="R; Fault"
        )
        caller = code(
            "iconst_0; invokestatic C help (Z)Z",
            Summary(needs=PIN, kills=PIN),
            {"C help (Z)Z": assumed},
        )
        return in_both_orders(name, status, callee, user=caller, floor=floor())

    return scenarios(name, LIE, lying) | scenarios(f"{name}: its twin", S.OK, honest)


def calling(summary, own=None):
    return lambda first: code(f"{first}; invokestatic C help (Z)V", own, {"C help (Z)V": summary})


NEEDS, KILLS, GIVES, OWED = (Summary(**{each: PIN}) for each in ("needs", "kills", "gives", "owed"))
_SUMMARIES = {
    **twins("a kill left out", LIE, lambda own: code(RESET, own), KILLS, None),
    **twins("a callee's kill left out", LIE, lambda own: calling(KILLS, own)(ANY), KILLS, None),
    **twins("a gift not earned", LIE, lambda text: code(text, GIVES), DEMAND, ""),
    **twins("a result that shows nothing", LIE, returning, CHECK, ANY),
    **twins(
        "a result that is cut down",
        LIE,
        lambda type_: code(
            "iconst_2; ireturn", Summary(result=Fact(if_equal=PIN)), descriptor=f"(){type_}"
        ),
        "B",
        "Z",
    ),
    **twins(
        "`inside` given to the caller",
        LIE,
        lambda own: code(own=own, name="inside"),
        None,
        Summary(gives=INSIDE),
    ),
    **twins("a call that needs", BROKEN, calling(NEEDS), f"{DEMAND}; {ANY}", ANY),
    **twins("a call that owes", BROKEN, calling(OWED), CHECK, ANY),
    **twins("a setter that owes nothing", BROKEN, setter, OWED, None),
    **fitting("a need not assumed", NEEDS, NEEDS, Summary()),
    **fitting("a debt not assumed", OWED, OWED, Summary(owed=PIN, owed_slot=1)),
    **fitting("a kill not assumed", KILLS, KILLS, Summary()),
    **fitting("a gift assumed", Summary(), Summary(), GIVES),
    **fitting(
        "a result assumed",
        Summary(result=SHOWS_PIN),
        Summary(result=SHOWS_PIN),
        Summary(result=Fact(if_equal=PIN)),
    ),
}

# ---- What a class says of the members that it uses ----


def class_b():
    draft = bare("B").field("open", "Z").field("index")
    draft.method("<clinit>", code=f"{SET_INDEX}; return", flows="R; Static").method("sign").method(
        "demand"
    )
    claims = dict.fromkeys(draft.certificate.fields, Summary(1, 1))
    return draft.with_access(Part(BOOK, claims))


def using(name, status, text, assumed=None, book=BOOK, others=(), **options):
    user = code(text, assumed=assumed, book=book)
    return in_both_orders(name, status, class_b(), *others, user=user, floor=floor(), **options)


def lookalike():
    return bare("C").field("open", "Z").method("demand")


OPEN_FLAG = "iconst_1; putstatic B open Z"
PIN_BOOK = Book(
    (
        Entry(On.CALL, Does.PLACES, CHECKED, number=1, cls=OWNER_PIN, member="getValidatedFlag"),
        Entry(On.VALUE, Does.GIVES, PIN, CHECKED),
        Entry(On.CALL, Does.REQUIRES, PIN, cls=OWNER_PIN, member="reset"),
    )
)
ASK = f"{OWNER_PIN} getValidatedFlag ()Z"
ASKS = platform().get(OWNER_PIN).methods["getValidatedFlag", "()Z"].signature


def overriding(name, status, text, result):
    draft = bare("C", OWNER_PIN, keeps_this=True)
    if ASK in text:
        draft.assumes(ASK, CONTRACT)
    subclass = code(
        f"{text}; ireturn",
        Summary(result=result),
        name="getValidatedFlag",
        descriptor="()Z",
        flows=ASKS,
        access=INSTANCE,
        draft=draft,
        book=PIN_BOOK,
    )
    user = bare().assumes(ASK, ASKS, Mode.VIRTUAL)
    claims = {user.pool.member(Tag.METHOD, *ASK.split()): Summary(1, 1)}
    user.with_access(Part(PIN_BOOK, claims))
    return in_both_orders(name, status, subclass, user=user, floor=floor(PIN_BOOK))


def resetting(may):
    user = bare().assumes("javacard/framework/PIN reset ()V", CONTRACT, Mode.VIRTUAL)
    claims = dict.fromkeys(user.certificate.assumptions, Summary(may))
    return user.with_access(Part(PIN_BOOK, claims))


def using_final(may):
    """A subclass of C could implement the interface I by inheriting this method."""
    book = Book((Entry(On.CALL, Does.REQUIRES, PIN, number=1, cls="I", member="use"),))
    user = bare().assumes("C use ()V", "R", Mode.FINAL)
    claims = dict.fromkeys(user.certificate.assumptions, Summary(may))
    return [bare("C").method("use", access=INSTANCE | ACC_FINAL), carrying(user, claims, book)]


_MEMBERS = {
    **twins("an event behind a final method", LIE, using_final, 1, 0),
    **using("an event claimed", S.OK, f"{DEMAND}; {SIGN}"),
    **using("an event left out", LIE, SIGN, {"B sign ()V": Summary()}),
    **using("a later class that signs", LIE, SIGN, book=None),
    **using("a later class that sets a flag", LIE, OPEN_FLAG, book=None),
    **using("a later class that does neither", S.OK, DEMAND, book=None),
    **using(
        "another class's field",
        LIE,
        "iconst_0; putstatic C open Z",
        {"C open Z": Summary(may=1)},
        others=[lookalike()],
    ),
    **using(
        "another class's test",
        LIE,
        f"invokestatic C demand ()V; {SIGN}",
        {"C demand ()V": Summary(must=1)},
        others=[lookalike()],
    ),
    **overriding("an override that always says yes", LIE, "iconst_1", NOTHING),
    **overriding(
        "an override that asks", S.OK, f"aload_0; invokespecial {ASK}", Fact(if_other=VERDICT)
    ),
    "an override that says it asks": ruled(
        LIE,
        code("iconst_1; ireturn", Summary(result=Fact(if_other=VERDICT)), descriptor="()Z"),
    ),
    **twins("an event behind a platform interface", LIE, resetting, 1, 0, book=PIN_BOOK),
}

# ---- Contracts between applets: no floor has this book ----

RIDES = Book(
    (
        Entry(On.CALL, Does.GIVES, PIN, cls="I", member="reserve"),
        Entry(On.CALL, Does.REQUIRES, PIN, cls="I", member="take"),
        Entry(On.CALL, Does.KILLS, PIN, cls="I", member="take"),
    )
)
RESERVE, TAKE = (f"aconst_null; invokeinterface I {each} ()V" for each in ("reserve", "take"))


def client(name, status, text, book=RIDES, own=KILLS, others=()):
    service = bare("I", access=INTERFACE)
    for each in ("reserve", "take"):
        service.method(each, code=None, flows="", access=ABSTRACT)
    service.with_access(Part(RIDES))
    user = code(text, own, book=book)
    return in_both_orders(name, status, service, *others, user=user, floor=floor(Book(())))


def beside_another(own):
    """Two classes assume the same of one method's flows, but only one allows for its kill."""
    helping = f"invokestatic {HELP}"
    return [
        code(helping, KILLS, {HELP: KILLS}),
        code(helping, own, {HELP: own}, draft=bare("D")),
        code(RESET, KILLS, name="help", draft=bare("C"), flows="R; Fault"),
    ]


_CONTRACTS = {
    **twins("a second caller that leaves out a kill", LIE, beside_another, KILLS, Summary()),
    **client("a client that keeps the order", S.OK, f"{RESERVE}; {TAKE}"),
    **client("a client with no section", LIE, TAKE, None),
    **client(
        "a client that counts on a class with no section",
        LIE,
        f"{RESERVE}; invokestatic {HELP}; {TAKE}",
        others=[bare("C").method("help")],
    ),
    "a client that takes twice": ruled(
        BROKEN, code(f"{RESERVE}; {TAKE}; {TAKE}", KILLS, book=RIDES)
    ),
}

# ---- Entries, and code that runs unseen ----


def entry(own, descriptor="()V"):
    return code(own=own, name="run", descriptor=descriptor, flows="R", roles=Role.ENTRY)


def shared(own, roles=0):
    service = bare("a/I", OBJECT, [SHAREABLE], INTERFACE, domain="a/")
    service.method(code=None, flows="", access=ABSTRACT)
    draft = bare("a/A", OBJECT, ["a/I"], domain="a/")
    return [service, code(own=own, flows="R", access=INSTANCE, draft=draft, roles=roles)]


def reachable(own):
    override = code(
        "iconst_0; ireturn", own, name="hashCode", descriptor="()I", flows="R", access=INSTANCE
    )
    outside = bare("C").method("run", flows=flow_signature("R", OPEN), roles=Role.ENTRY)
    return [override, outside]


def record(may):
    draft = pure(argument=reader(GET_FIELD))
    book = Book((Entry(On.READ, Does.REQUIRES, PIN, cls="A", member="f" if may else "g"),))
    return carrying(draft, {draft.pool.member(Tag.FIELD, "A", "f", "I"): Summary(may)}, book)


def claiming_of_a_site(summary):
    draft = lambda_of(owner="T")
    draft.method("<clinit>").field("index")
    return carrying(draft, dict.fromkeys(draft.certificate.assumptions, summary), Book(()))


_REFLECTS = flow_signature("R; Fault <- v:IO; Ex <- v:IO; IO; Ex^p <- r:IO; Static <- r:Sec", OPEN)
NEEDS_START = Summary(needs=START)
_ENTRIES = {
    **twins("an entry that needs", BROKEN, entry, NEEDS_START, NEEDS),
    **twins("an entry that owes", BROKEN, lambda own: entry(own, "(Z)V"), None, OWED),
    **twins("a shared method that needs `start`", BROKEN, shared, KILLS, NEEDS_START),
    "that, when it calls itself an entry": ruled(BROKEN, *shared(NEEDS_START, Role.ENTRY)),
    **twins("an entry that interrupts and kills", BROKEN, lambda s: entry(s, "(I)V"), None, KILLS),
    **twins(
        "an initialiser that needs `start`",
        BROKEN,
        lambda own: code(own=own, name="<clinit>", flows="R"),
        None,
        NEEDS_START,
    ),
    **twins("an override that the outside can call", BROKEN, reachable, None, NEEDS),
    "a native method": ruled(
        BROKEN, carrying(bare().method(code=None, flows=NATIVE, access=STATIC | ACC_NATIVE))
    ),
    "reflection": ruled(
        BROKEN, carrying(bare().assumes("java/lang/reflect/Field m ()V", CONTRACT, Mode.EXACT))
    ),
    "an unknown bootstrap method": ruled(
        BROKEN, carrying(unclaimed(_REFLECTS, "invokedynamic", None))
    ),
    **twins("a record that reads a ruled field", BROKEN, record, 0, 1),
    "a claim about a lambda": ruled(S.BAD_CERTIFICATE, claiming_of_a_site(NEEDS), book=Book(())),
    "a lambda that signs": Scenario(
        LIE,
        bare("T").method("target"),
        lambda_of(),
        floor=floor(Book((Entry(On.CALL, Does.REQUIRES, PIN, cls="T", member="target"),))),
        floorless=S.OK,
    ),
}

# ---- The section's bytes, and a build with no access analysis ----


def section(book, summaries=b"", proofs=b"", cut=0):
    data = b"".join(len(each).to_bytes(2) + each for each in (book, summaries, proofs))
    return bare().method().with_access(edit=lambda _: data[: len(data) - cut])


def full_store(checker):
    """One that a build with every analysis has made."""
    other = HostChecker(policy_image(floor()), small=True)
    checker.replace(STORE, bytes(other.image()).ljust(1 << 18, b"\xff"))


def flows_only(status, *steps):
    return Scenario(status, *steps, floor=policy(level=Level.EXPLICIT), bounds=["flows only"])


EMPTY = Book(()).encoded()
_BYTES = {
    "a part with nothing in it": ruled(S.OK, section(EMPTY, b"\1\1\0")),
    "a part that is cut short": ruled(S.BAD_CERTIFICATE, section(EMPTY, proofs=b"\7\0", cut=1)),
    "a book that is cut short": ruled(S.BAD_CERTIFICATE, section(RIDES.encoded()[:-1])),
    "an entry of a class that the book lacks": ruled(
        S.BAD_CERTIFICATE, section(EMPTY + bytes((On.CALL, Does.KILLS)) + bytes(20))
    ),
    "a summary that is too long": ruled(S.BAD_CERTIFICATE, section(EMPTY, b"\1\2\0\0")),
    "a summary past its list": ruled(S.BAD_CERTIFICATE, section(EMPTY, b"\1\1")),
    "a number past 16 bits": ruled(S.BAD_CERTIFICATE, section(EMPTY, b"\1\4\4\x84\x80\0")),
    "a result with cases": ruled(
        S.BAD_CERTIFICATE, code(own=Summary(result=Fact(cases=((1, 0),))))
    ),
    "flows only: a class with no rules": flows_only(S.OK, code(book=None)),
    "flows only: a class with rules": flows_only(S.BAD_VERSION, code()),
    "flows only: a floor with rules": flows_only(
        S.WEAK_POLICY, lambda checker: checker.format(policy_image(floor()))
    ),
    "flows only: a store with rules": flows_only(S.WEAK_POLICY, full_store, code(book=None)),
}

SCENARIOS = {
    **_EVENTS,
    **_FLAGS,
    **_CONSTANTS,
    **_FRAMES,
    **_SUMMARIES,
    **_MEMBERS,
    **_CONTRACTS,
    **_ENTRIES,
    **_BYTES,
}
