"""Generated conversations: each reply of the card must be one that its model allows."""

from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from ifverifier.images.cap.contracts import cap_contracts
from ifverifier.loader.device.apdu import Command, tagged
from ifverifier.loader.device.board import Board, PowerCut
from ifverifier.loader.device.card import loading
from ifverifier.loader.device.link import transmit
from ifverifier.loader.device.targets import find_target
from support import card_model as model
from support.cards import kept_files, meaning
from support.link_model import ANSWER_TO_RESET

FORMAT = Command(model.LAST, model.FORMAT, data=b"\0\4")
INSTRUCTIONS = [*model.PARAMETERS, model.LOAD, 0x00, 0xC0]


def fields(*values):
    return b"".join(tagged(0, value)[1:] for value in values)


def jobs():
    """Each is a list of commands that belong together."""
    packages, of = list(meaning().values()), st.sampled_from
    aids = of([*(each.aid for each in packages), b"\xf0" * 16])
    applets = of([applet for each in packages for applet in each.applets])
    loads = st.builds(loading, of(list(meaning())), of([255, 239, 60, 700]))

    def announced(commands, aid, domain, digest, parameters):
        data = fields(aid, domain, digest, parameters, b"")
        return [commands[0]._replace(data=data), *commands[1:]]

    def delete(aid, p2):
        return [Command(model.LAST, model.DELETE, 0, p2, tagged(0x4F, aid))]

    def install(p1, applet, is_own):
        data = fields(applet[:-1] if is_own else packages[2].aid, applet, applet, b"\0", b"\xc9\0")
        return [Command(model.LAST, model.INSTALL, p1, 0, data + b"\0")]

    def listing(p1, prefix, tags, more):
        first = Command(model.LAST, model.GET_STATUS, p1, 2, tagged(0x4F, prefix) + tags)
        return [first, *[first._replace(p2=3)] * more]

    def ask(instructions):
        return [Command(model.LAST, each) for each in instructions]

    parameters = of([b"", bytes(130), bytes(300)])
    prefixes = of([b"", b"", b"\xf0", b"\xa0"]) | aids
    questions = of([model.VERDICT, *model.REPLY_BYTES])
    return {
        "load": loads,
        "announce": st.builds(
            announced, loads, aids, of([b"", bytes(8)]), of([b"", b"", bytes(20)]), parameters
        ),
        "delete": st.builds(delete, aids, of([0, 0x80])),
        "install": st.builds(install, of([0x04, 0x0C]), applets, st.booleans()),
        "list": st.builds(
            listing, of([0x20, 0x10, 0x20, 0x10, 0x40, 0x80]), prefixes,
            of([b"", b"\x5c\x01\x4f"]), st.integers(0, 3),
        ),
        "ask": st.builds(ask, st.lists(questions, min_size=1, max_size=3)),
        "format": st.just([FORMAT]),
    }  # fmt: skip


def in_form(commands, le, is_extended, block_bytes):
    changed = (each._replace(expected=le, is_extended=is_extended) for each in commands)
    return [bytes(part) for each in changed for part in each.chain(block_bytes)]


def in_any_form(commands):
    lengths = st.sampled_from([0, 256, 1, 8, 10, 18, 30, 40, 65536])
    return st.builds(in_form, commands, lengths, st.booleans(), st.sampled_from([999, 999, 255, 7]))


