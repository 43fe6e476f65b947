"""Lambdas, and the other call sites of `invokedynamic`."""

from native.draft import ABSTRACT, INSTANCE, INTERFACE, OBJECT, Draft, signature
from native.scenario import Scenario, in_both_orders, least, named, policy

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.signature import OPEN
from ifverifier.certificate.format import Mode, Role
from ifverifier.containers.classfile import Tag
from ifverifier.loader.checker import Status as S
from ifverifier.platform import platform
from ifverifier.policy.rules import Observed
from support.assembler import u2

GET_FIELD, GET_STATIC, VIRTUAL, STATIC, SPECIAL, NEW = 1, 2, 5, 6, 7, 8
LAMBDAS = "java/lang/invoke/LambdaMetafactory metafactory"
RECORDS = "java/lang/runtime/ObjectMethods bootstrap"
SWITCHES = "java/lang/runtime/SwitchBootstraps"
VALUE_OF = (
    platform()
    .get("java/lang/String")
    .methods["valueOf", "(Ljava/lang/Object;)Ljava/lang/String;"]
    .signature
)
CALLED = "R; Fault <- v:p0 v:p0^p"


def site(draft, factory, *arguments, descriptor="()LI;", tag=Tag.METHOD, implements="m"):
    pool = draft.pool
    bootstrap = pool.handle(STATIC, pool.member(tag, *factory.split(), "()V"))
    number = draft.assembler.bootstrap(bootstrap, *arguments)
    return pool.dynamic(Tag.INVOKE_DYNAMIC, number, implements, descriptor)


def lambda_of(
    kind=STATIC,
    flows="R",
    mode=Mode.EXACT,
    is_entry=False,
    active=False,
    extra=(),
    owner="T",
    **more,
):
    """A class that makes an `I` whose `m` calls `T.target`."""
    draft = Draft("B", version=55)
    shape = draft.pool.add(Tag.METHOD_TYPE, u2(draft.pool.utf8("()V")))
    name = "<init>" if kind == NEW else "target"
    target = draft.pool.handle(kind, draft.pool.member(Tag.METHOD, owner, name, "()V"))
    if active:
        draft.assumes_initialiser("T")
    return draft.assumes(
        site(draft, LAMBDAS, shape, target, shape, *extra, **more), flows, mode, is_entry
    )


def lambda_of_a_field():
    draft = lambda_of().assumes_label("T f I", Label.PUBLIC)
    method = draft.pool.member(Tag.METHOD, "T", "target", "()V")
    handle, field = bytes((Tag.HANDLE, STATIC)), draft.pool.member(Tag.FIELD, "T", "f", "I")
    return draft.replacing(handle + u2(method), handle + u2(field))


def vault():
    return Draft().field("secret", label=Label.SECRET)


def making_one(flows):
    """It captures its argument, and making it may initialise its interface."""
    draft = lambda_of(descriptor="(I)LI;")
    (index,) = draft.certificate.assumptions
    code = ["iload_0", ("invokedynamic", index), "return"]
    return [draft.method("make", "(I)V", code, flows, places={1: "IO"})]


def capturing(flows):
    """It returns the int that it captured, and so may fail on it."""
    interface = Draft("I", access=INTERFACE).method(code=None, flows="", access=ABSTRACT)
    made = lambda_of(flows="R <- v:p0 v:IO", descriptor="(I)LI;")
    return [interface, made, Draft().assumes("I m ()V", flows, Mode.VIRTUAL)]


def calling_it(status, name, made, assumed):
    interface = Draft("I", access=INTERFACE).method(code=None, flows="", access=ABSTRACT)
    user = Draft().assumes("I m ()V", assumed, Mode.VIRTUAL, tag=Tag.INTERFACE_METHOD)
    return in_both_orders(name, status, interface, made, user=user)


def pure(
    factory=RECORDS, argument=None, label=Label.PUBLIC, mode=Mode.EXACT, flows=VALUE_OF, **more
):
    draft = Draft(version=61).field("f", label=label, access=INSTANCE)
    arguments = [argument(draft.pool)] if argument else []
    return draft.assumes(site(draft, factory, *arguments), flows, mode, **more)


