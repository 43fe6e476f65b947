import networkx
from hypothesis import given
from hypothesis import strategies as st

from ifverifier.prover.solve.components import components

graphs = st.fixed_dictionaries({n: st.lists(st.integers(0, 11), max_size=3) for n in range(12)})


@given(graphs)
def test_components_agree_with_networkx_and_come_after_what_they_need(needs):
    found = list(components(needs, needs.get))
    expected = networkx.strongly_connected_components(networkx.DiGraph(needs))
    assert sorted(map(sorted, found)) == sorted(map(sorted, expected))
    position = {node: at for at, component in enumerate(found) for node in component}
    assert all(position[other] <= position[node] for node in needs for other in needs[node])
