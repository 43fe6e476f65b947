"""What holds by default: the default floor, `this`, keys, and what is handed out."""

from native.draft import ABSTRACT, CONTRACT, INSTANCE, INTERFACE, OBJECT, Draft, frame, signature
from native.driver import CONTRACTS
from native.scenario import Scenario, in_both_orders, least, named, policy, verdict

from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.analyses.flow.signature import FOLDED, HARMLESS, KEY_READER, OPEN, OUTSIDE
from ifverifier.certificate.format import Mode, Role
from ifverifier.containers.classfile import Tag
from ifverifier.images.images import contracts_image
from ifverifier.images.records import Rom
from ifverifier.loader.checker import Status as S

APPLET = "javacard/framework/Applet"
TEXT = "()Ljava/lang/String;"


def vault(name="A", *supertypes, **claims):
    return Draft(name, *supertypes, **claims).field("secret", label=Label.SECRET)


def format_by_default(checker):
    return checker.format(b"")


def other_contracts(edit):
    return lambda checker: checker.replace(CONTRACTS, edit(contracts_image()))


def other_layout(image):
    return image[: Rom.LAYOUT] + bytes((image[Rom.LAYOUT] ^ 1,)) + image[Rom.LAYOUT + 1 :]


def strict(**claims):
    return vault(level=Level.FAULTS, **claims)


FLOORS = {
    "contracts of another layout": Scenario(
        S.BAD_CONTRACTS, other_contracts(other_layout), Draft()
    ),
    "formatting with contracts of another layout": Scenario(
        S.BAD_CONTRACTS, other_contracts(other_layout), format_by_default
    ),
    "the default floor, and a class's own entry": Scenario(
        S.OK, format_by_default, strict().method("run", roles=Role.ENTRY), verdict
    ),
    "the default floor, and flows implicit": Scenario(S.WEAK_POLICY, format_by_default, vault()),
    "the default floor, and a release": Scenario(
        S.WEAK_POLICY, format_by_default, strict().method(roles=Role.RELEASE)
    ),
    "the default floor, and a reader": Scenario(
        S.WEAK_POLICY,
        format_by_default,
        Draft("a/A", level=Level.FAULTS, domain="a/", families=["plain a/.b/;", "code a/."]).field(
            "f", label=Label.SECRET, held="f0"
        ),
    ),
    "a class in an outside package": Scenario(
        S.DUPLICATE, Draft("v/Modem"), floor=policy(outside=["v/"]), floorless=S.OK
    ),
    "a class below an outside package": Scenario(
        S.OK, Draft("v/w/Modem"), floor=policy(outside=["v/"])
    ),
    "a call to an outside package, taken to do nothing": Scenario(
        S.BAD_ASSUMPTION,
        Draft().assumes("v/Modem send ()V"),
        floor=policy(outside=["v/"]),
        floorless=S.OK,
    ),
}


def using_this(code, flows="R", keeps_this=True, **proof):
    draft = Draft(keeps_this=keeps_this).assumes("A n ()V", mode=Mode.VIRTUAL)
    return draft.method("n", access=INSTANCE).method("m", "(LA;)V", code, flows, INSTANCE, **proof)


FIELD, CALL = "getfield A f I; pop; return", "invokevirtual A n ()V; return"
THIS = {
    "a field of this": Scenario(S.OK, using_this(f"aload_0; {FIELD}")),
    "a call on this": Scenario(S.OK, using_this(f"aload_0; {CALL}")),
    "a field of this, moved": Scenario(S.OK, using_this(f"aload_1; aload_0; dup_x1; {FIELD}")),
    **{
        f"{name}, taken for this": Scenario(S.BAD_SIGNATURE, using_this(code))
        for name, code in {
            "a parameter": f"aload_1; {FIELD}",
            "a parameter in a call": f"aload_1; {CALL}",
            "what took its slot": f"aload_0; pop; aconst_null; {FIELD}",
            "what was swapped with it": f"aload_1; aload_0; swap; {FIELD}",
        }.items()
    },
    "a slot at a frame, taken for this": Scenario(
        S.BAD_SIGNATURE,
        using_this(
            f"aload_0; goto on; on:; {FIELD}",
            frames={"on": frame(None, None, "v:p0 r:Deep r:p0^p")},
        ),
    ),
    "local 0, in a class that does not say that it keeps this": Scenario(
        S.BAD_SIGNATURE, using_this(f"aload_0; {FIELD}", keeps_this=False)
    ),
    "local 0 overwritten, in a class that says that it keeps this": Scenario(
        S.BAD_CERTIFICATE, using_this(f"aconst_null; astore_0; aload_0; {FIELD}")
    ),
    "a region that is opened early": Scenario(
        S.OK,
        Draft().method(
            "m",
            "(I)V",
            "early:; iconst_0; pop; iload_0; ifeq end; end:; return",
            opens={"early": [("end", "i:p0")]},
            frames={"end": frame(None)},
        ),
    ),
}

