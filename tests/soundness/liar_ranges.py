"""Lies about ranges: `PYTHONPATH=tests python -m soundness.liar_ranges 20000`.

It takes a random buffer program that the checker accepts, and changes one instruction, so that the
oracle sees a leak. The certificate stays, so the flow pass mostly finds nothing wrong. Then it
edits the range section again and again, and goes on from each edit that takes the checker further.

A leak of key material does not count, since it is the prover that decides what that is.
"""

import argparse
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from soundness.buffers import programs, trial
from soundness.buffers.machine import Thrown
from soundness.buffers.oracle import observed_leak
from soundness.liar_lies import NothingToSay

from ifverifier.analyses.ranges import section
from ifverifier.analyses.ranges.format import Says
from ifverifier.certificate.envelope import attach, opened
from ifverifier.certificate.format import Section
from ifverifier.certificate.numbers import Cursor
from ifverifier.containers.classfile import MNEMONICS, decode, parse
from ifverifier.images.images import policy_image
from ifverifier.images.reasons import REASONS
from ifverifier.loader.checker import HostChecker, Status
from support.cases import Program, load_order
from support.twins import Twins

BATCH = 10
CHANGES_PER_PROGRAM = 12
LIES_PER_CHANGE = 60
SESSIONS = 4
"""Of the oracle. A leak that it misses only costs a lie."""

_SWAPS = {"iadd": "isub", "isub": "iadd", "iconst_0": "iconst_1", "iconst_1": "iconst_0"}
_SWAPS |= {"if_icmple": "if_icmpgt", "if_icmpge": "if_icmpgt", "if_icmplt": "if_icmple"}
_SWAPS |= {"ifge": "iflt", "iflt": "ifge", "ifle": "ifgt", "iand": "ior"}


class Result(NamedTuple):
    program: str
    change: str
    kind: str
    status: Status
    reason: str


def _entries(cursor):
    found = {}
    while cursor.at < len(cursor.data):
        key = cursor.number()
        found[key] = cursor.take(cursor.number())
    return found


@dataclass(frozen=True)
class Proof:
    marks: dict
    pool: bytes
    colours: tuple
    frames: dict
    steps: dict

    @classmethod
    def decoded(cls, data):
        cursor = Cursor(data)
        marks, pool, colours, frames = (cursor.take(cursor.number()) for _ in range(4))
        painted = tuple(int.from_bytes(colours[at : at + 3]) for at in range(0, len(colours), 3))
        return cls(
            _entries(Cursor(marks)), pool, painted, _entries(Cursor(frames)), _entries(cursor)
        )


@dataclass(frozen=True)
class Ranges:
    """One class's section."""

    head: bytes
    table: dict
    proofs: dict

    @classmethod
    def decoded(cls, data):
        cursor = Cursor(data)
        table = cursor.block()
        proofs = {at: Proof.decoded(each) for at, each in _entries(cursor).items()}
        return cls(table[:2], _entries(Cursor(table, 2)), proofs)

    def encoded(self):
        table = self.head + section.listed(self.table)
        proofs = {at: section.proof(**vars(each)) for at, each in self.proofs.items()}
        return len(table).to_bytes(2) + table + section.listed(proofs)


