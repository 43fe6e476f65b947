"""What the model card holds, and what it notes of one command."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ifverifier.program.hierarchy import Class
from ifverifier.prover.channels.paths.heap import Way


class Unsupported(Exception):
    """The model cannot say what a card would do, so the command goes into no scenario."""


class Instance(NamedTuple):
    """An object or an array."""

    number: int
    cls: Class | None = None
    way: Way = ()
    """To the instruction that made it."""
    detail: Any = None
    """An AID's bytes, the reason of the runtime's exception, or when an array is cleared."""

    def __hash__(self) -> int:
        return self.number


STATICS, BUFFER, APDU = Instance(0), Instance(1), Instance(2)
FIRST_NUMBER = 3
ELEMENTS, PIN, SELECTED, COUNT = "elements", "pin", "selected", "count"

State = dict[tuple[Instance, Hashable], Any]
"""By object, and by a field's key or one of the names above. What is missing is zero or null."""


class Thrown(Exception):
    def __init__(self, exception: Instance) -> None:
        self.exception = exception


class Pin(NamedTuple):
    limit: int
    size: int
    tries: int
    value: bytes | None = None
    is_validated: bool = False


class Input(int):
    """A number that was worked out from some bytes of the command."""

    at: int
    width: int
    trace: Trace

    @staticmethod
    def of(number: int, at: int, width: int, trace: Trace) -> Input:
        made = Input(number)
        made.at, made.width, made.trace = at, width, trace
        return made


class Hint(NamedTuple):
    """Bytes that might take a command another way."""

    at: int
    data: bytes
    pin: Instance | None = None
    """Set if only a terminal that has this PIN knows them."""


class Comparison(NamedTuple):
    at: int
    width: int
    other: int


class Use(NamedTuple):
    release: Hashable
    """A method, a field's key, or a PIN."""
    chosen: tuple[str, ...] = ()
    """The parameters that come from the command."""
    may_tell: bool = True
    """If not, the command had read no secret field by the end of the call."""


@dataclass(eq=False)
class Trace:
    path: set[Hashable] = field(default_factory=set)
    hints: dict[Hint, None] = field(default_factory=dict)
    stored: set[int] = field(default_factory=set)
    """The bytes of the command that are kept, or that pick an element."""
    uses: list[Use] = field(default_factory=list)
    compared: list[Comparison] = field(default_factory=list)
    """Inside a release."""
    right: set[Instance] = field(default_factory=set)
    replaced: set[Instance] = field(default_factory=set)
    """These two are of PINs."""
    has_read_secret: bool = False
    calls: dict[tuple[str, str, str], None] = field(default_factory=dict)

    def owns(self, value: object) -> bool:
        return type(value) is Input and value.trace is self
