"""Signatures form a lattice too, which is what lets Temp keep a meet."""

from hypothesis import given
from hypothesis import strategies as st

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Kind
from ifverifier.analyses.flow.signature import OPEN, Signature

NODES = range(nodes.STATIC, nodes.value_node(2))
values = st.dictionaries(st.sampled_from(NODES), st.sampled_from(Kind), max_size=4).map(
    lambda kinds: sum(nodes.with_kind(*each) for each in kinds.items())
)
rows = st.dictionaries(st.sampled_from([nodes.FAULT, nodes.EX, nodes.R, *NODES]), values)
signatures = st.builds(Signature.of, rows, st.sampled_from([0, OPEN]))


@given(signatures, signatures, signatures)
def test_the_lattice_laws(a, b, c):
    for operation in (Signature.join, Signature.meet):
        assert operation(a, a) == a
        assert operation(a, b) == operation(b, a)
        assert operation(operation(a, b), c) == operation(a, operation(b, c))
    assert a.join(a.meet(b)) == a == a.meet(a.join(b))
    assert a.join(Signature()) == a and a.meet(Signature()) == Signature()


def test_a_row_with_no_source_is_above_no_row():
    writes = Signature.of({nodes.STATIC: 0})
    assert writes.join(Signature()) == writes != writes.meet(Signature())