class Editor:
    """Edits the proof of the method that was rejected, mostly near the place."""

    def __init__(self, ranges, outcome, numbers, random):
        """`numbers` are the constant that the code had, and the one that it has."""
        self._ranges, self._numbers, self._random = ranges, numbers, random
        self._offset = outcome.offset or 0
        is_named = outcome.method in ranges.proofs and random.random() < 0.85
        self._method = outcome.method if is_named else self._pick(ranges.proofs)
        self._proof = ranges.proofs[self._method]

    def _pick(self, choices):
        if not (choices := list(choices)):
            raise NothingToSay
        return self._random.choice(choices)

    def _near(self, keys, shift=0):
        nearest = sorted(keys, key=lambda key: abs((key >> shift) - self._offset))
        return self._pick(nearest[: self._pick((1, 1, 3, None))])

    def _with(self, **changes):
        proofs = {**self._ranges.proofs, self._method: replace(self._proof, **changes)}
        return replace(self._ranges, proofs=proofs)

    def _garbled(self, data):
        at = self._pick(range(len(data)))
        new = self._pick((0, 1, 2, data[at] + 1, data[at] - 1, data[at] ^ 8, self._pick(data)))
        edits = (bytes((new % 256,)), b"", bytes((0, data[at])))
        return data[:at] + self._random.choices(edits, (4, 1, 1))[0] + data[at + 1 :]

    def _swapped(self, data, old, new):
        """Some of the bytes that are `old`, or all."""
        share = self._pick((0.3, 0.6, 1))
        return bytes(new if b == old and self._random.random() < share else b for b in data)

    def _followed(self, data):
        """A term's small constant is twice itself, and a cell's is in its last seven bits."""
        old, new = self._numbers
        times, moved = self._pick((1, 2, 2)), self._pick((0, 0, 0, 1, -1, 8, 16))
        return self._swapped(data, (old + moved) * times % 128, (new + moved) * times % 128)

    def constant_followed(self):
        steps = {key: self._followed(each) for key, each in self._proof.steps.items()}
        pool = self._followed(self._proof.pool)
        return self._with(**self._pick(({"pool": pool}, {"pool": pool, "steps": steps})))

    def hole_called_otherwise(self):
        other = self._pick((Says.CLEAN, Says.SHOWN, Says.READ))
        return self._with(pool=self._swapped(self._proof.pool, Says.HOLE, other))

    def item_garbled(self):
        return self._with(pool=self._garbled(self._proof.pool))

    def script_garbled(self):
        steps = self._proof.steps
        key = self._near(steps, 2)
        return self._with(steps={**steps, key: self._garbled(steps[key])})

    def script_cut_short(self):
        steps = self._proof.steps
        key = self._near(steps, 2)
        return self._with(
            steps={**steps, key: steps[key][: self._pick(range(len(steps[key]) + 1))]}
        )

    def script_borrowed(self):
        steps = self._proof.steps
        return self._with(steps={**steps, self._near(steps, 2): self._pick(steps.values())})

    def frame_garbled(self):
        frames = self._proof.frames
        key = self._near(frames)
        edits = self._garbled(frames[key]), frames[key][:-1], self._pick(frames.values()), b""
        return self._with(frames={**frames, key: self._pick(edits)})

    def mark_flipped(self):
        marks = self._proof.marks
        key = self._pick((self._offset, self._near(marks)))
        mark = bytearray(marks.get(key, b"").ljust(6, b"\0"))
        mark[self._pick(range(6))] = self._pick((0, 1, 2, 3, 4, 5, 8, 16))
        return self._with(marks={**marks, key: bytes(mark).rstrip(b"\0")})

    def colours_changed(self):
        colours = list(self._proof.colours)
        colours[self._pick(range(len(colours)))] = self._pick((*colours, 0, 2, 8, 1 << 12))
        return self._with(colours=tuple(colours))

    def only_the_marks_kept(self):
        return self._with(frames={}, steps={})

    def signature_changed(self):
        """The callers assume the same, since they have the same bytes."""
        table = self._ranges.table
        old = self._pick(table.values())
        new = self._pick((self._garbled(old), self._followed(old), b""))
        return replace(self._ranges, table={k: new if v == old else v for k, v in table.items()})


EDITS = [name for name in vars(Editor) if not name.startswith("_")]


