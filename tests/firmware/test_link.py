"""Generated conversations: each reply of the firmware must be one that the model allows."""

from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from ifverifier.images.images import contracts_image
from ifverifier.loader import dictionary
from ifverifier.loader.device.apdu import Command
from ifverifier.loader.device.board import Board, PowerCut, layout
from ifverifier.loader.device.link import commands, transmit
from ifverifier.loader.device.targets import find_target
from support import link_model as model
from support.devices import PROGRAMS, compiled_policy

PICK = "shop/Service.pick"
SIGNATURES = {"first": {0}, "second": {1}, "both": {0, 1}, "neither": set()}
NAMES = ["shop/Service", "shop/Child", "shop/clients/First", "shop/clients/", "shop/", "shop", ""]
QUERIES = [model.VERDICT, model.GET_PLACE, model.GET_USAGE, model.GET_REASON]
LENGTHS = [bytes.fromhex(each) for each in ("", "00", "01", "08", "0A", "000000", "00000A", "0000")]


@pytest.fixture(scope="module")
def meaning(shop):
    """What the model needs to know of each class file and policy."""
    facts = {}
    for version, flows in SIGNATURES.items():
        program, client, method = shop[version], version.title(), {PICK: frozenset(flows)}
        facts[program["Service"]] = model.Class("shop/Service", defines=method)
        if flows:
            facts[program[client]] = model.Class(f"shop/clients/{client}", assumes=method)
    key = frozenset({"shop/Child.key"})
    facts[shop["neither"]["Child"]] = model.Class("shop/Child", "shop/Service", public=key)
    facts[b"\0\x08"] = frozenset()
    strict = compiled_policy([PROGRAMS / "link/strict.policy"], shop["neither"].classes)
    facts[b"\0\x01" + strict] = key
    return facts


def conversation(target, meaning, seen):
    files = [data for data, fact in meaning.items() if isinstance(fact, model.Class)]
    loads = st.sampled_from([commands(model.LOAD, data) for data in files])
    formats = st.sampled_from([commands(model.FORMAT, d) for d in meaning if d not in files])
    unloads = st.sampled_from([commands(model.UNLOAD, name.encode()) for name in NAMES])
    chains = loads | unloads | formats

    class Conversation(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.board = Board(find_target(target), contracts_image())
            self.states = {model.Device()}  # more than one while a power cut's effect is unknown
            self.reset()

        def teardown(self):
            with closing(self.board):
                self.inspect()

        def say(self, *apdus):
            for apdu in apdus:
                allowed = {pair for s in self.states for pair in model.answers(s, apdu, meaning)}
                try:
                    data, word = transmit(self.board, apdu)
                except PowerCut:
                    self.states |= {state for _, state in allowed}
                    return self.reset()
                self.states = {state for expected, state in allowed if expected == word}
                assert self.states, f"{word:04X}, not one of {[f'{w:04X}' for w, _ in allowed]}"
                assert len(data) == (model.REPLY_BYTES.get(apdu[1], 0) if word == model.OK else 0)
                seen.add(word)
            return data if apdus else None

        @initialize(chain=formats | formats | st.just([]))
        def begin(self, chain):
            self.say(*chain)

        @rule(chains=st.lists(loads, min_size=1, max_size=4))
        def load(self, chains):
            for chain in chains:
                self.say(*chain)

        @rule(chain=chains, le=st.sampled_from([0, 1, 256]), is_extended=st.booleans())
        def use_another_form(self, chain, le, is_extended):
            changed = (Command.parse(each)._replace(is_extended=is_extended) for each in chain)
            self.say(*(bytes(each._replace(expected=le)) for each in changed))

        @rule(chain=unloads | formats)
        def change(self, chain):
            self.say(*chain)

        @rule(chain=unloads)
        def unload(self, chain):
            self.say(*chain)

        @rule(instruction=st.sampled_from(QUERIES), length=st.sampled_from(LENGTHS))
        def ask(self, instruction, length):
            self.say(bytes([model.LAST, instruction, 0, 0]) + length)

        @rule(chain=chains, data=st.data())
        def disturb(self, chain, data):
            """One command of a chain is lost, repeated, cut, too long, or follows a reset."""
            at = data.draw(st.integers(0, len(chain) - 1))
            apdu = chain[at]
            cut = st.integers(1, len(apdu) - 1).map(lambda length: [apdu[:length]])
            long = st.sampled_from([1, 256, 700]).map(lambda extra: [apdu + b"\xc0" * extra])
            instead = data.draw(st.sampled_from([[], [apdu, apdu], None]) | cut | long)
            self.say(*chain[:at])
            if instead is None:
                self.board.exchange(apdu[:2])
                self.reset()
            self.say(*([apdu] if instead is None else instead), *chain[at + 1 :])

        @rule(
            cla=st.sampled_from([model.LAST, model.MORE, 0x00, 0xDB]),
            instruction=st.sampled_from([model.LOAD, model.UNLOAD, *QUERIES, 0x00, 0xC0]),
            block=st.sampled_from([0, 0, 1, 0xFFFF]),
            data=st.binary(max_size=255),
        )
        def improvise(self, cla, instruction, block, data):
            self.say(bytes([cla, instruction, *block.to_bytes(2), len(data)]) + data)

        @rule(chain=chains, writes=st.integers(0, 2500))
        def pull_the_card(self, chain, writes):
            self.board.cut_power_after(writes)
            self.say(*chain)
            self.board.cut_power_after(None)

        @rule()
        def reset(self):
            assert self.board.reset() == model.ANSWER_TO_RESET + b"\xc0"
            self.states = {state.restarted() for state in self.states}

        @rule()
        def inspect(self):
            """The dictionaries in storage hold the model's classes and its pending methods."""
            used = int.from_bytes(self.say(bytes([model.LAST, model.GET_USAGE, 0, 0]))[:4])
            nvm, at = self.board.nvm, layout()
            bank = at["NVM_BANK_A" if nvm[at["NVM_ACTIVE"]] == at["MARK_A"] else "NVM_BANK_B"]
            held = None
            if used:
                stored = dictionary.read(bytes(nvm[bank : bank + used]))
                names = sorted(name.replace(".", "/") for name in stored.classes(0))
                held = names, any(".pick(" in key for key in stored.temp(0))
            self.states = {state for state in self.states if contents(state) == held}
            assert self.states, held

    return Conversation


def contents(state):
    names = sorted(cls.name for cls in state.classes)
    return None if state.secrets is None else (names, PICK in state.temp())


@pytest.mark.parametrize("examples", [30, pytest.param(400, marks=pytest.mark.slow)])
def test_every_reply_is_one_that_the_model_allows(target, meaning, examples):
    seen = set()
    options = settings(
        max_examples=examples,
        stateful_step_count=30,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(conversation(target, meaning, seen), settings=options)
    assert seen >= {model.OK, model.DUPLICATE, model.BAD_ASSUMPTION, model.WRONG_LENGTH}
    assert seen >= {model.NO_SUPERTYPE, model.WRONG_BLOCK, model.NOT_FOUND}
