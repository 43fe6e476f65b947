"""The range section: signatures, the claims of fields, and what other classes assume of them."""

from types import SimpleNamespace

from native.cap_draft import Cap
from native.cap_scenario import OK, card, rule
from native.draft import ABSTRACT, INSTANCE, INTERFACE, Draft, signature
from native.range_draft import Proof, Ranged, claim, lie, lies, says
from native.scenario import Scenario, policy

from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.analyses.flow.signature import FOLDED, Group
from ifverifier.analyses.ranges import section
from ifverifier.analyses.ranges.format import Flag
from ifverifier.analyses.ranges.items import DEFAULT
from ifverifier.certificate.format import RESULT_SEEN, Mode, Role, Section
from ifverifier.containers.classfile import Tag
from ifverifier.loader.checker import Status


def spelt(data):
    """A signature of any bytes."""
    return SimpleNamespace(encoded=lambda: bytes(data))


def declaring(own=None, edit=bytes, code="return", **more):
    own = own or says("colours i0; given fact i0")
    return Ranged().proved("m", "(I)V", code, own, **more).with_ranges(edit)


HEAD = 7, 0, 0, 0
ONLY_FLAGS = says(flags=0)

TABLES = lies(
    "a signature",
    declaring,
    cut_short=lie("SIGNATURE_LENGTH", own=spelt(HEAD[:3])),
    with_an_item_cut_short=lie("ITEM_LENGTH", own=spelt((*HEAD, 1))),
    with_an_unknown_item=lie("ITEM", own=spelt((*HEAD, 15, 3, 0, 0, 0, 0))),
    with_a_fact_of_no_term=lie("ITEM", own=spelt((*HEAD, 0, 0))),
    with_an_undeclared_symbol=lie("OWN_ITEM", own=says("given fact i0")),
    with_a_parameter_too_many=lie("OWN_ITEM", own=says("colours i1")),
    with_a_parameter_twice=lie("OWN_ITEM", own=says("colours a0 ANY; colours a0 APDU")),
    with_what_holds_once_started=lie("OWN_ITEM", own=says("started fact -1")),
    as_a_contract=lie("OWN_RANGES", own=says(flags=Flag.CONTRACT)),
    of_no_code=lie("OWN_RANGES", code=None, flows="", access=ABSTRACT),
    of_a_port=lie("PORT_RANGES", ports=RESULT_SEEN),
    in_a_table_that_is_too_long=lie("TABLE_LENGTH", edit=lambda data: b"\0\x7f" + data[2:]),
    twice_in_the_table=lie("TABLE", edit=lambda _: bytes((0, 14, 0, 0, *(1, 4, *HEAD) * 2))),
    of_no_field=lie("TABLE", edit=lambda _: bytes((0, 8, 0, 0, 2, 4, *HEAD))),
)


def initialising(own=ONLY_FLAGS):
    return Ranged().proved("<clinit>", "()V", "return", own, flows="R")


def overriding(own=ONLY_FLAGS):
    draft = Ranged().proved("hashCode", "()I", "iconst_0; ireturn", own, None, INSTANCE, flows="R")
    return [draft]


def giving(promise="returned equals 1", result="iR", type="()I", use="- - | {1} 1", colour=""):
    """`f` returns 1, and its caller names the result."""
    own = says(f"colours {result} {colour}; {promise}")
    draft = Ranged().calls(f"A f {type}", own).proved("f", type, "iconst_1; ireturn", own)
    code = f"call:; invokestatic A f {type}; pop; return"
    return draft.proved("m", "()V", code, proof=Proof(steps={"call": use}))


def passing(given="LASTING", result="LASTING", use="{a24}", painted="LASTING", closed=""):
    """`f` returns its argument."""
    own = says(f"colours a0 LASTING{closed}; colours aR {result}")
    draft = Ranged().calls("A f ([B)[B", own).proved("f", "([B)[B", "aload_0; areturn", own)
    proof = Proof(steps={"call": f"- - | {use}"}, painted={"a24": painted})
    code = "aload_0; call:; invokestatic A f ([B)[B; pop; return"
    return draft.proved("m", "([B)V", code, says(f"colours a0 {given}"), proof)


