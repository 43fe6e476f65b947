"""What the model card does, jCardSim does; and no run there gets past an upper bound."""

import math
import random

import pytest

from support.channels import VARIANTS, subject_of

pytestmark = pytest.mark.slow


def named(*, card=None, verdicts):
    return [
        name
        for name, each in VARIANTS.items()
        if each.verdict in verdicts and card in (None, each.card)
        if each.expected.get("replays", True) and each.expected.get("witnessed", True)
    ]


@pytest.mark.parametrize("name", named(verdicts=("bounded", "unbounded")))
def test_each_script_gets_the_same_responses(found, classes, simulator, name):
    scenarios = [each for each in found(name).channels if each.scenario]
    scripts = sorted((classes.parent / "scripts" / name).glob("*.apdu"))
    assert len(scripts) == len(scenarios) > 0
    assert all(simulator.play(classes, each) for each in scripts)


@pytest.mark.parametrize("name", named(card="desk", verdicts=("unbounded",)))
def test_a_random_message_arrives_and_no_faster_than_the_bound(found, classes, simulator, name):
    chance = random.Random(name)
    for channel in (each for each in found(name).channels if each.kind == "shared"):
        if not channel.capacity:
            continue
        scenario = channel.scenario
        simulator.start(classes, scenario.installs)
        for each in scenario.exchanges[: scenario.setup]:
            simulator.send(each.command)
        state, bits, commands = 0, 0.0, 0
        for _ in range(200):
            choices = scenario.strategy[state]
            # The sender's best code makes each run as likely as 2 to the power of minus its worth.
            costs = [sum(not e.is_select for e in each.exchanges) for each in choices]
            weights = [2 ** (-channel.capacity * cost) for cost in costs]
            (sent,) = chance.choices(range(len(choices)), weights)
            responses = [(each, simulator.send(each.command)) for each in choices[sent].exchanges]
            heard = tuple(
                response
                for each, response in responses
                if each.applet.startswith(f"{channel.receiver}.") and not each.is_select
            )
            assert [at for at, each in enumerate(choices) if each.heard == heard] == [sent]
            bits -= math.log2(weights[sent] / sum(weights))
            commands += costs[sent]
            state = choices[sent].next
        assert bits / commands == pytest.approx(channel.capacity, rel=0.15)
        assert bits / commands <= (channel.at_most.bits_per_command or math.inf)
    assert subject_of(found(name), name).capacity


@pytest.mark.parametrize("name", named(card="desk", verdicts=("bounded", "closed")))
def test_no_sender_gets_more_through_than_the_bound(found, classes, simulator, name):
    """The receiver asks the same questions, while the sender is silent or acts at random."""
    channel, chance = subject_of(found(name), name), random.Random(name)
    applets = {"desk.Desk": 1, "clinic.Clinic": 2, "shop.Shop": 3}
    aids = {applet: bytes([0xF0, 0, 0, 0, number]) for applet, number in applets.items()}

    def send(applet, instruction, parameter):
        simulator.send(bytes.fromhex("00A4040005") + aids[applet])
        return simulator.send(bytes([0x80, instruction, parameter, 0]))

    def answers(eagerness):
        simulator.start(classes, [(aid, f"{name}.{each}", b"\0") for each, aid in aids.items()])
        for _ in range(40):
            while chance.random() < eagerness:
                send("clinic.Clinic", 0x10, chance.randrange(256))
            yield send("shop.Shop", 0x20, 0)

    silent = list(answers(0))
    heard = list(answers(0.5))
    changes = sum(old != new for old, new in zip([silent[0], *heard], heard, strict=False))
    assert changes <= channel.at_most.uses
    assert (heard == silent) == (channel.verdict == "closed") or name == "desk_few_questions"


@pytest.mark.parametrize("name", named(card="fare", verdicts=("bounded",)))
def test_no_terminal_gets_more_answers_than_the_bound(found, classes, simulator, name):
    """Two cards with different credit get the same random commands, and resets."""
    channel, runs = subject_of(found(name), name), []
    aid = bytes.fromhex("F000000001")
    for credit in (0, 0x7FFF):
        chance = random.Random(name)
        simulator.start(classes, [(aid, f"{name}.Fare", credit.to_bytes(2))])
        runs.append([])
        for _ in range(12):
            simulator.send(b"")
            simulator.send(bytes.fromhex("00A4040005") + aid)
            for _ in range(min(channel.at_most.uses, 40)):
                price = chance.randrange(1, 0x7FFF).to_bytes(2)
                runs[-1].append(
                    simulator.send(bytes([0x80, chance.choice((0x10, 0x10, 0x12))]) + price)
                )
    assert 0 < sum(poor != rich for poor, rich in zip(*runs, strict=True)) <= channel.at_most.uses