def enum_label(
    inner="java/lang/constant/ClassDesc of", factory="java/lang/invoke/ConstantBootstraps invoke"
):
    draft = Draft(version=65)
    pool = draft.pool

    def handle(method):
        return pool.handle(STATIC, pool.member(Tag.METHOD, *method.split(), "()V"))

    def made(*arguments):
        text = pool.add(Tag.STRING, u2(pool.utf8("A")))
        number = draft.assembler.bootstrap(handle(factory), *arguments, text)
        return pool.dynamic(Tag.DYNAMIC, number, "invoke", "LE;")

    label = made(handle("java/lang/Enum$EnumDesc of"), made(handle(inner)))
    return draft.assumes(site(draft, f"{SWITCHES} typeSwitch", label), VALUE_OF)


def reader(kind):
    return lambda pool: pool.handle(kind, pool.member(Tag.FIELD, "A", "f", "I"))


def computed(pool):
    return pool.dynamic(Tag.DYNAMIC, 0, "c", "I")


def without_bootstraps():
    draft = Draft(version=55)
    draft.assumes(site(draft, RECORDS))
    return draft.replacing(b"BootstrapMethods", b"BootstrapMethodz")


def past_the_bootstraps():
    """Its bootstrap method is in the attribute, which says that it has none."""
    draft = pure()
    handle = draft.pool.handle(STATIC, draft.pool.member(Tag.METHOD, *RECORDS.split(), "()V"))
    return draft.replacing(u2(0, 6, 1, handle, 0), u2(0, 6, 0, handle, 0))


def unclaimed(flows, mnemonic, constant):
    """With no claim, whatever a bootstrap method gives is taken for reflection."""
    draft = Draft(version=55)
    index = site(draft, f"{OBJECT} other", descriptor="()I")
    code = [(mnemonic, constant(draft.pool) if constant else index), "return"]
    return draft.method(code=code, flows=flows, access=0, opens={0: [("exit", "i:IO")]})


_OUTSIDE = "R; Fault <- v:IO; Ex <- v:IO; IO; Ex^p <- r:IO"
_INITIALISING = ("Static", "Ex", "Ex^p <- r:Static")

