"""Classes whose range proofs are written out, so that they can say anything at all.

    Ranged().proved("m", "([B)V", code, says("colours a0 LASTING"), steps={"store": "..."})

    a0  i1  s24  b25  aR  APDU      symbols: a letter for the sort, and an index or R
    2i1-a0+3                        a term
    given fact i1                   an item: when it holds, what it says, and of what
    hole a0 0 16    field a12 STATICS 7    colours a0 PLAIN|APDU

A script is the numbers that the checker asks for, in its order. A `|` only helps the reader.

    [hole a0 0 1]       that item's place in the pool
    {i1+1} {~i1} {?i1}  a cell: exact, wrapped or loose
    a24                 a symbol
    derive:3  fit:2     a command, and its register or slot
    own:2               that item of the method's signature, or of the frame
    links:1  by:2       so many links of a chain, or facts of an inequality, follow
    links:1&to_the_end  a chain that ends where its array does, not where its goal does
    -                   0: no claim, no more commands, or an inequality that needs no fact

The flow signatures allow all that they can, so that only the range pass has anything to reject.
"""

import re

from native.draft import STATIC, Draft, frame
from native.scenario import Scenario, policy

from ifverifier.analyses.flow.lattice import Level
from ifverifier.analyses.ranges import section
from ifverifier.analyses.ranges.format import (
    REGISTERS,
    Bound,
    Cell,
    Colour,
    Command,
    Index,
    Part,
    Says,
    When,
)
from ifverifier.analyses.ranges.items import DEFAULT, Item, encoded_term
from ifverifier.analyses.ranges.terms import APDU, STATICS, Term, is_reference, symbol
from ifverifier.certificate.format import Mode, Section
from ifverifier.certificate.numbers import number
from ifverifier.containers.classfile import ACC_STATIC, Tag, parameters
from ifverifier.loader.checker import Status

LOCALS = 4
_SYMBOL = r"[isba](?:\d+|R)|APDU|STATICS"
_KINDS = {"~": Cell.WRAPPED, "?": Cell.LOOSE}
_PARTS = {"": Part.MAIN, "into": Part.ARRIVE, "past": Part.PASS}
_COUNTED = {"links": 9, "by": 2}
_WORDS = {"-": 0, "to_the_end": 3 * Bound.ARRAY, "from_the_other": Bound.OTHER}


def named(text):
    if text in ("APDU", "STATICS"):
        return APDU if text == "APDU" else STATICS
    return symbol(Index.RESULT if text[1] == "R" else int(text[1:]), "isba".index(text[0]))


def term(text):
    total = Term(0)
    for sign, digits, name in re.findall(rf"([+-]?)(?=\w)(\d*)({_SYMBOL}|)", text):
        times = int(sign + (digits or "1"))
        total = total.plus(Term.of(named(name)), times) if name else total.moved(times)
    return total


def colours(text):
    return sum(Colour[each] for each in text.split("|") if each != "NONE")


def item(text):
    words = text.split()
    when = When[words.pop(0).upper()] if words[0].upper() in When.__members__ else When.ALWAYS
    kind, rest = Says[words[0].upper()], words[1:]
    subject = 0 if kind in (Says.FACT, Says.EQUALS) else named(rest.pop(0))
    if kind is Says.COLOURS:
        return Item(kind, subject, other=colours(*rest or ["NONE"]), when=when)
    if kind is Says.FIELD:
        return Item(kind, subject, other=named(rest[0]), field=int(rest[1]), when=when)
    return Item(kind, subject, tuple(map(term, rest)), when=when)


def says(items="", spares="NONE", **head):
    """A signature. It touches the colours that it `spares` only as its items say."""
    anywhere = Colour.ANY & ~colours(spares)
    listed = tuple(item(each) for each in items.split(";") if each.strip())
    return DEFAULT._replace(reads=anywhere, writes=anywhere, items=listed)._replace(**head)


def claim(items):
    return says(items, flags=0)


class Proof:
    """Of one method. The keys of `steps` are labels: `top` for the instruction there, `into top`
    for the way into its frame, `past top` for a branch that is not taken, and `top > end` for
    another edge, where `out` leaves the method.

    A frame is its cells and then its items: `0:a0 1=i24; fact i24`. With `=`, the slot names the
    symbol afresh. `head:2` and `unset:1` may come among the cells. `painted` gives the colours of
    the method's own symbols, and `pool` what is in the pool before anything is named."""

    def __init__(self, marks=(), steps=(), frames=(), painted=(), pool=b"\0"):
        self._marks, self._steps, self.frames = dict(marks), dict(steps), dict(frames)
        self._painted = {named(each) >> 2: colours(text) for each, text in dict(painted).items()}
        self._pool, self._places = bytearray(pool), {}

    def encoded(self, labels):
        steps, edges = {}, {}
        for key, script in self._steps.items():
            place, is_edge, target = key.partition(" > ")
            part, _, label = place.rpartition(" ")
            if is_edge:
                way = 0 if target == "out" else labels[target] + 1
                edges.setdefault(labels[label] << 2 | Part.EDGES, {})[way] = self._script(script)
            else:
                steps[labels[label] << 2 | _PARTS[part]] = self._script(script)
        steps |= {key: section.listed(ways) for key, ways in edges.items()}
        frames = {labels[label]: self._frame(text) for label, text in self.frames.items()}
        marks = {labels[label]: each.encoded() for label, each in self._marks.items()}
        painted = (self._painted.get(Index.LOCAL + at, Colour.ANY) for at in range(16))
        return section.proof(marks, bytes(self._pool), painted, frames, steps)

    def _place(self, data):
        if data not in self._places:
            self._places[data] = len(self._pool)
            self._pool += data
        return self._places[data]

    def _cell(self, text):
        kind, spelt = _KINDS.get(text[0], Cell.EXACT), term(text)
        if not spelt.linear and -0x1000 <= spelt.constant < 0x1000:
            return kind | Cell.ZERO + spelt.constant
        if spelt.lone is None:
            return kind | self._place(encoded_term(spelt))
        return (Cell.REFERENCE if is_reference(spelt.lone) else kind) | Cell.SYMBOL | spelt.lone

    def _number(self, word):
        name, is_pair, operand = word.partition(":")
        if word[0] in "[{":
            inner = word[1:-1]
            return self._cell(inner) if word[0] == "{" else self._place(item(inner).encoded())
        if is_pair and name in _COUNTED:
            return _COUNTED[name] * int(operand)
        if name == "own":
            return REGISTERS + int(operand)
        if is_pair:
            return int(operand) << 3 | Command[name.upper()]
        return named(word) if re.fullmatch(_SYMBOL, word) else int(_WORDS.get(word, word))

    def _script(self, text):
        words = re.findall(r"\[.*?\]|[^\s|]+", text)
        return b"".join(number(sum(map(self._number, each.split("&")))) for each in words)

    def _frame(self, text):
        first, *items = (each.strip() for each in text.split(";"))
        head, cells = {"head": 0, "unset": 0}, b""
        for slot, sign, value in re.findall(r"(\w+)([:=])(\S+)", first):
            if slot in head:
                head[slot] = int(value)
            else:
                cells += number(int(slot) << 1 | (sign == "=")) + number(self._cell(value))
        places = (self._number(each if each.isdigit() else f"[{each}]") for each in items)
        lengths = map(number, (*head.values(), len(cells)))
        return b"".join((*lengths, cells, *map(number, places)))


