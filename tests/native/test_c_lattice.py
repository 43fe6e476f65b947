"""The laws of a lattice, on the checker's own join and order: for values, and for signatures."""

import ctypes
import os
import subprocess
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import pytest
from native.draft import Draft, signature
from native.driver import BOUNDS, NATIVE

from ifverifier.analyses.flow.signature import FOLDED, OPEN
from ifverifier.certificate.format import HOST, SMALL
from ifverifier.images.images import NO_FLOOR
from ifverifier.loader.checker import HostChecker, Status

EVERYTHING = 7
SIZES = [("small", n) for n in (8, 9, SMALL.nodes)] + [("host", n) for n in (64, 65, HOST.nodes)]
"""Nodes that fill one word, that just need a second, and the most. A device's word has 8 bits."""


class Values:
    """A value has a byte for each node, with a bit for each plane."""

    def __init__(self, library, nodes):
        self._library, self.nodes, self.bottom = library, nodes, bytes(nodes)
        chance = Random(nodes)
        some = [bytes(chance.choices(range(8), [nodes, *[1] * 7], k=nodes)) for _ in range(6)]
        unions = [bytes(map(int.__or__, *chance.sample(some, 2))) for _ in range(6)]
        self.samples = [self.bottom, bytes([EVERYTHING] * nodes), *some, *unions]

    def atom(self, node, plane):
        return bytes(plane * (each == node) for each in range(self.nodes))

    def join(self, a, b, planes=EVERYTHING):
        result = ctypes.create_string_buffer(a, self.nodes)
        self._library.join(result, b, self.nodes, planes)
        return result.raw

    def below(self, a, b, planes=EVERYTHING):
        return bool(self._library.below(a, b, self.nodes, planes))


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lattice")
    command = [os.environ.get("CC", "cc"), "-std=c99", "-shared", "-fPIC"]
    command += [
        "-I",
        NATIVE / "include",
        "-I",
        NATIVE / "src",
        Path(__file__).with_name("lattice.c"),
    ]
    for bounds, flags in BOUNDS.items():
        subprocess.run([*command, *flags, "-o", folder / f"{bounds}.so"], check=True)
    return {bounds: ctypes.CDLL(str(folder / f"{bounds}.so")) for bounds in BOUNDS}


@pytest.fixture(params=SIZES, ids=lambda size: "{}-{}".format(*size))
def values(request, libraries):
    bounds, nodes = request.param
    return Values(libraries[bounds], nodes)


def test_the_join_is_that_of_a_semilattice_with_a_bottom(values):
    join = values.join
    for a, b, c in product(values.samples, repeat=3):
        assert join(a, a) == a == join(a, values.bottom)
        assert join(a, b) == join(b, a)
        assert join(join(a, b), c) == join(a, join(b, c))


def test_the_order_is_partial_and_the_join_its_least_upper_bound(values):
    join, below = values.join, values.below
    for a, b, c in product(values.samples, repeat=3):
        assert (below(a, b) and below(b, a)) == (a == b)
        assert below(a, c) or not (below(a, b) and below(b, c))
        assert below(a, b) == (join(a, b) == b)
        assert below(join(a, b), c) == (below(a, c) and below(b, c))


def test_every_node_counts_in_every_plane(values):
    for node, plane in product(range(values.nodes), (1, 2, 4)):
        atom = values.atom(node, plane)
        assert values.join(values.bottom, atom) == atom
        assert not values.below(atom, bytes(EVERYTHING ^ byte for byte in atom))


@pytest.mark.parametrize("planes", range(8))
def test_only_the_chosen_planes_are_joined_and_compared(values, planes):
    for a, b in product(values.samples, repeat=2):
        pairs = list(zip(a, b, strict=True))
        assert values.join(a, b, planes) == bytes(x | y & planes for x, y in pairs)
        assert values.below(a, b, planes) == (not any(x & ~y & planes for x, y in pairs))


TYPE = "([II)V"
ROWS = ["R", "Fault", "IO", "p0^p", "Static^s"]
ENTRIES = ["i:p0", "v:p0", "v:p0^p", "r:p0^p", "i:p1", "v:p1", "v:Sec", "r:Static"]


def some_signatures():
    """Each but the first few is the join of two earlier ones, so that there are long chains."""
    chance, found = Random(1), []
    for _ in range(10):
        rows = [f"{row} <- {chance.choice(ENTRIES)}" for row in chance.sample(ROWS[1:], 2)]
        flags, callbacks = OPEN * (chance.random() < 0.2), int(chance.random() < 0.2)
        found.append(signature(";".join(["R", *rows]), flags, callbacks))
    while len(found) < 30:
        joined = chance.choice(found).join(chance.choice(found))
        found += [joined] * (joined not in found)
    return found


SIGNATURES = some_signatures()


def folded(rows):
    """One parameter stands for all. Only an assumption may have such a signature."""
    entries = "v:p0 r:p0^p v:Sec r:Static"
    return signature(";".join(f"{row} <- {entries}" for row in rows), FOLDED | OPEN, 1)


@cache
def method_with(flows):
    return Draft("B").method("m", TYPE, flows=flows).data


@cache
def user_of(flows, name="A"):
    return Draft(name).assumes(f"B m {TYPE}", flows).data


@pytest.fixture(scope="module", params=BOUNDS)
def accepts(request):
    """Whether the classes load. All but the last must."""
    small = request.param == "small"
    empty = HostChecker(NO_FLOOR, small=small).image()

    @cache
    def accepts(*classes):
        checker = HostChecker(store=empty, small=small)
        *earlier, last = (checker.load(data).status for data in classes)
        assert set(earlier) == {Status.OK} and last in (Status.OK, Status.BAD_ASSUMPTION)
        return last == Status.OK

    return accepts


def test_covering_is_a_partial_order_whose_join_is_the_provers(accepts):
    covers = {
        (bound, actual): accepts(method_with(actual), user_of(bound))
        for bound, actual in product(SIGNATURES, repeat=2)
    }
    for a, b in covers:
        assert (covers[a, b] and covers[b, a]) == (a == b)
        assert covers[a, b] == (a.join(b) == a) == accepts(user_of(a), method_with(b))
    chains = [
        (a, b, c) for a, b, c in product(SIGNATURES, repeat=3) if covers[a, b] and covers[b, c]
    ]
    assert sum(len(set(chain)) == 3 for chain in chains) > 20
    assert all(covers[a, c] for a, _, c in chains)


def test_an_assumption_that_an_older_one_implies_still_binds(accepts):
    """The store drops such an assumption, which is right only if covering is transitive."""
    chance, bounds = Random(2), [*SIGNATURES[10:], folded(ROWS), folded(ROWS[:-1])]
    verdicts = set()
    for older, newer in product(bounds, repeat=2):
        allowed = [each for each in SIGNATURES if accepts(method_with(each), user_of(older))]
        method = method_with(chance.choice(allowed))
        verdict = accepts(user_of(older), user_of(newer, "C"), method)
        assert verdict == accepts(method, user_of(newer))
        verdicts.add(verdict)
    assert verdicts == {True, False}
