"""What linking needs to know of a library's certificate. The signatures are each analysis's own."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ifverifier.certificate.format import Mode


class Claim(NamedTuple):
    """That a class assumes something of the methods that one of its symbols may run."""

    symbol: int
    mode: Mode
    released: bool
    """Of a lambda, which cannot be released, it says that it is an entry."""
    is_contract: bool
    """It assumes no more than the contract of the method that is named."""
    callbacks: int
    caller: tuple[int, bool] | None = None
    """Set if one method differs from its class: its position, and whether the call is special."""
    offset: int | None = None
    """Set if it is about just one of that method's calls. `symbol` is then 0 until it is linked."""


class MethodClaims(NamedTuple):
    roles: int
    has_effects: bool
    """An abstract method has them if it publishes what its implementations do."""
    callbacks: int


class Claims(NamedTuple):
    domain: str | None
    all_public: bool
    methods: Sequence[MethodClaims]
    secret_fields: Collection[int]
    """By position."""
    inert: Collection[int]
    """The symbols of the classes whose initialisers it takes to be inert."""
    assumptions: Sequence[Claim]
    groups: Sequence[int]
    """The groups of callbacks that it assumes something of."""