def asking(argument="iconst_1"):
    own = says("colours i0; given fact i0")
    draft = Ranged().calls("A f (I)V", own).proved("f", "(I)V", "return", own)
    return draft.proved("m", "()V", f"{argument}; invokestatic A f (I)V; return")


FALSE = says("given fact -1")

SIGNATURES = {
    **lies("an initialiser", initialising, given_a_falsehood=lie("ENTRY_RANGES", own=FALSE)),
    **lies("an override", overriding, given_a_falsehood=lie("ENTRY_RANGES", own=FALSE)),
    **lies("what a callee is given", asking, and_is_not_so=lie("NOT_SHOWN", argument="iconst_m1")),
    **lies(
        "a result that is a term",
        giving,
        another=lie("OTHER_TERM", promise="returned equals 2", use="- - | {2} 1"),
        taken_for_another=lie("OTHER_TERM", use="- - | {2} 1"),
        never_proved=lie("RESULT_NAME", promise="equals 2", use="- - | {2} 1"),
        cut_down_to_its_type=lie("MAY_BE_CUT", type="()B"),
        named_as_a_byte=lie("RESULT_NAME", use="- - | {b24}"),
    ),
    **lies(
        "an array that is handed back",
        passing,
        of_more_colours=lie("OTHER_COLOURS", given="LASTING|PLAIN"),
        as_one_of_fewer=lie("OTHER_COLOURS", result="APDU"),
        named_with_fewer=lie("RESULT_NAME", painted="APDU"),
        named_as_the_reply=lie("RESULT_NAME", use="{APDU}"),
        that_is_closed=lie("CLOSED_ESCAPES", given="LASTING|CLOSED"),
        closed_and_not_named=lie("CLOSED_RESULT", result="LASTING|CLOSED", use="-"),
    ),
}


def user(assumed, member="B f ()V", **more):
    return Ranged("U", **more).calls(member, assumed)


def assuming(assumed=ONLY_FLAGS, actual=ONLY_FLAGS, order=1, **more):
    return [Ranged("B").proved("f", "()V", "return", actual, **more), user(assumed)][::order]


def of_a_stranger(actual=ONLY_FLAGS):
    """The caller has no range section."""
    caller = Draft("U", level=Level.EXPLICIT).assumes("B f ()V")
    return [caller, Ranged("B").proved("f", "()V", "return", actual, flows="R")]


def after_another_caller(assumed=DEFAULT):
    """The first assumption has the same flows, and must not make the second needless."""
    first = user(DEFAULT).proved("m", "()V", "return", ONLY_FLAGS)
    return [first, Ranged("V").calls("B f ()V", assumed), Ranged("B").proved("f", "()V", "return")]


def entering(own=ONLY_FLAGS):
    return declaring(own, flows="R", roles=Role.ENTRY)


def of_no_implementation(assumed=FALSE):
    """The call can only fail, on null."""
    face = Ranged("I", access=INTERFACE).method(code=None, flows="", access=ABSTRACT)
    caller = Ranged("U").calls("I m ()V", assumed, mode=Mode.VIRTUAL, tag=Tag.INTERFACE_METHOD)
    return [face, caller]


def called_back(quiet=1 << Group.ORDER):
    caller = Ranged("U", quiet=quiet).proved("m", "()V", "return", ONLY_FLAGS)
    caller.assumes_callback(Group.IDENTITY, signature("R", FOLDED))
    return [caller, Ranged("B").method("hashCode", "()I", "iconst_0; ireturn", access=INSTANCE)]