def conversation(target, seen):
    job = {name: in_any_form(commands) for name, commands in jobs().items()}
    any_job = st.one_of(*job.values())

    class Conversation(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.board = Board(find_target(target), cap_contracts(), is_card=True)
            self.cards = {model.Card()}  # more than one while a power cut's effect is unknown
            self.reset()

        def teardown(self):
            with closing(self.board):
                self.inspect()

        def say(self, *apdus):
            for apdu in apdus:
                allowed = {card: model.answers(card, apdu, meaning()) for card in self.cards}
                try:
                    data, word = transmit(self.board, apdu)
                except PowerCut:
                    is_format = apdu[1] == model.FORMAT
                    self.cards = {
                        card
                        for before, answers in allowed.items()
                        for card in model.cut_short(before, answers, is_format)
                    }
                    return self.reset()
                answers = set().union(*allowed.values())
                self.cards = {
                    a.card for a in answers if a.word == word and a.data in (data, len(data))
                }
                wanted = [(f"{each.word:04X}", each.data) for each in answers]
                assert self.cards, f"{apdu.hex()} got {data.hex()} {word:04X}, not one of {wanted}"
                seen.add(word)
            return data if apdus else None

        @initialize(count=st.sampled_from([3, 3, 1, 0, None]))
        def begin(self, count):
            """It is formatted and has so many packages, or is blank."""
            if count is not None:
                loads = (each for data in list(meaning())[:count] for each in loading(data))
                self.say(*map(bytes, [FORMAT, *loads]))

        @rule(loads=st.lists(job["load"], min_size=1, max_size=3), after=job["ask"] | job["list"])
        def load(self, loads, after):
            for apdus in (*loads, after):
                self.say(*apdus)

        @rule(apdus=job["delete"] | job["list"])
        def manage(self, apdus):
            self.say(*apdus)

        @rule(apdus=any_job)
        def do_anything(self, apdus):
            self.say(*apdus)

        @rule(apdus=any_job, other=any_job, data=st.data())
        def disturb(self, apdus, other, data):
            """One APDU is lost, repeated, cut, too long, comes after another, or after a reset."""
            at = data.draw(st.integers(0, len(apdus) - 1))
            apdu = apdus[at]
            cut = st.integers(1, len(apdu) - 1).map(lambda length: [apdu[:length]])
            long = st.sampled_from([1, 2, 3, 256, 700]).map(lambda extra: [apdu + b"\xc0" * extra])
            whole = st.sampled_from([[], [apdu, apdu], [other[0], apdu], None])
            instead = data.draw(whole | cut | long)
            self.say(*apdus[:at])
            if instead is None:
                self.board.exchange(apdu[:2])
                self.reset()
            self.say(*([apdu] if instead is None else instead), *apdus[at + 1 :][:9])

        @rule(apdus=any_job, data=st.data(), byte=st.integers(0, 255))
        def mistype(self, apdus, data, byte):
            """One byte of the first APDU is wrong. The model knows no policy, so that stays."""
            apdu = bytearray(apdus[0])
            apdu[data.draw(st.integers(0, len(apdu) - 1))] = byte
            if apdu[1] != model.FORMAT:
                self.say(bytes(apdu), *apdus[1:])

        @rule(
            apdus=job["load"],
            head=st.sampled_from(
                ["C4", "C400", "C480", "C485", "E2", "C481", "C482FF", "C48301", "C48400"]
            ),
            blocks=st.lists(st.binary(max_size=4), max_size=3),
        )
        def load_rubbish(self, apdus, head, blocks):
            self.say(*(each for each in apdus if each[1] == model.INSTALL))
            for number, block in enumerate([bytes.fromhex(head), *blocks]):
                p1 = 0x80 * (number == len(blocks))
                self.say(bytes(Command(model.LAST, model.LOAD, p1, number, block)))

        @rule(
            cla=st.sampled_from([0x80, 0x90, 0x00, 0x81, 0x84, 0xA0, 0xC0, 0xDB]),
            instruction=st.sampled_from([each for each in INSTRUCTIONS if each != model.FORMAT]),
            parameters=st.sampled_from(
                [(0, 0), (2, 0), (0x20, 2), (0x30, 2), (0x20, 0), (0x80, 0)]
            ),
            data=st.binary(max_size=40),
        )
        def improvise(self, cla, instruction, parameters, data):
            self.say(bytes(Command(cla, instruction, *parameters, data)))

        @rule(
            apdus=job["load"] | job["delete"] | job["format"],
            writes=st.integers(0, 1500),
            torn=st.none() | st.integers(0, 255),
        )
        def pull_the_card(self, apdus, writes, torn):
            self.board.cut_power_after(writes, torn)
            self.say(*apdus)
            self.board.cut_power_after(None)

        @rule()
        def reset(self):
            assert self.board.reset() == ANSWER_TO_RESET + b"\xc0"
            self.cards = {card.restarted() for card in self.cards}

        @rule()
        def inspect(self):
            """The EEPROM holds the code of the model's packages."""
            ask = bytes(Command(model.LAST, model.GET_USAGE))
            usage = self.say(ask) or self.say(ask)  # The first may only end a chain.
            held = any(usage[:4]), kept_files(self.board, int.from_bytes(usage[4:]))
            self.cards = {
                card
                for card in self.cards
                if (card.is_formatted, [each.code for each in card.packages]) == held
            }
            assert self.cards, held

    return Conversation


@pytest.mark.parametrize("examples", [3, pytest.param(80, marks=pytest.mark.slow)])
def test_every_reply_is_one_that_the_model_allows(target, examples):
    seen = set()
    options = settings(
        max_examples=examples,
        stateful_step_count=30,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(conversation(target, seen), settings=options)
    assert seen > {model.OK}
    if examples > 3:
        assert seen >= {model.MORE, model.DUPLICATE, model.LEAK, model.NOT_NOW, model.WRONG_DATA}


@pytest.mark.parametrize("block_bytes", [999, 5], ids=["whole", "chained"])
@pytest.mark.parametrize("is_extended", [False, True], ids=["short", "extended"])
def test_each_command_in_each_form(target, is_extended, block_bytes):
    seen, (tools, _, lamp, _) = set(), meaning().items()
    talk = conversation(target, seen)()
    listing = Command(model.LAST, model.GET_STATUS, 0x10, 2, tagged(0x4F, b""))
    install = fields(lamp[1].aid, *[lamp[1].applets[1]] * 2, b"\0", b"\xc9\0", b"")

    def say(le, *commands):
        talk.say(*in_form(commands, le, is_extended, block_bytes))

    say(0, FORMAT, *loading(tools[0]))
    say(1, *loading(lamp[0], 700 if is_extended else 255))
    for le in (0, 1, 8, 18, 36, 54, 256, 65536):
        say(le, listing, listing._replace(p2=3), Command(model.LAST, model.GET_USAGE))
        say(le, Command(model.LAST, model.INSTALL, 0x0C, 0, install))
    say(256, Command(model.LAST, model.DELETE, 0, 0x80, tagged(0x4F, tools[1].aid)))
    talk.teardown()
    assert [card.packages for card in talk.cards] == [(lamp[1],)]
    assert seen == {model.OK, model.MORE, model.NOT_NOW} | {model.WRONG_LE + n for n in (8, 18, 36)}