SCENARIOS = {
    "a lambda whose target is a field": Scenario(S.BAD_CERTIFICATE, lambda_of_a_field()),
    **calling_it(S.OK, "a lambda", lambda_of(), CALLED),
    **calling_it(S.BAD_ASSUMPTION, "a lambda that does more", lambda_of(flows="R; IO"), CALLED),
    **calling_it(S.BAD_ASSUMPTION, "a lambda assumed not to fail", lambda_of(flows="Ex"), "Ex"),
    **calling_it(S.OK, "a lambda that constructs", lambda_of(NEW), f"{CALLED}; R^p <- r:R^p"),
    **calling_it(S.BAD_ASSUMPTION, "a lambda assumed to make nothing", lambda_of(NEW), CALLED),
    **calling_it(
        S.OK,
        "a lambda that initialises",
        lambda_of(active=True),
        ";".join((CALLED, *_INITIALISING)),
    ),
    **{
        name: scenario
        for row in _INITIALISING
        for name, scenario in calling_it(
            S.BAD_ASSUMPTION,
            f"a lambda that initialises, assumed without {row}",
            lambda_of(active=True),
            ";".join((CALLED, *(other for other in _INITIALISING if other != row))),
        ).items()
    },
    **calling_it(
        S.BAD_ASSUMPTION,
        "a lambda assumed not to dispatch",
        lambda_of(VIRTUAL, mode=Mode.VIRTUAL, descriptor="(LT;)LI;"),
        CALLED,
    ),
    **least("making a lambda", "R; IO <- v:p0; Static; Ex; Ex^p <- r:Static", making_one),
    **least(
        "a lambda that captures",
        "R <- v:p0 v:p0^p v:IO; Fault <- v:p0 v:p0^p v:IO",
        capturing,
        S.BAD_ASSUMPTION,
    ),
    "a lambda of a virtual method taken as exact": Scenario(S.NO_ASSUMPTION, lambda_of(VIRTUAL)),
    "a lambda of a special call taken as exact": Scenario(S.NO_ASSUMPTION, lambda_of(SPECIAL)),
    "a lambda with a fourth argument": Scenario(S.NO_ASSUMPTION, lambda_of(extra=[2])),
    "a lambda of a special call taken as final": Scenario(
        S.NO_ASSUMPTION, lambda_of(SPECIAL, mode=Mode.FINAL)
    ),
    "a lambda of its own class's method taken as exact": Scenario(
        S.NO_ASSUMPTION, lambda_of(SPECIAL, owner="B").method("target", access=INSTANCE)
    ),
    "a lambda that says it is an entry": Scenario(
        S.LEAK, vault(), lambda_of(flows="R <- v:Static^s", is_entry=True)
    ),
    "a lambda that the floor makes an entry": Scenario(
        S.LEAK,
        vault(),
        lambda_of(flows="R <- v:Static^s"),
        floor=policy(entries=[named("I.m")]),
        floorless=S.OK,
    ),
    "a lambda named like a class's entry": Scenario(
        S.OK,
        vault(),
        lambda_of(flows="R <- v:Static^s"),
        floor=policy(entries=[named("C.m")], is_interface={"C": False}),
    ),
    "a lambda that is a finaliser": Scenario(S.LEAK, vault(), lambda_of(implements="finalize")),
    **in_both_orders(
        "a lambda that the outside can call",
        S.LEAK,
        lambda_of(flows="R <- v:Static^s"),
        user=vault().method("run", flows=signature("R", OPEN), roles=Role.ENTRY),
    ),
    "a lambda with ports": Scenario(
        S.WEAK_POLICY,
        lambda_of(),
        floor=policy(observed=Observed(seen_results={named("I.m")})),
        floorless=S.OK,
    ),
    "a lambda that captures too much": Scenario(
        S.TOO_MANY_NODES, lambda_of(descriptor=f"({'I' * 84})LI;")
    ),
    "a factory that is an interface's": Scenario(
        S.NO_ASSUMPTION, lambda_of(tag=Tag.INTERFACE_METHOD)
    ),
    "a call site with no bootstrap method": Scenario(S.BAD_CLASS, without_bootstraps()),
    "a call site past the last bootstrap method": Scenario(S.BAD_CLASS, past_the_bootstraps()),
    "a lambda whose handle reads a field": Scenario(
        S.BAD_CLASS,
        lambda_of(VIRTUAL, mode=Mode.VIRTUAL).replacing(
            bytes((Tag.HANDLE, VIRTUAL)), bytes((Tag.HANDLE, GET_FIELD))
        ),
    ),
    "a record's method that says it is an entry": Scenario(S.BAD_CERTIFICATE, pure(released=True)),
    "a record's method": Scenario(S.OK, pure(argument=reader(GET_FIELD))),
    "a switch on types": Scenario(S.OK, pure(f"{SWITCHES} typeSwitch")),
    "a switch on enums": Scenario(S.OK, pure(f"{SWITCHES} enumSwitch")),
    "a switch of an unknown kind": Scenario(S.NO_ASSUMPTION, pure(f"{SWITCHES} otherSwitch")),
    "a switch on an enum's constant": Scenario(S.OK, enum_label()),
    "a label that any method computes": Scenario(S.NO_ASSUMPTION, enum_label(inner="B of")),
    "a label of another factory": Scenario(S.NO_ASSUMPTION, enum_label(factory="B invoke")),
    "any other factory taken as pure": Scenario(S.NO_ASSUMPTION, pure("B bootstrap")),
    "a record's method that reads a secret field": Scenario(
        S.NO_ASSUMPTION, pure(argument=reader(GET_FIELD), label=Label.SECRET)
    ),
    "a record's method that reads a static field": Scenario(
        S.NO_ASSUMPTION, pure(argument=reader(GET_STATIC))
    ),
    "a record's method with a computed argument": Scenario(
        S.NO_ASSUMPTION, pure(argument=computed)
    ),
    "a record's method with a virtual claim": Scenario(S.NO_ASSUMPTION, pure(mode=Mode.VIRTUAL)),
    "a record's method assumed to do nothing": Scenario(S.BAD_ASSUMPTION, pure(flows="R")),
    **{
        f"{name} {how}": Scenario(status, unclaimed(flows, *instruction))
        for name, instruction in {
            "a call site with no claim": ("invokedynamic", None),
            "a computed constant": ("ldc_w", computed),
        }.items()
        for how, status, flows in (
            ("is reflection", S.OK, signature(f"{_OUTSIDE}; Static <- r:Sec", OPEN)),
            ("taken for the outside world", S.BAD_SIGNATURE, signature(_OUTSIDE, OPEN)),
        )
    },
}
