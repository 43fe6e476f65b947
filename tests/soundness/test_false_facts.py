"""A prover with one exact rule broken passes a leak, and the checker must then reject it."""

import pytest

from ifverifier.analyses.exact import callees, classes, stores
from ifverifier.images.images import policy_image
from ifverifier.loader.checker import Status
from ifverifier.prover.analysis import analyse
from support.cases import case, load_all
from support.twins import Twins

_NAME_OF = stores._name_of


def _first_class(first, second):
    return first


def _never_null(first, second):
    return first if first > classes.OR_NULL else second


def _kept(memo, written):
    return memo


def _by_constant(memo, written):
    return None if memo.selector.number == written.number else memo


def _whole_method(body):
    return [list(body.routine.instructions)]


def _same_after_increment(at, slots):
    return slots[at.local] if hasattr(at, "amount") else _NAME_OF(at, slots)


def _always(*_):
    return True


FAULTS = [
    ("ClassesMeet", classes, "_either", _first_class, Status.BAD_FRAME),
    ("ClassRoundLoop", classes, "_either", _first_class, Status.BAD_FRAME),
    ("NewIsNotNull", classes, "_either", _never_null, Status.BAD_FRAME),
    ("LambdaOfSink", callees, "_is_plain", _always, Status.BAD_ASSUMPTION),
    ("StoreThroughAlias", stores, "_after_store", _kept, Status.BAD_SIGNATURE),
    ("UnknownIndex", stores, "_after_store", _kept, Status.BAD_SIGNATURE),
    ("PaddingIsZero", stores, "_after_store", _kept, Status.BAD_SIGNATURE),
    ("StoreThroughSubclass", stores, "_after_store", _by_constant, Status.BAD_SIGNATURE),
    ("StoreRoundLoop", stores, "stretches", _whole_method, Status.BAD_FRAME),
    ("IndexMoves", stores, "_name_of", _same_after_increment, Status.BAD_SIGNATURE),
]


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault[0])
def test_the_checker_rejects_what_a_broken_rule_passes(fault, monkeypatch):
    name, owner, rule, broken, status = fault
    program = case(f"fresh/leak/{name}").compiled("17")
    assert program.analysis.findings
    monkeypatch.setattr(owner, rule, broken)
    forged = analyse(program.classes, {}, program.rules())
    assert forged.ok
    _, outcome = load_all(Twins(policy_image(program.rules())), forged.classes)
    assert outcome.status == status
