"""The tokens that prove an inequality, a chain or an item, and what those need in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from ifverifier.analyses.ranges.format import REGISTERS, Cell, Command, Index, Says, Sort, When
from ifverifier.analyses.ranges.items import Item, fact
from ifverifier.analyses.ranges.terms import LIMITS, Term, is_reference
from ifverifier.prover.ranges.chains import Cells, Link, find_chain, links_of
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.model import THIS, Method, Value
from ifverifier.prover.ranges.needs import Needs
from ifverifier.prover.ranges.tokens import Hold, Put, Token, UnprovedError, Use


class Arguments:
    """A block is planned from its end. `live` and `needed` are what the code after one point asks
    of the code before it."""

    def __init__(self, needs: Needs, method: Method) -> None:
        self.needs, self.method, self.body = needs, method, method.body
        self.live: dict[Item, None] = {}
        self.needed: set[Value] = set()
        self.peeked: set[int] = set()
        """The symbols of fields that have a FIELD item, because they outlast one read."""
        self._given = {
            each._replace(when=When.ALWAYS): each for each in needs.numbers.given[self.body]
        }

    def own_position(self, item: Item) -> int:
        """As a script refers to an item of the method's signature."""
        return REGISTERS + self.needs.signature(self.body).items.index(item)

    def use(self, item: Item) -> Token:
        if item in self._given:
            self.needs.state(self.body, self._given[item])
            return self.own_position(self._given[item])
        if item.says is not Says.HOLE:
            self.live[item] = None
        return Use(item)

    def not_null(self, named: int | None) -> list[Token]:
        if named is None:
            raise UnprovedError
        if named == THIS and not self.body.method.is_static:
            return []
        used = self.use(Item(Says.NOT_NULL, named))
        return [Hold(used.item)] if isinstance(used, Use) else []

    def peek(self, named: int | None) -> list[Token]:
        """Rule [field-identity]. The commands that name a field, and its holder if that is one."""
        if named is None:
            raise UnprovedError
        if named not in self.method.held or named in self.needs.own[self.body].symbols:
            return []
        self.peeked.add(named)
        held, item = self.method.held[named], self.needs.field_item(self.method, named)
        self.needs.identify(held.field)
        self.live[item] = None
        return [Put(Command.DERIVE, item)]

    def inequality(self, facts: Facts, term: Term | None) -> list[Token]:
        proof = facts.prove(term) if term else None
        if proof is None:
            raise UnprovedError
        is_scaled = proof.scale != 1 or any(times != 1 for _, times in proof.uses)
        tokens: list[Token] = [len(proof.uses) << 1 | is_scaled, *[proof.scale] * is_scaled]
        for each, times in proof.uses:
            tokens += (self.use(fact(each)), *[times] * is_scaled)
        return tokens

    def within(self, facts: Facts, term: Term | None, least: int, greatest: int) -> list[Token]:
        if term is None:
            raise UnprovedError
        above = self.inequality(facts, term.moved(-least))
        return above + self.inequality(facts, term.times(-1).moved(greatest))

    def bind(self, facts: Facts, named: int, value: Value) -> list[Token]:
        """That a value is all that the sort of a symbol says."""
        sort = named & 3
        is_free = is_reference(named) or sort <= (Sort.SHORT if self.method.is_narrow else Sort.INT)
        if is_free:
            return []
        self.needed.add(value)
        if sort == Sort.SHORT and value.kind is Cell.WRAPPED:
            return []
        return self.within(facts, value.exact, *LIMITS[sort])

    def chain(
        self,
        facts: Facts,
        goal: Cells,
        held: Iterable[Item] = (),
        other: Cells | None = None,
        listed: Sequence[tuple[Link, int]] = (),
    ) -> list[Token]:
        """`listed` are the links that are in no register, each with its number."""
        numbers = {id(link): number for link, number in listed}
        found = find_chain(facts, goal, [*(link for link, _ in listed), *links_of(held)], other)
        if found is None:
            raise UnprovedError
        tokens: list[Token] = [found.start + 3 * found.end + 9 * len(found.links)]
        for link, term in found.links:
            tokens.append(numbers[id(link)] if id(link) in numbers else self.use(link.item))
            tokens += self.inequality(facts, term)
        return tokens + self.inequality(facts, found.last)

    def establish(
        self,
        facts: Facts,
        item: Item,
        meaning: Callable[[int], Term | None],
        cells: Callable[[Item], Cells] | None = None,
        cleans: Iterable[Item] = (),
    ) -> list[Token]:
        """An item whose symbols have these meanings here."""
        if item.says is Says.FACT:
            return self.inequality(facts, item.low.mapped(meaning))
        if item.says is Says.EQUALS:
            return []
        subject = meaning(item.symbol)
        if item.says is Says.NOT_NULL:
            return self.not_null(subject and subject.lone)
        low, high = (each.mapped(meaning) for each in item.terms)
        if not (cells and subject and subject.lone is not None and low and high):
            raise UnprovedError
        held = [each for each in cleans if each.says >= item.says]
        return self.chain(facts, cells(Item(item.says, subject.lone, (low, high))), held)


def meaning_by(meanings: Mapping[int, Term | None]) -> Callable[[int], Term | None]:
    return lambda named: meanings[named] if named in meanings else Term.of(named)


def is_result(named: int) -> bool:
    return named >> 2 == Index.RESULT
