"""PINs, MAC checks and secure channels: each says yes only to a terminal that has it."""

from collections.abc import Callable

from ifverifier.program.hierarchy import Member
from ifverifier.program.names import CONSTRUCTOR
from ifverifier.prover.channels.paths import numbers
from ifverifier.prover.channels.paths.calls import Call
from ifverifier.prover.channels.paths.heap import GLOBAL_PIN, SECURE_CHANNEL, Made, Part, Thing
from ifverifier.prover.channels.paths.numbers import BOOLEAN, ONE, ZERO, Numbers, exactly
from ifverifier.prover.channels.paths.state import FEW, Mark

_FRAMEWORK = "javacard/framework/"
_PINS = {
    _FRAMEWORK + each for each in ("PIN", "OwnerPIN", "OwnerPINx", "OwnerPINxWithPredecrement")
}
_CVM = "org/globalplatform/CVM"
_TRIES = Numbers(0, 0x7F)
CHECKS = ("check", "verify")
UPDATE = "update"
REFILLS = (
    "resetAndUnblock",
    "resetAndUnblockState",
    "setTriesRemaining",
    "setTryLimit",
    "setValidatedFlag",  # `reset` then refills the counter.
)


def is_of_pin(method: Member) -> bool:
    return method.owner.name in _PINS or method.owner.name == _CVM


def is_mac_check(method: Member) -> bool:
    return not is_of_pin(method) and bool(method.release) and method.name.startswith("verify")


def model_of(method: Member) -> Callable[[Call], None] | None:
    if is_of_pin(method):
        return _global_pin if method.owner.name == _CVM else _pin
    if is_mac_check(method):
        return _mac_check
    return _MODELS.get((method.owner.name.rpartition("/")[2], method.name))


def _has(call: Call, credential: Thing) -> bool:
    call.memory.note(call.frame, credential)
    bit = call.watch.credentials.get(credential)
    return bit is None or bool(call.frame.world.known & bit)


def _learn(call: Call, credential: Thing) -> None:
    world = call.frame.world
    call.frame.world = world._replace(known=world.known | call.watch.credentials.get(credential, 0))


def _is_guessed(call: Call, pin: Thing) -> bool:
    is_replaced = call.frame.world.marks & Mark.REPLACED
    return pin in call.watch.pin and not is_replaced and not call.caller.request.installs


def _refill(call: Call, pin: Thing) -> None:
    if _is_guessed(call, pin):
        sites = call.watch.refills
        mark = Mark.FIRST_REFILL << sites.index(call.site) if call.site in sites else 0
        call.frame.world = call.frame.world.refilled(mark)


def _may_be_kept(call: Call) -> bool:
    """Whether the bytes that are given may be a PIN that the card has kept, not the terminal's."""
    is_recalled = call.frame.world.marks & Mark.RECALLED
    return bool(is_recalled) or not call.things(1).isdisjoint(call.watch.kept)


def _check(call: Call, pin: Thing, wrong: Numbers, right: Numbers) -> None:
    call.memory.note(call.frame, Part.SECRET)
    arrays = call.span(1, call.number(2), call.number(3))
    call.read(arrays, call.number(2), call.number(3))
    call.memory.note_write(call.frame, call.state(pin))
    if _is_guessed(call, pin):
        call.frame.world = call.frame.world.used(2, FEW)
    call.returns(wrong)
    if _may_be_kept(call):
        _refill(call, pin)
        _learn(call, pin)
        call.returns(right)
    elif _has(call, pin) or (pin in call.watch.pin and not _is_guessed(call, pin)):
        _refill(call, pin)
        call.returns(right)


