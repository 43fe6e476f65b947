"""As much of the card's API as a scenario needs. It makes keys and ciphers, but cannot use them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.names import CONSTRUCTOR, java_name, package_of
from ifverifier.prover.channels.model.interpreter import Interpreter
from ifverifier.prover.channels.model.values import (
    APDU,
    BUFFER,
    COUNT,
    ELEMENTS,
    PIN,
    Hint,
    Input,
    Instance,
    Pin,
    State,
    Unsupported,
    Use,
)
from ifverifier.prover.channels.paths.platform import SERVICE_GETTER
from ifverifier.prover.channels.paths.shared import Shared
from ifverifier.prover.commands.dispatch import is_process
from ifverifier.prover.commands.naming import short_name
from ifverifier.prover.commands.values import signed
from ifverifier.prover.link.body import Body

BUFFER_LENGTH = 260
OFFSET_LC, OFFSET_DATA = 4, 5
REASON = "reason"
_STEERED = 64
"""So many bytes of data are followed, also past the end of those that were sent."""
_FRAMEWORK = "javacard/framework/"
_ILLEGAL = 1


class Unassigned(Exception):
    """The program names an AID, which one of these applets may have to have."""

    def __init__(self, aid: bytes, applets: list[Body]) -> None:
        self.aid, self.applets = aid, applets


@dataclass
class Registry:
    """An applet is known by its `install` method."""

    given: Mapping[bytes, Body | None]
    """The AIDs that the program names, and who has each."""
    aids: dict[Body, bytes] = field(default_factory=dict)
    applets: dict[Body, Instance] = field(default_factory=dict)

    def ask(self, aid: bytes, applets: list[Body]) -> None:
        free = [each for each in applets if each not in self.given.values()]
        if free and aid not in self.given and 5 <= len(aid) <= 16:
            raise Unassigned(aid, free)


class Runtime(Interpreter):
    """For one call from the card's runtime."""

    def __init__(self, shared: Shared, state: State, registry: Registry, owner: Body) -> None:
        super().__init__(shared, state)
        self.registry, self._contexts = registry, [owner]
        self.data, self.is_selecting = b"", False
        self.sent: list[int] | None = None
        """None until the applet asks to send."""
        self._is_received = False
        self._saved: State | None = None

    def begin(self, command: bytes) -> None:
        self.data = command[OFFSET_DATA:]
        self.state[BUFFER, ELEMENTS] = (0,) * BUFFER_LENGTH
        self._arrive(0, command[:OFFSET_DATA].ljust(OFFSET_DATA, b"\0"))

    def _arrive(self, start: int, data: bytes) -> None:
        inputs = (Input.of(signed(e, 8), at, 1, self.trace) for at, e in enumerate(data, start))
        self.put_elements(BUFFER, start, tuple(inputs))

    def end(self) -> bool:
        """Whether a transaction was left open."""
        self.state.pop((BUFFER, ELEMENTS), None)
        is_open = self._saved is not None
        if is_open:
            self._transaction("abortTransaction")
        return is_open

    def method(self, applet: Instance, name: str, arity: int) -> Body | None:
        for cls in applet.cls.chain() if applet.cls else ():
            for each in cls.methods.values():
                body = self.program.providers.get(each)
                is_meant = is_process(each) if name == "process" else each.name == name
                if is_meant and each.arity == arity and isinstance(body, Body):
                    return body
        return None

    def entering(self, caller: Body, callee: Body) -> Callable[[], None] | None:
        here, there = (_package(each.method.owner) for each in (self._contexts[-1], callee))
        servers = [each for each in self.registry.applets if _package(each.method.owner) == there]
        if here == there or not servers or callee not in self.program.entries.shared:
            return None
        self.trace.calls[here, there, short_name(callee.method)] = None
        self._contexts.append(servers[0])
        return lambda: self._contexts.__delitem__(-1)

    def platform(self, target: Member, arguments: list[Any]) -> Any:
        if target.contract is None or target.is_outside:
            raise Unsupported
        owner, name = target.owner.name.removeprefix(_FRAMEWORK), target.name
        if target.owner.flags & Is.THROWABLE:
            return self._exception(target, arguments)
        if owner in ("java/lang/Object", "Applet") and name == CONSTRUCTOR:
            return None
        if owner.startswith(("javacard/security/", "javacardx/crypto/")):
            return self._cryptography(target)
        handlers: dict[str, Callable[..., Any]] = {
            "Applet": self._applet,
            "APDU": self._apdu,
            "AID": self._aid,
            "JCSystem": self._system,
            "Util": self._util,
            "PIN": self._pin,
            "OwnerPIN": self._pin,
        }
        if owner not in handlers:
            raise Unsupported
        return handlers[owner](name, *arguments)

    def bytes_at(self, array: Any, start: int, length: int) -> bytes:
        return bytes(each & 0xFF for each in self.elements(array, start, length))

    def _error(self, name: str, reason: int = _ILLEGAL) -> Exception:
        return self.fault(f"{_FRAMEWORK}{name}Exception", reason)

    def _exception(self, target: Member, arguments: list[Any]) -> Any:
        if target.name == "throwIt":
            raise self.fault(target.owner.name, arguments[0])
        exception, *rest = arguments
        if target.name == "getReason":
            return self.reason(exception)
        if exception.number < 0 or target.name not in (CONSTRUCTOR, "setReason"):
            raise Unsupported
        self.state[exception, REASON] = rest[0] if rest else 0
        return None

    def reason(self, exception: Instance) -> Any:
        return self.state.get((exception, REASON), exception.detail or 0)

    def _cryptography(self, target: Member) -> Instance | None:
        made = target.type.result.class_name
        if made and target.name in ("getInstance", "buildKey"):
            return self.make(self.program.hierarchy.find(made))
        if target.name != "setKey":
            raise Unsupported
        return None

    def _applet(self, name: str, applet: Any = None, *rest: Any) -> Any:
        if name == "selectingApplet":
            return int(self.is_selecting)
        owner = self._contexts[0]
        if name != "register" or owner in self.registry.applets:
            raise Unsupported
        if rest and self.bytes_at(*rest) != self.registry.aids[owner]:
            raise Unsupported
        self.registry.applets[owner] = applet
        return None

    def _apdu(self, name: str, _: Any = None, *rest: Any) -> Any:
        length = Input.of(len(self.data), OFFSET_LC, 1, self.trace)
        match name:
            case "getBuffer" | "getCurrentAPDUBuffer":
                return BUFFER
            case "getCurrentAPDU":
                return APDU
            case "setIncomingAndReceive" if not self._is_received and self.sent is None:
                self._is_received = True
                self._arrive(OFFSET_DATA, self.data.ljust(_STEERED, b"\0"))
                return length
            case "getIncomingLength" if self._is_received:
                return length
            case "getOffsetCdata" if self._is_received:
                return OFFSET_DATA
            case "setOutgoing" if self.sent is None:
                self.sent = []
                return 256
            case "setOutgoingLength" if self.sent == [] and 0 <= rest[0] <= 255:
                return None
            case "setOutgoingAndSend" if self.sent is None and rest[1] <= 255:
                self.sent = [*self.bytes_at(BUFFER, *rest)]
                return None
            case "sendBytes" | "sendBytesLong" if self.sent is not None:
                self.sent += self.bytes_at(rest[0] if rest[2:] else BUFFER, rest[-2], rest[-1])
                return None
        raise Unsupported

    def _identifier(self, aid: bytes) -> Instance:
        return Instance(-2, self.program.hierarchy.find(_FRAMEWORK + "AID"), (), aid)

    def _aid(self, name: str, aid: Instance, *rest: Any) -> Any:
        if name == CONSTRUCTOR:
            self.state[aid, ELEMENTS] = self.elements(*rest)
            return None
        if name != "equals":
            raise Unsupported
        if len(rest) == 1 and rest[0] is None:
            return 0
        pair = self._spelt(aid), self._spelt(rest[0]) if len(rest) == 1 else self.bytes_at(*rest)
        for mine, other in (pair, pair[::-1]):
            holders = [each for each, held in self.registry.aids.items() if held == mine]
            if other not in self.registry.aids.values():
                self.registry.ask(other, holders)
        return int(pair[0] == pair[1])

    def _spelt(self, aid: Instance) -> bytes:
        if aid.detail is None and (aid, ELEMENTS) not in self.state:
            raise Unsupported
        return aid.detail or bytes(each & 0xFF for each in self.state[aid, ELEMENTS])

    def _holder(self, aid: bytes) -> Body | None:
        registry = self.registry
        holder = next((each for each in registry.applets if registry.aids[each] == aid), None)
        if aid not in registry.aids.values():
            registry.ask(aid, [each for each in registry.aids if each is not self._contexts[-1]])
        return holder

    def _system(self, name: str, *given: Any) -> Any:
        aids = self.registry.aids
        if name.startswith("makeTransient"):
            return self.make_array(given[0], None if "Object" in name else 0, given[1])
        if name.endswith("Transaction"):
            return self._transaction(name)
        match name:
            case "getTransactionDepth":
                return int(self._saved is not None)
            case "getAID":
                return self._identifier(aids[self._contexts[-1]])
            case "getPreviousContextAID":
                return self._identifier(aids[self._contexts[-2]]) if self._contexts[1:] else None
            case "lookupAID":
                holder = self._holder(self.bytes_at(*given))
                return holder and self._identifier(aids[holder])
            case "getAppletShareableInterfaceObject":
                return given[0] and self._service(self._holder(self._spelt(given[0])), given[1])
        raise Unsupported

    def _service(self, server: Body | None, parameter: int) -> Any:
        getter = server and self.method(self.registry.applets[server], SERVICE_GETTER, 3)
        if not (server and getter):
            return None
        client = self._identifier(self.registry.aids[self._contexts[-1]])
        self._contexts.append(server)
        try:
            return self.call(getter, [self.registry.applets[server], client, parameter])[0]
        finally:
            self._contexts.pop()

    def _transaction(self, name: str) -> None:
        saved = self._saved
        if (name == "beginTransaction") == (saved is not None):
            raise self._error("Transaction", 1 if saved else 2)
        self._saved = dict(self.state) if saved is None else None
        if saved is not None and name == "abortTransaction":
            for cell in [each for each in self.state if not _is_outside_transactions(each)]:
                self.state.pop(cell)
            self.state |= {key: e for key, e in saved.items() if not _is_outside_transactions(key)}

    def _util(self, name: str, *given: Any) -> Any:
        if name.endswith("NonAtomic") and self._saved is not None:
            raise Unsupported
        match name.removesuffix("NonAtomic"):
            case "arrayCopy":
                self.put_elements(given[2], given[3], self.elements(given[0], given[1], given[4]))
                return given[3] + given[4]
            case "arrayFill":
                self.elements(*given[:3])
                self.put_elements(given[0], given[1], (given[3],) * given[2])
                return given[1] + given[2]
            case "arrayCompare":
                first, second = (self.elements(given[at], given[at + 1], given[4]) for at in (0, 2))
                return (first > second) - (first < second)
            case "getShort" | "makeShort":
                high, low = given if name == "makeShort" else self.elements(given[0], given[1], 2)
                return self.derived(signed(high << 8 | low & 0xFF, 16), high, low)
            case "setShort":
                halves = (self.derived(signed(given[2] >> by, 8), given[2]) for by in (8, 0))
                self.put_elements(given[0], given[1], tuple(halves))
                return given[1] + 2
        raise Unsupported

    def _pin(self, name: str, owner: Instance, *given: Any) -> Any:
        if name == CONSTRUCTOR:
            if min(given) < 1:
                raise self._error("PIN")
            self.state[owner, PIN] = Pin(int(given[0]), int(given[1]), int(given[0]))
            return None
        pin: Pin = self.state[owner, PIN]
        result = None
        self.keep(given[2] if name == "update" else None)
        match name:
            case "isValidated":
                result = int(pin.is_validated)
            case "getTriesRemaining":
                result = pin.tries
            case "reset":
                pin = pin._replace(is_validated=False)
            case "resetAndUnblock":
                pin = pin._replace(is_validated=False, tries=pin.limit)
            case "update" if given[2] > pin.size:
                raise self._error("PIN")
            case "update":
                value = self.bytes_at(*given)
                if value != pin.value:
                    self.trace.replaced.add(owner)
                pin = pin._replace(value=value, tries=pin.limit)
            case "check" if pin.value:
                pin = self._check(owner, pin, *given)
                result = int(pin.is_validated)
            case _:
                raise Unsupported
        self.state[owner, PIN] = pin
        return result

    def _check(self, owner: Instance, pin: Pin, array: Any, start: int, length: int) -> Pin:
        assert pin.value is not None
        if (
            array is None
            or min(start, length) < 0
            or start + length > len(self.state[array, ELEMENTS])
        ):
            raise Unsupported
        if not pin.tries:
            return pin._replace(is_validated=False)
        first = self.elements(array, start, 1)[0]
        self.compare(length, len(pin.value))
        if self.trace.owns(first):
            self.trace.hints[Hint(first.at, pin.value, owner)] = None
        is_right = self.bytes_at(array, start, length) == pin.value
        self.trace.path.add((owner, is_right, length == len(pin.value)))
        if is_right:
            self.trace.right.add(owner)
        else:
            self.trace.uses.append(Use(owner))
        return pin._replace(is_validated=is_right, tries=pin.limit if is_right else pin.tries - 1)


def _is_outside_transactions(cell: tuple[Instance, object]) -> bool:
    thing, member = cell
    return member in (PIN, COUNT) or thing is BUFFER or (member == ELEMENTS and bool(thing.detail))


def _package(cls: Class) -> str:
    return java_name(package_of(cls.name)[:-1])