def _nodes(arity):
    parts = [f"p{at}{part}" for at in range(arity) for part in ("^p", "^s")]
    return ["Static", "IO", "Sec", "Static^s", "R^p", "Ex^p", *parts]


def _anything(arity, kinds):
    """In a signature, `r` has the data too."""
    entries = [f"{kind}:{each}" for each in _nodes(arity) for kind in kinds]
    return " ".join(("r:Deep", *entries, *(f"v:p{at}" for at in range(arity))))


def any_flows(arity):
    rows = ("R", "Fault", "Ex", *_nodes(arity))
    return "; ".join(f"{row} <- {_anything(arity, 'r')}" for row in rows)


class Ranged(Draft):
    """It assumes of its own members what they say, unless it is told otherwise."""

    def __init__(self, name="A", *supertypes, may_last=True, quiet=0, **more):
        super().__init__(name, *supertypes, level=Level.EXPLICIT, **more)
        self.table, self._proofs, self._edit = section.Table(may_last, quiet), {}, bytes

    def claimed(self, name, descriptor, claimed, access=STATIC, **more):
        self.table.fields[len(self.certificate.labels)] = claimed
        self.field(name, descriptor, access=access, **more)
        return self.relies(f"{self.assembler.name} {name} {descriptor}", claimed, Tag.FIELD)

    def proved(self, name, descriptor, code, own=DEFAULT, proof=None, access=STATIC, **more):
        """A frame has an empty stack, unless it is a handler's."""
        position, proof = len(self.certificate.methods), proof or Proof()
        arity = len(parameters(descriptor)) + (not access & ACC_STATIC)
        slot, caught = _anything(arity, "rv"), {each[2] for each in more.get("handlers", ())}
        if "flows" not in more:
            regions = [("exit", " ".join(f"i:{each}" for each in re.findall(r"v:(\S+)", slot)))]
            slots = {at: [slot] * (LOCALS + (at in caught)) for at in proof.frames}
            frames = {at: frame(*each, regions=regions) for at, each in slots.items()}
            opens = dict.fromkeys(range(self.offsets(f"{code}; last:")["last"]), regions)
            more |= {"flows": any_flows(arity), "frames": frames, "opens": opens}
        more |= {"access": access, "max_locals": LOCALS, "places": {0: "Static"}}
        self.method(name, descriptor, code, **more)
        self.table.methods[position] = own
        self._proofs[position] = proof.encoded(self.offsets(code or "nop"))
        return self

    def relies(self, member, assumed, tag=Tag.METHOD):
        self.table.constants[self.pool.member(tag, *member.split())] = assumed
        return self

    def calls(self, member, assumed=DEFAULT, flows=..., mode=Mode.EXACT, tag=Tag.METHOD):
        """An interface's method has a receiver."""
        arity = len(parameters(member.split()[2])) + (tag == Tag.INTERFACE_METHOD)
        self.assumes(member, any_flows(arity) if flows is ... else flows, mode, tag=tag)
        return self.relies(member, assumed, tag)

    def with_ranges(self, edit):
        """The edit takes the section's bytes."""
        self._edit = edit
        return self

    def _attribute(self):
        if data := self._edit(section.encoded(self.table, self._proofs)):
            self.with_section(Section.RANGES, data)
        return super()._attribute()


def outcome(reason, steps, status=Status.OK):
    """A reason is one of the range pass."""
    return Scenario(
        Status.BAD_RANGE_PROOF if reason else status,
        *(steps if isinstance(steps, list) else [steps]),
        floor=policy(level=Level.EXPLICIT),
        bounds=["small"],
        reason=reason,
    )


def lies(name, make, **told):
    """`make` gives an honest class, or the steps that load one. Each lie is its reason, and the
    arguments that it changes."""
    scenarios = {name: outcome(None, make())}
    for lie, (reason, changes) in told.items():
        scenarios[f"{name}: {lie.replace('_', ' ')}"] = outcome(reason, make(**changes))
    return scenarios


def lie(reason, **changes):
    return reason, changes
