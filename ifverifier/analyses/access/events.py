"""What a book's entries make of one instruction. The checker's side is access/events.c."""

from collections.abc import Iterable
from dataclasses import dataclass

from ifverifier.analyses.access.facts import NOTHING, Fact, Logic
from ifverifier.analyses.access.matching import Matching, Numbered, is_within
from ifverifier.analyses.access.state import Demand, Record, State
from ifverifier.certificate.book import ANY_WIDTH, Does, Entry, Made, On, SlotIs
from ifverifier.program.hierarchy import Member

_NOT_NEW = {
    Made.OBJECT: "the field is given an object that is not new",
    Made.ARRAY: "the flag's field is given an array that is not new",
    Made.TRANSIENT: "the flag's field is given an array that is not new and transient",
}


@dataclass(slots=True)
class Effects:
    kills: int = 0
    gives: int = 0
    places: int = 0
    flags: int = 0
    constant: int = 0
    made: int = 0
    width: int | None = None
    """Set if the callee may take a flag's array: how many elements it writes."""
    takes_fresh: bool = False


class Events:
    """It records what the entries demand, and gathers the rest."""

    def __init__(self, method: Member, matching: Matching, logic: Logic, record: Record) -> None:
        self._method, self._matching, self._logic, self._record = method, matching, logic, record

    def happen(
        self,
        offset: int,
        entries: Iterable[Numbered],
        state: State,
        operands: list[Fact],
        places: int = 0,
    ) -> Effects:
        """Rules [access-event] and [access-test]. `places` are the receiver's, or the array's."""
        effects = Effects()
        for at, entry in entries:
            is_in_place = bool(entry.places & places)
            applies = is_in_place or not entry.places if entry.grants else not is_in_place
            if applies and is_within(entry, self._method):
                self._take(offset, at, entry, state, operands, effects)
        return effects

    def store(self, offset: int, state: State, operands: list[Fact], width: int) -> None:
        """The operands are an array, an index and, last, what goes in so many elements."""
        array, index = operands[:2]
        for at, entry in self._matching.named(On.STORE) if array.places else ():
            is_known = index.is_constant and width != ANY_WIDTH
            misses = is_known and (entry.number - index.pivot) & 0xFFFF >= width
            if entry.places & array.places and not misses:
                self._set_flag(offset, at, entry, state, operands[-1], is_whole=width != 2)

    def _take(
        self, offset: int, at: int, entry: Entry, state: State, operands: list[Fact], into: Effects
    ) -> None:
        record = self._record
        match entry.does:
            case Does.GUARDS | Does.PLACES:
                into.flags |= SlotIs.GUARDED * (entry.does is Does.GUARDS)
                into.places |= entry.mask
            case Does.GIVES:
                into.gives |= entry.mask
            case Does.KILLS:
                into.kills |= entry.mask
                record.kills[offset, at] = entry.mask
            case Does.MAKES:
                into.made = entry.number
            case Does.ACCESSES:
                into.width = entry.number
            case Does.IS_CONSTANT:
                into.flags |= SlotIs.CONSTANT
                into.constant = entry.value
            case Does.REQUIRES:
                record.demands[offset, at, False] = Demand(entry.mask, state.held)
            case Does.SETS_FLAG:
                stored = operands[-1] if operands else NOTHING
                self._set_flag(offset, at, entry, state, stored, is_whole=True)
            case Does.KEEPS_CONSTANT:  # Rule [access-constant].
                if not operands[-1].is_constant or operands[-1].pivot != entry.value:
                    record.misuses[offset, at] = "a field that serves as a constant is changed"
            case Does.TAKES_NEW:
                into.takes_fresh = True
                if not _is_new(operands[-1], state, Made(entry.number)):
                    record.misuses[offset, at] = _NOT_NEW[Made(entry.number)]

    def _set_flag(
        self, offset: int, at: int, entry: Entry, state: State, stored: Fact, *, is_whole: bool
    ) -> None:
        """Rule [access-flag]. A byte keeps only the low bits of a number."""
        values = (stored.pivot, ((stored.pivot & 0xFF) ^ 0x80) - 0x80)
        passes = any(entry.test.passes(entry.value, each) for each in values)
        if passes or not (is_whole and stored.is_constant):
            held = state.held | self._logic.learn(stored, False)
            self._record.demands[offset, at, False] = Demand(entry.mask, held)


def _is_new(stored: Fact, state: State, wanted: Made) -> bool:
    """Rule [access-fresh]."""
    if stored.is_constant and not stored.pivot:
        return True
    return bool(stored.flags & SlotIs.FRESH) if wanted is Made.OBJECT else state.made >= wanted
