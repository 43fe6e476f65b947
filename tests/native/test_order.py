"""The order of loading may change which class is rejected, but never whether all are accepted."""

from itertools import permutations, product
from random import Random

import pytest
from native.draft import OBJECT, Draft
from native.scenario import PARENTS, policy
from native.scenarios.linking import LOUD, QUIET, default, having, interface, interface_user, user

from ifverifier.analyses.flow.lattice import Label
from ifverifier.certificate.format import Mode
from ifverifier.containers.classfile import parse
from ifverifier.images.images import NO_FLOOR, policy_image
from ifverifier.loader.checker import HostChecker, Status
from ifverifier.loader.order import supertypes_first
from support.cases import all_cases

FLOORS = pytest.mark.parametrize("floor", [False, True], ids=["no floor", "floor"])

SETS = {
    "a subclass": lambda m: [user(), user("C", LOUD, name="D"), having(QUIET), having(m, "C", "B")],
    "an inherited method": lambda m: [user("C", mode=Mode.EXACT), having(m), Draft("C", "B")],
    "an inherited implementation": lambda m: [
        interface_user(),
        interface(),
        having(m),
        Draft("C", "B", ["I"]),
    ],
    "a default method": lambda m: [
        interface_user(),
        interface(),
        default(m, "J", "I"),
        Draft("C", OBJECT, ["J"]),
    ],
    "two assumptions": lambda m: [user(), user(flows=LOUD, name="C"), having(m)],
    "an inherited field": lambda m: [
        Draft("D").assumes_label("C f I", Label.PUBLIC),
        Draft("B").field("f", label=Label.SECRET if m == LOUD else Label.PUBLIC),
        Draft("C", "B"),
    ],
}


def parsed(classes):
    return [parse(data, "test") for data in classes]


def accepts_all(empty, classes, loaders=None):
    checker, loaders = HostChecker(store=empty), loaders or {}
    loads = (checker.load(cls.data, loaders.get(cls.name, 0), PARENTS) for cls in classes)
    return not any(outcome.status for outcome in loads) and checker.verdict().status == Status.OK


def orders(classes):
    """Every order in which supertypes come first."""
    return [order for order in permutations(classes) if supertypes_first(order) == list(order)]


def leaves(classes):
    """The classes that no other one names."""
    return [a.name for a in classes if not any(b is not a and names(b, a.name) for b in classes)]


def names(cls, name):
    return cls.pool.find_utf8(name) is not None


@FLOORS
@pytest.mark.parametrize("flows", [QUIET, LOUD], ids=["sound", "unsound"])
@pytest.mark.parametrize("name", SETS)
def test_every_order_and_every_choice_of_loaders(name, flows, floor):
    classes = parsed(draft.data for draft in SETS[name](flows))
    empty, movable = (
        HostChecker(policy_image(policy()) if floor else NO_FLOOR).image(),
        leaves(classes),
    )
    assert movable
    for order, loaders in product(orders(classes), product(range(3), repeat=len(movable))):
        accepted = accepts_all(empty, order, dict(zip(movable, loaders, strict=True)))
        assert accepted == (flows == QUIET), ([cls.name for cls in order], loaders)


@FLOORS
@pytest.mark.parametrize(
    "case", [case for case in all_cases() if case.area in ("linking", "sharing")], ids=str
)
def test_a_program_in_shuffled_orders(case, floor):
    program, random = case.compiled(), Random(str(case))
    classes, empty = parsed(program.analysis.classes.values()), program.checker(floor=floor).image()
    for _ in range(12):
        order = supertypes_first(random.sample(classes, len(classes)))
        accepted = accepts_all(empty, order)
        assert accepted == (program.analysis.ok and not case.leaks), [cls.name for cls in order]


@FLOORS
def test_a_rejected_class_leaves_no_assumption_and_no_name_behind(floor):
    checker = HostChecker(policy_image(policy()) if floor else NO_FLOOR)
    assert checker.load(user().method(flows="").data).status == Status.BAD_SIGNATURE
    assert checker.verdict().status == Status.OK
    assert checker.load(having(LOUD).data).status == Status.OK
    assert checker.load(user(flows=LOUD).data).status == Status.OK
