"""A load file counts a method's parameters in words, so an int is two of them."""

from itertools import accumulate

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.signature import ELEMENTS, FOLDED, KEY, Signature


def by_words(signature: Signature, sizes: list[int]) -> Signature:
    """A contract, for parameters of so many words each. What depends on an int depends on both."""
    if signature.flags & FOLDED or all(size == 1 for size in sizes):
        return signature
    starts = [0, *accumulate(sizes)]

    def on_word(last: bool) -> Signature:
        def name(node: int) -> int:
            if node < nodes.FIRST_PARAMETER:
                return node
            parameter, part = divmod(node - nodes.FIRST_PARAMETER, 3)
            return nodes.value_node(starts[parameter + last] - last) + part

        return signature.with_nodes(name)

    guarded = signature.guard & ~(KEY | ELEMENTS)  # It counts the parameters from 1.
    guard = signature.guard - guarded + starts[guarded]
    return on_word(False).join(on_word(True))._replace(guard=guard)
