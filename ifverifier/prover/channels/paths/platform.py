"""The methods of the platform that are followed more closely than their contracts say."""

from collections.abc import Callable

from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.program.hierarchy import Member
from ifverifier.prover.channels.paths import credentials, numbers
from ifverifier.prover.channels.paths.calls import ANYWHERE, Call
from ifverifier.prover.channels.paths.heap import (
    ABSENT,
    BUFFER,
    CARD,
    NULL,
    SYSTEM,
    Made,
    Part,
    Thing,
    Value,
    any_of,
)
from ifverifier.prover.channels.paths.numbers import BOOLEAN, BYTE, ONE, ZERO, Numbers, exactly
from ifverifier.prover.channels.paths.ports import Caller
from ifverifier.prover.channels.paths.state import OFFSET_INS, Frame, Mark, Outcome, World
from ifverifier.prover.link.body import Body

SERVICE_GETTER = "getShareableInterfaceObject"
_TWO = exactly(2)
_MOST_SHOWN = 0x100

Model = Callable[[Call], None]


def call_platform(
    caller: Caller, at: ir.Invoke, target: Member, arguments: list[Value], frame: Frame
) -> tuple[list[Outcome], int]:
    """How it may end, and `Call.shown`."""
    call = Call(caller, at, target, arguments, frame)
    (_model_of(target) or Call.by_contract)(call)
    return call.outcomes, call.shown


def _model_of(target: Member) -> Model | None:
    if target.contract is None or target.is_outside:
        return None
    package, _, owner = target.owner.name.rpartition("/")
    if target.name == "throwIt":
        return _throw
    if model := credentials.model_of(target) or _MODELS.get(f"{owner}.{target.name}"):
        return model
    if target.name.endswith("ArrayView") and target.name.startswith("make"):
        return _view
    if package.startswith("org/globalplatform") and not owner.startswith("SecureChannel"):
        return _registry
    return _command if owner == "APDU" else None


def _throw(call: Call) -> None:
    call.throws(call.shared.exceptions.raised(call.target.owner, call.number(0)))


def _nothing(call: Call) -> None:
    call.returns()


def _view(call: Call) -> None:
    call.doubt("makes a view of an array")
    call.by_contract()


# The command


def _buffer(call: Call) -> None:
    call.returns(frozenset({BUFFER}))


def _selecting(call: Call) -> None:
    call.returns(call.memory.header(call.frame).selects)


def _command(call: Call) -> None:
    """The terminal decides most of what an APDU's methods give, and whether they fail."""
    name, result = call.target.name, call.target.type.result
    if name == "sendBytesLong":
        call.read(call.span(1, call.number(2), call.number(3)), call.number(2), call.number(3))
    if name.startswith(("send", "setOutgoing", "waitExtension")):
        call.sends()
    if name == "receiveBytes" and call.number(1).low <= OFFSET_INS:
        call.frame.spoilt = True
    if not name.startswith("is"):
        call.throws()
    if name == "getOffsetCdata":
        call.returns(numbers.of((5, 7)))
    elif result.is_reference:
        call.returns(frozenset({SYSTEM}))
    else:
        call.returns(ANYWHERE if result.element == "short" else any_of(result) or ZERO)


# Arrays


def _sum(first: Numbers, second: Numbers) -> Numbers:
    return numbers.fitted(numbers.computed(Operator.ADD, first, second), "short")


def _copy(call: Call) -> None:
    start, to, length = call.number(1), call.number(3), call.number(4)
    sources, targets = call.span(0, start, length), call.span(2, to, length)
    if sources and targets:
        call.memory.recall(call.frame, sources)
        call.write(targets, to, length, call.read(sources, start, length))
        if length.high <= _MOST_SHOWN:
            call.shown = BYTE.size ** max(length.high, 0) * to.size * length.size
        call.returns(_sum(to, length))


def _fill(call: Call) -> None:
    start, length = call.number(1), call.number(2)
    if arrays := call.span(0, start, length):
        call.write(arrays, start, length, [numbers.fitted(call.number(3), "byte")])
        call.returns(_sum(start, length))


def _compare(call: Call) -> None:
    length = call.number(4)
    for slot in (0, 2):
        call.read(call.span(slot, call.number(slot + 1), length), call.number(slot + 1), length)
    call.returns(Numbers(-1, 1))


def _get_short(call: Call) -> None:
    if arrays := call.span(0, call.number(1), _TWO):
        halves = call.read(arrays, call.number(1), _TWO) or [BYTE]
        call.returns(numbers.short_of(halves[0], halves[-1]))


def _set_short(call: Call) -> None:
    start, value = call.number(1), call.number(2)
    if arrays := call.span(0, start, _TWO):
        halves = numbers.computed(Operator.SHR, value, exactly(8)), value
        call.write(arrays, start, _TWO, [numbers.fitted(each, "byte") for each in halves])
        call.shown = value.size * start.size
        call.returns(_sum(start, _TWO))


def _make_short(call: Call) -> None:
    call.returns(numbers.short_of(call.number(0), call.number(1)))


def _array(call: Call, length: Numbers) -> Thing:
    array = call.allocates(Made.ARRAY)
    call.heap.add(call.heap.cell(array, Part.LENGTH), length)
    call.returns(frozenset({array}))
    return array


