"""The exact section: new objects, and stores that are read back."""

from native.draft import ABSTRACT, INSTANCE, INTERFACE, Draft, frame, signature
from native.scenario import Scenario, in_both_orders, named, policy
from native.scenarios.call_sites import CALLED, lambda_of

from ifverifier.analyses.exact.section import Claim, encoded
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.section.model import Assumption
from ifverifier.certificate.format import Exact, Mode, Role, Section
from ifverifier.containers.classfile import ACC_PRIVATE, Tag
from ifverifier.loader.checker import Status as S
from ifverifier.policy.rules import SiteSource

LOUD = "R; IO <- v:p0"
QUIET = Assumption(Mode.EXACT, signature("R"))
CALL = "invokeinterface I m ()V"


def claiming(draft, *claims):
    return draft.with_section(Section.EXACT, encoded(claims))


def port(name="I", **more):
    return Draft(name, access=INTERFACE, **more).method(code=None, flows="", access=ABSTRACT)


def sending(name, flows, access=INSTANCE, **more):
    return Draft(name, **more).method(flows=flows, access=access)


PORTS = [port(), sending("B", "R", interfaces=["I"]), sending("C", LOUD, interfaces=["I"])]


def calling(made="B", claimed="B", own=QUIET, call=CALL, code="new {}; {}; return", at=3):
    """It makes an object, and says which class the receiver of its call has."""
    draft = Draft()
    draft.method(code=code.format(made, call), flows="R; Fault", private=[""])
    draft.certificate.methods[0].sites = {at: own} if own else {}
    claims = [Claim(Exact.RECEIVER, 0, at, value=draft.pool.class_(claimed))] if claimed else []
    return claiming(draft, *claims)


def with_exact_claim_of_the_class():
    """Only a call's own claim is linked by the exact class."""
    return calling("C", "C", own=None).assumes("I m ()V", "R", tag=Tag.INTERFACE_METHOD)


def looping(second, or_null=False, fresh=False):
    """Local 0 starts as a `B`, and gets `second` at the end of the loop."""
    code = f"new B; astore_0; top:; aload_0; {CALL}; {second}; astore_0; goto top"
    draft = Draft().method(
        code=code, flows="Fault", private=[""], frames={"top": frame("r:n0 r:Deep")}
    )
    draft.certificate.methods[0].sites = {5: QUIET}
    made = draft.pool.class_("B")
    claims = [
        Claim(Exact.RECEIVER, 0, 5, value=made),
        Claim(Exact.SLOT, 0, 4, 0, made << 1 | or_null),
    ]
    return claiming(draft, *claims, *[Claim(Exact.FRESH, 0, 5)] * fresh)


def writing(holder, is_claimed=True):
    """It says that it cannot fault."""
    draft = Draft().field("f", access=INSTANCE)
    code = f"{holder}; iconst_0; store:; putfield A f I; return"
    draft.method(code=code, private=[""])
    at = 4 if holder.startswith("new") else 2
    return claiming(draft, *[Claim(Exact.FRESH, 0, at)] * is_claimed)


def inheriting(name, access, above="p/B"):
    """The call names a class whose method is loud, and the one that is made has a quiet one."""
    loaded = sending(above, LOUD, access), sending(name, "R", super_name=above)
    return *loaded, calling(name, name, call=f"invokevirtual {above} m ()V")


def calling_a_lambda(target="R", is_plain=True, mode=Mode.VIRTUAL, **more):
    draft = lambda_of(flows=target, **more)
    (site,) = draft.certificate.assumptions
    draft.assumes("I m ()V", f"{CALLED}; IO <- v:p0 v:p0^p", mode, tag=Tag.INTERFACE_METHOD)
    method = draft.pool.member(Tag.INTERFACE_METHOD, "I", "m", "()V")
    flows = "R; Fault; Static; Ex; Ex^p <- r:Static"
    draft.method(code=[("invokedynamic", site), CALL, "return"], flows=flows, private=[""])
    draft.certificate.methods[0].sites = {5: Assumption(Mode.EXACT, signature(CALLED))}
    claims = [Claim(Exact.RECEIVER, 0, 5, value=site)]
    return claiming(draft, *claims, *[Claim(Exact.PLAIN_METHOD, 0, method)] * is_plain)


def sink():
    draft = Draft("J", interfaces=["I"], access=INTERFACE)
    return draft.method(code=None, flows="", access=ABSTRACT, roles=Role.SINK)


def private_port():
    return Draft("I", access=INTERFACE, version=55).method(flows=LOUD, access=ACC_PRIVATE)


def constructing(assumed, reached="v:p0", name="<init>", is_claimed=True):
    """The callee is given p0. The receiver is in n0, which points to n1, with the row `reached`."""
    draft = Draft().assumes(f"B {name} (I)V", assumed, Mode.VIRTUAL)
    code = f"new B; iload_0; invokespecial B {name} (I)V; return"
    rows = ["v:p0 r:n1", reached]
    draft.method("m", "(I)V", code, "R; Fault; IO <- v:p0", private=rows)
    return claiming(draft, *[Claim(Exact.FRESH, 0, 4)] * is_claimed)


