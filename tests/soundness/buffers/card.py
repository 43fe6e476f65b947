"""A card with a shadow memory: the part of the Java Card API that the buffer programs use.

It is written from the API's specification, and shares nothing with the contracts.

Each byte that the platform makes up (random bytes, and what ciphers, MACs and digests give) gets a
bit of its own. That bit becomes a secret's if the byte is ever made part of a key.
"""

import hashlib
import re
from dataclasses import dataclass
from functools import reduce
from operator import or_

from soundness.buffers.machine import (
    MOST_STEPS,
    Array,
    Instance,
    Machine,
    Thrown,
    narrowed,
    present,
)

SECRET, FROM_TERMINAL, FIRST_MADE = 1, 2, 4
BUFFER_SIZE = 261
_DIGEST_SIZES = {1: 20, 4: 32}


@dataclass(frozen=True)
class Policy:
    secret_fields: frozenset
    released: frozenset
    """Such as `Cipher.doFinal`. Every call of it counts as released."""
    finds_key_material: bool = True

    @classmethod
    def of(cls, text):
        names = ",".join(re.findall(r"(?m)^secret ([^;]+);", text))
        released = re.findall(r"(?m)^declassify (?:\S+\.)?(\w+\.\w+) ", text)
        return cls(frozenset(re.findall(r"(\w+)(?:,|$)", names)), frozenset(released))


@dataclass(frozen=True)
class Command:
    data: bytes
    bad_luck: int = 0
    """Unless 0, it picks the calls that fail, among those that can."""
    torn_after: int | None = None
    """The number of writes after which the card loses power."""


class Torn(Exception):
    pass


def _joined(shades):
    return reduce(or_, shades, 0)


def _noise(count, *seeds):
    return [narrowed(each, 8) for each in hashlib.shake_128(repr(seeds).encode()).digest(count)]


