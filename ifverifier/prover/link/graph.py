"""The call graph. A call leads to a `Link`, and a link to each method that the call may run.

Nothing here has a signature: each analysis keeps its own for every `Provider`.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ifverifier.certificate.format import Mode
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.types import OBJECT_TYPE, STRING_TYPE, MethodType
from ifverifier.prover.link.claims import Claim


@dataclass(eq=False)
class Provider:
    """Anything that has a signature. A bare one is an abstract method, which does nothing."""

    member: Member | None = None
    callbacks: int = 0
    """One bit for each group of overrides that it calls back, as `HashMap.put` calls `equals`."""


class Contract(Provider):
    """A method of the platform. One with no contract of its own has that of the outside world."""


class Native(Provider):
    """A method of the program whose code is not bytecode."""


class Unwritten(Provider):
    """Stands for an implementation that may be loaded later."""


@dataclass(eq=False, kw_only=True)
class Published(Provider):
    """Code of a library that is proved already. Its certificate has the signature."""

    library: Class
    where: int | Claim
    """A method's position in the class, or what the class claims of a lambda's target."""


class Wrapping(NamedTuple):
    """How a lambda calls its target."""

    captured: int
    constructs: bool
    dispatches: bool
    """The target is chosen by the class of its receiver."""
    initialises: bool
    """Calling it may run a class initialiser that is not inert."""


class Implementation(NamedTuple):
    """One thing that a call may run."""

    provider: Provider
    domain: str | None = None
    """That the provider's code runs in."""
    released: bool = False
    wrapping: Wrapping | None = None
    """Set if it is a lambda, whose target is the provider."""


@dataclass(eq=False)
class Link(Provider):
    """All that a call may run. Its signature covers each implementation's, and is what the calling
    class assumes. `Unknown` apart, either `resolved` or `group` is set."""

    name: str = ""
    """For people."""
    type: MethodType = field(default=MethodType((OBJECT_TYPE,), STRING_TYPE))
    """Without a method, that of any call: objects go in, and text may come out."""
    mode: Mode = Mode.VIRTUAL
    is_static: bool = False
    named: Class | None = field(default=None, repr=False)
    """The class that the call names."""
    resolved: Member | None = field(default=None, repr=False)
    """The method that the name resolves to, before any override."""
    group: int | None = None
    """Set if it stands for the overrides that the platform calls back."""
    domain: str | None = None
    """Of the caller."""
    released: bool = False
    roles: int = 0
    """Whether any implementation is a source or a sink."""
    withdraws: bool = False
    """It is a source in place of a built-in release, so whether it fails is secret too."""
    fills_this: bool = False
    """It is a source, and the program's own code, which may put the secret in its object."""
    implementations: list[Implementation] = field(default_factory=list, repr=False)
    origins: dict[Implementation, Class] = field(default_factory=dict, repr=False)
    """For each implementation, a class that declares it, inherits it or makes a lambda of it."""

    @property
    def releases_its_input(self) -> bool:
        """Rule [key-material]. The release of a setter or a copy is about the very bytes that it
        reads. That of a helper is about its output, and not about a key that it sets on the way."""
        return bool(self.released and self.resolved and self.resolved.contract)

    def copy(self) -> Link:
        """One with a signature of its own. The linker must be closed."""
        return replace(self)


class Unknown(Link):
    """A call site whose bootstrap method is not understood. It may do what reflection can."""
