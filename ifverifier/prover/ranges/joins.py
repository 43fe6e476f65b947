"""What holds on each of several ways into one place: a frame, a method's entry, or its exit."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from ifverifier.analyses.ranges.format import Says
from ifverifier.analyses.ranges.items import Item, fact
from ifverifier.analyses.ranges.terms import Linear, Term, is_reference
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.weakening import floor_of

_WAYS_GUESSED_FROM = 3
_FACTS_GUESSED_FROM = 5


class Way(NamedTuple):
    facts: Facts
    meanings: Mapping[int, Term | None]
    """Of the symbols that the place names anew."""

    def least(self, linear: Linear) -> int:
        term = Term(0, linear).replaced(self.meanings)
        return self.facts.least(term) if term else floor_of(linear)

    def shows(self, item: Item) -> bool:
        if item.says is Says.NOT_NULL:
            term = self.meanings.get(item.symbol, Term.of(item.symbol))
            return term is not None and term.lone in self.facts.not_null
        term = item.low.replaced(self.meanings)
        return term is not None and self.facts.holds(term)


def both_signs(term: Term) -> tuple[Linear, Linear]:
    return term.linear, term.times(-1).linear


def kept(ways: Sequence[Facts]) -> Facts:
    """The facts that each has in the same form."""
    first, *others = {id(each): each for each in ways}.values()
    constants, not_null = first.constants, first.not_null
    for other in others:
        theirs = other.constants
        if theirs is not constants:
            constants = {
                linear: max(each, theirs[linear])
                for linear, each in constants.items()
                if linear in theirs
            }
        not_null &= other.not_null
    return first.only(constants, not_null) if others else first


def guesses(way: Way, is_shared: Callable[[int], bool]) -> Iterator[Linear]:
    """What may be worth bounding: each new symbol, and how it stands to the others."""
    terms = {name: term for name, term in way.meanings.items() if term}
    lone = {
        t.linear[0][0]: name
        for name, t in terms.items()
        if len(t.linear) == 1 and t.linear[0][1] == 1
    }
    for name, term in terms.items():
        own = Term.of(name)
        yield from both_signs(own)
        if term.linear and all(map(is_shared, term.symbols)):
            yield from both_signs(own.minus(term)) if not is_reference(name) else ()
        elif len(term.linear) > 1:
            for bound in (way.facts.lower(term, is_shared), way.facts.upper(term, is_shared)):
                yield from both_signs(own.minus(bound)) if bound else ()
    for inner in lone:
        for linear in way.facts.latest_about(inner, _FACTS_GUESSED_FROM):
            if len(linear) > 1 and all(name in lone or is_shared(name) for name, _ in linear):
                yield tuple(sorted((lone.get(name, name), each) for name, each in linear))
    for (one, first), (other, second) in combinations(terms.items(), 2):
        if not is_reference(one) and not set(first.symbols).isdisjoint(second.symbols):
            yield from both_signs(Term.of(one).minus(Term.of(other)))


def common(
    ways: Sequence[Way], base: Facts, is_shared: Callable[[int], bool], more: Iterable[Linear] = ()
) -> list[Item]:
    """Of the new symbols. It leaves out what follows from `base` and from simpler facts."""
    names = [name for name in ways[0].meanings if all(way.meanings[name] for way in ways)]
    items = [Item(Says.NOT_NULL, name) for name in names if is_reference(name)]
    items = [each for each in items if all(way.shows(each) for way in ways)]
    forms = dict.fromkeys(g for way in ways[:_WAYS_GUESSED_FROM] for g in guesses(way, is_shared))
    for linear in sorted((each for each in forms | dict.fromkeys(more) if each), key=len):
        known = base.least(Term(0, linear))
        least = ways[0].least(linear)
        for way in ways[1:]:
            least = min(least, way.least(linear)) if least > known else least
        if least > known and (found := Term(-least, linear)).is_small:
            items.append(fact(found))
            base = base.adding(items[-1:])
    return items
