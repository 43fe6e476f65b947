"""What the checker decided, in words. Names here are Java's, with dots."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace

from ifverifier.containers.classfile import ClassFile, JvmClass, Tag, java_name
from ifverifier.images.reasons import REASONS, Reason
from ifverifier.images.statuses import Status
from ifverifier.loader import dictionary
from ifverifier.loader.chains import Chain
from ifverifier.loader.checker import Outcome
from ifverifier.loader.floor import Floor
from ifverifier.loader.order import supertypes
from ifverifier.platform import platform

STATUSES = {
    Status.PENDING: "an assumption waits for a class that is not loaded",
    Status.BAD_CLASS: "it is not a well-formed class file",
    Status.UNSUPPORTED: "it has a class version or an instruction that the checker has no rule for",
    Status.NO_CERTIFICATE: "it has no certificate",
    Status.BAD_CERTIFICATE: "its certificate is malformed, or does not belong to this code",
    Status.BAD_VERSION: "its certificate is not of the format that this checker reads",
    Status.NO_FRAME: "the proof gives no state for a jump target or a handler",
    Status.BAD_FRAME: "the code does something that the proof's state omits",
    Status.BAD_REGION: "the proof ends the influence of a branch too early",
    Status.BAD_PLACEMENT: "the proof places an object in a node that cannot hold it",
    Status.BAD_SIGNATURE: "the code does something that its signature or proof omits",
    Status.NO_ASSUMPTION: "the certificate does not say what it assumes of a callee",
    Status.DUPLICATE: "its name is taken",
    Status.BAD_ACCESS_PROOF: "its proof of the access rules does not hold",
    Status.BAD_RANGE_PROOF: "its proof of ranges and bounds does not hold",
    Status.UNGUARDED: "it may break an access rule; `ifverifier prove` shows how",
    Status.NO_SUPERTYPE: "a supertype is not loaded",
    Status.BAD_ASSUMPTION: "a method does something that a caller's proof does not allow for",
    Status.BAD_LABEL: "a field's label is not the one that another class's proof assumes",
    Status.NOT_LOADED: "a package is not loaded",
    Status.IN_USE: "another package imports it",
    Status.LEAK: "an entry lets a secret reach a public place",
    Status.WEAK_POLICY: "it was proved under a weaker policy than the one in force",
    Status.NOT_SHARED: "a secret reaches an applet or an instance that may not have it",
    Status.TOO_MANY_NODES: "a method has more nodes than this target allows",
    Status.TOO_MANY_SLOTS: "a method has more locals and stack slots than this target allows",
    Status.TOO_MANY_HANDLERS: "a method has more exception handlers than this target allows",
    Status.TOO_MANY_REGIONS: "branches nest more deeply than this target allows",
    Status.TOO_MANY_SUPERTYPES: "it has more supertypes than this target allows",
    Status.TOO_MANY_VALUES: "a method has more values in flight than this target allows",
    Status.TOO_MANY_STEPS: "its handlers, frames and values would take too long to check",
    Status.FULL: "the target's storage is full",
    Status.WRITE_FAILED: "the target's storage could not be written",
    Status.BAD_STORE: "the dictionaries are damaged, or were made for other contracts",
    Status.BAD_CONTRACTS: "the contracts' image was made for another version of the checker",
}
AN_ENTRY = "an entry: until one is loaded every public method is one, and then a secret leaks"
"""What a store waits for, if its verdict is LEAK."""
_ADVICE = {
    Status.NO_CERTIFICATE: "`ifverifier prove -o` writes one",
    Status.LEAK: "`ifverifier prove` shows how",
}
_SAID_BY_STATUS = {
    "PENDING", "NO_CERTIFICATE", "FORMAT", "NOT_COVERED", "ENTRY_LEAKS", "NOT_A_READER", "WRITE",
}  # fmt: skip
"""The reasons that tell a user no more than their status does."""
_ABOUT_A_CLASS = {"NOT_INERT", "CLASS_CLAIM"}
"""After any other reason, a class in the place is only the last that the checker looked up."""


@dataclass(frozen=True)
class Rejection:
    class_name: str | None
    """None if the fault lies in the classes together."""
    status: str
    """The checker's `ifv_status` without its prefix, or `IN_USE` for a refused unloading."""
    reason: str
    method: str | None = None
    descriptor: str | None = None
    file: str | None = None
    line: int | None = None
    offset: int | None = None
    """In the method's bytecode."""

    def __str__(self) -> str:
        name = ".".join(filter(None, (self.class_name, self.method))) or "the classes together"
        if self.line is not None:
            name += f" ({self.file}:{self.line})" if self.file else f" (line {self.line})"
        elif self.offset is not None:
            name += f" (bytecode {self.offset})"
        return f"{name}: {self.reason}"


@dataclass(frozen=True)
class MissingService:
    """A Shareable interface that classes call, and that none implements."""

    service: str
    users: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.service}: no applet provides this service; used by {', '.join(self.users)}"


