"""The card's side of GlobalPlatform's Secure Channel Protocol 03, with 8-byte cryptograms."""

import secrets
from enum import IntFlag
from hmac import compare_digest

from cryptography.hazmat.primitives.ciphers import Cipher, modes
from cryptography.hazmat.primitives.ciphers.algorithms import AES
from cryptography.hazmat.primitives.cmac import CMAC

from ifverifier.loader.device.apdu import Command
from ifverifier.loader.device.link import Reply

SECURED = 0x04
"""In CLA: the data ends with a MAC."""
CHALLENGE_BYTES = MAC_BYTES = 8
OPTIONS = 0x60
"""The protocol's parameter "i": a random challenge, and replies may be protected."""
LEVELS = (0x00, 0x01, 0x03, 0x11, 0x13, 0x33)

_BLOCK = 16
_CARD_CRYPTOGRAM, _HOST_CRYPTOGRAM, _ENCRYPTION, _COMMAND_MAC, _REPLY_MAC = 0, 1, 4, 6, 7
_PADDING = b"\x80"
_OF_REPLY = 0x80 << 8 * (_BLOCK - 1)
_NOT_ERRORS = (0x90, 0x62, 0x63)


class Level(IntFlag):
    COMMAND_MAC = 0x01
    COMMAND_ENCRYPTION = 0x02
    REPLY_MAC = 0x10
    REPLY_ENCRYPTION = 0x20


class NotAuthentic(Exception):
    """The session must end."""


class Session:
    """From INITIALIZE UPDATE on. One key serves as the card's ENC key and as its MAC key."""

    def __init__(self, key: bytes, host_challenge: bytes) -> None:
        self.challenge = secrets.token_bytes(CHALLENGE_BYTES)
        self.level: Level | None = None
        """None until the terminal is authenticated."""
        context = host_challenge + self.challenge
        self._encryption, self._command_mac, self._reply_mac = (
            _derived(key, each, context, _BLOCK) for each in (_ENCRYPTION, _COMMAND_MAC, _REPLY_MAC)
        )
        self.cryptogram = _derived(self._command_mac, _CARD_CRYPTOGRAM, context, MAC_BYTES)
        self._hosts = _derived(self._command_mac, _HOST_CRYPTOGRAM, context, MAC_BYTES)
        self._chain, self._counter = bytes(_BLOCK), 0

    def authenticate(self, command: Command) -> None:
        """Takes EXTERNAL AUTHENTICATE, whose P1 is one of LEVELS."""
        if not compare_digest(self._without_mac(command), self._hosts):
            raise NotAuthentic
        self.level = Level(command.p1)

    def unwrap(self, command: Command) -> Command:
        """The command in clear. Its Le leaves room for what protects the reply."""
        if self.level is None or bool(command.cla & SECURED) != (Level.COMMAND_MAC in self.level):
            raise NotAuthentic
        self._counter += 1
        data = self._without_mac(command) if self.level else command.data
        if data and Level.COMMAND_ENCRYPTION in self.level:
            data = self._decrypted(data)
        room = MAC_BYTES * (Level.REPLY_MAC in self.level)
        room += _BLOCK * (Level.REPLY_ENCRYPTION in self.level)
        expected = command.expected - room * (command.expected >= 256)
        return command._replace(cla=command.cla & ~SECURED, data=data, expected=expected)

    def wrap(self, reply: Reply) -> Reply:
        """The protocol leaves an error unprotected."""
        data, word = reply
        if not self.level or Level.REPLY_MAC not in self.level or word >> 8 not in _NOT_ERRORS:
            return reply
        if data and Level.REPLY_ENCRYPTION in self.level:
            padded = data + _PADDING + bytes(-(len(data) + 1) % _BLOCK)
            data = self._cipher(self._counter | _OF_REPLY).encryptor().update(padded)
        mac = _mac(self._reply_mac, self._chain + data + word.to_bytes(2))
        return Reply(data + mac[:MAC_BYTES], word)

    def _without_mac(self, command: Command) -> bytes:
        """Each MAC covers the one before, so no command can be dropped or sent again."""
        covered = bytes(command._replace(expected=0))[:-MAC_BYTES]
        self._chain = _mac(self._command_mac, self._chain + covered)
        if not compare_digest(self._chain[:MAC_BYTES], command.data[-MAC_BYTES:]):
            raise NotAuthentic
        return command.data[:-MAC_BYTES]

    def _decrypted(self, data: bytes) -> bytes:
        padded = self._cipher(self._counter).decryptor().update(data).rstrip(b"\0")
        if len(data) % _BLOCK or not padded.endswith(_PADDING):
            raise NotAuthentic
        return padded.removesuffix(_PADDING)

    def _cipher(self, counter: int) -> Cipher[modes.CBC]:
        key = AES(self._encryption)
        start = Cipher(key, modes.ECB()).encryptor().update(counter.to_bytes(_BLOCK))
        return Cipher(key, modes.CBC(start))


def _mac(key: bytes, data: bytes) -> bytes:
    mac = CMAC(AES(key))
    mac.update(data)
    return mac.finalize()


def _derived(key: bytes, purpose: int, context: bytes, size: int) -> bytes:
    """The first block of NIST SP 800-108's derivation in counter mode."""
    label = purpose.to_bytes(12)
    return _mac(key, label + b"\0" + (8 * size).to_bytes(2) + b"\1" + context)[:size]
