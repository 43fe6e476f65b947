import networkx
from hypothesis import given
from hypothesis import strategies as st

from ifverifier.program.control import EXIT, post_dominators

BLOCKS = 9
graphs = st.fixed_dictionaries(
    {block: st.lists(st.integers(EXIT, BLOCKS - 1), max_size=3) for block in range(BLOCKS)}
)


@given(graphs, st.lists(st.booleans(), min_size=BLOCKS, max_size=BLOCKS))
def test_post_dominators_agree_with_networkx(successors, leaves):
    # Every block gets a way out, through the exit or through the next block.
    for block, following in successors.items():
        following.append(EXIT if leaves[block] or block == BLOCKS - 1 else block + 1)
    expected = networkx.immediate_dominators(networkx.DiGraph(successors).reverse(), EXIT)
    nearest, rank = post_dominators(successors)
    assert nearest == {block: expected[block] for block in successors}
    assert all(rank[nearest[block]] > rank[block] for block in successors)


def test_a_branch_in_an_endless_loop_ends_inside_it():
    nearest, _ = post_dominators({0: [1, 2], 1: [3], 2: [3], 3: [0]})
    assert nearest[0] == 3