@dataclass(frozen=True)
class Service:
    """A Shareable interface, and the classes that implement it."""

    service: str
    providers: tuple[str, ...]
    """The checker accepted these, so they keep to all that the interface publishes."""
    rejected: tuple[str, ...] = ()

    def __str__(self) -> str:
        fit = f"provided by {', '.join(self.providers)}" if self.providers else "no provider fits"
        return f"{self.service}: {fit}" + f"; not by {', '.join(self.rejected)}" * bool(
            self.rejected
        )


@dataclass
class Verdict:
    target: str
    accepted: list[str] = field(default_factory=list)
    """The inputs that the checker accepted, in the order of loading."""
    rejections: list[Rejection] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)
    """The assumptions that wait for a class."""
    services: list[Service] = field(default_factory=list)
    missing_services: list[MissingService] = field(default_factory=list)
    chains: list[Chain] = field(default_factory=list)
    """How a secret could get out, if a class was rejected over sharing."""
    complete: bool = False
    """Whether the checker says that the promise holds, so that its classes may run."""
    usage: dict[str, int] = field(default_factory=dict)
    """What a device used: `peak_ram`, `flash` and more."""
    floor: Floor = field(default_factory=Floor)
    """What the checker held every class to."""
    proved_again: list[str] = field(default_factory=list)
    """The classes that had certificate format 1, and were given a new one in memory."""

    @property
    def ok(self) -> bool:
        return self.complete and not self.rejections and not self.missing_services


@dataclass
class StoreVerdict(Verdict):
    already_loaded: list[str] = field(default_factory=list)
    """The inputs that the store held, byte for byte."""
    unloaded: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    """The classes that stay, and that the change would break."""
    set_aside: list[Rejection] = field(default_factory=list)
    """The classes that an earlier release stored, and that this one rejects. They are kept."""
    written: bool = False

    @property
    def ok(self) -> bool:
        return not self.rejections


def described(status: Status, reason: int, headline: str = "") -> str:
    """`headline` takes the place of the status's words."""
    headline = headline or STATUSES[status]
    exact = REASONS.get((status, reason), Reason("", ""))
    says_more = exact.words and exact.name not in _SAID_BY_STATUS
    return f"{headline}: {exact.words}" if says_more else headline


def rejection(
    outcome: Outcome, image: bytes, cls: ClassFile | None = None, loaded: Container[str] = ()
) -> Rejection:
    """Explains an outcome from the store's image just after it, and the names loaded by then."""
    exact = REASONS.get((outcome.status, outcome.reason), Reason("", ""))
    details = _details(outcome, exact, cls, loaded) if cls else []
    if outcome.record and image:
        details.append(dictionary.read(image).explain(outcome.record))
    reason = in_words(outcome, details)
    return located(outcome, reason, cls) if cls else Rejection(None, outcome.status.name, reason)


def in_words(outcome: Outcome, details: Iterable[str], headline: str = "") -> str:
    reason = described(outcome.status, outcome.reason, headline)
    if said := "; ".join(filter(None, details)):
        reason += f" ({said})"
    if advice := _ADVICE.get(outcome.status):
        reason += f"; {advice}"
    return reason


def located(outcome: Outcome, reason: str, cls: ClassFile) -> Rejection:
    """The outcome's method is a position in this class."""
    name, file = java_name(cls.name), cls.source_file
    if outcome.method is None or outcome.method >= len(cls.methods):
        return Rejection(name, outcome.status.name, reason, file=file)
    method, offset = cls.methods[outcome.method], outcome.offset
    line = method.code.line_at(offset or 0) if method.code else None
    return Rejection(
        name, outcome.status.name, reason, method.name, method.descriptor, file, line, offset
    )


def advised(rejected: Rejection, floor: Floor) -> Rejection:
    """With what to do, if the cause is only that the checker was given no policy."""
    if rejected.status != Status.WEAK_POLICY.name or floor.origin != "default":
        return rejected
    advice = "the default floor is in force, so give `-p` the policy that it was proved under"
    return replace(rejected, reason=f"{rejected.reason}; {advice}")


def _details(outcome: Outcome, exact: Reason, cls: ClassFile, loaded: Container[str]) -> list[str]:
    if outcome.status is Status.NO_SUPERTYPE:
        absent = (name for name in supertypes(cls) if name not in loaded)
        return [java_name(name) for name in absent if not platform().is_platform(name)]
    if (
        not isinstance(cls, JvmClass)
        or outcome.constant is None
        or outcome.constant >= len(cls.pool)
    ):
        return []
    tag = cls.pool.tag(outcome.constant)
    if tag in (Tag.FIELD, Tag.METHOD, Tag.INTERFACE_METHOD):
        member = cls.pool.member(outcome.constant)
        return [f"it uses {java_name(member.owner)}.{member.name}"]
    if tag == Tag.CLASS and exact.name in _ABOUT_A_CLASS:
        return [f"it uses {java_name(cls.pool.class_name(outcome.constant))}"]
    return []
