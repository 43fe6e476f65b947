"""What is thrown, and which handlers get it."""

from collections.abc import Iterable, Iterator

from ifverifier.program.hierarchy import Class, Hierarchy
from ifverifier.program.names import RUNTIME_EXCEPTION, STATUS_WORD, THROWABLE
from ifverifier.prover.channels.paths.heap import Heap, Made, Thing, Things
from ifverifier.prover.channels.paths.numbers import SHORT, Numbers
from ifverifier.prover.link.handlers import Catch

NULL_POINTER = "java/lang/NullPointerException"
BAD_INDEX = "java/lang/ArrayIndexOutOfBoundsException"
BAD_SIZE = "java/lang/NegativeArraySizeException"
BAD_CAST = "java/lang/ClassCastException"
BAD_STORE = "java/lang/ArrayStoreException"
ZERO_DIVISOR = "java/lang/ArithmeticException"
_FEW_REASONS = 16


class Exceptions:
    def __init__(self, hierarchy: Hierarchy, heap: Heap) -> None:
        self._hierarchy, self._heap = hierarchy, heap
        self._faults: dict[str, Things] = {}
        self.answers: dict[Thing, int] = {}
        """How many exceptions that a terminal can tell apart each stands for, if that is known."""
        self.are_changed = False
        """Whether the program may set the reason of one that `throwIt` has thrown."""
        self.of_platform = self._thrown(RUNTIME_EXCEPTION, None, Made.PLATFORM)
        self.of_outside = self._thrown(THROWABLE, None, Made.PLATFORM)

    def _thrown(self, name: str, reason: int | None, made: Made = Made.NEW) -> Things:
        thing = Thing("an exception", made, self._hierarchy.find(name))
        return frozenset({self._heap.thing((name, reason, made), thing)})

    def fault(self, name: str) -> Things:
        if name not in self._faults:
            self._faults[name] = self._thrown(name, None)
            self.answers.update(dict.fromkeys(self._faults[name], 1))
        return self._faults[name]

    def raised(self, cls: Class, reasons: Numbers) -> Things:
        """By `throwIt`."""
        is_few = reasons.size <= _FEW_REASONS and cls.name == STATUS_WORD
        each = reasons.each() if is_few else [None]
        thrown = frozenset(thing for reason in each for thing in self._thrown(cls.name, reason))
        self.answers.update(dict.fromkeys(thrown, 1 if is_few else SHORT.size))
        return thrown

    def routed(
        self, covering: Iterable[Catch], thrown: Things
    ) -> Iterator[tuple[int | None, Things]]:
        """Each handler's offset with what it may get, and None with what may leave the method."""
        for catch in covering:
            wanted = self._hierarchy.find(catch.type or THROWABLE)
            answers = {each: is_instance(each, wanted) for each in thrown}
            if caught := frozenset(each for each in thrown if answers[each] is not False):
                yield catch.target, caught
            thrown = frozenset(each for each in thrown if not answers[each])
        if thrown:
            yield None, thrown


def is_instance(thing: Thing, cls: Class) -> bool | None:
    """None if it may be or not."""
    if thing.cls and cls in thing.cls.supertypes:
        return True
    return False if thing.made is Made.NEW and thing.cls and thing.cls.file else _other(thing, cls)


def _other(thing: Thing, cls: Class) -> bool | None:
    if cls.superclass is None and cls.name == "java/lang/Object":
        return True
    if thing.made is Made.NEW or (thing.made is Made.ARRAY and cls.file):
        return False
    return None
