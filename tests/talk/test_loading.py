"""The talk's scenarios, step by step: C and D assume something of A.foo, and then A arrives."""

from itertools import permutations

import pytest

from ifverifier import SafeClassLoader, VerifyError
from ifverifier.analyses.flow.section.notation import lines, triples
from support.talk import prove_talk

FOO = "talk.A.foo(II)I"
FROM_X, FROM_Y = "R.value -v-> p1.value", "R.value -v-> p2.value"


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    return prove_talk(tmp_path_factory.mktemp("talk"))


@pytest.fixture
def tree():
    scl1 = SafeClassLoader()
    return scl1, SafeClassLoader(scl1), SafeClassLoader(scl1)


def result_of_foo(dictionary):
    return {FROM_X, FROM_Y}.intersection(lines(triples(dictionary[FOO])))


def rejection(loader, file):
    before = loader.classes, loader.temp, loader.certified
    with pytest.raises(VerifyError) as raised:
        loader.load(file)
    assert (loader.classes, loader.temp, loader.certified) == before
    return raised.value.rejection.status


def test_c_then_d_then_a(talk):
    loader = SafeClassLoader()
    loader.load(talk["C"])
    assert result_of_foo(loader.temp) == {FROM_Y}
    loader.load(talk["D"])
    assert result_of_foo(loader.temp) == set()
    assert FOO not in loader.certified and not loader.complete

    assert rejection(loader, talk["first"]) == "BAD_ASSUMPTION"
    assert rejection(loader, talk["second"]) == "BAD_ASSUMPTION"
    meet = loader.temp[FOO]
    loader.load(talk["constant"])
    assert loader.certified[FOO].join(meet) == meet
    assert not loader.temp and loader.complete


@pytest.mark.parametrize(
    ("user", "version", "flow"), [("C", "second", FROM_Y), ("D", "first", FROM_X)]
)
def test_one_assumption_alone_admits_more(talk, user, version, flow):
    loader = SafeClassLoader()
    loader.load(talk[user])
    assert result_of_foo(loader.temp) == {flow}
    loader.load(talk[version])
    assert result_of_foo(loader.certified) == {flow} and loader.complete


@pytest.mark.parametrize("version", ["first", "second", "constant"])
def test_the_order_does_not_change_whether_all_are_accepted(talk, version):
    for order in permutations(["C", "D", version]):
        loader = SafeClassLoader()
        try:
            for name in order:
                loader.load(talk[name])
        except VerifyError as error:
            assert error.rejection.status == "BAD_ASSUMPTION"
        assert (len(loader.classes) == 3) == (version == "constant"), order


def test_scl2_loads_c_and_scl1_loads_d_then_a(talk, tree):
    scl1, scl2, scl3 = tree
    scl2.load(talk["C"])
    scl1.load(talk["D"])
    assert (result_of_foo(scl1.temp), result_of_foo(scl2.temp)) == ({FROM_X}, {FROM_Y})

    assert rejection(scl1, talk["second"]) == "BAD_ASSUMPTION"  # by Scl1's Temp
    assert rejection(scl1, talk["first"]) == "BAD_ASSUMPTION"  # by Scl2's
    scl1.load(talk["constant"])
    assert [each.classes for each in tree] == [["talk.D", "talk.A"], ["talk.C"], []]
    assert [FOO in each.certified for each in tree] == [True, False, False]
    assert not (scl1.temp or scl2.temp or scl3.temp or scl3.certified) and scl1.complete


def test_a_look_up_goes_to_the_parent(talk, tree):
    scl1, scl2, scl3 = tree
    scl1.load(talk["first"])
    assert rejection(scl2, talk["C"]) == "BAD_ASSUMPTION"
    scl3.load(talk["D"])
    assert not scl3.temp and scl3.complete


def test_a_siblings_class_is_out_of_sight(talk, tree):
    _, scl2, scl3 = tree
    scl2.load(talk["C"])
    scl3.load(talk["first"])
    assert result_of_foo(scl2.temp) == {FROM_Y} and not scl2.complete
    scl2.load(talk["second"])
    assert [result_of_foo(each.certified) for each in (scl2, scl3)] == [{FROM_Y}, {FROM_X}]
    assert scl2.complete


def test_a_childs_class_does_not_answer_its_parents_assumption(talk, tree):
    scl1, scl2, _ = tree
    scl1.load(talk["D"])
    scl2.load(talk["constant"])
    assert FOO in scl1.temp and not scl1.complete


@pytest.mark.parametrize(("first", "second"), [(0, 0), *permutations(range(3), 2)])
def test_a_name_is_defined_once_in_a_line_of_descent(talk, first, second):
    line = [SafeClassLoader()]
    line.append(SafeClassLoader(line[0]))
    line.append(SafeClassLoader(line[1]))
    line[first].load(talk["constant"])
    assert rejection(line[second], talk["constant"]) == "DUPLICATE"
