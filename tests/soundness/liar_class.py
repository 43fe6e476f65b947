"""Tells lies about one program of class files."""

from random import Random
from typing import NamedTuple

from soundness import liar_covers as covers
from soundness.liar_lies import EDITS, STORIES, Forgery, NothingToSay

from ifverifier.analyses.flow import section
from ifverifier.containers.classfile import parse
from ifverifier.errors import InputError
from ifverifier.images.images import policy_image
from ifverifier.loader.checker import HostChecker, Status
from ifverifier.prover.analysis import analyse
from support.cases import load_order
from support.forge import annotate
from support.twins import Twins

LIES_PER_PROOF = 5
"""For so many lies about a program, the prover may be run once in search of a cover story."""
PATIENCE = 200
"""After so many repeats in a row, a program has no more lies to give."""


class Result(NamedTuple):
    program: str
    kind: str
    what: str
    status: Status
    floor: bytes
    classes: dict[str, bytes]


class Liar:
    stories, edits = STORIES, EDITS
    checker = HostChecker

    def __init__(self, name, program, seed):
        self.name, self.program, self.random = name, program, Random(f"{seed} {name}")
        self.units, self.floor = self._units(), self._floor()
        self.truth = self._certificates(program.analysis, program.classes)
        self.empty_store = self.checker(self.floor).image()
        self.covers = {"instruction": [], "policy": []}
        self.told = {hash(tuple(self._files(self._forgery()).values()))}
        self._searches = self._cover_searches()

    def lies(self, number):
        for kind, what, classes, rules in (self._searches.pop() for _ in self._budget(number)):
            if story := self._cover(classes, rules):
                self.covers[kind].append((what, story))
        for _ in range(number):
            result = next(filter(None, (self._attempt() for _ in range(PATIENCE))), None)
            if result is None:
                return
            yield result

    def _budget(self, lies):
        return range(min(len(self._searches), -(-lies // LIES_PER_PROOF)))

    def _cover_searches(self):
        classes, rules = self.program.classes, self.program.rules()
        searches = [("instruction", what, blanked, rules) for what, blanked in self._blanked()]
        searches += [
            ("policy", what, lambda: classes, each)
            for what, each in covers.weakened(classes, rules)
        ]
        self.random.shuffle(searches)
        return searches

    def _cover(self, make_classes, rules):
        """The certificates, if the prover now finds nothing wrong."""
        try:
            analysis = analyse(classes := make_classes(), {}, rules)
        except InputError:  # As when a source is left with nothing to make secret.
            return None
        if not analysis.ok:
            return None
        story = self._certificates(analysis, classes)
        for name, told in story.items():
            if told.families == self.truth[name].families:  # A blanked call needs a claim too.
                told.assumptions = self.truth[name].assumptions | told.assumptions
        return story

    def _attempt(self):
        forgery = self._forgery()
        lie = self.random.choice(self.stories if self.random.random() < 0.5 else self.edits)
        try:
            what = lie(forgery)
            if lie in self.edits:
                self.random.choice((forgery.hush, forgery.borrow_signatures))()
        except NothingToSay:
            return None
        files = self._files(forgery)
        if (key := hash(tuple(files.values()))) in self.told:
            return None
        self.told.add(key)
        status = judge(Twins(store=self.empty_store, kind=self.checker), files)
        return Result(self.name, lie.__name__, what, status, self.floor, files)

    def _forgery(self):
        return Forgery(self.units, self.truth, self.covers, self.random)

    # The rest is what differs between containers.

    def _units(self):
        """What has a certificate, in the order of loading."""
        return {
            name: self.program.classes[name] for name in load_order(self.program.analysis.classes)
        }

    def _floor(self):
        return policy_image(self.program.rules())  # With what its annotations say.

    def _certificates(self, analysis, classes):
        return {name: section.read(parse(data, name)) for name, data in analysis.classes.items()}

    def _files(self, forgery):
        honest = self.program.analysis.classes
        return {
            name: honest[name] if told == self.truth[name] else annotate(cls, told)
            for name, cls in self.units.items()
            for told in [forgery.certificates[name]]
        }

    def _blanked(self):
        """Each description, with a function that gives the classes."""
        return ((what, lambda c=each: c) for what, each in covers.blanked(self.program.classes))


def judge(checker, classes):
    """The first status that is not OK, if there is one."""
    for data in classes.values():
        if status := checker.load(data).status:
            return status
    return checker.verdict().status
