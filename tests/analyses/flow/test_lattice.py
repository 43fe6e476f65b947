"""The lattice laws, for all 256 x 256 pairs of flow bytes, in Python and in C."""

from itertools import product

import pytest

from ifverifier.analyses.flow import lattice
from ifverifier.analyses.flow.lattice import Kind, Part, below, flow, kind_of
from ifverifier.loader._checker import lib

FLOWS = range(256)
PAIRS = list(product(FLOWS, FLOWS))
PARTS = list(product(Part, Part))
OPERATIONS = {"python": (lattice.join, lattice.meet), "c": (lib.ifv_flow_join, lib.ifv_flow_meet)}


@pytest.fixture(scope="module", params=OPERATIONS)
def tables(request):
    """Of the join and of the meet."""
    return [[bytes(each(a, b) for b in FLOWS) for a in FLOWS] for each in OPERATIONS[request.param]]


def test_commutative_and_idempotent(tables):
    for table in tables:
        assert all(table[a][b] == table[b][a] for a, b in PAIRS)
        assert all(table[a][a] == a for a in FLOWS)


def test_associative_for_all_triples(tables):
    for table in tables:  # `translate` applies a row to every third operand at once.
        assert all(table[table[a][b]] == table[b].translate(table[a]) for a, b in PAIRS)


def test_absorption(tables):
    join, meet = tables
    assert all(join[a][meet[a][b]] == a == meet[a][join[a][b]] for a, b in PAIRS)


def test_distributive_for_all_triples(tables):
    join, meet = tables
    assert all(join[b].translate(meet[a]) == meet[a].translate(join[meet[a][b]]) for a, b in PAIRS)


def test_bottom_and_top(tables):
    join, meet = tables
    assert join[0] == meet[255] == bytes(FLOWS)
    assert set(meet[0]) == {0} and set(join[255]) == {255}


def test_each_pair_of_parts_takes_the_larger_or_the_smaller_kind(tables):
    join, meet = tables
    kinds = [tuple(kind_of(byte, *parts) for parts in PARTS) for byte in FLOWS]
    for a, b in PAIRS:
        assert kinds[join[a][b]] == tuple(map(max, kinds[a], kinds[b]))
        assert kinds[meet[a][b]] == tuple(map(min, kinds[a], kinds[b]))


def test_the_order_agrees_with_both(tables):
    join, meet = tables
    assert all(below(a, b) == (join[a][b] == b) == (meet[a][b] == a) for a, b in PAIRS)


def test_an_implicit_and_a_value_flow_do_not_make_an_alias(tables):
    join, meet = tables
    for parts in PARTS:
        implicit, value = flow(*parts, Kind.IMPLICIT), flow(*parts, Kind.VALUE)
        assert (join[implicit][value], meet[implicit][value]) == (value, implicit)


def test_each_byte_is_one_choice_of_four_kinds():
    choices = product(Kind, repeat=len(PARTS))
    found = {sum(map(lambda parts, kind: flow(*parts, kind), PARTS, c)): c for c in choices}
    assert sorted(found) == list(FLOWS)
    assert all(tuple(kind_of(byte, *parts) for parts in PARTS) == found[byte] for byte in FLOWS)
