"""What the prover tells its user. Names here are Java's, with dots."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from ifverifier.analyses.flow.lattice import Level


@dataclass(frozen=True)
class Place:
    class_name: str
    method: str
    descriptor: str
    file: str | None
    """The source file under its package's folders, such as `com/acme/Wallet.java`."""
    line: int | None
    offset: int
    """In the method's bytecode."""


@dataclass(frozen=True)
class Step:
    place: Place
    text: str


@dataclass(frozen=True)
class Remedy:
    text: str
    statement: str | None = None
    """The policy statements that would do it, one a line. They have been tried."""
    left: int | None = None
    """How many leaks were left when they were."""


def all_of(conditions: Sequence[str]) -> str:
    """Joined by `and`, with brackets where one has parts of its own."""
    if len(conditions) == 1:
        return conditions[0]
    return " and ".join(f"({c})" if " or " in c or " until " in c else c for c in conditions)


@dataclass(frozen=True)
class AccessRule:
    text: str
    """With brackets where `or` and `and` meet."""
    file: str | None = None
    line: int | None = None
    conditions: tuple[str, ...] = ()
    """What it demands, with its guards spelt out."""

    @property
    def is_never(self) -> bool:
        return self.text.startswith("never ")


LeakKind = Literal["reference", "value", "implicit"]
SightKind = Literal["sent", "read", "called", "returns", "fails", "lost", "late"]


@dataclass(frozen=True)
class Sight:
    """The send, read or exit that sees the part of a buffer in which a secret was put."""

    kind: SightKind
    place: Place
    first: int | None
    last: int | None
    """The indexes that the secret lies within, as far as they are known."""
    text: str
    """All of it in a sentence, with the call that put it there."""


@dataclass(frozen=True)
class Finding:
    """A place where a secret first crosses into a public place, or where an access rule breaks."""

    kind: LeakKind | Literal["access"]
    """Each has a row in `report/kinds.py`."""
    place: Place
    secret: str
    """The field or method that the secret comes from. For `access`, the missing condition."""
    target: str
    """The public place, or the operation, in words that hold no line number."""
    entry: str
    trace: tuple[Step, ...]
    """From the entry, call by call, to the operation; or to the secret, and on with it to the
    public place."""
    consequences: tuple[Step, ...] = ()
    """What follows from this crossing, and would go away with it. For `access`, other ways in."""
    remedies: tuple[Remedy, ...] = ()
    commands: tuple[str, ...] = ()
    """Those that reach the place, such as `INS 2A` or `install`."""

    # These are for `access` only.
    rule: AccessRule | None = None
    """None if the rule came in a library's certificate, which does not keep its text."""
    cause: str = ""
    """Set if there is more to say than that a condition is missing."""

    # These are for leaks only.
    lead_in: int = 0
    """So many steps of the trace are only the calls that lead to the secret."""
    alike: tuple["Finding", ...] = ()
    """The other places where the same secret is copied to the same field, or the same value is
    tested, or that one wipe or label would settle. Each is among the consequences too."""
    sight: Sight | None = None

    @property
    def is_leak(self) -> bool:
        return self.kind in get_args(LeakKind)

    def beside(self, others: int) -> "Finding":
        """With so many more leaks left by each remedy, which its trial did not count."""
        left = (e if e.left is None else replace(e, left=e.left + others) for e in self.remedies)
        return replace(self, remedies=tuple(left))

    @property
    def lack(self) -> str:
        """For `access`: what is wrong there, in words that can follow the operation."""
        lack = f" without {self.secret}" if self.secret else ""
        if self.secret and self.rule and self.rule.is_never:
            lack = f" after {self.secret.removeprefix('start until ')}"
        return f"{lack}: {self.cause}" if self.cause else lack


@dataclass(frozen=True)
class Refusal:
    """Code that cannot be analysed."""

    class_name: str
    method: str | None
    reason: str


@dataclass(frozen=True)
class Secret:
    name: str
    origin: Literal["policy", "inferred", "source", "platform", "material"]


