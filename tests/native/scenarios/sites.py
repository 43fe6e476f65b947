"""Claims about one call, and the floor's rules with `in` and `at`."""

from native.draft import CONTRACT, Draft, signature
from native.scenario import Scenario, in_both_orders, named, policy

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.section.model import Assumption
from ifverifier.certificate.format import MIXED, Mode
from ifverifier.loader.checker import Status as S
from ifverifier.policy import Release
from ifverifier.policy.rules import SiteSource

PLAIN = Assumption(Mode.EXACT, signature("R"))
RELEASED = PLAIN._replace(released=True)
SOURCE = Assumption(Mode.EXACT, signature("R <- v:IO^s"))
CALLEES = [Draft(name).method("get", "()I", "iconst_0; ireturn") for name in "BC"]


def calling(owners, claims, whole=None):
    """`A.m` calls `get` of each of these classes. `claims` are by the call's number, from 1, and
    `whole` is the method's claim for all its calls of `B.get`."""
    draft = Draft().assumes("B get ()I")
    (index,) = draft.certificate.assumptions
    draft.assumes("C get ()I")
    code = "".join(f"invokestatic {owner} get ()I; pop;" for owner in owners) + "return"
    draft.method(code=code, local=whole and {index: whole})
    draft.certificate.methods[0].sites = {4 * (n - 1): each for n, each in claims.items()}
    return draft


def releasing(ordinal, within="A.m"):
    return policy(releases=[Release(named("B.get"), named(within), "", ordinal=ordinal)])


def giving(ordinal, within="A.m"):
    callees = (named("B.get"), named(".get"))
    return policy(site_sources=[SiteSource(m, named(within), ordinal=ordinal) for m in callees])


def reading(*released, descriptor="[B", flows="R; IO^s <- v:Static v:Static^s"):
    """`A.m` reads the secret `B.get` twice, and keeps the second in a public field."""
    draft = Draft().field("kept", descriptor).assumes_label(f"A kept {descriptor}", Label.PUBLIC)
    draft.assumes_label(f"B get {descriptor}", Label.CONTENTS)
    get = f"getstatic B get {descriptor}"
    code = f"{get}; pop; {get}; putstatic A kept {descriptor}; return"
    draft.method(code=code, flows=f"{flows}; Static <- r:Static")
    claim = Assumption(Mode.EXACT, None, released=True)
    draft.certificate.methods[0].sites = {4 * (n - 1): claim for n in released}
    return draft


def lending(ordinal, within="A.m"):
    return policy(released_reads=[Release(named("B.get"), named(within), "", ordinal=ordinal)])


def holder(descriptor="[B"):
    return Draft("B").field("get", descriptor, Label.CONTENTS)


_READS = {
    "the read that is released": (S.OK, reading(2), lending(2)),
    "that read and the one before": (S.WEAK_POLICY, reading(1, 2), lending(2)),
    "that read of another method": (S.WEAK_POLICY, reading(2), lending(2, "A.other")),
    "a read for a call of that name": (S.WEAK_POLICY, reading(2), releasing(2)),
}
_CASES = {
    "a call for a read of that name": (S.WEAK_POLICY, calling("BB", {2: RELEASED}), lending(2)),
    "the call that is released": (S.OK, calling("BBB", {2: RELEASED}), releasing(2)),
    "the call before it": (S.WEAK_POLICY, calling("BBB", {1: RELEASED}), releasing(2)),
    "that call and the next": (
        S.WEAK_POLICY,
        calling("BBB", {2: RELEASED, 3: RELEASED}),
        releasing(2),
    ),
    "all calls for that one": (S.WEAK_POLICY, calling("BBB", {}, RELEASED), releasing(2)),
    "one call where all are released": (S.OK, calling("BBB", {2: RELEASED}), releasing(0)),
    "that call of another method": (
        S.WEAK_POLICY,
        calling("BB", {2: RELEASED}),
        releasing(2, "A.other"),
    ),
    "that call, to another class": (S.WEAK_POLICY, calling("CC", {2: RELEASED}), releasing(2)),
    "a mixed call, not counted so": (S.WEAK_POLICY, calling("CBB", {2: RELEASED}), releasing(2)),
    "a mixed call, counted so": (S.OK, calling("CBB", {2: RELEASED}), releasing(2 | MIXED)),
    "a source in a method": (S.OK, calling("BCB", {}, SOURCE), giving(0)),
    "that, with no claim": (S.WEAK_POLICY, calling("BB", {}), giving(0)),
    "that, claimed at one call": (S.WEAK_POLICY, calling("BB", {1: SOURCE}), giving(0)),
    "that, taken back at one call": (S.WEAK_POLICY, calling("BB", {2: PLAIN}, SOURCE), giving(0)),
    "a source in another method": (S.OK, calling("BB", {}), giving(0, "A.other")),
    "a source at one call": (S.OK, calling("BBB", {2: SOURCE}), giving(2)),
    "that, claimed at another": (S.WEAK_POLICY, calling("BBB", {3: SOURCE}), giving(2)),
    "a source at each mixed call": (S.OK, calling("BCB", {3: SOURCE}), giving(MIXED)),
    "that, not claimed": (S.WEAK_POLICY, calling("BCB", {}), giving(MIXED)),
}

SCENARIOS = {
    **{
        title: Scenario(status, *CALLEES, user, floor=floor, floorless=S.OK)
        for title, (status, user, floor) in _CASES.items()
    },
    **{
        f"{title}, callee last": Scenario(
            status, CALLEES[1], user, CALLEES[0], floor=floor, floorless=S.OK
        )
        for title, (status, user, floor) in _CASES.items()
        if "another class" not in title
    },
    **{
        name: scenario
        for title, (status, user, floor) in _READS.items()
        for name, scenario in in_both_orders(
            title, status, holder(), user=user, floor=floor, floorless=S.OK
        ).items()
    },
    "a released read that does not say what it releases": Scenario(
        S.BAD_SIGNATURE, holder(), reading(2, flows="R; IO^s <- v:Static"), floor=lending(2)
    ),
    "a released read of an array of objects": Scenario(
        S.BAD_SIGNATURE, holder("[[B"), reading(2, descriptor="[[B"), floor=lending(2)
    ),
    "a count that would wrap round": Scenario(
        S.WEAK_POLICY,
        *CALLEES,
        calling("B" * 257, {257: RELEASED}),
        floor=releasing(1),
        floorless=S.OK,
        bounds=["host"],
    ),
    "a claim about one call that its callee does not meet": Scenario(
        S.BAD_ASSUMPTION, *CALLEES, calling("BB", {2: PLAIN._replace(signature=signature("Ex"))})
    ),
    "a claim about one call that is a contract": Scenario(
        S.BAD_CERTIFICATE, calling("B", {1: PLAIN._replace(signature=signature(CONTRACT))})
    ),
}
