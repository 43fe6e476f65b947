"""What the machine, a run of one method and a call of the platform ask of each other."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol

from ifverifier.program.hierarchy import Class
from ifverifier.prover.channels.paths.heap import Made, Thing, Value
from ifverifier.prover.channels.paths.shared import Budget, Shared
from ifverifier.prover.channels.paths.state import Frame, Memory, Outcome, Watch
from ifverifier.prover.channels.paths.summary import Request, Summary
from ifverifier.prover.link.body import Body


class Engine(Protocol):
    shared: Shared
    budget: Budget
    watch: Watch

    @property
    def tracked(self) -> Mapping[int, int]:
        """The position of each tracked cell in a world."""

    def call(self, request: Request, released: bool) -> tuple[Summary, list[Outcome]]: ...

    def counted(self, outcomes: list[Outcome], writes: int, shown: int = 1) -> list[Outcome]: ...


class Caller(Protocol):
    shared: Shared
    request: Request
    memory: Memory

    def allocate(self, offset: int, made: Made, cls: Class | None) -> Thing: ...

    def enter(
        self, offset: int, callee: Body, arguments: list[Value], frame: Frame, released: bool
    ) -> list[Outcome]: ...
