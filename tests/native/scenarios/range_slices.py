"""The range section: cells of a secret array that stay public."""

from native.cap_draft import Cap
from native.cap_scenario import card, rule
from native.range_draft import Proof, Ranged, claim, lie, lies, says
from native.scenario import Scenario, policy

from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.analyses.ranges import section
from ifverifier.certificate.format import Role, Section
from ifverifier.loader.checker import Status

CLOSED = "LASTING|CLOSED"
SLICED = f"colours aR {CLOSED}; returned shown aR 0 1; returned free aR 1 9"
GET = "get:; getstatic A f [B"
NAMED = "- - | - {a24} - | import:0 [free a24 1 9] 2"


def sliced(code="return", items=SLICED, steps=(), painted=CLOSED, draft=None, **frames):
    draft = (draft or Ranged()).claimed("f", "[B", claim(items))
    proof = Proof(steps=steps, frames=frames, painted={"a24": painted})
    return draft.proved("m", "()V", code, proof=proof)


def filling(between="nop"):
    code = f"iconst_5; new:; newarray byte; {between}; putstatic A f [B; return"
    return sliced(code, steps={"new": "- - | {a24}"}, painted="LASTING")


def writing(index=1):
    code = f"{GET}; iconst_{index}; iconst_5; write:; bastore; return"
    return sliced(code, steps={"get": NAMED, "write": "- - | - - | links:1 0 - -"})


def handing_on(cells="1 2", colours=CLOSED):
    helper = says(f"colours a0 {colours}; given free a0 {cells}")
    code = f"{GET}; call:; invokestatic B f ([B)V; return"
    steps = {"get": NAMED, "call": "- - | links:1 0 - -"}
    return sliced(code, steps=steps, draft=Ranged().calls("B f ([B)V", helper))


def leaving_unused(then="nop", cell="a21"):
    """`a21` is the cell of a slot that is not used again."""
    code = f"{GET}; astore_0; top:; {then}; return"
    return sliced(code, steps={"get": NAMED}, top=f"0:{cell}")


def under_a_floor(status, listed, **options):
    return Scenario(
        status,
        Ranged().claimed("secret", "[B", claim(SLICED), label=Label.CONTENTS),
        floor=policy(level=Level.EXPLICIT, slices={("A", "secret"): listed}),
        floorless=Status.OK,
        bounds=["small"],
        **options,
    )


def in_a_package():
    table = section.Table(fields={0: claim(SLICED)})
    draft = Cap().secret(label=Label.CONTENTS)
    draft.edited(Section.RANGES, lambda _: section.encoded(table, {}))
    return card("OTHER_SLICES", draft, rules=[rule(Role.SECRET, draft.symbol("@0"))])


SCENARIOS = {
    **lies(
        "a slice",
        sliced,
        that_is_free_too=lie("FIELD_CLAIM", items=SLICED.replace("1 9", "0 9")),
        with_no_fixed_end=lie("FIELD_CLAIM", items=SLICED.replace("0 1", "9 aR")),
        of_an_array_that_is_not_closed=lie("FIELD_CLAIM", items=SLICED.replace("|CLOSED", "")),
    ),
    **lies(
        "a new array with slices",
        filling,
        that_a_local_keeps=lie("SLICED_SHARED", between="dup; astore_0"),
        that_has_been_used=lie("SLICED_SHARED", between="dup; arraylength; pop"),
    ),
    **lies("a write beside a slice", writing, in_it=lie("NOT_SHOWN", index=0)),
    **lies(
        "a helper that writes beside a slice",
        handing_on,
        in_it=lie("NOT_SHOWN", cells="0 2"),
        and_may_keep_the_array=lie("CLOSED_ESCAPES", colours="LASTING"),
    ),
    **lies(
        "a closed array that a frame leaves unused",
        leaving_unused,
        and_that_is_used=lie("CLOSED_ESCAPES", then="aload_0; arraylength; pop"),
    ),
    "a slice that the floor lists": under_a_floor(Status.OK, ((0, 2),)),
    "a slice that it does not": under_a_floor(Status.WEAK_POLICY, ((1, 2),), reason="OTHER_SLICES"),
    "a package's slice that the floor does not list": in_a_package(),
}
