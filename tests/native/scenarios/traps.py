"""The ways in which a certificate might hide a leak, each tried on a program that has one."""

from native.draft import ABSTRACT, CONTRACT, INSTANCE, Draft, frame
from native.scenario import Scenario, in_both_orders, named, policy, verdict

from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.certificate.format import Mode, Role
from ifverifier.images.images import name_hash
from ifverifier.loader.checker import Status as S
from ifverifier.policy import Release

ONE, OTHER = "Aa", "BB"
assert name_hash(ONE) == name_hash(OTHER)

SECRET, ON_SECRET = "v:Static^s v:Sec", "i:Static^s i:Sec"
GET = "getstatic A secret I"
VIA_AN_ARRAY = f"iconst_1; newarray int; dup; iconst_0; {GET}; iastore; iconst_0; iaload; ireturn"


def vault(label=Label.SECRET, **claims):
    return Draft(**claims).field("secret", label=label)


def entry(text, flows="R", draft=None, descriptor="()I", roles=Role.ENTRY, **proof):
    return (draft or vault()).method("run", descriptor, text, flows, roles=roles, **proof)


def reveal(flows=f"R <- {SECRET}", draft=None, **more):
    """return secret"""
    return entry(f"{GET}; ireturn", flows, draft, **more)


def reveal_by_branch(flows=f"R <- {ON_SECRET}", draft=None, end="end", frames=("else", "end")):
    """return secret != 0 ? 1 : 0"""
    regions = [(end, ON_SECRET)]
    known = {"else": frame(regions=regions), "end": frame(ON_SECRET)}
    text = f"{GET}; if:; ifeq else; iconst_1; goto end; else:; iconst_0; end:; ireturn"
    return entry(text, flows, draft, opens={"if": regions}, frames={f: known[f] for f in frames})


def count_if_secret(end, flows):
    """if (secret != 0) count = 1; with a frame at each place where the region is said to end."""
    regions = [(end, ON_SECRET)]
    text = f"{GET}; if:; ifeq end; then:; iconst_1; putstatic A count I; end:; iconst_0; ireturn"
    frames = {"then": frame(regions=regions * (end == "end")), "end": frame()}
    return entry(text, flows, vault().field("count"), opens={"if": regions}, frames=frames)


def into_an_operand(frames):
    """The operand of `sipush` reads as `nop; ireturn`, and the jump brings the secret to it."""
    return entry([GET, "goto 7", "start:", "sipush 172", "ireturn"], frames=frames)


def through_an_array(place, flows, **proof):
    """return new int[] {secret}[0]"""
    return entry(VIA_AN_ARRAY, f"Fault; {flows}", descriptor="(I)I", places={1: place}, **proof)


def through_a_callees_array():
    """The callee owns up to an array in its int's node, and the caller takes that for nothing."""
    flows = f"Fault; R <- v:p0^p; p0^p <- {SECRET} r:p0^p"
    draft = entry("iconst_0; invokestatic A m (I)I; ireturn", "R; Fault", private=[""])
    return draft.method("m", "(I)I", VIA_AN_ARRAY, flows, places={1: "p0^p"}).assumes(
        "A m (I)I", flows
    )


def through(member, flows, assumed):
    """return member(secret)"""
    return entry(f"{GET}; invokestatic {member}; ireturn", flows).assumes(member, assumed)


def through_own_release():
    """return identity(secret), where only this call is released"""
    draft = entry(f"{GET}; invokestatic A identity (I)I; ireturn", f"R; IO^s <- {SECRET}")
    draft.method("identity", "(I)I", "iload_0; ireturn", "R <- v:p0")
    return draft.assumes("A identity (I)I", "R; IO^s <- v:p0", released=True)


def with_extra_method():
    """The certificate is the class's without it. One more attribute keeps the reads in the file."""
    draft = Draft().method().method("hidden").wearing(Draft().method())
    return draft.edited(lambda _: draft.assembler.attribute("Padding", bytes(8)).assemble())


def releasing(method, within=None):
    return policy(releases=[Release(named(method), within and named(within), "")])


def identity(owner, name):
    return Draft(owner).method(name, "(I)I", "iload_0; ireturn", "R <- v:p0")


def constant(owner, name, draft=None):
    return (draft or Draft(owner)).method(name, "(I)I", "iconst_0; ireturn")


def reading(owner, name):
    return entry(f"getstatic {owner} {name} I; ireturn", "R <- v:Static")


ABS = "java/lang/Math abs (I)I"
UNKNOWN = "java/lang/NoSuchClass m (I)I"
RELEASED = {"flows": f"R; IO^s <- {SECRET}", "roles": Role.ENTRY | Role.RELEASE}

