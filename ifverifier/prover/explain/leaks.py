"""Makes one finding of each cause of leaks, or of the few that belong together."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeVar

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.rules.judge import Leak
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.policy import FieldKey
from ifverifier.prover.explain.causes import STRONGEST_FIRST, Cause, causes_of
from ifverifier.prover.explain.crossings import Navigator, crossings
from ifverifier.prover.explain.holes import Holes, Spot
from ifverifier.prover.explain.leads import Lead
from ifverifier.prover.explain.wording import line_of, named_holder, place_at
from ifverifier.prover.infer.inference import Promotion
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.buffers import Why
from ifverifier.prover.solve.progress import Progress

_Item = TypeVar("_Item")


@dataclass(eq=False)
class Explained:
    """A finding before it is put in words. It has several causes if they are on one line, or are
    alike: see `_likeness`."""

    leak: Leak
    lead: Lead | None
    """The one that is shown. None if the entry has no code here, or was not traced."""
    causes: list[Cause] = field(default_factory=list)
    alike: list[Explained] = field(default_factory=list)
    """Those that were folded in for being alike."""
    is_traced: bool = True
    """If not, it stands for whatever else its entry leaks."""

    @property
    def shown(self) -> Lead:
        assert self.lead is not None
        return self.lead

    @property
    def spots(self) -> set[Spot]:
        """Where its causes are. They stay the same from one trial to the next."""
        return {each.stop.spot for each in self.causes}

    @property
    def commands(self) -> Spot | None:
        """A decryption whose output is set as a key, and parsed too: it may give whole commands."""
        return self.shown.decryption if self._decides else None

    @property
    def format_check(self) -> Body | None:
        """A method that tests the bytes of a key or a PIN where they arrive."""
        return self.shown.reader if self._decides else None

    @property
    def _decides(self) -> bool:
        return any(each.shown.is_decision for each in (self, *self.alike))

    # What inference asks: see its `Lead`.

    @property
    def origin(self) -> FieldKey | None:
        return self.lead.origin if self.lead else None

    @property
    def places(self) -> Sequence[Promotion]:
        return self.lead.places if self.lead else ()

    @property
    def hops(self) -> Sequence[Promotion]:
        return self.lead.hops if self.lead else ()

    @property
    def folded(self) -> list[Explained]:
        leads = (each for cause in self.causes for each in cause.leads)
        return [Explained(each.leak, each) for each in leads if each is not self.lead]


def explained(flows: Flows, holes: Holes, progress: Progress | None = None) -> list[Explained]:
    return explained_by(Navigator(flows, holes), progress)


def explained_by(navigator: Navigator, progress: Progress | None = None) -> list[Explained]:
    """Explicit ones first."""
    found = crossings(navigator, progress)
    causes = causes_of(navigator, [(leak, route) for leak, route in found if route], progress)
    groups = [_one(each) for each in _grouped(causes, lambda each: line_of(place_at(each.stop)))]
    lines = _grouped(sorted(groups, key=_order), lambda each: line_of(each.shown.place))
    alike = _alike(list(map(_merged, lines)))
    unplaced = {leak.entry.provider: Explained(leak, None) for leak, route in found if not route}
    untraced = {leak.entry.provider: leak for leak in reversed(navigator.untraced)}
    return [
        *(_merged(sorted(each, key=_is_later), are_alike=True) for each in alike),
        *unplaced.values(),
        *(Explained(leak, None, is_traced=False) for leak in untraced.values()),
    ]


def are_traced(leaks: Iterable[Explained]) -> bool:
    """Only then does their number tell how many causes there are."""
    return all(each.is_traced for each in leaks)


def _grouped(items: Iterable[_Item], key: Callable[[_Item], object]) -> list[list[_Item]]:
    groups: dict[object, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _one(causes: list[Cause]) -> Explained:
    lead = min((each.lead for each in causes), key=lambda each: STRONGEST_FIRST.index(each.kind))
    if lead.kind == "implicit" and lead.leak.target == nodes.FAULT:
        # That a comparison may fail says less than that its outcome is shown.
        leads = (each for cause in causes for each in (cause.lead, *cause.others))
        lead = next((each for each in leads if each.leak.target != nodes.FAULT), lead)
    return Explained(lead.leak, lead, causes)


def _merged(group: list[Explained], *, are_alike: bool = False) -> Explained:
    first, causes = group[0], [cause for each in group for cause in each.causes]
    return Explained(first.leak, first.lead, causes, group[1:] if are_alike else [])


def _order(each: Explained) -> tuple[object, ...]:
    kind, place = each.shown.kind, each.shown.place
    strength = STRONGEST_FIRST.index(kind)
    return kind == "implicit", place.class_name, place.line or 0, place.method, strength


def _is_later(each: Explained) -> bool:
    """Of the findings about one key's bytes, the call that makes them is shown."""
    material = each.shown.ways.navigator.holes.material.get(each.shown.way[0].spot)
    return not (material and material.is_source)