ASSUMPTIONS = {
    **lies(
        "a second caller",
        after_another_caller,
        that_assumes_more=lie("OTHER_RANGES", assumed=ONLY_FLAGS),
    ),
    **lies(
        "an entry",
        entering,
        given_a_falsehood=lie("ENTRY_RANGES", own=FALSE),
        that_takes_an_int_for_a_byte=lie("ENTRY_RANGES", own=says("colours b0")),
        that_leaves_a_hole=lie("ENTRY_RANGES", own=says("returned hole APDU 0 1")),
        that_gives_what_is_closed=lie("ENTRY_RANGES", own=says("colours aR ANY|CLOSED")),
        before_the_reply=lie("ENTRY_RANGES", own=says(flags=Flag.UNSENT)),
    ),
    **lies(
        "what a call assumes",
        assuming,
        of_code_that_may_do_more=lie("OTHER_RANGES", actual=DEFAULT),
        of_code_that_comes_later=lie("OTHER_RANGES", actual=DEFAULT, order=-1),
        that_it_cannot_fail=lie("OTHER_RANGES", assumed=says(flags=Flag.FAULTLESS)),
        that_it_reads_nothing=lie("OTHER_RANGES", assumed=says(flags=0, reads=0)),
        a_promise=lie("OTHER_RANGES", assumed=says("returned fact -1", flags=0)),
        of_a_sink=lie("NOT_A_PLAIN_CALL", roles=Role.SINK),
    ),
    **lies(
        "a caller with no section",
        of_a_stranger,
        of_code_that_asks=lie("OTHER_RANGES", actual=FALSE),
    ),
    **lies(
        "a method with no implementation",
        of_no_implementation,
        false_when_it_fails=lie("OTHER_RANGES", assumed=says("started fact -1")),
    ),
    **lies(
        "a callback", called_back, taken_to_be_absent=lie("NOT_QUIET", quiet=1 << Group.IDENTITY)
    ),
}


def bounded(items="colours iR; returned fact 9-iR", value="iconst_5", assumed=None, **more):
    draft = Ranged(**more).claimed("f", "I", claim(items))
    if assumed:
        draft.relies("A f I", assumed, Tag.FIELD)
    return draft.proved("m", "()V", f"{value}; putstatic A f I; return")


def read_as_a_number(use="{a24} -"):
    """The length that null counts as having is not the field's value."""
    draft = Ranged().claimed("f", "[B", claim("colours aR ANY; equals 9; returned fact aR-9"))
    proof = Proof(steps={"get": f"- - | - {use}"})
    return draft.proved("m", "()V", "get:; getstatic A f [B; return", proof=proof)


def storing_null(after="-"):
    """Null has any length, so what the claim says of that is not known of this null."""
    draft = Ranged().claimed("f", "[B", claim("colours aR ANY; returned fact 9-aR"))
    steps = {"null": "- - | {a24}", "put": f"- - | {after}"}
    code = "null:; aconst_null; put:; putstatic A f [B; return"
    return draft.proved("m", "()V", code, proof=Proof(steps=steps, painted={"a24": "NONE"}))


def identified(identity=7):
    return f"colours aR LASTING; field aR STATICS {identity}"


NAMED = "derive:0 [field a24 STATICS 7]"


def reading_again(between="nop", name=NAMED, second=8, flags=DEFAULT.flags, painted="LASTING"):
    """The read gives what the field was known to hold."""
    draft = Ranged().claimed("f", "[B", claim(identified())).calls("B f ()V")
    draft.claimed("g", "[B", claim(identified(second)))
    code = f"name:; aconst_null; {between}; get:; getstatic A f [B; return"
    steps = {"name": f"- {name} - | {{a25}}", "get": "- - | {a24}"}
    proof = Proof(steps=steps, painted={"a24": painted, "a25": "NONE"})
    return draft.proved("m", "()V", code, says(flags=flags), proof)


def with_a_ghost(painted="LASTING", known=NAMED):
    own = says("colours a12 LASTING; given field a12 STATICS 7", flags=0)
    draft = Ranged().calls("A f ()V", own).proved("f", "()V", "return", own)
    proof = Proof(steps={"call": f"- {known} - | a24"}, painted={"a24": painted})
    return draft.proved("m", "()V", "call:; invokestatic A f ()V; return", proof=proof)


