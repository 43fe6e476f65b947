"""What the clauses of a contract compile to."""

import pytest

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.signature import COPIES, HANDLES_SECRETS, OUTSIDE, REFLECTION, Group
from ifverifier.containers.classfile import field_type
from ifverifier.platform.effects import Effect, compile_contract

OBJECT, STRING = "Ljava/lang/Object;", "Ljava/lang/String;"
EFFECTS = {
    "fills": Effect(("target", "sources"), "target^p -v-> sources"),
    "wipes": Effect(("target",), "fills(target, Ctx); total"),
    "loops": Effect((), "loops"),
}


def compiled(text, parameters=(OBJECT, "[B", "I"), result="V", static=False):
    return compile_contract(
        text, list(map(field_type, parameters)), field_type(result), static, EFFECTS
    )


@pytest.mark.parametrize(
    ("text", "result", "expected"),
    [
        ("total", "V", {"R": ""}),
        ("never; total", "V", {}),
        ("", "V", {"R": "", "Fault": "v:p0 v:p1 v:p2"}),
        ("R -v-> p1^p", "I", {"R": "v:p1 v:p1^p", "Fault": "v:p0 v:p1 v:p1^p v:p2"}),
        ("R -i-> p1^p; Fault -v-> p2", "I", {"R": "i:p1 i:p1^p", "Fault": "v:p2"}),
        ("R -v-> args*; total", "I", {"R": "v:p1 v:p1^p v:p2"}),
        ("fills(p0 p1, p2); total", "V", {"R": "", "p0^p": "v:p0 v:p2", "p1^p": "v:p1 v:p2"}),
        ("wipes(p1)", "V", {"R": "", "p1^p": "v:p1"}),
        ("p0^s -r-> all^p; total", "V", {"R": "", "p0^s": "v:p0 r:p0^p v:p1 r:p1^p"}),
        ("R^p -r-> p0^p; total", OBJECT, {"R": "v:p0", "R^p": "r:p0^p"}),
        ("R^p -r-> R^p p1^p; total", OBJECT, {"R": "", "R^p": "r:R^p v:p1 r:p1^p"}),
        ("R^p -r-> R^p; R^p -v-> p1^p; total", STRING, {"R": "v:p1 v:p1^p"}),
        (
            "Ex -v-> p2; Ex^p -r-> Ex^p; IO -v-> Ctx; total",
            "V",
            {"Ex": "v:p2", "Ex^p": "r:Ex^p i:p2", "R": "i:p2", "IO": "i:p2"},
        ),
    ],
)
def test_rows(text, result, expected, rows):
    assert rows(compiled(text, result=result).signature) == expected


def test_args_are_all_the_parameters_of_a_static_method(rows):
    signature = compiled("R -v-> args; total", ("I", "I"), static=True).signature
    assert rows(signature) == {"R": "v:p0 v:p1"}


def test_nothing_points_into_a_string():
    signature = compiled("p0^p -r-> p1^p; total", (OBJECT, STRING)).signature
    assert not signature.row(nodes.public_node(0)) & nodes.POINTS


def test_words():
    contract = compiled(
        'secret; elementwise; calls TEXT ORDER; guard p1; group STREAM; entry; releases "a; p0"'
    )
    assert contract[1:] == (Group.STREAM, True, "a; p0")
    assert contract.signature[1:] == (HANDLES_SECRETS | COPIES, 0b101, 2)


def test_whole_signatures():
    assert compiled("outside").signature == OUTSIDE
    assert compiled("reflection").signature == REFLECTION


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fils(p0, p1)", "no effect is named fils"),
        ("fills(p0)", r"takes \(target, sources\)"),
        ("loops", "uses itself"),
        ("R -v-> p3", "no node is named p3"),
        ("R -v-> Statik", "no node is named Statik"),
        ("R -v-> p2^p", "p2 is not a reference"),
        ("p1 -v-> p2", "cannot be written"),
        ("IO -v-> R", "cannot be read"),
        ("calls TEXTS", "no group is named TEXTS"),
        ("Ex -v-> p0", "go together"),
        ("never; R -v-> p0", "has no R"),
        ("outside; R -v-> p0", "stand alone"),
    ],
)
def test_a_bad_clause_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        compiled(text)


def test_an_object_is_not_returned_without_a_pointer():
    with pytest.raises(ValueError, match="where the result points"):
        compiled("R -v-> all*", result=OBJECT)
