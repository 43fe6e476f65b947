"""`in` and `at`: which calls they name, with the classes at hand and without."""

import pytest

import ifverifier
from ifverifier.certificate.format import MIXED
from ifverifier.errors import InputError
from ifverifier.images.images import policy_image
from ifverifier.loader.floor import read_floor
from ifverifier.platform import platform
from ifverifier.policy import bind
from ifverifier.prover.analysis import link
from ifverifier.prover.link.sites import position
from support.cases import case, load_all
from support.twins import Twins

SEEING = ("sites/",)


def release(text):
    return f'import sites.*; declassify {text} because "why";'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source A.m at 1;", "needs `in`"),
        ("source A.m in A.n at 0;", "from 1 to 127"),
        ("source A.m in A.n at 128;", "from 1 to 127"),
        ("source A.m in A.n at -1;", "from 1 to 127"),
        ("source A.m in A.n at first;", "from 1 to 127"),
        ('declassify read A.f because "why";', "say where the field is read"),
        ("sink A.m in A.n;", "expected ';'"),
    ],
)
def test_a_malformed_place_is_an_error(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "ordinals"),
    [
        ("Calls.get in Calls.plain at 1, 2", [1, 2]),
        ("Calls.get in Calls.plain at 3", [None]),
        ("Calls.get in Calls.mixed at 1, 2", [1, 3 | MIXED]),
        ("Calls.Other.get in Calls.mixed at 1", [2 | MIXED]),
        ("Calls.get in Calls.overloaded at 2", [2]),
        ("Calls.get in Calls.overloaded(int) at 1", [1]),
    ],
)
@pytest.mark.parametrize("strict", [True, False])
def test_a_place_becomes_the_checkers_ordinal(rules, text, ordinals, strict):
    bound = rules(release(text), seeing=SEEING, strict=strict)
    assert [each.ordinal for each in bound.releases] == ordinals


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            release("Calls.get in Calls.overloaded at 1"),
            r"name one, as in sites.Calls.overloaded\(",
        ),
        (release("read Calls.other in Calls.plain"), "holds an object"),
        (release("read Calls.others in Calls.plain"), "no field matches"),
        ("source sites.Calls.get in sites.Calls.plain at 3;", "has no call 3 of"),
        ("source sites.Calls.Other.get in sites.Calls.plain;", "has no call of"),
        ("source sites.Calls.get in sites.Calls.referring;", "method reference"),
        ("source sites.Calls.get in sites.Calls.finishing at 1;", "`finally` block"),
    ],
)
def test_a_place_that_would_not_mean_what_it_says_is_an_error(rules, text, message):
    with pytest.raises(InputError, match=message):
        rules(text, seeing=SEEING)


def test_the_position_of_a_call_is_what_a_policy_writes(rules, compiled):
    classes = {name: cls for name, cls in compiled.items() if name.startswith(SEEING)}
    program = link(classes, {}, rules("", seeing=SEEING))
    (body,) = (each for each in program.bodies if each.method.name == "mixed")
    assert [position(body, offset) for offset in body.calls] == [(1, 2), (1, 1), (2, 2)]


def test_the_floor_is_read_back(rules):
    text = release("Calls.get in Calls.plain at 2") + "source Calls.get in Calls.plain at 1;"
    floor = read_floor(policy_image(rules(text, seeing=SEEING)))
    assert floor.releases == ["sites.Calls.get in sites.Calls.plain() at 2"]
    assert floor.sources == ["sites.Calls.get in sites.Calls.plain() at 1"]


@pytest.mark.parametrize(
    ("name", "accepted"),
    [
        ("OneCallOfTwo", True),
        ("ArrayLentAtOneRead", True),
        ("SourceAtOneCall", True),
        ("SourceInOneMethod", True),
        ("SameNameInAnotherClass", False),
    ],
)
def test_a_store_that_is_made_before_its_classes_takes_plain_counts_only(read, name, accepted):
    safe = case(f"releases/safe/{name}")
    floor = policy_image(bind(read(safe.policy_text), {}, platform(), strict=False))
    rejected, _ = load_all(Twins(floor), safe.compiled().analysis.classes)
    assert (rejected is None) == accepted


@pytest.mark.parametrize(
    ("name", "stated", "lax"),
    [
        ("OneCallOfTwo", " at 1", ""),
        ("OneCallOfTwo", " at 1", " at 1, 2"),
        ("OneCallAmongOverloads", " at 2", " at 2, 3"),
        ("ArrayLentAtOneRead", " at 1", ""),
        ("SourceAtOneCall", " at 2", " at 1"),
        ("SourceInOneMethod", "source SourceInOneMethod.sensor in SourceInOneMethod.read;", ""),
        ("SourceInALambda", "source SourceInALambda.sensor in SourceInALambda.run;", ""),
        ("SourceThroughABridge", "source SourceThroughABridge.Sensor.read(String)", "#"),
        ("SourceInheritedAndFinal", "source SourceInheritedAndFinal", "#"),
        ("SourceInAnAnonymousClass", "source SourceInAnAnonymousClass", "#"),
    ],
)
def test_a_leak_that_is_proved_under_a_laxer_policy_is_rejected(tmp_path, name, stated, lax):
    leak = case(f"releases/leak/{name}")
    program, policy, out = leak.compiled(), tmp_path / "lax.policy", tmp_path / "out"
    policy.write_text(leak.policy_text.replace(stated, lax))
    assert ifverifier.prove(program.folder, policy=policy, output=out).ok
    assert ifverifier.check(out, policy=policy).ok
    statuses = {r.status for r in ifverifier.check(out, policy=program.policy).rejections}
    assert statuses - {"NO_SUPERTYPE"} == {"WEAK_POLICY"}  # A rejected class's subclass has none.