class Card(Machine):
    def __init__(self, code, policy, secret):
        """Installs the applet. Keys and secret arrays get contents that depend on `secret`."""
        super().__init__(code)
        self._policy, self._secret = policy, secret
        self.secrets, self.sent = SECRET, 0
        """The bits of the shades that are secret, and of those that the terminal has seen."""
        self.has_decided = False
        """Whether a secret has decided a jump, a fault or an address."""
        self.replies = []
        self._next_bit, self._transients, self._applet = FIRST_MADE, [], None
        self._begin(Command(b""))
        for name in (name for name in code.classes if code.find(name, "<clinit>", "()V")):
            self.call(name, "<clinit>", "()V")
        (name,) = (name for name in code.classes if code.find(name, "install", "([BSB)V"))
        self.call(name, "install", "([BSB)V", (Array(127, is_lasting=False), 0), (0, 0), (127, 0))
        for name, (array, _) in self._fields():
            if name in policy.secret_fields and isinstance(array, Array):
                array.values[:] = _noise(len(array), secret, name)
                array.shades[:] = [SECRET] * len(array)

    def transmit(self, command):
        self._begin(command)
        try:
            apdu = Instance("APDU"), 0
            self.call(
                self._applet[0].cls, "process", "(Ljavacard/framework/APDU;)V", self._applet, apdu
            )
            self._send((self._buffer, 0), *self._last_sent)
        except Thrown as thrown:
            self._show([thrown.reason if thrown.kind == "ISOException" else (0x6F00, 0)])
        except Torn:
            for array in self._transients:
                array.values[:] = array.shades[:] = [0] * len(array)
        self._roll_back()

    def public_state(self):
        """The values and the shades in the fields that have no label."""
        values, shades = [], []
        for name, (value, shade) in self._fields():
            if name not in self._policy.secret_fields:
                shades.append(shade)
                if isinstance(value, Array):
                    values += value.values
                    shades += value.shades
                elif isinstance(value, int):
                    values.append(value)
        return values, _joined(shades)

    def _fields(self):
        holders = [self.statics, self._applet[0].fields]
        for holder in holders:
            for name, (value, shade) in sorted(holder.items()):
                yield name, (value, shade)
                if isinstance(value, Instance) and name not in self._policy.secret_fields:
                    holders += [value.fields] * all(value.fields is not each for each in holders)

    def _begin(self, command):
        self._command, self._writes_left = command, command.torn_after
        self._buffer, size = Array(BUFFER_SIZE, is_lasting=False), len(command.data)
        self._buffer.values[:size] = [narrowed(each, 8) for each in command.data]
        self._buffer.shades[:size] = [FROM_TERMINAL] * size
        self._journal, self._is_outgoing, self._last_sent = None, False, ((0, 0), (0, 0))
        self.steps_left = MOST_STEPS

    # What the machine asks of the platform.

    def decides(self, shade):
        self.has_decided |= bool(shade & SECRET)

    def write(self, reference, offset, values, shades, *, is_atomic=False):
        array, cells = self.cells(reference, offset, (len(values), 0))
        if self._writes_left is not None:
            if not self._writes_left:
                raise Torn
            self._writes_left -= 1
        if is_atomic and array.is_lasting and self._journal is not None:
            self._journal.append((array, cells, array.values[cells], array.shades[cells]))
        array.values[cells] = values
        array.shades[cells] = [each | reference[1] | offset[1] for each in shades]
        return offset[0] + len(values), offset[1]

    def platform(self, owner, name, arguments, site):
        self._site, self._is_released = site, f"{owner}.{name}" in self._policy.released
        if name in ("<init>", "selectingApplet", "register"):
            self._applet = arguments[0] if name == "register" else self._applet
            return 0, 0
        return getattr(self, f"{owner}_{name}")(*arguments)

    # What the methods of the API have in common.

    def _read(self, reference, offset, length):
        array, cells = self.cells(reference, offset, length)
        where = reference[1] | offset[1] | length[1]
        return array.values[cells], [each | where for each in array.shades[cells]]

    def _show(self, pairs):
        self.replies.append([value for value, _ in pairs])
        self.sent |= _joined(shade for _, shade in pairs)

    def _send(self, array, offset, length):
        self._show([length, *zip(*self._read(array, offset, length), strict=True)])

    def _may_fail(self):
        luck = self._command.bad_luck
        if luck and hash((luck, self._site)) % 3 == 0:
            raise Thrown("CryptoException")

    def _make(self, array, offset, count, source=((), ())):
        """Writes new bytes. Released ones are the same whatever they were made from, and are no
        more secret than the terminal's own."""
        values, shades = ((), ()) if self._is_released else source
        inherited = SECRET * bool(_joined(shades) & self.secrets)
        made = [self._next_bit << at | inherited for at in range(count)]
        made = [FROM_TERMINAL] * count if self._is_released else made
        self._next_bit <<= count
        self.write(array, offset, _noise(count, self._command.data, values), made)
        return count, 0

    def _roll_back(self):
        for array, cells, values, shades in reversed(self._journal or ()):
            array.values[cells], array.shades[cells] = values, shades
        self._journal = None

    # The API. Arguments and results are pairs of a value and its shade.

    def Util_arrayCopy(self, source, start, target, offset, length, is_atomic=True):
        return self.write(target, offset, *self._read(source, start, length), is_atomic=is_atomic)

    def Util_arrayCopyNonAtomic(self, *arguments):
        return self.Util_arrayCopy(*arguments, is_atomic=False)

    def Util_arrayFillNonAtomic(self, array, offset, length, value):
        self.cells(array, offset, length)
        return self.write(array, offset, [value[0]] * length[0], [value[1] | length[1]] * length[0])

    def Util_arrayCompare(self, first, start, second, offset, length):
        one, other = self._read(first, start, length), self._read(second, offset, length)
        return (one[0] > other[0]) - (one[0] < other[0]), _joined(one[1] + other[1])

    def Util_getShort(self, array, offset):
        (high, low), shades = self._read(array, offset, (2, 0))
        return high << 8 | low & 255, _joined(shades)

    def Util_setShort(self, array, offset, value):
        halves = [narrowed(value[0] >> 8, 8), narrowed(value[0], 8)]
        return self.write(array, offset, halves, [value[1]] * 2, is_atomic=True)

    def ISOException_throwIt(self, reason):
        raise Thrown("ISOException", reason)

    def JCSystem_makeTransientByteArray(self, length, _):
        self._transients.append(Array(length[0], is_lasting=False))
        return self._transients[-1], 0

    def JCSystem_getTransactionDepth(self):
        return int(self._journal is not None), 0

    def JCSystem_beginTransaction(self):
        if self._journal is not None:
            raise Thrown("TransactionException")
        self._journal = []

    def JCSystem_commitTransaction(self):
        if self._journal is None:
            raise Thrown("TransactionException")
        self._journal = None

    def JCSystem_abortTransaction(self):
        if self._journal is None:
            raise Thrown("TransactionException")
        self._roll_back()

    def APDU_getBuffer(self, _=None):
        return self._buffer, 0

    APDU_getCurrentAPDUBuffer = APDU_getBuffer

    def APDU_setIncomingAndReceive(self, _):
        return len(self._command.data) - 5, FROM_TERMINAL

    def APDU_setOutgoing(self, _):
        if self._is_outgoing:
            raise Thrown("APDUException")
        self._is_outgoing = True
        return 256, 0

    def APDU_setOutgoingLength(self, _, length):
        self._show([length])
        if not 0 <= length[0] <= 256:
            raise Thrown("APDUException")

    def APDU_sendBytesLong(self, _, array, offset, length):
        self._send(array, offset, length)

    def APDU_sendBytes(self, _, offset, length):
        """A card may send the bytes at once, or when `process` returns. This one does both."""
        self._send((self._buffer, 0), offset, length)
        self._last_sent = offset, length

    def APDU_setOutgoingAndSend(self, apdu, offset, length):
        self.APDU_setOutgoing(apdu)
        self.APDU_setOutgoingLength(apdu, length)
        self.APDU_sendBytes(apdu, offset, length)

    def KeyBuilder_buildKey(self, _kind, bits, _):
        return Instance("AESKey", {"size": (bits[0] // 8, 0)}), 0

    def AESKey_getKey(self, key, array, offset):
        size = present(key).fields["size"][0]
        values = _noise(size, self._secret)
        self.cells(array, offset, (size, 0))
        self.write(array, offset, values[:4], [SECRET] * 4)
        self._may_fail()
        self.write(array, offset, values, [SECRET] * size)
        return size, 0

    def AESKey_setKey(self, key, reference, offset):
        """Constants make no secret, and nor does a command while it is in the APDU buffer."""
        array, cells = self.cells(reference, offset, present(key).fields["size"])
        if not self._policy.finds_key_material:
            return
        self.secrets |= _joined(array.shades[cells]) & ~FROM_TERMINAL
        if array is not self._buffer:
            array.shades[cells] = [each and each | SECRET for each in array.shades[cells]]

    def Cipher_getInstance(self, *_):
        return Instance("Engine"), 0

    Signature_getInstance = RandomData_getInstance = Cipher_getInstance

    def Cipher_init(self, *_):
        """The keys are always set, and of the right kind."""

    Signature_init = Cipher_init

    def Cipher_doFinal(self, _, source, start, length, target, offset):
        plain = self._read(source, start, length)
        self._may_fail()
        if length[0] % 16:
            raise Thrown("CryptoException")
        return self._make(target, offset, length[0], plain)

    def Signature_sign(self, _, source, start, length, target, offset):
        message = self._read(source, start, length)
        self._may_fail()
        return self._make(target, offset, 16, message)

    def RandomData_generateData(self, _, array, offset, length):
        self.cells(array, offset, length)
        self._may_fail()
        self._make(array, offset, length[0])

    def MessageDigest_getInstance(self, algorithm, _):
        state = self.JCSystem_makeTransientByteArray((1, 0), None)
        return Instance("Digest", {"state": state, "size": (_DIGEST_SIZES[algorithm[0]], 0)}), 0

    def MessageDigest_reset(self, digest):
        state, _ = digest[0].fields["state"]
        state.values[0] = state.shades[0] = 0

    def MessageDigest_update(self, digest, *message):
        (values, shades), (state, _) = self._read(*message), digest[0].fields["state"]
        state.values[0] = hash((state.values[0], *values)) if values else state.values[0]
        state.shades[0] |= _joined(shades)

    def MessageDigest_doFinal(self, digest, source, start, length, target, offset):
        self.MessageDigest_update(digest, source, start, length)
        (state, _), (size, _) = digest[0].fields["state"], digest[0].fields["size"]
        made = self._make(target, offset, size, (state.values, state.shades))
        self.MessageDigest_reset(digest)
        return made
