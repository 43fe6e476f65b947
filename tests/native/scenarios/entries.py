"""Which methods are judged, and what a store's floor demands of their roles and labels."""

from native.draft import ABSTRACT, CONTRACT, INSTANCE, INTERFACE, OBJECT, STATIC, Draft, signature
from native.scenario import Scenario, in_both_orders, named, policy, verdict

from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.analyses.flow.signature import HANDLES_SECRETS, OPEN
from ifverifier.certificate.format import RESULT_SEEN, Mode, Role
from ifverifier.containers.classfile import ACC_PRIVATE, Tag
from ifverifier.loader.checker import Status as S
from ifverifier.policy import Release
from ifverifier.policy.rules import Observed

LEAKS = "R; IO <- v:Static^s"
SOURCE = policy(sources=[named("In.get")])
PORTS = policy(
    observed=Observed(secret_parameters={(named("A.m"), 0)}, seen_results={named("A.m")})
)
SEEN_FIELD = policy(observed=Observed(seen_fields={("A", "seen", "I")}))


def vault(name="A", *supertypes, **claims):
    return Draft(name, *supertypes, **claims).field("secret", label=Label.SECRET)


def entry(flows, draft=None, descriptor="()V"):
    return (draft or vault()).method("run", descriptor, flows=flows, roles=Role.ENTRY)


def out(roles=Role.SINK, descriptor="(I)V"):
    return Draft("Out").method("put", descriptor, roles=roles)


def source(roles=Role.SOURCE):
    return Draft("In").method("get", "([I)V", roles=roles)


def printable(flows):
    text = "()Ljava/lang/String;"
    return Draft("B").method("toString", text, "aconst_null; areturn", flows, INSTANCE)


def identity(flows, ports):
    draft = Draft(named_only=True)
    return draft.method("m", "(I)I", "iload_0; ireturn", flows, roles=Role.ENTRY, ports=ports)


def array(label):
    return Draft().field("secret", "[B", label)


def release_in(method):
    """A call in `A.m` that it alone releases."""
    draft = Draft().assumes("B m ()V")
    ((index, plain),) = draft.certificate.assumptions.items()
    draft.method(code="invokestatic B m ()V; return", local={index: plain._replace(released=True)})
    return draft, policy(releases=[Release(named("B.m"), named(method), "")])


def released_in(status, method):
    user, floor = release_in(method)
    name = f"a release in A.m, granted in {method}"
    return in_both_orders(name, status, Draft("B").method(), user=user, floor=floor, floorless=S.OK)


