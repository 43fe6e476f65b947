"""The specification of the card's link: every answer that a command may get.

It shares no code with the firmware or its driver. It keeps each command's data, and judges it
whole, where the firmware must judge it byte by byte.
"""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from support.link_model import (
    BAD_STORE,
    DUPLICATE,
    GET_PLACE,
    GET_REASON,
    GET_USAGE,
    NOT_FOUND,
    OK,
    REPLY_BYTES,
    UNREADABLE,
    WRONG_CLA,
    WRONG_INS,
    WRONG_LE,
    WRONG_LENGTH,
    body_of,
)

FORMAT, DELETE, INSTALL, LOAD, GET_STATUS, VERDICT = 0xE0, 0xE4, 0xE6, 0xE8, 0xF2, 0xFA
LAST, CHAINED = 0x80, 0x90
MORE, NO_CHANNELS, ONLY_CLEAR, CHAIN_BROKEN, NOT_NOW = 0x6310, 0x6881, 0x6882, 0x6883, 0x6985
WRONG_DATA, NO_ROOM, WRONG_P1_P2 = 0x6A80, 0x6A84, 0x6A86
NO_IMPORT, LEAK = 0x6622, 0x6628
SURELY_FITS, EEPROM_BYTES = 50_000, 0x10000

PARAMETERS = {
    DELETE: {(0, 0), (0, 0x80)},
    INSTALL: {(0x02, 0), (0x04, 0), (0x0C, 0)},
    GET_STATUS: {(of, p2) for of in (0x80, 0x40, 0x20, 0x10) for p2 in (2, 3)},
    **{each: {(0, 0)} for each in (FORMAT, VERDICT, *REPLY_BYTES)},
}


@dataclass(frozen=True, eq=False)
class Package:
    aid: bytes
    version: bytes
    code: bytes  # what the card keeps of its load file
    applets: tuple = ()
    imports: frozenset = frozenset()
    leaks: bool = False


@dataclass(frozen=True)
class Card:
    is_formatted: bool = False
    packages: tuple = ()
    chain: tuple | None = None  # the header and the data of an unfinished command
    load: tuple | None = None  # the AID, the number of blocks and their data
    listed: int | None = None  # the packages that GET STATUS has passed
    has_place: bool = False

    def restarted(self):
        return Card(self.is_formatted, self.packages)

    def find(self, aid):
        return next((each for each in self.packages if each.aid == aid), None)


class Answer(NamedTuple):
    word: int
    card: Card
    data: bytes | int = b""  # a number stands for any data of that length


class Refused(Exception):
    """With the status words that are allowed."""


def answers(card, apdu, meaning):
    """The allowed answers. `meaning` maps a load file to its Package."""
    idle = card.restarted()
    try:
        _check_header(card, apdu)
        data, le = body_of(apdu)
        data = (card.chain[1] if card.chain else b"") + data
        if apdu[0] == CHAINED:
            return {Answer(OK, replace(card, chain=(apdu[1:4], data)))}
        return _carry_out(card, *apdu[1:4], data, le, meaning)
    except Refused as words:
        return {Answer(word, replace(idle, has_place=word >> 8 == 0x66)) for word in words.args}


def cut_short(card, allowed, is_format):
    """The cards that a power cut can leave. Only FORMAT may leave one that has no policy."""
    cards = {card.restarted(), *(each.card.restarted() for each in allowed)}
    return cards | {Card()} if is_format else cards


def _require(condition, *words):
    if not condition:
        raise Refused(*words)


def _check_header(card, apdu):
    _require(body_of(apdu), WRONG_LENGTH)
    cla, instruction, p1, p2 = apdu[:4]
    if card.chain:
        return _require(cla in (LAST, CHAINED) and apdu[1:4] == card.chain[0], CHAIN_BROKEN)
    _require(cla & 0x80 and cla & 0x60 != 0x20, WRONG_CLA)
    _require(not cla & 0x43, NO_CHANNELS)
    _require(not cla & 0x0C, ONLY_CLEAR)
    if instruction == LOAD:
        _require(card.load, NOT_NOW)
        return _require(p1 in (0, 0x80) and p2 == card.load[1] % 256, WRONG_P1_P2)
    _require(instruction in PARAMETERS, WRONG_INS)
    _require((p1, p2) in PARAMETERS[instruction], WRONG_P1_P2)
    _require(instruction != FORMAT or not card.packages, NOT_NOW)
    _require((instruction, p2) != (GET_STATUS, 3) or card.listed is not None, NOT_NOW)