KEYS = {
    f"{name}, taken for {taken}": Scenario(status, Draft().assumes(member, flows))
    for name, member in {
        "a key of a later API": "javacard/security/NewKey getKey ([BS)B",
        "a later method of a known key": "javacard/security/AESKey export ([BS)B",
        "a getter of a vendor's key": "sim/VendorKey getS ([BS)S",
        "an unknown method that is given a key": "sim/Modem send (I[Ljavacard/security/Key;)V",
    }.items()
    for taken, flows, status in (
        ("the outside world", OUTSIDE, S.BAD_ASSUMPTION),
        ("a reader of keys", KEY_READER, S.OK),
    )
}


def printable():
    return Draft("B").method("toString", TEXT, "aconst_null; areturn", "R <- v:Sec", INSTANCE)


def handing(descriptor, flows):
    code = "return" if descriptor.endswith("V") else "aconst_null; areturn"
    return vault().method("run", descriptor, code, f"R; {flows}", roles=Role.ENTRY)


HANDED = {
    **in_both_orders(
        "an entry that returns an object",
        S.LEAK,
        printable(),
        user=handing(f"()L{OBJECT};", "R^p <- r:R^p"),
    ),
    "an entry that returns bytes": Scenario(S.OK, printable(), handing("()[B", "R^p <- r:R^p")),
    "an entry that puts an object in its argument": Scenario(
        S.LEAK, printable(), handing(f"([L{OBJECT};)V", "p0^p <- r:Static")
    ),
    "an entry that fills its argument": Scenario(
        S.OK, printable(), handing("([B)V", "p0^p <- v:Static")
    ),
    "the install method of a vendor's applet": Scenario(
        S.LEAK, vault("A", "sim/Base").method("install", "([BSB)V", flows="R; IO <- v:Sec")
    ),
}

STREAMS = policy(
    sources=[named("java/io/InputStream.read")], loose_sources=[named(".read")], sinks=[]
)


def reading(flows):
    return Draft().assumes("java/io/FileInputStream read ()I", flows, Mode.VIRTUAL)


def sensor(flows):
    own = Draft("In").method("get", "()V", flows="R; p0^p", access=INSTANCE, roles=Role.SOURCE)
    return [own, Draft().assumes("In get ()V", flows)]


def sized(super_name):
    face = Draft("I", access=INTERFACE).method("size", "()I", None, "", ABSTRACT, roles=Role.SOURCE)
    return face, Draft("B", super_name, ["I"], ABSTRACT)


SOURCES = {
    "a source through a class with no contract, omitted": Scenario(
        S.WEAK_POLICY, reading(OUTSIDE), floor=STREAMS, floorless=S.OK
    ),
    "a source through a class with no contract": Scenario(
        S.OK, reading(OUTSIDE.join(signature("R <- v:IO^s", OPEN | FOLDED))), floor=STREAMS
    ),
    "a source that fills its own object": Scenario(S.OK, *sensor("R <- v:IO^s; p0^p <- v:IO^s")),
    "a source whose own object is not marked": Scenario(
        S.WEAK_POLICY, *sensor("R <- v:IO^s; p0^p")
    ),
    "a source that the platform implements": Scenario(S.WEAK_POLICY, *sized("java/util/ArrayList")),
    "a source that is left abstract": Scenario(S.OK, *sized(OBJECT)),
}


