"""Tells the user how far a long stage has come."""

from collections.abc import Callable, Collection, Iterator
from typing import Protocol, TypeVar, runtime_checkable

Progress = Callable[[int, int], None]
"""Is told how many things are done, and of how many. Each stage counts from the start."""

_Item = TypeVar("_Item")


@runtime_checkable
class Staged(Protocol):
    """A `Progress` that also wants each stage's name."""

    def stage(self, label: str) -> None: ...


def begin(progress: Progress | None, label: str) -> Progress | None:
    if isinstance(progress, Staged):
        progress.stage(label)
    return progress


def counted(items: Collection[_Item], progress: Progress | None, label: str) -> Iterator[_Item]:
    """A stage with one step for each item."""
    begin(progress, label)
    for done, item in enumerate(items, 1):
        yield item
        if progress:
            progress(done, len(items))