JUDGED = {
    **{
        f"an entry with {flows}": Scenario(status, entry(f"R; {flows}", descriptor="([I)V"))
        for flows, status in {
            "Static^s <- v:p0 v:IO r:Sec": S.OK,
            "Fault <- v:Sec": S.OK,
            "IO <- i:Sec": S.LEAK,
            "Ex <- i:IO^s": S.LEAK,
            "Static <- v:p0^s": S.LEAK,
            "p0^p <- r:Static^s": S.LEAK,
            "Static^s <- r:p0^p": S.LEAK,
        }.items()
    },
    "an entry that leaks, second among the methods": Scenario(
        S.LEAK, entry(LEAKS, vault().method()), method=1
    ),
    "an entry that would leak, before there is a secret": Scenario(
        S.OK, entry(LEAKS, Draft()), verdict
    ),
    "a secret that comes after an entry that leaks": Scenario(
        S.LEAK, entry(LEAKS, Draft()), vault("B")
    ),
    "a getter beside an entry": Scenario(S.OK, entry("R").method(flows=LEAKS), verdict),
    "a getter with no entry": Scenario(S.LEAK, vault().method(flows=LEAKS), verdict),
    "a getter where all are entries": Scenario(S.LEAK, vault(all_public=True).method(flows=LEAKS)),
    "a getter beside an entry that the floor does not know": Scenario(
        S.LEAK,
        vault("B").method("decoy", roles=Role.ENTRY).method(flows=LEAKS),
        verdict,
        floorless=S.OK,
    ),
    "main": Scenario(S.LEAK, vault().method("main", "([Ljava/lang/String;)V", flows=LEAKS)),
    "an initialiser": Scenario(S.LEAK, vault().method("<clinit>", flows=LEAKS)),
    "an initialiser that fails on a secret": Scenario(
        S.LEAK, vault().method("<clinit>", flows="R; Fault <- v:Sec")
    ),
    "a number that the VM unboxes": Scenario(
        S.LEAK,
        vault("B", "java/lang/Number").method(
            "intValue", "()I", "iconst_0; ireturn", access=INSTANCE
        ),
    ),
    "a subclass of an adder": Scenario(S.LEAK, vault("B", "java/util/concurrent/atomic/LongAdder")),
    "a subclass of a big number": Scenario(S.LEAK, vault("B", "java/math/BigInteger")),
    "an enum's values": Scenario(
        S.LEAK, entry("R", vault("A", "java/lang/Enum")).method("values", flows=LEAKS)
    ),
    "a finaliser": Scenario(S.LEAK, vault().method("finalize", access=INSTANCE)),
    "the constructor of a class with an instance entry": Scenario(
        S.LEAK,
        vault()
        .method("run", access=INSTANCE, roles=Role.ENTRY)
        .method("<init>", flows=LEAKS, access=INSTANCE),
        method=1,
    ),
    "an entry that is inherited for a new interface": Scenario(
        S.LEAK,
        Draft("I", access=INTERFACE).method(code=None, flows="", access=ABSTRACT, roles=Role.ENTRY),
        vault("B").method(flows=LEAKS, access=INSTANCE),
        Draft("C", "B", ["I"]),
    ),
    "an override that nobody outside can call": Scenario(
        S.OK, entry("R"), printable(LEAKS), verdict
    ),
    **in_both_orders(
        "an override that the outside can call",
        S.LEAK,
        printable(LEAKS),
        user=entry(signature("R", OPEN)),
    ),
    "the text of an exception": Scenario(
        S.LEAK,
        vault("B", "java/lang/Exception").method(
            "getMessage", "()Ljava/lang/String;", "aconst_null; areturn", LEAKS, INSTANCE
        ),
    ),
    "a service's method": Scenario(
        S.LEAK,
        Draft("I", interfaces=["javacard/framework/Shareable"], access=INTERFACE).method(
            code=None, flows="", access=ABSTRACT
        ),
        vault("a/B", OBJECT, ["I"], domain="a/").method(flows=LEAKS, access=INSTANCE),
    ),
    "a secret that only a contract shows": Scenario(
        S.LEAK,
        entry(LEAKS, Draft()).assumes(
            "javacard/security/AESKey getKey ([BS)B",
            CONTRACT,
            Mode.VIRTUAL,
            tag=Tag.INTERFACE_METHOD,
        ),
    ),
    "a secret that only an assumption about an abstract method shows": Scenario(
        S.LEAK,
        Draft("I", access=INTERFACE).method(code=None, flows="", access=ABSTRACT),
        entry(LEAKS, Draft()).assumes("I m ()V", signature("R", HANDLES_SECRETS), Mode.VIRTUAL),
    ),
    "a secret that only an assumed label shows": Scenario(
        S.LEAK, entry(LEAKS, Draft()).assumes_label("B f I", Label.SECRET)
    ),
    "a secret that only the floor's source shows": Scenario(
        S.LEAK,
        entry(LEAKS, Draft()).assumes("java/lang/Math abs (I)I", "R <- v:p0 v:IO^s"),
        floor=policy(sources=[named("java/lang/Math.abs")]),
        floorless=S.OK,
    ),
    "an applet's method that claims no role": Scenario(
        S.LEAK,
        vault("a/B", "javacard/framework/Applet", domain="a/").method(
            "deselect", flows=LEAKS, access=INSTANCE
        ),
    ),
}