def _update(call: Call, pin: Thing) -> None:
    length = call.number(3)
    call.read(call.span(1, call.number(2), length), call.number(2), length)
    if length.high > call.setting(pin, Part.MODE).low:
        call.throws()
    call.memory.note_write(call.frame, call.state(pin))
    if call.caller.request.installs:
        return
    if _may_be_kept(call):
        _refill(call, pin)
    elif pin in call.watch.pin:
        call.frame.world = call.frame.world.marked(Mark.REPLACED)
    if call.watch.learns and pin not in call.watch.pin:
        _learn(call, pin)


def _pin(call: Call) -> None:
    pin, name = call.receiver, call.target.name
    has = _has(call, pin) or bool(pin in call.watch.pin and call.frame.world.marks & Mark.REPLACED)
    call.memory.note_read(call.frame, call.state(pin))
    if name == CONSTRUCTOR:
        _make(call, pin, call.number(1), call.number(2))
    elif name in CHECKS:
        if pin.made is not Made.NEW:
            call.throws()  # It may be one that must be decremented first.
        _check(call, pin, ZERO, ONE)
    elif name == UPDATE:
        _update(call, pin)
        call.returns()
    elif name in ("isValidated", "getValidatedFlag"):
        call.returns(BOOLEAN if has else ZERO)
    elif name in ("getTriesRemaining", "getTryLimit"):
        call.returns(_TRIES)
    else:
        _change(call, pin, name)


def _change(call: Call, pin: Thing, name: str) -> None:
    call.memory.note_write(call.frame, call.state(pin))
    if name in ("setTryLimit", "setTriesRemaining"):
        call.throws()
        call.heap.add(call.heap.cell(pin, Part.SETTING), call.number(1))
    if name == "setValidatedFlag" and call.number(1) == ZERO:
        call.returns()
        return
    if name in REFILLS:
        _refill(call, pin)
    if name == "setValidatedFlag":
        _learn(call, pin)
    call.returns(_TRIES if call.target.type.result.size else ZERO)


def _make(call: Call, pin: Thing, tries: Numbers, size: Numbers) -> None:
    if min(tries.low, size.low) < 1:
        call.throws()
    call.heap.add(call.heap.cell(pin, Part.SETTING), tries)
    call.heap.add(call.heap.cell(pin, Part.MODE), size)
    call.returns()


def _build(call: Call) -> None:
    pin = call.allocates()
    call.heap.add(call.heap.cell(pin, Part.SETTING), call.number(0))
    call.heap.add(call.heap.cell(pin, Part.MODE), call.number(1))
    call.returns(frozenset({pin}))


def _global_pin(call: Call) -> None:
    name = call.target.name
    has = _has(call, GLOBAL_PIN)
    call.memory.note_read(call.frame, call.state(GLOBAL_PIN))
    if name in CHECKS:
        _check(call, GLOBAL_PIN, exactly(-1), ZERO)
    elif name == "isVerified":
        call.returns(BOOLEAN if has else ZERO)
    elif name.startswith(("is", "get")):
        call.returns(_TRIES if name.startswith("get") else BOOLEAN)
    else:
        call.returns(ZERO)
        call.memory.note_write(call.frame, call.state(GLOBAL_PIN))
        if name == UPDATE:
            _update(call, GLOBAL_PIN)
        elif name in REFILLS:
            _refill(call, GLOBAL_PIN)
        call.returns(ONE)


def _mac_check(call: Call) -> None:
    assert call.target.contract is not None
    call.effects(call.target.contract)
    call.returns(BOOLEAN if _has(call, call.receiver) else ZERO)


def _security_level(call: Call) -> None:
    call.returns(numbers.BYTE if _has(call, SECURE_CHANNEL) else ZERO)


_MODELS: dict[tuple[str, str], Callable[[Call], None]] = {
    ("OwnerPINBuilder", "buildOwnerPIN"): _build,
    ("GPSystem", "getCVM"): lambda call: call.returns(frozenset({GLOBAL_PIN})),
    ("GPSystem", "getSecureChannel"): lambda call: call.returns(frozenset({SECURE_CHANNEL})),
    ("SecureChannel", "getSecurityLevel"): _security_level,
}
