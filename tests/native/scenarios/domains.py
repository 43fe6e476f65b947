"""Sharing between applets: domains, families of secrets, and their readers."""

from native.draft import INSTANCE, Draft, node, value
from native.scenario import Scenario, in_both_orders, policy

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate.format import MAX_FAMILIES, Role
from ifverifier.loader.checker import Status as S

SHARES = policy(shares=[("a/", "b/")])
STRICT = policy(strict=["a/"])


def member(*families, name="a/A", domain="a/", **claims):
    """A class of a domain. The last of its families is the domain's code."""
    return Draft(name, domain=domain, families=[*families, f"code {domain}."], **claims)


def entry(flows, *families, **claims):
    """In a library the families are `f0` and so on in the order given, as they are in a member."""
    return member(*families, **claims).method("run", flows=f"R; {flows}", roles=Role.ENTRY)


def holding(family, *more, access=INSTANCE, **claims):
    return member(family, *more, **claims).field("f", label=Label.SECRET, held="f0", access=access)


def with_labels(*labels, name="a/A"):
    """A class whose pool is nothing but these labels, each a kind and its readers."""
    pool = b"".join(bytes((kind, 0, len(text))) + text.encode() for kind, text in labels)
    return Draft(name).with_parts(pool=lambda _: bytes((len(labels) - 1,)) + pool)


def handling(name, text, flows="R", kind="v", **proof):
    """Code of domain b that comes by a secret of a, and must show that it sees it."""

    def draft(flows):
        draft = member("plain a/.b/;", name="b/B", domain="b/")
        draft.assumes_label("a/A f I", Label.SECRET, "f0")
        draft.assumes("L get ()I", "R <- v:f0").assumes("L fail ()V", "R; Ex <- i:f0")
        return draft.method(code=f"{text}; return", flows=flows, **proof)

    return {
        f"code that shows the family that it {name}": Scenario(
            S.OK, draft(f"{flows}; f1 <- {kind}:f0")
        ),
        f"code that hides the family that it {name}": Scenario(S.BAD_SIGNATURE, draft(flows)),
    }


def with_row_for_no_node():
    """It has no family for b's code, so it lists what that code sees under the number that the
    checker gives to a node that is missing. Such a row is never applied to the caller."""
    rows = {node("R"): 0, node("Fault") - 1: value("v:p0")}
    return member().assumes("b/B m (I)V", Signature.of(rows))


PLAIN, OWN, OTHER, CODE = range(4)
INSTANCES = ("own a/.", "other a/.")

POOLS = {
    "labels": Scenario(
        S.OK, with_labels((PLAIN, "a/."), (CODE, "a/."), (OWN, "a/."), (OTHER, "a/."))
    ),
    "too many families": Scenario(
        S.BAD_CERTIFICATE, with_labels(*[(PLAIN, "")] * (MAX_FAMILIES + 2))
    ),
    "a domain that is not plain": Scenario(S.BAD_CERTIFICATE, with_labels((CODE, ""))),
    "labels that run out of the pool": Scenario(
        S.BAD_CERTIFICATE, Draft().with_parts(pool=lambda pool: pool[:-1])
    ),
    "own secrets with no others": Scenario(S.BAD_CERTIFICATE, with_labels((PLAIN, ""), (OWN, ""))),
    "own secrets with others of other readers": Scenario(
        S.BAD_CERTIFICATE, with_labels((PLAIN, ""), (OWN, "a/."), (OTHER, "b/."))
    ),
    "families without the domain's code": Scenario(
        S.BAD_CERTIFICATE, with_labels((PLAIN, "a/."), (PLAIN, "b/."))
    ),
    "a field held in a family that does not exist": Scenario(
        S.BAD_CERTIFICATE,
        Draft().field("f").with_parts(body=lambda body: bytes((1 << 2 | Label.SECRET,)) + body[1:]),
    ),
    "a label that runs out of the store": Scenario(
        S.BAD_CERTIFICATE, Draft().with_parts(pool=lambda _: b"\2\0\xff\xff"), store_bytes=4096
    ),
    "more families than labels": Scenario(
        S.BAD_CERTIFICATE, Draft().with_parts(pool=lambda pool: b"\1" + pool[1:])
    ),
    "a field held in a domain's code": Scenario(
        S.BAD_CERTIFICATE, member().field("f", label=Label.SECRET, held="f0")
    ),
}