def service(readers):
    face = Draft("k/I", OBJECT, ["javacard/framework/Shareable"], INTERFACE)
    base = Draft("k/B", OBJECT, ["k/I"], ABSTRACT, families=[f"plain {readers}"])
    base.method("m", "()I", "iconst_0; ireturn", "R <- v:f0", INSTANCE)
    return vault(), face.method("m", "()I", None, "", ABSTRACT), base


def extended(super_name, other_domain=None):
    """A base class proved alone, an applet that overrides its hook, and perhaps another domain."""
    base = Draft("k/B", super_name, access=ABSTRACT).method(code=None, flows="", access=ABSTRACT)
    steps = [base.assumes("k/B m ()V", HARMLESS, Mode.VIRTUAL)]
    steps.append(Draft("a/A", "k/B", domain="a/").method(flows="R; p0^s", access=INSTANCE))
    return steps + [Draft("b/C", domain=other_domain)] * bool(other_domain)


def base_taking_a_secret(*domains):
    """A base applet, in no domain, copies a's secret to its own. Whose that is must be clear."""
    base = Draft("k/B", APPLET, access=ABSTRACT, families=["plain a/."])
    base.method("deselect", flows="R; Sec <- v:f0", access=INSTANCE)
    return [base, *(Draft(f"{domain}A", domain=domain) for domain in domains)]


LIBRARIES = {
    "a base applet that takes the only applet's secret": Scenario(
        S.OK, *base_taking_a_secret("a/")
    ),
    "that, beside a second applet": Scenario(S.NOT_SHARED, *base_taking_a_secret("a/", "b/")),
    "a library's service that returns its owner's secret": Scenario(S.LEAK, *service("a/.")),
    "a library's service that returns a shared secret": Scenario(S.OK, *service("a/.b/;")),
    "an override of a class that was proved alone": Scenario(S.OK, *extended(OBJECT)),
    "that, beside another applet": Scenario(S.NOT_SHARED, *extended(OBJECT, "b/")),
    "an override of a base applet, beside another applet": Scenario(S.OK, *extended(APPLET, "b/")),
    "that, beside a domain of one class": Scenario(S.NOT_SHARED, *extended(APPLET, "b/C")),
}


def formatting(element, flows):
    method = f"java/lang/String format (Ljava/lang/String;[L{OBJECT};)Ljava/lang/String;"
    code = ["aconst_null", "iconst_1", f"anewarray {OBJECT}", f"invokestatic {method}", "return"]
    draft = Draft().assumes(method, CONTRACT, tag=Tag.METHOD)
    return [draft.method(code=code, flows=flows, private=[element])]


FORMATS = {
    **least("formatting boxes", "R; Fault <- v:Static v:IO", lambda flows: formatting("", flows)),
    "formatting an object, with no callback assumed": Scenario(
        S.NO_ASSUMPTION, *formatting("r:Static", "R; Fault <- v:Static v:IO")
    ),
}


def card_key(name, extended, member, flows, status):
    interface = Draft("V", interfaces=[extended], access=INTERFACE)
    interface.method(*member.split(), None, "", ABSTRACT)
    user = Draft().assumes(f"V {member}", flows, Mode.VIRTUAL, tag=Tag.INTERFACE_METHOD)
    return in_both_orders(name, status, interface, user=user)


KEY, PIN = "javacard/security/AESKey", "javacard/framework/PIN"
CARD_KEYS = {
    **card_key("a method added to a key, as harmless", KEY, "dump ([B)V", "R", S.BAD_ASSUMPTION),
    **card_key("a method added to a key, as a reader", KEY, "dump ([B)V", KEY_READER, S.OK),
    **card_key("a key's own method, declared again", KEY, "getSize ()S", "R", S.OK),
    **card_key("a method added to a PIN", PIN, "dump ([B)V", "R", S.OK),
}

SCENARIOS = CARD_KEYS | FLOORS | THIS | KEYS | HANDED | SOURCES | LIBRARIES | FORMATS