def linking_to_static(flows):
    """The constructor links its object to a static one, so a write to the first may be to that."""
    draft = Draft().assumes("B <init> (I)V", "R; p0^p <- v:p1 r:Static")
    code = "new B; iload_0; invokespecial B <init> (I)V; return"
    draft.method("m", "(I)V", code, flows, private=["v:p0 v:Static r:Static"])
    return claiming(draft, Claim(Exact.FRESH, 0, 4))


FILLS = "R; p0^p <- v:p1"
_ALL = "v:p0 v:p0^p v:p1 v:p1^p v:p2 v:p3"
_WRITES = f"p0^p <- {_ALL}; p1^p <- {_ALL}; Static; Ex; Ex^p <- r:Static"


def reloading(code, result="v:p0 v:p2", label=Label.PUBLIC, memo=1, **more):
    """Its parameters are two references and two ints. `keep:` and `read:` mark the claims. It says
    that the result is not from the heap."""
    draft = Draft().field("f", label=label, access=INSTANCE).field("g", access=INSTANCE)
    draft.field("b", "B", access=INSTANCE).assumes_label("B f I", Label.PUBLIC)
    draft.assumes("B other ()V").assumes_initialiser("C")
    flows = f"R <- {result}; Fault <- {_ALL}; p0^s <- v:p0 v:p2; {_WRITES}"
    labels = {name: at for name, at in draft.offsets(code).items() if name.startswith("keep")}
    draft.method("m", "(LA;LA;II)I", f"{code}; ireturn", flows, private=["v:p2 v:p3 r:n0"], **more)
    claims = [Claim(Exact.KEEP, 0, at, value=n) for n, at in enumerate(labels.values(), 1)]
    return claiming(draft, *claims, Claim(Exact.RELOAD, 0, draft.offsets(code)["read"], value=memo))


def field(between="nop", holder="aload_0", name="f"):
    return (
        f"aload_0; iload_2; keep:; putfield A f I; {between}; {holder}; read:; getfield A {name} I"
    )


def element(between="nop", stored="iconst_0", read="iconst_0"):
    return f"aload_0; {stored}; iload_2; keep:; iastore; {between}; aload_0; {read}; read:; iaload"


def zeros(between, read="iconst_0", made="newarray int"):
    return f"bipush 40; keep:; {made}; astore_1; {between}; aload_1; {read}; read:; iaload"


def store_at(index):
    return f"aload_1; {index}; iload_3; iastore"


_CUT = "aload_1; iload_2; keep_cut:; putfield A b B"
_HONEST = {
    "a field": field(),
    "a field, after a store to another": field("aload_1; iload_3; putfield A g I"),
    "a field, after a store to an array": field(store_at("iload_3")),
    "a field, through a cast": field(holder="aload_0; checkcast A"),
    "an element": element(),
    "an element, at a variable index": element(stored="iload_2", read="iload_2"),
    "an element, after a store to another": element(store_at("iconst_1")),
    "an element, after a store to a field": element("aload_1; iload_3; putfield A f I"),
    "a zero, after a store to another element": zeros(store_at("iconst_1")),
}
_LIES = {
    "a field of another object": field("aload_1; astore_0"),
    "another field": field(name="g"),
    "a field that an alias may write": field("aload_1; iload_3; putfield A f I"),
    "a field that is written by another constant": field("aload_1; iload_3; putfield B f I"),
    "a field, after a call": field("invokestatic B other ()V"),
    "a field, after an initialiser": field("new C; pop"),
    "a field, after a lock is taken": field("aconst_null; monitorenter"),
    "another element": element(read="iconst_1"),
    "an element that an alias may write": element(store_at("iconst_0")),
    "an element, after a store at any index": element(store_at("iload_3")),
    "any element, after a store at a number": element(store_at("iconst_1"), "iload_2", "iload_2"),
    "an element, at an index that has moved": element("iinc 2 1", "iload_2", "iload_2"),
    "a zero that was overwritten": zeros(store_at("iconst_0")),
    "a zero, after a store at any index": zeros(store_at("iload_3")),
    "a zero beyond those that are followed": zeros(store_at("bipush 32"), "bipush 32"),
    "a zero, at any index": zeros(store_at("iconst_1"), "iload_2"),
    "a row of a new matrix": zeros("nop").replace(
        "keep:; newarray int", "dup; keep:; multianewarray [[I 2"
    ),
    "a read that is kept as a store": field().replace("iload_2; keep:; put", "keep:; get"),
}
_ANY_RESULT = "v:p0 v:p1 v:p2 v:p3"
_IN_M = policy(site_sources=[SiteSource(named(name), named("A.m")) for name in ("I.m", ".m")])

