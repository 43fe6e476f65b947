"""Rule [key-material]: finds the bytes that become a key or a PIN, and the calls that make them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ifverifier.analyses.ranges.format import Index
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.marks import NONE, Marks
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.program import Program
from ifverifier.prover.ranges.closure import closure
from ifverifier.prover.ranges.material.backwards import Backwards, Quest
from ifverifier.prover.ranges.material.deeds import (
    LARGEST_SYMMETRIC_KEY,
    Deeds,
    decrypts,
    is_released,
    releases_its_input,
)
from ifverifier.prover.ranges.material.guesses import guesses
from ifverifier.prover.ranges.material.imported import Imported
from ifverifier.prover.ranges.material.met import Copy, Met, Start, Use
from ifverifier.prover.ranges.material.origins import Origins
from ifverifier.prover.ranges.material.pasts import Pasts
from ifverifier.prover.ranges.material.rehashes import Rehashes
from ifverifier.prover.ranges.material.sought import Sought
from ifverifier.prover.ranges.material.stores import stored_for
from ifverifier.prover.ranges.model import Event, Method
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED, Places
from ifverifier.prover.ranges.states import Site


def sets_keys(program: Program) -> bool:
    members = (each for each in program.linker.contracts if each.contract)
    has_labels = any(program.rules.labels.values())
    return any(e.ranges.key is not None or (e.ranges.compares and has_labels) for e in members)


def _site(event: Event, slot: int | None) -> Site:
    return Site(event.method.body, event.offset, slot)


class Keys:
    def __init__(self, places: Places) -> None:
        self._places, self._deeds = places, Deeds(places)
        self.calls = self._deeds.calls
        self.sources: dict[Site, Site] = {}
        """Each call that makes key material, with a setter that it reaches."""
        self.copies: dict[Site, dict[Copy, None]] = {}
        """For the sources that only take a key aside, the copies that end there."""
        self.staged: list[Site] = []
        """The operands that hold a key after it has been set."""
        self.recent: set[Site] = set()
        """The sources whose output is set from the same array in the same command, and the writes
        of a helper whose call is a source. No release shows these."""
        self.guessed: set[Site] = set()
        """The sources that are such only because the search was cut short."""
        origins = self._origins = Origins(self._deeds)
        self._search = Backwards(self._deeds, origins)
        self._cut: list[Event] = []
        """The setters whose search ran out of steps."""
        self._pasts, self._taken = Pasts(self._deeds, self._search), set[Met]()
        self._imported, self._seeded = Imported(self._deeds, origins), dict[Met, Site]()
        self._rehashes, self._known = Rehashes(self._deeds, origins), dict[Start, Met]()
        for event, slot in list(guesses(self._deeds, origins, self._pasts.labelled_stores)):
            self._deeds[event] = self._deeds[event]._replace(guess=slot)
        for event, deed in self._deeds.items():
            if kept := deed.kept:
                self._from_setter(event, *kept)
                self._renew(event)
        for copy, event in self._imported.kept():
            self._take_copy(copy, self._setter(event))
        for output, event in self._rehashes.found():
            self.sources.setdefault(_site(*output), self._setter(event))
        keys = set(self.sources)
        for met, setter in self._seeded.items():
            # What a released call has decrypted for a seed is not followed further.
            (self._take if met.is_handed_in else self._take_sources)(met, setter, lasts=True)
        self.seeds = self.sources.keys() - keys
        """The sources from whose output a key is only hashed or computed."""
        self.recent.update(self._inside_helpers())
        if self._search.is_spent:  # Over the seeds, which may be those of any setter.
            self._cut = [event for event, deed in self._deeds.items() if deed.kept]
        if self._cut:
            self._guess(self._setter(self._cut[0]))

    def marks(self) -> dict[Body, dict[int, Marks]]:
        marks: dict[Body, dict[int, Marks]] = {}
        for body, offset, slot in self.sources:
            own = marks.setdefault(body, {})
            own[offset] = Marks(drawn=(*own.get(offset, NONE).drawn, slot or 0))
        for body, offset, slot in self.staged:
            own = marks.setdefault(body, {})
            own[offset] = own.get(offset, NONE)._replace(keyed=slot)
        return marks

    def is_stage(self, places: int) -> bool:
        """Whether a key that is set from there stays secret there, whoever made it."""
        return bool(places & (UNFOLLOWED | self._deeds.variable & ~APDU_BUFFER))

    def _renew(self, setter: Event) -> None:
        """Each setter has its own steps, so that one does not keep the next from being searched."""
        if self._search.is_spent:
            self._cut.append(setter)
            self._pasts, self._known = Pasts(self._deeds, self._search), {}
        self._search.renew()

    def _from_setter(self, event: Event, slot: int, items: list[Item]) -> None:
        setter = _site(event, slot)
        read = [self._deeds.cells.of(event, item) for item in items]
        starts = [(event, e) for each in read for e in self._sizes(event, each)]
        met = self._search.run(starts)
        earlier = list(self._pasts.earlier(met))
        if self._search.is_spent:  # How far it came is chance. The cells themselves are followed.
            met, earlier = Backwards(self._deeds, self._origins, Quest({})).run(starts), []
        self._imported.add(event, read, met, earlier)
        if self._deeds[event].guess is None:
            self._rehashes.add(met)
        else:  # No mark on the comparison outlives its release, so a decryption is the source.
            aside = (e for e in met.draws if not self._deeds.written(e[0]) & APDU_BUFFER)
            self._take_sources(met.drawing(e for e in aside if decrypts(e[0])), setter, lasts=False)
        for last, found_by, hashed in self._pasts.passwords(met):
            self._rehashes.add(hashed)
            if self._imported.counts(event):
                self._imported.add_password(event, [last, *hashed.feeds], hashed)
                self._rehashes.add_password(event, last, found_by)
        # A check that is given a secret publishes it. So a guess is secret only from there on.
        if not self._deeds[event].only_tries:
            self._on_its_way(event, setter, met, earlier)
        is_made = self._is_made(met, event) or self._search.is_spent
        for cells in read if self._deeds[event].guess is None else ():
            self._stage(Use(event, slot, cells), is_made=is_made)

    def _on_its_way(self, event: Event, setter: Site, met: Met, earlier: list[Met]) -> None:
        places = self._places.of(event.method, event.operands[setter.slot or 0].reference)
        self._take(met, setter, lasts=False)
        for copy in met.aligned:  # The store that a key is fetched from holds it too.
            if copy.cells.places & self._places.lasting and not copy.cells.places & UNFOLLOWED:
                self._stage(copy.use, is_made=False)
        for draw, at in met.draws:
            if self._places.of(draw.method, draw.operands[at].reference) & places:
                self.recent.add(_site(draw, at))
        for past in (each for each in earlier if each not in self._taken):
            self._taken.add(past)
            self._take(past, setter, lasts=True)
        self._seeded |= {
            each: setter for each in self._pasts.seeds(met) if each not in self._seeded
        }

    def _inside_helpers(self) -> Iterator[Site]:
        """The writes that a source's mark on a call stands for."""
        methods = self._places.numbers.methods
        called = (methods[each.body].events[each.offset].inner for each in self.sources)
        for method in closure(filter(None, called), self._deeds.callees):
            for event in (each for each in method.events.values() if each.signature):
                yield from (_site(event, slot) for slot in range(len(event.operands)))

    def _setter(self, call: Event) -> Site:
        kept = self._deeds[call].kept
        assert kept is not None
        return _site(call, kept[0])

    def _guess(self, setter: Site) -> None:
        draws = ((e, each.draws) for e, deed in self._deeds.items() for each in deed.contracts)
        sets = (each for each in self._cut if not self._deeds[each].only_tries)
        starts = [(event, each) for event in sets for each in self._deeds.read(event)]
        stored = stored_for(self._deeds, self._origins, starts, self._pasts.stores)
        writes = (*draws, *(each.written for each in stored))
        for site in (_site(*each) for each in writes if each[1] is not None):
            self.guessed |= {site} - self.sources.keys()
            self.sources.setdefault(site, setter)

    def _sizes(self, setter: Event, cells: Sought) -> list[Sought]:
        """A key object of unknown size is one of those that the program builds."""
        sizes = self._deeds.key_sizes
        if not (setter.extent and sizes) or cells.has_one_size:
            return [cells]
        known = list(filter(None, sizes))
        least = cells.sized(min(known)) if known == sizes else cells
        most = cells.sized(max(known) if known == sizes else LARGEST_SYMMETRIC_KEY)
        return [least] if least == most else [least, most]

    def _take_sources(self, met: Met, setter: Site, *, lasts: bool) -> None:
        """Code that is not followed gives a whole command, with its tags and lengths. So what it
        gives is secret only from what first handles the key: a read, a copy or the setter."""
        for _, output in met.outputs:
            self.sources.setdefault(_site(*output), setter)
        if met.is_handed_in:
            relays = met.relays if lasts else met.exact
            by_helpers = (each for each in met.sure_taps if each.event is not each.use.event)
            self._take_taps((*met.taps, *by_helpers, *relays, *met.stages), setter)
            for read in (each for each in met.reads if self._before(*each).is_handed_in):
                self.sources.setdefault(_site(read[0], Index.RESULT), setter)

    def _take(self, met: Met, setter: Site, *, lasts: bool) -> None:
        self._take_sources(met, setter, lasts=lasts)
        for copy in met.relays if met.is_handed_in or met.draws else ():
            may_stay = met.is_handed_in or copy.cells.places & APDU_BUFFER
            if may_stay and self._is_made(self._before(*copy.start), copy.event):
                self._stage(copy.use, is_made=True)

    def _take_taps(self, copies: Iterable[Copy], setter: Site) -> None:
        for copy in copies:
            if self._before(*copy.start).is_handed_in:
                self._take_copy(copy, setter)

    def _take_copy(self, copy: Copy, setter: Site) -> None:
        self.sources.setdefault(_site(*copy.written), setter)
        self.copies.setdefault(_site(*copy.written), {})[copy] = None

    def _is_made(self, met: Met, user: Event) -> bool:
        """Whether the bytes are no command of the terminal's, even if their draw is released. A
        secure channel decrypts whole commands, in a method that returns before they are used."""
        running = closure([user.method], self._deeds.callers)
        return met.is_handed_in or any(
            each.method in running or (is_released(each) and not decrypts(each))
            for each, _ in met.draws
        )

    def _before(self, call: Event, cells: Sought) -> Met:
        if (call, cells) not in self._known:
            self._known[call, cells] = self._search.run([(call, cells)])
        return self._known[call, cells]

    def _stage(self, use: Use, *, is_made: bool) -> None:
        """What the terminal has sent stays public in the APDU buffer and the installation's
        parameters, and so does a table. So if the operand may be those, its method's callers each
        have their own say. A key that `is_made` on the card is secret in the APDU buffer too."""
        pending, seen = [(use, is_made, False)], {use[:2]}
        for (event, slot, cells), is_its, is_made_below in pending:
            method, array = event.method, event.operands[slot].reference
            places = self._places.of(method, array)
            if array is None or not self._is_for_callers(event, array, places):
                is_new = _site(event, slot) not in self.staged
                if is_new and (self.is_stage(places) or places & APDU_BUFFER * is_its):
                    self.staged.append(_site(event, slot))
                continue
            is_made_here = is_made_below or self._search.is_spent
            is_made_here |= is_its and self._is_made(self._search.within((event, cells)), event)
            if method.body in self._places.numbers.scope.program.entries.shared:
                # No caller can be marked, so the copies that follow the setter are sought too.
                later = self._search.run((each, cells) for each in method.returns())
                self._take_taps(later.taps, _site(use.event, use.slot))
            for call in self.calls.get(method, ()):
                if (call, array >> 2) not in seen:
                    seen.add((call, array >> 2))
                    given = self._places.of(call.method, call.operands[array >> 2].reference)
                    whole = Sought.whole(call, array >> 2, given)
                    is_callers = is_made_here or (
                        is_its and self._is_made(self._before(call, whole), event)
                    )
                    outer = cells.in_caller(call, method)._replace(places=given)
                    pending.append((Use(call, array >> 2, outer), is_callers, is_made_here))

    def _is_for_callers(self, event: Event, array: int, places: int) -> bool:
        variable = self._deeds.variable
        is_mixed = places & UNFOLLOWED or (places & variable and places & ~variable)
        # A setter's release speaks for every caller, so its mark stays where the flows see both.
        if not is_mixed or array not in event.method.parameters or releases_its_input(event):
            return False
        return self._may_mark_calls(event.method, array >> 2)

    def _may_mark_calls(self, method: Method, slot: int) -> bool:
        """A call's mark names one operand."""
        calls = {(each.method.body, each.offset) for each in self.calls.get(method, ())}
        return all(e.slot == slot for e in self.staged if (e.body, e.offset) in calls)
