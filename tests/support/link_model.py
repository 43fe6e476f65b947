"""The specification of a device's link and dictionaries: every answer that a command may get.

It shares no code with the firmware or its driver. A signature is modelled as the set of
parameters that a method's result depends on, so "below" is "subset" and the meet is intersection.
"""

from dataclasses import dataclass, field, replace

FORMAT, UNLOAD, LOAD, VERDICT, GET_PLACE, GET_USAGE = 0xE0, 0xE4, 0xE8, 0xF2, 0xF4, 0xF6
GET_REASON = 0xF8
WITH_DATA = (FORMAT, UNLOAD, LOAD)
LAST, MORE = 0x80, 0x90
REPLY_BYTES = {GET_PLACE: 10, GET_USAGE: 8, GET_REASON: 1}
ANSWER_TO_RESET = b"\x3b\x00"

OK, WRONG_LENGTH, IN_USE, NOT_KEPT = 0x9000, 0x6700, 0x6985, 0x6986
WRONG_BLOCK, NOT_FOUND, WRONG_INS, WRONG_CLA = 0x6A86, 0x6A88, 0x6D00, 0x6E00
PENDING, DUPLICATE, NO_SUPERTYPE, BAD_ASSUMPTION = 0x6601, 0x661E, 0x661F, 0x6620
WEAK_POLICY, BAD_STORE, WRONG_LE = 0x6629, 0x663E, 0x6C00
UNREADABLE = range(0x660A, 0x660F)


@dataclass(frozen=True, eq=False)
class Class:
    name: str
    extends: str | None = None
    defines: dict = field(default_factory=dict)  # "Owner.method" -> its signature
    assumes: dict = field(default_factory=dict)
    public: frozenset = frozenset()  # its fields that were proved public

    def refers_to(self):
        return {self.extends, *(method.split(".")[0] for method in self.assumes)} - {None}


@dataclass(frozen=True)
class Device:
    secrets: frozenset | None = None  # the policy; None until formatted
    classes: tuple = ()
    chain: tuple | None = None  # the instruction, next block and data of an unfinished command
    has_place: bool = False

    def restarted(self):
        return Device(self.secrets, self.classes)

    def certified(self):
        return {method: flows for cls in self.classes for method, flows in cls.defines.items()}

    def temp(self):
        """For each method not yet loaded, the meet of what is assumed of it."""
        meets, certified = {}, self.certified()
        for cls in self.classes:
            for method, flows in cls.assumes.items():
                if method not in certified:
                    meets[method] = meets.get(method, flows) & flows
        return meets


def answers(device, apdu, meaning):
    """The allowed pairs of status word and next state.

    `meaning` maps a class file to its Class, and FORMAT's data to the policy's secrets.
    """
    idle = device.restarted()
    if errors := _protocol_errors(device, apdu):
        return {(word, idle) for word in errors}
    instruction, block = apdu[1], int.from_bytes(apdu[2:4])
    data, le = body_of(apdu)
    data = (device.chain[2] if block else b"") + data
    if le and le < REPLY_BYTES.get(instruction, 0):
        after = replace(idle, has_place=instruction != GET_USAGE)
        return {(WRONG_LE + REPLY_BYTES[instruction], after)}
    if apdu[0] == MORE:
        return {(OK, replace(idle, chain=(instruction, block + 1, data)))}
    if instruction == GET_REASON:
        return {(OK, replace(idle, has_place=True))}
    words, after = _carry_out(idle, instruction, data, meaning)
    return {(word, replace(after, has_place=word >> 8 == 0x66)) for word in words}


def body_of(apdu):
    """The data, and Le or 0; by ISO 7816-4's table of cases. None if it is none of those."""
    body, size = apdu[4:], len(apdu) - 4
    short, long = sum(body[:1]), int.from_bytes(body[1:3])
    if size in (0, 1):
        return b"", size and (short or 256)
    if short and size in (1 + short, 2 + short):
        return body[1 : 1 + short], size - 1 - short and (body[-1] or 256)
    if not short and size == 3:
        return b"", long or 65536
    if not short and long and size in (3 + long, 5 + long):
        return body[3 : 3 + long], size - 3 - long and (int.from_bytes(body[-2:]) or 65536)
    return None


def _protocol_errors(device, apdu):
    if body_of(apdu) is None:
        return {WRONG_LENGTH}
    cla, instruction, block = apdu[0], apdu[1], int.from_bytes(apdu[2:4])
    with_data, (data, le) = instruction in WITH_DATA, body_of(apdu)
    whole = data or le >= 256 if with_data else not data
    faults = {
        WRONG_LENGTH: not whole,
        WRONG_CLA: cla not in ((LAST, MORE) if with_data else (LAST,)),
        WRONG_INS: instruction not in (*WITH_DATA, VERDICT, *REPLY_BYTES),
        WRONG_BLOCK: block and (device.chain or ())[:2] != (instruction, block),
        NOT_FOUND: instruction in (GET_PLACE, GET_REASON) and not device.has_place,
    }
    return {word for word, applies in faults.items() if applies}


def _carry_out(device, instruction, data, meaning):
    if instruction == FORMAT:
        return ({OK}, Device(meaning[data])) if len(data) >= 2 else ({WRONG_LENGTH}, device)
    if instruction in REPLY_BYTES:
        return {OK}, device
    if device.secrets is None:
        return {NOT_KEPT if instruction == UNLOAD else BAD_STORE}, device
    if instruction == VERDICT:
        return {PENDING if device.temp() else OK}, device
    if instruction == UNLOAD:
        return _unload(device, data.decode("latin-1"))
    return _load(device, meaning[data]) if data in meaning else (set(UNREADABLE), device)


def _load(device, cls):
    names, temp, certified = {c.name for c in device.classes}, device.temp(), device.certified()
    bounds = [(flows, temp[method]) for method, flows in cls.defines.items() if method in temp]
    bounds += [(certified[m], flows) for m, flows in cls.assumes.items() if m in certified]
    faults = {
        DUPLICATE: cls.name in names,
        NO_SUPERTYPE: cls.extends not in {None, *names},
        BAD_ASSUMPTION: not all(signature <= assumed for signature, assumed in bounds),
        WEAK_POLICY: cls.public & device.secrets,
    }
    if words := {word for word, applies in faults.items() if applies}:
        return words, device
    return {OK}, replace(device, classes=(*device.classes, cls))


def _unload(device, name):
    def named(other):
        return name in (other, other[: other.rfind("/") + 1])

    staying = tuple(cls for cls in device.classes if not named(cls.name))
    if staying == device.classes:
        return {NOT_FOUND}, device
    if any(named(other) for cls in staying for other in cls.refers_to()):
        return {IN_USE}, device
    return {OK}, replace(device, classes=staying)