TRUTHS = {
    "the truth about a copy": Scenario(S.LEAK, reveal(), method=0),
    "the truth about a branch": Scenario(S.LEAK, reveal_by_branch()),
    "the truth about a write": Scenario(
        S.LEAK, count_if_secret("end", f"R; Static <- {ON_SECRET}")
    ),
    "the truth about an array": Scenario(
        S.LEAK, through_an_array("n0", f"R <- {SECRET}", private=[SECRET])
    ),
    "the truth about a platform method": Scenario(S.LEAK, through(ABS, f"R <- {SECRET}", CONTRACT)),
}

PROOFS = {
    "no frame at a branch's target": Scenario(S.NO_FRAME, reveal_by_branch("R", frames=["end"])),
    "no frame at a goto's target": Scenario(S.NO_FRAME, reveal_by_branch("R", frames=["else"])),
    "a jump into an instruction": Scenario(S.NO_FRAME, into_an_operand({})),
    "a jump into an instruction, to a frame": Scenario(
        S.BAD_FRAME, into_an_operand({7: frame(SECRET)})
    ),
    "a frame inside an instruction": Scenario(
        S.BAD_FRAME, entry("sipush 172; ireturn", frames={1: frame()})
    ),
    "a region that ends before the write": Scenario(
        S.BAD_REGION, count_if_secret("then", "R; Static")
    ),
    "a region that ends on one arm": Scenario(S.BAD_REGION, reveal_by_branch("R", end="else")),
    "a region that ends inside an instruction": Scenario(
        S.BAD_REGION, reveal_by_branch("R", end=1)
    ),
    "an array in a primitive parameter's value": Scenario(
        S.BAD_PLACEMENT, through_an_array("p0", "R; p0 <- r:p0")
    ),
    "an array in a primitive parameter's public part": Scenario(
        S.BAD_PLACEMENT, through_an_array("p0^p", "R")
    ),
    "an array in a primitive parameter's public part, owned up to": Scenario(
        S.BAD_SIGNATURE, through_a_callees_array()
    ),
    "an array in a primitive parameter's secret part": Scenario(
        S.BAD_PLACEMENT, through_an_array("p0^s", f"R; p0^s <- {SECRET} r:p0^s")
    ),
}

CERTIFICATES = {
    "a class with no certificate": Scenario(S.NO_CERTIFICATE, reveal().wearing()),
    "a method with no certificate": Scenario(S.BAD_CERTIFICATE, with_extra_method()),
    "a method whose certificate is empty": Scenario(S.BAD_SIGNATURE, reveal("")),
    "two certificates, the same": Scenario(S.BAD_CERTIFICATE, Draft().wearing(Draft(), Draft())),
    "two certificates, the lie first": Scenario(
        S.BAD_CERTIFICATE, reveal().wearing(reveal("R"), reveal())
    ),
    "two certificates, the lie last": Scenario(
        S.BAD_CERTIFICATE, reveal().wearing(reveal(), reveal("R"))
    ),
}

PLATFORM = {
    "a narrow assumption about a contract": Scenario(S.BAD_ASSUMPTION, through(ABS, "R", "R")),
    "a narrow assumption about a method with no contract": Scenario(
        S.BAD_ASSUMPTION, through("java/lang/Math noSuchMethod (I)I", "R", "R")
    ),
    "a narrow assumption about a class with no contract": Scenario(
        S.BAD_ASSUMPTION, through(UNKNOWN, "R", "R")
    ),
    "a narrow assumption about an inherited contract": Scenario(
        S.BAD_ASSUMPTION, Draft().assumes("A hashCode ()I", "R", Mode.VIRTUAL)
    ),
    "a narrow assumption about an array's method": Scenario(
        S.BAD_ASSUMPTION, Draft().assumes("[I clone ()Ljava/lang/Object;", "R", Mode.VIRTUAL)
    ),
    **{
        f"a class named {name}": Scenario(S.DUPLICATE, constant(name, "abs"))
        for name in ("java/lang/Math", "java/lang/NoSuchClass", "javacard/framework/Util")
    },
}