FIELDS = {
    **lies(
        "an array that starts as null",
        read_as_a_number,
        as_its_length=lie("RESULT_NAME", use="{9} 1"),
    ),
    **lies(
        "a bound on a field",
        bounded,
        that_a_store_passes=lie("NOT_SHOWN", value="bipush 10"),
        that_it_starts_outside=lie("FIELD_CLAIM", items="colours iR; returned fact iR-1"),
        on_another_symbol=lie("FIELD_CLAIM", items="colours iR; returned fact i24"),
        that_another_symbol_is_not_null=lie(
            "FIELD_CLAIM", items="colours aR ANY; returned not_null a24"
        ),
        that_the_store_does_not_assume=lie("OTHER_CLAIM", assumed=claim("colours iR")),
        that_the_outside_may_assign=lie("FIELD_CLAIM", all_public=True),
    ),
    **lies(
        "a store of null",
        storing_null,
        and_its_length=lie("NOT_IMPORTED", after="import:0 [fact 9-a24] 1"),
    ),
    **lies(
        "a field that is read again",
        reading_again,
        after_a_store=lie("OTHER_FIELD_VALUE", between="putstatic A f [B"),
        after_any_code=lie("OTHER_FIELD_VALUE", between="invokestatic B f ()V"),
        as_another=lie("OTHER_FIELD_VALUE", name="derive:0 [field a24 STATICS 8]"),
        with_fewer_colours=lie("OTHER_FIELD_VALUE", painted="APDU"),
        as_its_own_holder=lie("OWN_HOLDER", name="derive:0 [field a24 a24 7]"),
        under_a_name_in_use=lie("STALE_SYMBOL", name=f"{NAMED} derive:1 [field a24 STATICS 8]"),
        with_the_identity_of_another=lie("IDENTITY_TAKEN", second=7),
        after_a_store_that_callers_miss=lie("FORGETS", between="putstatic A g [B", flags=0),
    ),
    **lies(
        "a callee's name for a field",
        with_a_ghost,
        of_other_colours=lie("GHOST_COLOURS", painted="APDU"),
        that_it_may_not_hold=lie("NOT_ESTABLISHED", known=""),
    ),
}

NEVER_NULL = "colours aR ANY; returned not_null aR"
FILLED = {"new": "- - | {a24} - | import:0 [not_null a24] 1"}
NEW_ARRAY = "iconst_1; new:; newarray byte"
ASSIGN = f"aload_0; {NEW_ARRAY}; putfield A f [B"


def constructing(first="nop", last=ASSIGN, own="colours a0 ANY", unset=1, identity=7, **proof):
    items = NEVER_NULL + f"; field aR STATICS {identity}" * bool(identity)
    draft = Ranged().claimed("f", "[B", claim(items), INSTANCE).calls("A g ()V", flows="R")
    draft.method("g", access=INSTANCE)
    code = f"{first}; {last}; return"
    proof["steps"] = (FILLED if "new:" in code else {}) | proof.get("steps", {})
    return draft.proved("<init>", "()V", code, says(own, unset=unset), Proof(**proof), INSTANCE)


def initialising_a_field(first="nop", unset=1):
    draft = Ranged().claimed("f", "[B", claim(f"{NEVER_NULL}; field aR STATICS 7"))
    code = f"{first}; {NEW_ARRAY}; putstatic A f [B; return"
    flows = "R; Fault; Ex; Ex^p <- r:Static; Static <- r:Static"
    draft.calls("B f ()V", flows="R").assumes_initialiser("C")
    return draft.proved(
        "<clinit>", "()V", code, says(unset=unset), Proof(steps=FILLED), flows=flows
    )


