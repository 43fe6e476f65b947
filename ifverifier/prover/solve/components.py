"""Finds the recursions in a graph."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def components(
    roots: Iterable[_Node], needs: Callable[[_Node], Iterable[_Node]]
) -> Iterator[list[_Node]]:
    """Tarjan's strongly connected components, each after those that it needs."""
    number: dict[_Node, int] = {}
    low: dict[_Node, int] = {}
    finished: list[_Node] = []
    for root in roots:
        if root in number:
            continue
        number[root] = low[root] = len(number)
        path = [(root, iter(needs(root)), len(finished))]
        while path:
            node, rest, start = path[-1]
            for needed in rest:
                if needed not in number:
                    number[needed] = low[needed] = len(number)
                    path.append((needed, iter(needs(needed)), len(finished)))
                    break
                if needed in low:
                    low[node] = min(low[node], low[needed])
            else:
                path.pop()
                finished.append(node)
                if path and low[node] < number[node]:
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
                    continue
                component = finished[start:]
                del finished[start:]
                for each in component:
                    del low[each]
                yield component