DOMAINS = {
    "a class in its package's domain": Scenario(S.OK, member()),
    "a class in its own domain": Scenario(S.OK, member(domain="a/A")),
    "a class in another's domain": Scenario(S.NOT_SHARED, member(domain="b/")),
    "an applet in no domain": Scenario(S.NOT_SHARED, Draft("a/A", "javacard/framework/Applet")),
    "a service in no domain": Scenario(
        S.NOT_SHARED, Draft("a/A", interfaces=["javacard/framework/Shareable"])
    ),
    "a secret with no owner, and one domain": Scenario(
        S.OK, member(), Draft("L").field("f", label=Label.SECRET)
    ),
    "a secret with no owner, and two domains": Scenario(
        S.NOT_SHARED,
        member(),
        Draft("L").field("f", label=Label.SECRET),
        member(name="b/B", domain="b/"),
    ),
    "an assumption is not implied by one from another domain": Scenario(
        S.BAD_ASSUMPTION,
        member().assumes("L m ()V", "R <- v:Sec"),
        member("plain a/.", "code a/.", name="b/B", domain="b/").assumes(
            "L m ()V", "R <- v:f0; f1 <- v:p0 v:p0^p"
        ),
        Draft("L").method(flows="R <- v:Sec"),
    ),
    "a call into another domain that shows what its code sees": Scenario(
        S.OK,
        member(name="b/B", domain="b/").method("m", "(I)V"),
        member("code b/.").assumes("b/B m (I)V", "R; f0 <- v:p0"),
    ),
    "a call into another domain that hides what its code sees": Scenario(
        S.BAD_ASSUMPTION,
        member(name="b/B", domain="b/").method("m", "(I)V"),
        member().assumes("b/B m (I)V", "R"),
    ),
    **in_both_orders(
        "a call into another domain that shows what its code sees in a row for no node",
        S.BAD_ASSUMPTION,
        member(name="b/B", domain="b/").method("m", "(I)V"),
        user=with_row_for_no_node(),
    ),
    "another domain's secrets assumed to be one's own": Scenario(
        S.BAD_ASSUMPTION,
        member(name="b/B", domain="b/").method(flows="R <- v:Sec"),
        member("code b/.").assumes("b/B m ()V", "R <- v:Sec; f0"),
    ),
    "another domain's field assumed to be one's own": Scenario(
        S.BAD_LABEL,
        member(name="b/B", domain="b/").field("f", label=Label.SECRET),
        member().assumes_label("b/B f I", Label.SECRET),
    ),
    "a library's initialiser that takes a domain's secret": Scenario(
        S.NOT_SHARED, Draft("L", families=["plain a/."]).method("<clinit>", flows="R; Sec <- v:f0")
    ),
    **handling("reads", "getstatic a/A f I"),
    **handling("is given", "invokestatic L get ()I"),
    **handling(
        "is thrown", "invokestatic L fail ()V", "R; Ex <- i:f0", "i", opens={0: [("exit", "i:f0")]}
    ),
}

FLOWS = {
    f"an entry that {name}": Scenario(status, entry(flows, *families))
    for name, (status, flows, *families) in {
        "reads what is shared with it": (S.OK, "f1 <- v:f0", "plain b/.a/;"),
        "reads what is not shared with it": (S.NOT_SHARED, "f1 <- v:f0", "plain b/.c/;"),
        "copies to fewer readers": (S.OK, "Sec <- v:f0", "plain a/.b/;"),
        "copies to more readers": (S.NOT_SHARED, "f0 <- v:Sec", "plain a/.b/;"),
        "copies to where it may release": (S.NOT_SHARED, "Sec <- v:f0", "plain b/.a/;"),
        "shares an object between families": (S.NOT_SHARED, "Sec <- r:f0", "plain a/.b/;"),
        "keeps an instance's secrets its own": (S.OK, "f0 <- r:f0", *INSTANCES),
        "copies between instances": (S.NOT_SHARED, "f1 <- v:f0", *INSTANCES),
        "copies an instance's secret to its class": (S.NOT_SHARED, "Sec <- v:f0", *INSTANCES),
        "shares its class's object with an instance": (S.NOT_SHARED, "f0 <- r:Sec", *INSTANCES),
    }.items()
}

FLOORS = {
    "readers that the floor allows": Scenario(S.OK, holding("plain a/.b/;"), floor=SHARES),
    **{
        name: Scenario(S.WEAK_POLICY, holding(family), floor=SHARES, floorless=S.OK)
        for name, family in {
            "a reader that the floor does not allow": "plain a/.b/;c/;",
            "a reader that may release": "plain a/.b/.",
            "a secret given to another owner": "plain b/.",
        }.items()
    },
    "a strict class that can be cloned": Scenario(
        S.NOT_SHARED, holding(*INSTANCES, interfaces=["java/lang/Cloneable"])
    ),
    "a class that the floor makes a domain, posing as its package": Scenario(
        S.WEAK_POLICY, member(), floor=policy(shares=[("b/", "a/A")]), floorless=S.OK
    ),
    "a strict class's secret": Scenario(S.OK, holding(*INSTANCES), floor=STRICT),
    "a strict class's secret that is common to its instances": Scenario(
        S.WEAK_POLICY,
        member().field("f", label=Label.SECRET, access=INSTANCE),
        floor=STRICT,
        floorless=S.OK,
    ),
    "a class that the floor makes a domain, posing as a library": Scenario(
        S.WEAK_POLICY, Draft("b/B").method(), floor=SHARES, floorless=S.OK
    ),
}

SCENARIOS = POOLS | DOMAINS | FLOWS | FLOORS