def in_a_package(field="C.0", has_applet=True, made="{a24}"):
    """Its applet makes an object, whose constructor assigns the field."""
    claimed, own = claim(f"{NEVER_NULL}; field aR STATICS 7"), says("colours a0 ANY", unset=1)
    flows = "R; Fault <- v:p0; p0^p <- v:p0 r:p0^p r:Deep"
    draft = Cap().cls(fields=1).secret(field, Label.PUBLIC).assumes("init", flows)
    code = "aload_0; sconst_1; new:; newarray 11; putfield_a C.0; return"
    draft.method("init", code=code, flows=flows, static=False, places={0: "p0^p"})
    if has_applet:
        draft.applet("new C; invokespecial init; return", "R; Fault", private=["r:n0"])

    def ranges(_):
        numbers = {text: number for number, (_, text) in draft._numbers().items()}
        assumed = {
            numbers[text]: each
            for text, each in (("C.0", claimed), ("init", own))
            if text in numbers
        }
        table = section.Table(False, 0, assumed, {0: own}, {0: claimed})
        proofs = {
            0: Proof(steps=FILLED).encoded({"new": 2}),
            1: Proof(steps={"new": f"- - | {made}"}).encoded({"new": 0}),
        }
        return section.encoded(table, proofs)

    return draft.edited(Section.RANGES, ranges)


UNSET = {
    **lies(
        "a field that is never null",
        constructing,
        with_no_identity=lie("RANK", identity=0),
        that_a_constructor_omits=lie("CONSTRUCTOR_UNSET", unset=0),
        of_an_object_that_is_not_followed=lie("THIS_UNNAMED", own=""),
        never_assigned=lie("LEFT_UNSET", last="nop"),
        assigned_null=lie("NOT_ESTABLISHED", last="aload_0; aconst_null; putfield A f [B"),
        seen_by_a_callee=lie("CLOSED_ESCAPES", first="aload_0; invokespecial A g ()V"),
        read_too_soon=lie(
            "NOT_IMPORTED",
            first="aload_0; get:; getfield A f [B; pop",
            steps={"get": "- - | - {a25} - | import:1 [not_null a25] 1"},
        ),
        whose_object_a_frame_forgets=lie(
            "CLOSED_FORGOTTEN", first="nop; top:", frames={"top": "unset:1"}
        ),
        that_a_frame_takes_for_set=lie("FRAME_HEAD", first="nop; top:", frames={"top": "0:a0"}),
    ),
    **lies(
        "a static field that is never null",
        initialising_a_field,
        that_its_initialiser_omits=lie("NEVER_SET", unset=0),
        seen_by_a_callee=lie("CALL_UNSET", first="invokestatic B f ()V"),
        seen_by_an_initialiser=lie("CALL_UNSET", first="new C; pop"),
    ),
    "a package's field that is never null": card(OK, in_a_package()),
    "a package's static field that is never null": card("NEVER_SET", in_a_package("@0")),
    "a library's field that is never null": card("LIBRARY_UNSET", in_a_package(has_applet=False)),
    "a package's new object that is not followed": card("NEW_UNSET", in_a_package(made="-")),
}


def secret_in_a_package():
    table = section.Table(fields={0: ZERO})
    return Cap().secret().edited(Section.RANGES, lambda _: section.encoded(table, {}))


ZERO = claim("colours sR; returned fact -sR")
SECRET = secret_in_a_package()

SECRETS = {
    "a bound on a secret": Scenario(
        Status.BAD_RANGE_PROOF,
        Ranged().claimed("secret", "S", ZERO, label=Label.SECRET),
        floor=policy(level=Level.EXPLICIT),
        floorless=Status.OK,
        bounds=["small"],
        reason="SECRET_CLAIMED",
    ),
    "a bound on a package's secret": card(
        "SECRET_CLAIMED", SECRET, rules=[rule(Role.SECRET | Role.LENGTH, SECRET.symbol("@0"))]
    ),
}

SCENARIOS = SECRETS | TABLES | SIGNATURES | ASSUMPTIONS | FIELDS | UNSET