def _transient_array(call: Call) -> None:
    _array(call, call.number(0)).is_transient = True


def _shared_array(call: Call) -> None:
    """A reset clears it, and any applet that has been given it may write to it."""
    array = _array(call, call.number(1))
    array.is_transient = True
    call.shared.lent.add(array)


def _sensitive_array(call: Call) -> None:
    array = _array(call, call.number(2))
    array.is_transient = not call.number(1).has(0)
    if call.number(1).size > 1:
        call.doubt("makes an array that may be transient or not")


# Applets


def _register(call: Call) -> None:
    call.throws()
    call.heap.add(call.heap.cell(CARD, Part.APPLETS), call.things(0))
    call.returns()


def _service(call: Call) -> None:
    """Which applet has which AID is not known, so each is asked."""
    call.returns(frozenset({NULL, ABSENT}))
    call.throws()
    program = call.shared.program
    for applet in call.held(CARD, Part.APPLETS):
        above = applet.cls.chain() if applet.cls else ()
        methods = (each for cls in above for each in cls.methods.values())
        getters = (
            e for e in methods if e.name == SERVICE_GETTER and e.arity == len(call.arguments) + 1
        )
        for getter in filter(None, map(program.providers.get, getters)):
            if isinstance(getter, Body):
                given = [frozenset({applet}), frozenset({SYSTEM}), call.arguments[1]]
                entered = call.caller.enter(
                    call.at.offset, getter, given, call.frame, getter.released
                )
                call.outcomes += entered


def _gauge(part: Part) -> Model:
    def read(call: Call) -> None:
        call.memory.note_read(call.frame, call.heap.bit(CARD, part))
        call.by_contract()

    return read


def _delete(call: Call) -> None:
    call.memory.note_write(call.frame, call.heap.bit(CARD, Part.MEMORY))
    call.throws()
    call.returns()


def _registry(call: Call) -> None:
    """An applet's own life cycle shows to others only through its entry in the registry."""
    name, own = call.target.name, call.heap.bit(CARD, Part.LIFE_CYCLE)
    if name == "setCardContentState":
        call.memory.note_write(call.frame, own)
    else:
        call.memory.note_read(call.frame, call.state(CARD) | own * (not call.target.is_static))
        if not name.startswith(("get", "is", "check")):
            call.memory.note_write(call.frame, call.state(CARD))
    call.by_contract()


# Transactions


def _transaction(call: Call) -> None:
    call.memory.note(call.frame, Part.TRANSACTION)
    world, name = call.frame.world, call.target.name
    if name == "abortTransaction":
        call.frame.assigned = 0
    if not call.watch.follows_transactions:
        call.throws()
    elif (name == "beginTransaction") == (world.saved is not None):
        call.throws()
        return
    elif name == "beginTransaction":
        saved = World(world.cells, marks=world.marks & Mark.REPLACED)
        call.frame.world = world._replace(saved=saved)
    elif name == "commitTransaction":
        call.frame.world = world._replace(saved=None)
    else:
        call.frame.world = call.watch.rolled_back(world, call.heap)
    call.returns()


def _depth(call: Call) -> None:
    call.memory.note(call.frame, Part.TRANSACTION)
    is_open = call.frame.world.saved is not None
    call.returns((ONE if is_open else ZERO) if call.watch.follows_transactions else BOOLEAN)


# Exceptions and ciphers


def _set_reason(call: Call) -> None:
    """The runtime's own exceptions are shared, so a status word is then no longer what it was."""
    call.shared.exceptions.are_changed |= not call.receiver.way
    call.by_contract()


def _start_cipher(call: Call) -> None:
    call.heap.add(call.heap.cell(call.receiver, Part.MODE), call.number(2))
    call.by_contract()


_MODELS: dict[str, Model] = {
    "Object.<init>": _nothing,
    "Applet.<init>": _nothing,
    "Applet.register": _register,
    "Applet.selectingApplet": _selecting,
    "APDU.getBuffer": _buffer,
    "APDU.getCurrentAPDUBuffer": _buffer,
    "Util.arrayCopy": _copy,
    "Util.arrayCopyNonAtomic": _copy,
    "Util.arrayFill": _fill,
    "Util.arrayFillNonAtomic": _fill,
    "Util.arrayCompare": _compare,
    "Util.getShort": _get_short,
    "Util.setShort": _set_short,
    "Util.makeShort": _make_short,
    **{
        f"JCSystem.makeTransient{kind}Array": _transient_array
        for kind in ("Boolean", "Byte", "Short", "Object")
    },
    "JCint.makeTransientIntArray": _transient_array,
    "JCSystem.makeGlobalArray": _shared_array,
    "SensitiveArrays.makeIntegritySensitiveArray": _sensitive_array,
    "JCSystem.getAppletShareableInterfaceObject": _service,
    "JCSystem.getAvailableMemory": _gauge(Part.MEMORY),
    "JCSystem.isAppletActive": _gauge(Part.SELECTION),
    "JCSystem.requestObjectDeletion": _delete,
    "JCSystem.beginTransaction": _transaction,
    "JCSystem.commitTransaction": _transaction,
    "JCSystem.abortTransaction": _transaction,
    "JCSystem.getTransactionDepth": _depth,
    "CardException.setReason": _set_reason,
    "CardRuntimeException.setReason": _set_reason,
    "Cipher.init": _start_cipher,
}