SCENARIOS = {
    **in_both_orders("the class that is made", S.OK, *PORTS, user=calling()),
    **in_both_orders("a louder class", S.BAD_ASSUMPTION, *PORTS, user=calling("C", "C")),
    "another class than is made": Scenario(S.NO_ASSUMPTION, *PORTS, calling("C")),
    "a receiver that is not made here": Scenario(
        S.NO_ASSUMPTION, *PORTS, calling(code="aconst_null; nop; nop; {1}; return")
    ),
    "an exact call with no class": Scenario(S.NO_ASSUMPTION, *PORTS, calling(claimed=None)),
    "an exact class with no claim of the call's own": Scenario(
        S.NO_ASSUMPTION, *PORTS, with_exact_claim_of_the_class()
    ),
    "an exact class at a special call": Scenario(
        S.NO_ASSUMPTION, *PORTS, calling(call="invokespecial C m ()V")
    ),
    "an exact call that is released": Scenario(
        S.NO_ASSUMPTION, *PORTS, calling(own=QUIET._replace(released=True))
    ),
    "an exact call that may be a source": Scenario(
        S.NO_ASSUMPTION, *PORTS, calling(), floor=_IN_M, floorless=S.OK
    ),
    "one class round a loop": Scenario(S.OK, *PORTS, looping("new B")),
    "another class round a loop": Scenario(S.BAD_FRAME, *PORTS, looping("new C")),
    "a class or null round a loop": Scenario(S.OK, *PORTS, looping("aconst_null", or_null=True)),
    "null, which the frame leaves out": Scenario(S.BAD_FRAME, *PORTS, looping("aconst_null")),
    "null, taken for a new object": Scenario(
        S.BAD_SIGNATURE, *PORTS, looping("aconst_null", or_null=True, fresh=True)
    ),
    "an override": Scenario(S.OK, *inheriting("q/C", INSTANCE)),
    "an override in the package": Scenario(S.OK, *inheriting("p/C", 0)),
    "no override, from another package": Scenario(S.BAD_ASSUMPTION, *inheriting("q/C", 0)),
    "no override, of a private method": Scenario(S.BAD_ASSUMPTION, *inheriting("p/C", ACC_PRIVATE)),
    "a new object is not null": Scenario(S.OK, writing("new A")),
    "that, not claimed": Scenario(S.BAD_SIGNATURE, writing("new A", is_claimed=False)),
    "that, claimed of null": Scenario(S.BAD_SIGNATURE, writing("aconst_null")),
    **in_both_orders("one lambda", S.OK, *PORTS[:1], user=calling_a_lambda()),
    "a louder lambda": Scenario(S.BAD_ASSUMPTION, port(), calling_a_lambda("R; IO")),
    "a lambda of another method": Scenario(
        S.NO_ASSUMPTION, port(), calling_a_lambda(implements="other")
    ),
    "a lambda whose method is not said to be plain": Scenario(
        S.NO_ASSUMPTION, port(), calling_a_lambda(is_plain=False)
    ),
    "a lambda whose method is not held to that": Scenario(
        S.NO_ASSUMPTION, port(), calling_a_lambda(mode=Mode.EXACT)
    ),
    **in_both_orders(
        "a lambda that may be a sink", S.BAD_ASSUMPTION, port(), sink(), user=calling_a_lambda()
    ),
    **in_both_orders(
        "a lambda, and a private method", S.BAD_ASSUMPTION, private_port(), user=calling_a_lambda()
    ),
    "a constructor fills only its object": Scenario(S.OK, constructing(FILLS, "")),
    "all that it reaches, if that is not claimed": Scenario(
        S.BAD_SIGNATURE, constructing(FILLS, "", is_claimed=False)
    ),
    "all that it reaches, if it keeps its object elsewhere": Scenario(
        S.BAD_SIGNATURE, constructing(f"{FILLS}; R^p <- r:p0^p", "")
    ),
    "any other method may fill more": Scenario(S.BAD_SIGNATURE, constructing(FILLS, "", "set")),
    "that, shown": Scenario(S.OK, constructing(FILLS, name="set")),
    "a constructor fills what it links to": Scenario(
        S.OK, linking_to_static("R; Static <- v:p0 r:Static")
    ),
    "that, not shown": Scenario(S.BAD_SIGNATURE, linking_to_static("R; Static <- r:Static")),
    **{f"reloads {title}": Scenario(S.OK, reloading(code)) for title, code in _HONEST.items()},
    **{
        f"reloads {title}": Scenario(S.BAD_SIGNATURE, reloading(code, _ANY_RESULT))
        for title, code in _LIES.items()
    },
    "reloads, and leaves out what was stored": Scenario(
        S.BAD_SIGNATURE, reloading(field(), "v:p0")
    ),
    "reloads a secret field": Scenario(S.BAD_SIGNATURE, reloading(field(), label=Label.SECRET)),
    "reloads a memo that was never kept": Scenario(S.BAD_FRAME, reloading(field(), memo=2)),
    "reloads at a number that was cut to fit": Scenario(
        S.BAD_SIGNATURE,
        reloading(element(_CUT, "iload_2", "aload_1; getfield A b B"), f"{_ANY_RESULT} v:p1^p"),
    ),
    "a section with half a claim": Scenario(
        S.BAD_CERTIFICATE, Draft().with_section(Section.EXACT, b"\0\1\0")
    ),
    "a section that is longer than it says": Scenario(
        S.BAD_CERTIFICATE, Draft().with_section(Section.EXACT, b"\0\0\0")
    ),
}