@dataclass(frozen=True)
class Released:
    method: str
    within: str | None
    reason: str
    built_in: bool = False
    at: int | None = None
    sites: tuple[Place, ...] = ()
    """The calls, or the reads, at which it holds."""
    secrets: tuple[str, ...] | None = None
    """Those that go through it. None if it is built in, or its code was not analysed here."""
    of: str | None = None
    """The arrays, or the slices of them, to which it is limited."""
    through: str | None = None
    """The only calls by which what it releases may leave."""


@dataclass(frozen=True, order=True)
class Sensitive:
    """An operation that an applet usually guards. `AccessRow` explains the parts."""

    operation: str
    objects: tuple[str, ...]
    after: tuple[str, ...]


@dataclass(frozen=True)
class Command:
    """What some commands of an applet may reach."""

    entry: str
    commands: tuple[str, ...]
    """Such as `INS 2A` or `install`. What `every command` reaches is not repeated for each."""
    handlers: tuple[str, ...]
    secrets: tuple[str, ...]
    """The fields that it uses, and that are secret or hold a key or a PIN."""
    releases: tuple[Released, ...]
    operations: tuple[Sensitive, ...]
    findings: tuple[Finding, ...]


@dataclass
class Analysis:
    level: Level
    findings: list[Finding] = field(default_factory=list)
    """Explicit ones first."""
    refusals: list[Refusal] = field(default_factory=list)
    entries: list[str] = field(default_factory=list)
    secrets: list[Secret] = field(default_factory=list)
    releases: list[Released] = field(default_factory=list)
    unreached: list[str] = field(default_factory=list)
    """Methods that no entry reaches."""
    uncontracted: list[str] = field(default_factory=list)
    """Platform methods that have no contract, and so count as the outside world."""
    classes: dict[str, bytes] = field(default_factory=dict, repr=False)
    """The annotated classes by internal name; empty if anything was refused."""
    methods: int = 0
    class_iterations: int = 0
    """The most times that one method had to be solved."""
    bytecode_iterations: float = 0.0
    """Instructions interpreted for each instruction, in a method's last solution."""
    applets: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    """The fields that hold the platform's secret or private keys, which need no label."""
    pins: list[str] = field(default_factory=list)
    other_secrets: list[str] = field(default_factory=list)
    """In words, the secrets that no field's type or label shows."""
    keyed: list[str] = field(default_factory=list)
    """The labelled secrets that a key or a PIN is set from. Built-in releases then cover them."""
    exposed: list[str] = field(default_factory=list)
    """The unlabelled persistent arrays whose contents reach an output."""
    would_leak: list[str] = field(default_factory=list)
    """The public methods that no entry reaches, and that would leak if they were entries."""
    rules: list[AccessRule] = field(default_factory=list)
    """The policy's access rules, with the guards and flags that they use."""
    trusted: list[str] = field(default_factory=list)
    """The program's fields and methods that those rules use as tests, and take on trust."""
    commands: list[Command] = field(default_factory=list)
    """Only if they were asked for, and the program is an applet."""

    @property
    def ok(self) -> bool:
        return not self.findings and not self.refusals


@dataclass(frozen=True)
class AccessRow:
    """A sensitive operation that some commands reach."""

    entry: str
    commands: tuple[str, ...]
    """Such as `INS 2A`, `SELECT` or `install`."""
    handler: str | None
    """The method that `process` calls for them."""
    operation: str
    """In words, such as "signs"."""
    objects: tuple[str, ...]
    """The fields that the key or the PIN came from, as far as that is known."""
    after: tuple[str, ...]
    """The conditions that always hold there, as a policy writes them. Empty if it is unguarded."""
    calls: tuple[Step, ...]
    """Each with the name of the method that is called."""


@dataclass
class AccessTable:
    rows: list[AccessRow] = field(default_factory=list)
    pins: list[str] = field(default_factory=list)
    """Those whose tests were looked for."""
    trusted: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """The policy's access rules that are broken."""
    refusals: list[Refusal] = field(default_factory=list)
    """With any, there are no rows, since some might be missing."""

    @property
    def ok(self) -> bool:
        return not self.findings and not self.refusals