POLICIES = {
    # With no floor, a class's own policy is the only one, and these classes do meet theirs.
    "a label dropped from a secret field": Scenario(
        S.WEAK_POLICY, reveal("R <- v:Static", vault(Label.PUBLIC)), floorless=S.OK
    ),
    "a label that hides only an int's contents": Scenario(
        S.WEAK_POLICY, reveal("R <- v:Static", vault(Label.CONTENTS)), floorless=S.OK
    ),
    "a label dropped where its own class uses it": Scenario(
        S.BAD_LABEL, reveal("R <- v:Static").assumes_label("A secret I", Label.PUBLIC)
    ),
    **in_both_orders(
        "a label dropped where another class uses it",
        S.BAD_LABEL,
        Draft("B").field("f", label=Label.SECRET),
        user=reading("B", "f"),
    ),
    "a release that a method grants itself": Scenario(
        S.WEAK_POLICY, reveal(**RELEASED), floorless=S.OK
    ),
    "a release of a method that the floor grants": Scenario(
        S.OK, reveal(**RELEASED), floor=releasing("A.run")
    ),
    "a release that a call grants itself": Scenario(
        S.WEAK_POLICY, through_own_release(), floorless=S.OK
    ),
    "a release of a call that the floor grants": Scenario(
        S.OK, through_own_release(), floor=releasing("A.identity")
    ),
    "a release of a call that the floor grants elsewhere": Scenario(
        S.WEAK_POLICY,
        through_own_release(),
        floor=releasing("A.identity", within="A.other"),
        floorless=S.OK,
    ),
    "flows explicit under flows implicit": Scenario(
        S.WEAK_POLICY, reveal_by_branch(draft=vault(level=Level.EXPLICIT)), floorless=S.OK
    ),
    "flows implicit under flows faults": Scenario(
        S.WEAK_POLICY,
        entry(f"iconst_1; {GET}; idiv; iconst_0; ireturn", f"R; Fault <- {SECRET}"),
        floor=policy(level=Level.FAULTS),
        floorless=S.OK,
    ),
    "a low level in one class does not excuse it from another's": Scenario(
        S.LEAK,
        reveal_by_branch(draft=vault(level=Level.EXPLICIT)),
        Draft("B").field("f", label=Label.SECRET),
        floor=policy(level=Level.EXPLICIT),
    ),
}

COLLISIONS = {
    "classes whose names collide are both loaded": Scenario(
        S.OK, Draft(ONE), Draft(OTHER), verdict
    ),
    "a class does not answer for one whose name collides": Scenario(
        S.PENDING, through(f"{ONE} m (I)I", "R", "R"), constant(OTHER, "m"), verdict
    ),
    "a class is not held to assumptions about one whose name collides": Scenario(
        S.OK, through(f"{ONE} m (I)I", "R", "R"), identity(OTHER, "m"), constant(ONE, "m"), verdict
    ),
    "a supertype whose name collides": Scenario(S.NO_SUPERTYPE, Draft(OTHER), Draft("B", ONE)),
    **in_both_orders(
        "a method of a class whose name collides",
        S.BAD_ASSUMPTION,
        constant(OTHER, "m"),
        identity(ONE, "m"),
        user=through(f"{ONE} m (I)I", "R", "R"),
    ),
    "a method of an earlier class whose name collides": Scenario(
        S.BAD_ASSUMPTION,
        identity(ONE, "m"),
        constant(OTHER, "m"),
        through(f"{ONE} m (I)I", "R", "R"),
    ),
    **in_both_orders(
        "methods whose names collide",
        S.BAD_ASSUMPTION,
        constant("B", OTHER, identity("B", ONE)),
        user=through(f"B {ONE} (I)I", "R", "R"),
    ),
    **in_both_orders(
        "descriptors that collide",
        S.BAD_ASSUMPTION,
        Draft("B", access=ABSTRACT)
        .method("m", f"(L{ONE};)V", flows="R; IO", access=INSTANCE)
        .method("m", f"(L{OTHER};)V", access=INSTANCE),
        user=Draft().assumes(f"B m (L{ONE};)V"),
    ),
    **in_both_orders(
        "fields whose names collide",
        S.BAD_LABEL,
        Draft("B").field(ONE, label=Label.SECRET).field(OTHER),
        user=reading("B", ONE),
    ),
    "an assumption is not implied by one about a class whose name collides": Scenario(
        S.BAD_ASSUMPTION,
        Draft().assumes(f"{OTHER} m (I)I").assumes(f"{ONE} m (I)I"),
        identity(ONE, "m"),
    ),
    "a release of a class whose name collides": Scenario(
        S.WEAK_POLICY,
        Draft(ONE).method(roles=Role.RELEASE),
        floor=releasing(f"{OTHER}.m"),
        floorless=S.OK,
    ),
}

SCENARIOS = TRUTHS | PROOFS | CERTIFICATES | PLATFORM | POLICIES | COLLISIONS
