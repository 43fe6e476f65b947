"""The talk's two methods: the signature of one, and the proof of the other."""

from dataclasses import replace
from pathlib import Path

import pytest

import ifverifier
from ifverifier.analyses.flow import nodes, section
from ifverifier.containers.classfile import MNEMONICS, decode, read_inputs
from ifverifier.loader.checker import HostChecker, Status
from support.cases import load_all
from support.command import ifverifier as run
from support.forge import annotate
from support.java import compile_java

PROGRAMS = Path(__file__).parent / "programs"
M = 1  # The position of Example.m, after the constructor.
THIS, X, A = range(3)


def proved(name, tmp_path_factory):
    folder, source = tmp_path_factory.mktemp(name), PROGRAMS / name
    plain = compile_java(source, folder / "plain")
    assert ifverifier.prove(plain, policy=list(source.glob("*.policy")), output=folder / "out").ok
    return folder / "out"


@pytest.fixture(scope="module")
def conditional(tmp_path_factory):
    return proved("signature", tmp_path_factory)


@pytest.fixture(scope="module")
def loop(tmp_path_factory):
    return proved("loop", tmp_path_factory)


def printed_flows(folder):
    lines = run("show", folder / "Example.class").stdout.splitlines()
    return [line.strip() for line in lines if "->" in line]


def example(folder):
    cls = read_inputs([folder]).classes["Example"]
    return cls, section.read(cls)


def status_with(folder, claims):
    classes = read_inputs([folder]).classes
    forged = annotate(classes["Example"], claims)
    return load_all(HostChecker(), {"A": classes["A"].data, "Example": forged})[1].status


def test_the_conditional_store_prints_as_in_the_talk(conditional):
    assert printed_flows(conditional) == ["p0^p -v-> p1^p", "p0^p -i-> p2^p"]
    assert ifverifier.check(conditional).ok


@pytest.mark.parametrize("parameter", [1, 2])
def test_the_checker_needs_each_of_its_flows(conditional, parameter):
    _, claims = example(conditional)
    method, dropped = claims.methods[M], nodes.explicit(nodes.value_node(parameter))
    rows = tuple((target, value & ~dropped) for target, value in method.signature.rows)
    method.signature = method.signature._replace(rows=rows)
    assert status_with(conditional, claims) is Status.BAD_SIGNATURE


def test_the_loop_keeps_the_secret_field_apart_from_the_public_one(loop):
    flows = printed_flows(loop)
    assert {"p0^p -v-> p1^p", "p0^s -v-> p1^p"} <= set(flows)
    assert not [flow for flow in flows if flow.startswith("p0^p") and flow.endswith("^s")]


def test_the_loop_has_a_state_at_its_head_and_one_at_its_exit(loop):
    cls, claims = example(loop)
    jumps = {MNEMONICS[each.opcode]: each.targets for each in decode(cls.methods[M].code)}
    head, after = claims.methods[M].proof.frames
    assert ((head.offset,), (after.offset,)) == (jumps["goto"], jumps["ifle"])
    assert head.regions == ((after.offset, nodes.implicit(nodes.value_node(X))),)
    assert head.slots[X] == nodes.explicit(nodes.value_node(X))
    for parameter in (THIS, A):
        assert head.slots[parameter] & nodes.pointer(nodes.public_node(parameter))
    assert after.regions == () and after.slots == (None, None, None)


def test_the_loop_carries_the_other_proof_elements(loop):
    """The signature of `foo`, which it calls, and the policy of its fields."""
    cls, claims = example(loop)
    assumed = {cls.pool.member(at).name: each for at, each in claims.assumptions.items()}
    assert assumed["foo"].signature.row(nodes.R) & nodes.explicit(nodes.value_node(1))
    labels = zip(cls.fields, claims.labels, strict=True)
    assert {field.name: each.label.name for field, each in labels} == {"p": "PUBLIC", "s": "SECRET"}
    assert status_with(loop, claims) is Status.OK


@pytest.mark.parametrize("kept", [0, 1])
def test_the_checker_needs_both_states(loop, kept):
    _, claims = example(loop)
    method = claims.methods[M]
    method.proof = replace(method.proof, frames=[method.proof.frames[kept]])
    assert status_with(loop, claims) in (Status.NO_FRAME, Status.BAD_REGION)


def test_the_computed_state_must_be_below_the_proofs(loop):
    _, claims = example(loop)
    frames = claims.methods[M].proof.frames
    this, _, a = frames[0].slots
    frames[0] = frames[0]._replace(slots=(this, 0, a))
    assert status_with(loop, claims) is Status.BAD_FRAME