def _changes(cls):
    """Each is a method, an offset, its new bytes, and the numbers for an `Editor`."""
    for method in (each for each in cls.methods if each.code and each.name[0] != "<"):
        for at in decode(method.code):
            name = MNEMONICS[at.opcode]
            if name == "bipush":
                old = method.code.bytecode[at.offset + 1]
                for new in (old - 1, old + 1, old // 2, old + 16):
                    yield method, at.offset + 1, new % 128, (old, new % 128)
            elif name in _SWAPS:
                numbers = (1, 0) if name == "iconst_1" else (0, 1)
                yield method, at.offset, MNEMONICS.index(_SWAPS[name]), numbers


def _leaking_twins(program, proved, random):
    """The name of a class, what was changed in it, the changed class, and the numbers."""
    classes = {name: parse(data, name) for name, data in proved.items()}
    owners = [name for name, cls in classes.items() if Section.RANGES in opened(cls).sections]
    changes = [(name, *each) for name in owners for each in _changes(classes[name])]
    for name, method, offset, byte, numbers in random.sample(
        changes, min(len(changes), CHANGES_PER_PROGRAM)
    ):
        data = bytearray(proved[name])
        data[data.index(method.code.bytecode) + offset] = byte
        changed = parse(bytes(data), name)
        with suppress(Thrown):  # It cannot be installed.
            if observed_leak(
                classes | {name: changed}, program.policy, SESSIONS, key_material=False
            ):
                yield name, f"{byte} at {offset} of {name}.{method.name}", changed, numbers


def _progress(outcome):
    """The range pass walks the methods in order, once the flow pass has."""
    return outcome.status == Status.BAD_RANGE_PROOF, outcome.method or 0, outcome.offset or 0


def _lies(judge, cls, numbers, random):
    """The kind and the outcome of each."""
    sections = opened(cls).sections
    best, reached = Ranges.decoded(sections[Section.RANGES]), judge(cls.data)
    yield "code_changed", reached
    told = {best.encoded()}
    for _ in range(2 * LIES_PER_CHANGE):
        kind = random.choice(EDITS)
        with suppress(NothingToSay):
            edited = getattr(Editor(best, reached, numbers, random), kind)()
            if (data := edited.encoded()) in told or len(told) == LIES_PER_CHANGE:
                continue
            told.add(data)
            outcome = judge(attach(cls, sections | {Section.RANGES: data}))
            yield kind, outcome
            if _progress(outcome) > _progress(reached):
                best, reached = edited, outcome


def _about(program, compiled, random):
    if not compiled.analysis.ok:
        return
    proved = compiled.analysis.classes
    store = HostChecker(policy_image(compiled.rules(strict=False))).image()
    order = load_order(proved)
    for name, change, cls, numbers in _leaking_twins(program, proved, random):

        def judge(data, name=name):
            return _first_refusal(Twins(store=store), ({**proved, name: data}[n] for n in order))

        for kind, outcome in _lies(judge, cls, numbers, random):
            reason = REASONS.get((outcome.status, outcome.reason))
            yield Result(program.name, change, kind, outcome.status, reason.name if reason else "")


def _first_refusal(checker, files):
    outcomes = (checker.load(data) for data in files)
    return next((each for each in outcomes if each.status), None) or checker.verdict()


def results(seed=0):
    """Without end, from the programs that are written to be correct."""
    seeds = (each for each in count(seed) if programs.kind_of(each) == programs.CORRECT)
    while batch := [programs.generate(each) for each in islice(seeds, BATCH)]:
        with TemporaryDirectory() as work:
            for program, part in zip(batch, trial.build(batch, Path(work)), strict=True):
                compiled = Program(*part.folders, part.policy)
                yield from _about(program, compiled, Random(program.name))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="how many lies")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    options = parser.parse_args()
    tally, twins = Counter(), set()
    for result in islice(results(options.seed), options.count):
        is_of_ranges = result.status == Status.BAD_RANGE_PROOF
        tally[result.reason if is_of_ranges else f"({result.status.name})"] += 1
        twins.add(result[:2])
        if result.status == Status.OK:
            print("ACCEPTED:", *result[:3], flush=True)
    print(*(f"{times:7} {reason}" for reason, times in tally.most_common()), sep="\n")
    print(f"{tally.total()} lies about {len(twins)} leaking programs: {tally['(OK)']} accepted")
    return bool(tally["(OK)"])


if __name__ == "__main__":
    sys.exit(main())