def _carry_out(card, instruction, p1, p2, data, le, meaning):
    idle, receipt = card.restarted(), bytes(bool(le))
    if instruction == FORMAT:
        _require(len(data) >= 2, WRONG_LENGTH)
        return {Answer(OK, Card(is_formatted=True))}
    if instruction == INSTALL:
        return {Answer(OK, _install(idle, p1, data), receipt)}
    if instruction == LOAD:
        return _load(card, p1, data, receipt, meaning)
    if instruction == DELETE:
        return {Answer(OK, _delete(idle, data), receipt)}
    if instruction == GET_STATUS:
        return {_list(idle, p1, card.listed if p2 & 1 else 0, data, le)}
    _require(not data, WRONG_DATA)
    if instruction == VERDICT:
        _require(card.is_formatted, BAD_STORE)
        return {Answer(OK, idle)}
    asks_why, size = instruction in (GET_PLACE, GET_REASON), REPLY_BYTES[instruction]
    _require(card.has_place or instruction == GET_USAGE, NOT_FOUND)
    after = replace(idle, has_place=asks_why)
    return {Answer(WRONG_LE + size, after) if 0 < le < size else Answer(OK, after, size)}


def _fields(data, kinds):
    """Each is a length and so many bytes: `A` an AID, `a` up to 16, `0` none, `*` any number."""
    values = []
    for kind in kinds:
        head = re.match(rb"(?s)[\0-\x7f]|\x81(.)|\x82(..)" if kind == "*" else rb"(?s).", data)
        _require(head, WRONG_DATA)
        length = int.from_bytes(head[head.lastindex or 0])
        value, data = data[head.end() :][:length], data[head.end() + length :]
        allowed = {"A": range(5, 17), "a": range(17), "0": [0], "*": [length]}[kind]
        _require(len(value) == length and length in allowed, WRONG_DATA)
        values.append(value)
    return *values, data


def _install(card, p1, data):
    aid, second, *_, rest = _fields(data, "Aa0*0" if p1 == 0x02 else "AAA**0")
    _require(not rest, WRONG_DATA)
    if p1 == 0x02:
        _require(card.is_formatted, BAD_STORE)
        return replace(card, load=(aid, 0, b""))
    _require(card.find(aid) and second in card.find(aid).applets, NOT_FOUND)
    return card


def _load(card, is_last, block, receipt, meaning):
    idle, (aid, count, data) = card.restarted(), card.load
    data += block
    _require(re.match(rb"\Z|\xc4(\Z|[\0-\x7f\x81-\x84])", data), WRONG_DATA)
    head = 2 + max(sum(data[1:2]) - 0x80, 0)
    length, load_file = int.from_bytes(data[2:head] or data[1:2]), data[head:]
    _require(length < EEPROM_BYTES, NO_ROOM)
    may_not_fit = {NO_ROOM} if len(data) >= head and length > SURELY_FITS else set()
    _require(len(load_file) <= length, WRONG_DATA, *may_not_fit)
    if not is_last:
        going_on = Answer(OK, replace(idle, load=(aid, count + 1, data)), receipt)
        return {going_on, *(Answer(word, idle) for word in may_not_fit)}
    _require(len(data) == head + length, WRONG_DATA, *may_not_fit)
    _require(load_file in meaning, WRONG_DATA, *UNREADABLE)
    package = meaning[load_file]
    _require(package.aid == aid, WRONG_DATA)
    _require(not card.find(aid), DUPLICATE)
    _require(all(map(card.find, package.imports)), NO_IMPORT)
    _require(not package.leaks, LEAK)
    return {Answer(OK, replace(idle, packages=(*card.packages, package)), receipt)}


def _delete(card, data):
    aid, rest = _fields(data[1:], "A")
    _require(data[0] == 0x4F and not rest, WRONG_DATA)
    _require(card.find(aid), NOT_FOUND)
    _require(not any(aid in each.imports for each in card.packages), NOT_NOW)
    return replace(card, packages=tuple(each for each in card.packages if each.aid != aid))


def _list(card, of, start, data, le):
    prefix, rest = _fields(data[1:], "a")
    _require(data[0] == 0x4F, WRONG_DATA)
    _require(not rest or (rest[0] == 0x5C and not _fields(rest[1:], "*")[-1]), WRONG_DATA)
    reply = b""
    for at, package in enumerate(card.packages if of in (0x20, 0x10) else ()):
        if at < start or not package.aid.startswith(prefix):
            continue
        entry = _entry(package, with_applets=of == 0x10)
        if len(reply + entry) > (le or 256):
            word = MORE if reply else WRONG_LE + len(entry) % 256
            too_long = not reply and len(entry) > 256
            return Answer(WRONG_LENGTH if too_long else word, replace(card, listed=at), reply)
        reply += entry
    return Answer(OK if reply else NOT_FOUND, card, reply)


def _entry(package, with_applets):
    value = b"\x4f" + bytes([len(package.aid)]) + package.aid
    value += b"\x9f\x70\x01\x01\xce\x02" + package.version
    for applet in package.applets * with_applets:
        value += b"\x84" + bytes([len(applet)]) + applet
    width = (len(value) > 0x7F) + (len(value) > 0xFF)
    return b"\xe3" + bytes([0x80 + width][:width]) + len(value).to_bytes(width or 1) + value
