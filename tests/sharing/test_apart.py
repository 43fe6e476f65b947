"""Applets that are proved apart get one answer, whatever the order of loading."""

from itertools import permutations
from pathlib import Path

import pytest

from ifverifier import InputError, prove
from ifverifier.loader.checker import Status
from ifverifier.loader.order import supertypes_first
from support.java import compile_java, jcardsim_jar
from support.vendors import classes_in, every_order, interfaces

PURSE = Path(__file__).parents[2] / "examples/purse"
floors = pytest.mark.parametrize("floor", [False, True], ids=["no floor", "floor"])


@floors
@pytest.mark.parametrize(
    ("applets", "answer"),
    [
        ("purse airline hotel", Status.OK),
        ("purse telling hotel", Status.BAD_ASSUMPTION),
        ("forced telling hotel", Status.NOT_SHARED),
    ],
)
def test_every_order_gives_the_same_answer(vendors, loyalty, applets, answer, floor):
    orders = list(every_order(classes_in(*(getattr(loyalty, name) for name in applets.split()))))
    assert len(orders) == 30
    assert vendors.answers(orders, loyalty.policy if floor else None) == {answer}


@floors
def test_applets_that_call_each_other(vendors, floor):
    """The purse publishes a draft of its interface, and is proved again with the airline's."""
    compile_java([PURSE / "common", PURSE / "mended"], vendors.plain, classpath=jcardsim_jar())
    policy = {path.stem: path.read_text() for path in PURSE.glob("*.policy")}
    library = vendors.prove("com/example/card")

    def proved(name, *holds, force=False):
        packages = f"com/example/{name}" + " com/example/loyalty" * (name == "airline")
        return vendors.prove(packages, policy[name], [library, *holds], force=force)

    hotel = proved("hotel")
    draft = proved("purse", vendors.plain / "com/example/loyalty", force=True)
    airline = proved("airline", *interfaces(hotel), *interfaces(draft))
    purse = proved("purse", *interfaces(airline))
    applets = [supertypes_first(classes_in(each)) for each in (library, hotel, airline, purse)]
    orders = [[cls for applet in order for cls in applet] for order in permutations(applets)]
    text = "".join(policy.values()) if floor else None
    assert vendors.answers(orders, text, seeing=orders[0]) == {Status.OK}


@pytest.mark.parametrize("rule", ["hotel shares with com.unseen;", "com.unseen shares with hotel;"])
def test_a_vendor_need_hold_no_class_of_the_other_side(vendors, rule):
    warnings = []
    assert prove(vendors.plain / "card/hotel", policy=vendors.policy(rule), warn=warnings.append).ok
    assert len(warnings) == 1 and "no class or package matches com.unseen" in warnings[0]


@pytest.mark.parametrize("rule", ["hotl shares with airline;", "hotel.Hotl shares with hotel;"])
def test_a_misspelt_owner_is_an_error(vendors, rule):
    with pytest.raises(InputError, match="did you mean hotel"):
        prove(vendors.plain / "card/hotel", policy=vendors.policy(rule))
