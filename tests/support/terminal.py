"""The terminal's side of SCP03, with a MAC on each command. It shares no code with the bridge."""

from cryptography.hazmat.primitives.ciphers.algorithms import AES
from cryptography.hazmat.primitives.cmac import CMAC
from cryptography.hazmat.primitives.kdf.kbkdf import KBKDFCMAC, CounterLocation, Mode

from ifverifier.loader.device.apdu import Command
from ifverifier.loader.device.card import loading

TEST_KEY = bytes.fromhex("404142434445464748494A4B4C4D4E4F")
CHALLENGE = b"terminal"
OK = 0x9000


def derived(key, constant, context, size):
    label = bytes(11) + bytes([constant, 0]) + (8 * size).to_bytes(2)
    where = (CounterLocation.MiddleFixed, None, None, label + context)
    function = KBKDFCMAC(AES, Mode.CounterMode, size, 1, None, *where, break_location=len(label))
    return function.derive(key)


class Terminal:
    def __init__(self, transmit):
        """`transmit` takes an APDU, and returns the reply with its status word."""
        self._transmit = transmit

    def plain(self, apdu):
        reply = self._transmit(bytes(apdu))
        return reply[:-2], int.from_bytes(reply[-2:])

    def open(self, key=TEST_KEY, level=1):
        """Returns whether the card's cryptogram was right, and what it says to ours."""
        reply, _ = self.plain(Command(0x80, 0x50, data=CHALLENGE, expected=256))
        context = CHALLENGE + reply[13:21]
        self._key, self._chain = derived(key, 6, context, 16), bytes(16)
        cryptogram = derived(self._key, 1, context, 8)
        word = self.send(Command(0x80, 0x82, level, 0, cryptogram))[1]
        return reply[21:] == derived(self._key, 0, context, 8), word

    def wrapped(self, command):
        command = command._replace(cla=command.cla | 4, data=command.data + bytes(8))
        mac = CMAC(AES(self._key))
        mac.update(self._chain + bytes(command._replace(expected=0))[:-8])
        self._chain = mac.finalize()
        return command._replace(data=command.data[:-8] + self._chain[:8])

    def send(self, command):
        return self.plain(self.wrapped(command))

    def load(self, load_file, digest=b""):
        """Returns the first status word that is not OK, or else that."""
        install, *blocks = loading(load_file, 247)
        data = install.data[:-3] + bytes([len(digest)]) + digest + bytes(2)
        words = (self.send(each)[1] for each in (install._replace(data=data), *blocks))
        return next((word for word in words if word != OK), OK)

    def listing(self):
        return self.send(Command(0x80, 0xF2, 0x10, 2, b"\x4f\0", 256))[0]