def _alike(leaks: list[Explained]) -> list[list[Explained]]:
    """All that comes of parsing has one cause: see `Explained.commands` and `format_check`."""

    def parser(each: Explained) -> object:
        return each.shown.decryption or each.shown.reader

    parsed = {parser(each) for each in leaks if each.shown.is_decision} - {None}

    def key(each: Explained) -> object:
        return parser(each) if parser(each) in parsed else _likeness(each)

    return [list(chain(*each)) for each in _grouped(_grouped(leaks, key), _sight)]


def _likeness(each: Explained) -> object:
    """Where one secret is copied or handed to one public field at several places, the cause is that
    the field is public. Where a method gets a secret once and tests it several times, it is that
    one read. Each output is a disclosure by itself, and stays apart."""
    lead = each.shown
    if (shared := _shared_buffer(lead)) is not None:
        return shared
    if lead.kind == "implicit":
        trace = each.causes[0].stop.trace
        return next((stop for stop in lead.way if stop.trace is trace), each)
    if lead.places and (holder := named_holder(lead.holders)) and holder.field:
        # Keys stay apart from labelled secrets, whose copy may be a meant output.
        return lead.kind, lead.is_key if _is_staged(lead) else lead.secret, lead.target
    return each


def _sight(group: list[Explained]) -> object:
    """One wipe settles whatever secrets a method leaves where the same thing sees them. Those that
    are sent may each be meant to be, so they must come from one call."""
    lead = min(group, key=_is_later).shown
    if not lead.exposed or lead.kind != "value" or lead.places:
        return group[0]
    write, exposed = lead.exposed
    return write if exposed.why is Why.SENT else write[0], exposed.at


def _is_staged(lead: Lead) -> bool:
    """Whether the field is a work buffer, which one label settles whatever the secrets in it."""
    return bool(lead.exposed or lead.keeps_public or lead.is_key)


def _shared_buffer(lead: Lead) -> object | None:
    """What the findings about a buffer with no field have in common: one send or exit, one write
    in a helper, or one method's tests of the same bytes."""
    holes, first = lead.ways.navigator.holes, lead.way[0]
    if not holes.has_any or lead.keeps_public:
        return None
    if lead.ways.is_hidden_read(first):
        if first == lead.here != lead.onwards[-1] and not lead.places:
            return "handed", lead.onwards[-1]
        if lead.is_decision:
            return "tested", first.trace, frozenset(holes.makers(first.spot))
    if lead.kind == "implicit" or lead.places or not lead.exposed:
        return None
    _, exposed = lead.exposed
    if lead.material is None:
        return "seen", lead.secret, lead.target, exposed.at
    staged = holes.material.get(lead.material.setter)
    exposed = (staged and holes.exposed(staged.setter, staged.slot)) or exposed
    return "key", lead.target, exposed.at
