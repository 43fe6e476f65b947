"""Which cells of a secret array a policy leaves public."""

from collections.abc import Iterable, Iterator, Sequence

from ifverifier.errors import InputError
from ifverifier.policy.statements import MAX_CELLS, Name

Spans = tuple[tuple[int, int], ...]
"""Each a first cell and an end, in order and apart."""


def public_cells(secret: Sequence[Name | None], public: Sequence[Name]) -> Spans:
    """From all that is said of one field. None is an annotation, or any other word on all of it."""
    hidden = [each for each in secret if each and each.cells]
    for shown in public:
        for other in hidden:
            assert shown.cells and other.cells
            if shown.cells[0] < other.cells[1] and other.cells[0] < shown.cells[1]:
                raise InputError(f"{shown.where}: {shown} is public here, but {other} is secret")
    spans = [each.cells for each in public if each.cells]
    if hidden and len(hidden) == len(secret):
        ends = [0, *(end for each in _merged(e.cells for e in hidden if e.cells) for end in each)]
        spans += zip(ends[::2], [*ends[1::2], MAX_CELLS], strict=True)
    return tuple(_merged(each for each in spans if each[0] < each[1]))


def _merged(spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    first, end = 0, -1
    for low, high in sorted(spans):
        if low > end:
            yield from [(first, end)] * (end >= 0)
            first = low
        end = max(end, high)
    yield from [(first, end)] * (end >= 0)


def spelt(spans: Spans) -> str:
    return ", ".join(f"{first}..{end - 1}" for first, end in spans)