ROLES = {
    "an entry that claims not to be one": Scenario(
        S.WEAK_POLICY, vault().method("run"), floorless=S.OK
    ),
    "a sink that claims not to be one": Scenario(S.WEAK_POLICY, out(0), floorless=S.OK),
    "a source that claims not to be one": Scenario(
        S.WEAK_POLICY, source(0), floor=SOURCE, floorless=S.OK
    ),
    **{
        name: scenario
        for descriptor, flows, status in (
            ("(I)V", "R; IO <- v:p0", S.OK),
            ("()V", "R", S.WEAK_POLICY),
            ("(I)V", "R; IO <- i:p0", S.WEAK_POLICY),
            ("([I)V", "R; IO <- v:p0", S.WEAK_POLICY),
            (f"(L{OBJECT};)V", "R; IO <- v:p0 v:p0^p", S.WEAK_POLICY),
        )
        for name, scenario in in_both_orders(
            f"a sink {descriptor} assumed as {flows}",
            status,
            out(descriptor=descriptor),
            user=Draft().assumes(f"Out put {descriptor}", flows),
        ).items()
    },
    **{
        name: scenario
        for flows, status in (
            ("R <- v:IO^s; p0^p <- v:IO^s", S.OK),
            ("R", S.WEAK_POLICY),
            ("R <- v:IO^s; p0^p", S.WEAK_POLICY),
        )
        for name, scenario in in_both_orders(
            f"a source assumed as {flows}",
            status,
            source(),
            user=Draft().assumes("In get ([I)V", flows),
            floor=SOURCE,
        ).items()
    },
    "a sink named through a subclass": Scenario(
        S.WEAK_POLICY, out(), Draft("B", "Out"), Draft().assumes("B put (I)V", "R", Mode.EXACT)
    ),
    **{
        f"an inherited {kind} method that is {'' if roles else 'not '}a sink": Scenario(
            S.OK if roles else S.WEAK_POLICY,
            Draft("B").method("put", "(I)V", access=access, roles=roles),
            Draft("Out", "B"),
            floorless=S.OK,
        )
        for kind, access in (("static", STATIC), ("instance", INSTANCE))
        for roles in (0, Role.SINK)
    },
    "an inherited method that implements a source": Scenario(
        S.WEAK_POLICY,
        Draft("B").method(access=INSTANCE),
        Draft("I", access=INTERFACE).method(
            code=None, flows="", access=ABSTRACT, roles=Role.SOURCE
        ),
        Draft("C", "B", ["I"]),
    ),
    **in_both_orders(
        "a source that the outside can call",
        S.LEAK,
        Draft("B").method("hashCode", "()I", "iconst_0; ireturn", "R", INSTANCE, roles=Role.SOURCE),
        user=entry(signature("R", OPEN)),
    ),
    **in_both_orders(
        "an array of keys with no label, and a call with no contract",
        S.WEAK_POLICY,
        Draft("B").assumes("javacard/security/XECKey getEncoded ()V", CONTRACT, Mode.VIRTUAL),
        user=Draft().field("secret", "[Ljavacard/security/Key;"),
        floorless=S.OK,
    ),
    **in_both_orders(
        "an array of keys with no label, and a class with an unknown supertype",
        S.WEAK_POLICY,
        Draft("B", OBJECT, ["javacard/security/XECKey"]),
        user=Draft().field("secret", "[Ljavacard/security/Key;"),
        floorless=S.OK,
    ),
    "an interface that the floor took for a class": Scenario(
        S.WEAK_POLICY,
        Draft(access=INTERFACE),
        floor=policy(is_interface={"A": False}),
        floorless=S.OK,
    ),
    "a sink in the platform": Scenario(
        S.WEAK_POLICY,
        Draft().assumes("java/lang/Math abs (I)I", "R <- v:p0"),
        floor=policy(sinks=[named("java/lang/Math.abs")]),
        floorless=S.OK,
    ),
    "a source assumed not to fill what it keeps": Scenario(
        S.WEAK_POLICY,
        source(),
        Draft().assumes("In get ([I)V", "R <- v:IO^s; Static <- r:p0^p"),
        floor=SOURCE,
    ),
    "a sink that a class with an unknown supertype offers": Scenario(
        S.WEAK_POLICY,
        Draft("I", access=INTERFACE).method(code=None, flows="", access=ABSTRACT),
        Draft("B", "java/lang/Unknown").method(access=INSTANCE, roles=Role.SINK),
        Draft().assumes("I m ()V", "R", Mode.VIRTUAL),
    ),
    "a released call that does not say what it releases": Scenario(
        S.BAD_ASSUMPTION,
        Draft("B").method(flows="R <- v:Sec"),
        Draft().assumes("B m ()V", "R", released=True),
        floor=policy(releases=[Release(named("B.m"), None, "")]),
    ),
    **released_in(S.OK, "A.m"),
    **released_in(S.WEAK_POLICY, "A.other"),
    **released_in(S.WEAK_POLICY, "C.m"),
}

LABELS = {
    "an array whose contents are secret": Scenario(S.OK, array(Label.CONTENTS)),
    "an array whose length must be secret too": Scenario(
        S.WEAK_POLICY,
        array(Label.CONTENTS),
        floor=policy(secret_names=[("A", "secret", True)]),
        floorless=S.OK,
    ),
    "a secret field that the floor names through a subclass": Scenario(
        S.WEAK_POLICY, Draft("B").field("secret", access=STATIC), Draft("A", "B"), floorless=S.OK
    ),
    "a level above the floor": Scenario(S.OK, vault(level=Level.FAULTS)),
}

