"""From classes to their channels."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from itertools import permutations

from ifverifier.analyses.flow import section
from ifverifier.containers.classfile import ClassFile
from ifverifier.errors import InputError
from ifverifier.policy import Rules
from ifverifier.policy.statements import Name
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Member
from ifverifier.program.names import java_name, package_of
from ifverifier.prover.channels import gate, pins, releases, scenarios, signals, strategies
from ifverifier.prover.channels.arena import Arena
from ifverifier.prover.channels.card import Card
from ifverifier.prover.channels.naming import Names
from ifverifier.prover.channels.needs import credentials_of
from ifverifier.prover.channels.paths.code import Undecided
from ifverifier.prover.channels.paths.shared import Budget
from ifverifier.prover.channels.results import VERDICTS, Channel, Channels
from ifverifier.prover.channels.slicing import Slicer
from ifverifier.prover.link.program import Program
from ifverifier.prover.solve.progress import Progress, begin, counted

_RELEASE_STEPS = 150_000
_SIGNAL_STEPS = 600_000
_ALL_STEPS = 2_400_000
"""That the model card may run: for the scenario of one channel, and for them all."""


def channels_of(
    classes: Mapping[str, ClassFile],
    libraries: Mapping[str, ClassFile],
    rules: Rules,
    *,
    everything: bool = False,
    progress: Progress | None = None,
) -> Channels:
    """A library's code is followed like any other, whether or not it has a certificate."""
    begin(progress, "linking")
    secret_fields = {key for key, label in rules.labels.items() if label}
    program = Program(classes, libraries, {}, rules, secret_fields)
    if not any(each.flags & Is.APPLET for each in program.classes) and not program.refusals:
        raise InputError("there is no applet among the inputs, and channels are found by commands")
    try:
        if program.refusals:
            raise Undecided("some code cannot be analysed")
        begin(progress, "installing")
        # Inference adds labels, and a library's certificate or a RIFL file may have others.
        has_more = rules.infer or rules.observed or any(map(section.read, libraries.values()))
        card = Card(program, has_labels=not has_more)
        if not card.applets:
            raise Undecided("no `install` method is seen to register an applet")
    except Undecided as cause:
        return _undecided(program, str(cause))
    survey = _Survey(card, everything, progress)
    subjects = releases.subjects_of(card)
    own = [each for each in subjects if each.is_declared and not each.folded]
    # The questions share a budget, so those that matter most come first.
    found = Channels([*survey.of_releases(own), *survey.of_pins(), *survey.between_applets()])
    found.channels += survey.of_releases([each for each in subjects if each not in own])
    found.channels.sort(key=lambda each: (bool(each.folded), VERDICTS.index(each.verdict)))
    found.applets, found.calls, found.reason = (
        signals.packages_of(card),
        signals.calls_of(card),
        card.doubt,
    )
    found.rules = list(gate.rulings(rules, found, survey.named))
    return found


def _undecided(program: Program, reason: str) -> Channels:
    found = Channels(refusals=list(program.refusals), reason=reason)
    for subject in releases.declared(program).values():
        channel = Channel("release", "unknown", reason, release=subject.name, sort="declared")
        found.channels.append(channel)
    applets = (
        each for each in program.classes if each.flags & Is.APPLET and not each.flags & Is.ABSTRACT
    )
    found.applets = sorted({java_name(package_of(each.name)[:-1]) for each in applets})
    for sender, receiver in permutations(found.applets, 2):
        found.channels.append(
            Channel("shared", "unknown", reason, sender=sender, receiver=receiver)
        )
    found.rules = list(gate.undecided(program.rules, reason))
    return found


class _Survey:
    def __init__(self, card: Card, everything: bool, progress: Progress | None) -> None:
        self.card, self.everything, self.progress = card, everything, progress
        self.slicer = Slicer(card, Names(card))
        self.credentials = credentials_of(card, self.slicer.names)
        self.named: dict[Name, list[Channel]] = {each: [] for each in card.program.rules.bounded}
        """The channels that each `bounded` rule is about."""
        self._steps = _ALL_STEPS

    @contextmanager
    def _budget(self, most: int) -> Iterator[Budget]:
        budget = Budget(given := min(most, self._steps))
        yield budget
        self._steps -= given - budget.steps

    def _witness(self, channel: Channel, release: Hashable, arena: Arena) -> None:
        if channel.verdict != "closed":
            target = scenarios.Target(channel, release, arena, self.credentials)
            with self._budget(_RELEASE_STEPS) as budget:
                scenarios.witness(target, budget)

    def of_pins(self) -> Iterator[Channel]:
        begin(self.progress, "guessing PINs")
        for pin, channel, arena in pins.Game(self.slicer, self.credentials).channels():
            for name in (each for each in self.named if gate.names_channel(each, channel)):
                self.named[name].append(channel)
            self._witness(channel, pin.credential.things, arena)
            yield channel

    def of_releases(self, subjects: list[releases.Subject]) -> Iterator[Channel]:
        for subject in counted(subjects, self.progress, "following releases"):
            channel, method = releases.outline(self.card, subject), subject.named
            if isinstance(method, Member) and not subject.called:
                rules = [each for each in self.named if gate.names_method(each, method)]
            else:
                rules = [each for each in self.named if gate.names_channel(each, channel)]
            if rules or self.everything or not subject.folded:
                channel, arena = releases.analyse(
                    self.slicer, self.credentials, subject, is_gated=bool(rules)
                )
                if not (subject.folded or subject.is_padding):
                    self._witness(channel, subject.release, arena)
            for name in rules:
                channel.folded = None
                self.named[name].append(channel)
            yield channel

    def between_applets(self) -> Iterator[Channel]:
        for route, anyhow in counted(
            list(signals.routes(self.card)), self.progress, "following signals"
        ):
            channel = signals.analyse(self.slicer, route, anyhow)
            if route.spoken and channel.verdict != "closed":
                with self._budget(
                    _SIGNAL_STEPS if route.is_narrow else _RELEASE_STEPS // 2
                ) as budget:
                    strategies.witness(channel, route, budget)
            yield channel
