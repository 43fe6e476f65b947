"""What `channels` finds."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ifverifier.prover.findings import Place, Refusal

Verdict = Literal["unbounded", "unknown", "bounded", "closed"]
VERDICTS: tuple[Verdict, ...] = ("unbounded", "unknown", "bounded", "closed")
"""The worst first."""


class Bounds(NamedTuple):
    """Each is an upper bound, or None if none is known."""

    bits_per_command: float | None = None
    uses: int | None = None
    total_bits: float | None = None


class Witness(NamedTuple):
    """What a scenario does."""

    uses: int
    commands: int
    """Without SELECT."""
    bits: float | None = None


class Install(NamedTuple):
    aid: bytes
    applet: str
    parameters: bytes
    """All that `install` is given."""


class Exchange(NamedTuple):
    """With no command, the card is reset."""

    applet: str
    command: bytes
    response: bytes
    is_select: bool = False
    note: str = ""
    calls: tuple[tuple[str, str, str], ...] = ()
    """Of services: the caller's package, the server's, and the method."""


class Symbol(NamedTuple):
    """One of the sender's choices, and the receiver's commands after it."""

    exchanges: tuple[Exchange, ...]
    heard: tuple[bytes, ...]
    """The receiver's responses, which tell it from the other choices."""
    next: int
    """The state of the strategy after it."""


@dataclass
class Scenario:
    installs: list[Install]
    exchanges: list[Exchange]
    witnessed: Witness
    setup: int = 0
    """So many of the exchanges lead to the strategy's first state."""
    strategy: list[list[Symbol]] = field(default_factory=list)
    """The sender's choices in each state."""


class Unblocker(NamedTuple):
    """A credential with which a PIN's counter can be refilled, while the PIN stays."""

    name: str
    guesses: int | None


@dataclass
class Channel:
    kind: Literal["release", "shared"]
    verdict: Verdict
    reason: str | None = None
    """Why the verdict is `unknown`."""
    commands: list[str] = field(default_factory=list)
    """Those that make a use; between applets, the receiver's."""
    at_most: Bounds = field(default_factory=Bounds)
    cycle: list[str] = field(default_factory=list)
    capacity: float | None = None
    """Bits a command, for as long as is wanted, that the scenario reaches."""
    scenario: Scenario | None = None

    release: str | None = None
    object: str | None = None
    places: list[Place] = field(default_factory=list)
    needs: list[list[str]] = field(default_factory=list)
    """The checks that must have succeeded: one of each list."""
    chosen: list[str] = field(default_factory=list)
    """The parameters that the terminal was seen to choose."""
    reveals: list[str] = field(default_factory=list)
    sort: Literal["declared", "pin", "padding", "built-in"] | None = None
    folded: str | None = None
    """What it is counted as, if it is listed only on request."""
    refills: list[Place] = field(default_factory=list)
    refilled_with: list[str] = field(default_factory=list)
    """The credentials that the cycle needs."""
    unblockers: list[Unblocker] = field(default_factory=list)

    sender: str | None = None
    receiver: str | None = None
    through: list[str] = field(default_factory=list)
    sent_by: list[str] = field(default_factory=list)

    def undecided(self, reason: str | None) -> None:
        """A doubt takes away every bound, but not a cycle."""
        if reason:
            self.at_most, self.capacity = Bounds(), None
            if self.verdict != "unbounded":
                self.verdict, self.reason = "unknown", reason


class Call(NamedTuple):
    """An applet's commands run a service of another."""

    caller: str
    server: str
    method: str


class Ruling(NamedTuple):
    rule: str
    where: str
    holds: bool
    why: str | None = None


@dataclass
class Channels:
    channels: list[Channel] = field(default_factory=list)
    applets: list[str] = field(default_factory=list)
    """Their packages."""
    calls: list[Call] = field(default_factory=list)
    rules: list[Ruling] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)
    reason: str | None = None
    """Why no bound can be given at all. Channels may then be missing."""

    @property
    def ok(self) -> bool:
        return all(each.holds for each in self.rules)
