"""A method's summary, from a walk of it; and the order on summaries. Rule [access-fit]."""

from typing import NamedTuple

from ifverifier.analyses.access.facts import ALL, NOTHING, Fact, Logic, worth
from ifverifier.analyses.access.method import CONDITIONS, MethodRules
from ifverifier.analyses.access.section import Summary
from ifverifier.certificate.book import SlotIs

_IMPOSSIBLE = Fact(0, 0, ALL, ALL)


class Signature(NamedTuple):
    summary: Summary
    shown: int = 0
    """The conditions that some test in it can give. It "gives" any other only in what cannot
    happen, as when `return true` is found to be false. That is rarely worth claiming."""

    def trimmed(self, wanted: int) -> Summary:
        summary = self.summary
        result = summary.result.limited(wanted)
        if not (result.if_equal or result.if_other):
            result = result._replace(pivot=0)
        return summary._replace(gives=summary.gives & wanted & CONDITIONS, result=result)


BOTTOM = Signature(Summary(gives=CONDITIONS, result=_IMPOSSIBLE))
"""Of a method that does nothing and never returns."""
PLAIN = Signature(Summary())


def world(conditions: int, number: int) -> int:
    return conditions >> 16 * number & ALL


def signature_of(rules: MethodRules, logic: Logic) -> Signature:
    """Once the method is walked. `logic` has one world."""
    record, slots = rules.record, rules.setting.owed_slots
    needs, kills, unmet = 0, 0, [0] * len(slots)
    for wanted, held in record.demands.values():
        needs |= wanted & ~world(held, 0) & world(held, 1)
        unmet = [each | wanted & ~world(held, at) for at, each in enumerate(unmet, 2)]
    for killed in record.kills.values():
        kills |= killed
    choices = ((needs & ~each, slot) for each, slot in zip(unmet, slots, strict=True))
    owed, slot = max(choices, key=lambda choice: choice[0].bit_count(), default=(0, 0))
    returned = BOTTOM
    for held, fact in record.returns.values():
        gives, result = world(held, 0), _exported(logic, fact.limited(ALL))
        # The summary has no VERDICT among what it gives, so the result must carry that.
        extra = gives & ~CONDITIONS
        result = result._replace(if_equal=result.if_equal | extra, if_other=result.if_other | extra)
        returned = join(
            logic, returned, Signature(Summary(gives=gives & CONDITIONS, result=result))
        )
    summary = returned.trimmed(~rules.inside)._replace(needs=needs & ~owed, kills=kills)
    return Signature(summary._replace(owed=owed, owed_slot=slot if owed else 0), record.shown)


def _exported(logic: Logic, fact: Fact) -> Fact:
    """A caller is told what the result shows, and where it is from, but not its value."""
    places = 0 if fact.flags & SlotIs.GUARDED else fact.places
    flags = fact.flags & SlotIs.STALE if places else 0

    def about(pivot: int) -> Fact:
        if_equal, if_other = logic.learn(fact, True, pivot), logic.learn(fact, False, pivot)
        return Fact(flags, pivot, if_equal, if_other, places)

    best = max(map(about, fact.numbers), key=worth)
    # Of a value that is one of several error codes, the useful thing to say is that it is not zero.
    return about(0) if best.if_equal == best.if_other else best


def join(logic: Logic, first: Signature, second: Signature) -> Signature:
    if first is BOTTOM or second is BOTTOM:
        return second if first is BOTTOM else first
    one, other = first.summary, second.summary
    needs, owed = one.needs | other.needs, one.owed | other.owed
    if one.owed and other.owed and one.owed_slot != other.owed_slot:
        needs |= owed
    owed &= ~needs
    result = one.result
    if one.gives & ~other.gives or not logic.covers(other.gives, other.result, result):
        result = logic.join((one.gives, result), (other.gives, other.result), most_cases=0)
    summary = Summary(
        may=one.may | other.may,
        must=one.must & other.must,
        needs=needs,
        kills=one.kills | other.kills,
        gives=one.gives & other.gives,
        owed=owed,
        owed_slot=(one if one.owed else other).owed_slot if owed else 0,
        result=result if any(result[2:]) else NOTHING,
    )
    return Signature(summary, first.shown | second.shown)


def covers(logic: Logic, assumed: Summary, actual: Summary) -> bool:
    owed = assumed.owed if assumed.owed_slot == actual.owed_slot else 0
    return logic.covers(actual.gives, actual.result, assumed.result) and not (
        actual.needs & ~assumed.needs
        or actual.owed & ~(assumed.needs | owed)
        or actual.kills & ~assumed.kills
        or assumed.gives & ~actual.gives
    )