NAMED = {
    "a class that claims that only named outputs count": Scenario(
        S.WEAK_POLICY, entry("R <- v:Sec", vault(named_only=True)), floorless=S.OK
    ),
    "a result that the floor does not name": Scenario(
        S.OK, entry("R <- v:Sec", vault(named_only=True)), floor=PORTS
    ),
    "a seen field labelled secret": Scenario(
        S.WEAK_POLICY,
        entry("R", vault(named_only=True).field("seen", label=Label.SECRET)),
        floor=SEEN_FIELD,
        floorless=S.OK,
    ),
    "a seen field left public": Scenario(
        S.OK, vault(named_only=True).field("seen"), floor=SEEN_FIELD
    ),
    "an unseen result that is also public": Scenario(
        S.LEAK, entry("R; Static <- r:R^p", vault(named_only=True)), floor=PORTS
    ),
    "an override without the floor's ports": Scenario(
        S.WEAK_POLICY,
        Draft(named_only=True),
        Draft("B", "A", named_only=True).method("m", "(I)I", "iload_0; ireturn", "R <- v:p0"),
        floor=PORTS,
        floorless=S.OK,
    ),
    "an inherited method without the floor's ports": Scenario(
        S.WEAK_POLICY,
        Draft(access=INTERFACE, named_only=True),
        Draft("B", named_only=True).method("m", "(I)I", "iload_1; ireturn", "R <- v:p1", INSTANCE),
        Draft("C", "B", ["A"], named_only=True),
        floor=PORTS,
        floorless=S.OK,
    ),
    **{
        f"an inherited entry behind a {kind} method": Scenario(
            status,
            vault("B").method("run", flows=LEAKS, access=INSTANCE),
            Draft(access=INTERFACE).method(
                "run", code=None, flows="", access=ABSTRACT, roles=Role.ENTRY
            ),
            Draft("C", "B", ["A"]).method("run", access=access, roles=Role.ENTRY),
        )
        for kind, access, status in (
            ("private", ACC_PRIVATE, S.LEAK),
            ("static", STATIC, S.LEAK),
            ("public", INSTANCE, S.OK),
        )
    },
    **in_both_orders(
        "an array of keys with no label, and a class of PIN",
        S.WEAK_POLICY,
        Draft("B", "javacard/framework/OwnerPIN"),
        user=Draft().field("secret", "[Ljavacard/framework/OwnerPIN;"),
        floorless=S.OK,
    ),
    "an array of another package's keys with no label": Scenario(
        S.WEAK_POLICY, Draft().field("secret", "[Ljavacardwallet/AppKey;"), floorless=S.OK
    ),
    "another package's object taken for a card's": Scenario(
        S.WEAK_POLICY,
        Draft().field("secret", "Ljavacardwallet/App;", Label.CONTENTS),
        floorless=S.OK,
    ),
    **{
        f"a withdrawn release that fails {how}": Scenario(
            status,
            Draft().assumes(
                "javacard/security/Key isInitialized ()Z",
                f"R <- v:p0 v:Static v:IO^s; Fault <- v:p0 v:Static {more}",
                Mode.VIRTUAL,
                tag=Tag.INTERFACE_METHOD,
            ),
            floor=policy(sources=[named("javacard/security/Key.isInitialized")]),
            floorless=S.OK,
        )
        for how, more, status in (("in public", "", S.WEAK_POLICY), ("in secret", "v:IO^s", S.OK))
    },
    "a secret parameter and a seen result": Scenario(
        S.LEAK, identity("R <- v:p0 v:Sec; IO <- v:p0 v:Sec", RESULT_SEEN | 1), floor=PORTS
    ),
    "a secret parameter taken as public": Scenario(
        S.WEAK_POLICY, identity("R <- v:p0; IO <- v:p0", RESULT_SEEN), floor=PORTS, floorless=S.OK
    ),
    "a secret parameter that its signature omits": Scenario(
        S.BAD_SIGNATURE, identity("R <- v:p0; IO <- v:p0", RESULT_SEEN | 1), floor=PORTS
    ),
    "a seen result taken as unseen": Scenario(
        S.WEAK_POLICY, identity("R <- v:p0 v:Sec", 1), floor=PORTS, floorless=S.OK
    ),
    "a seen result that its signature omits": Scenario(
        S.BAD_SIGNATURE, identity("R <- v:p0 v:Sec", RESULT_SEEN | 1), floor=PORTS
    ),
}

SCENARIOS = JUDGED | ROLES | LABELS | NAMED
