"""Says whether an applet leaks, by running it on a card with a shadow memory.

It leaks if a byte with a secret's shade is sent, or is in a field with no label when a command
ends. A shade follows only data, so a session in which a secret has decided anything is run again
with other secrets, and the replies and the public fields are compared.
"""

import random
from dataclasses import replace

from soundness.buffers.card import Card, Command, Policy
from soundness.buffers.machine import Code, Endless

SESSIONS, SESSION_LENGTH, OTHER_SECRETS = 16, 8, (1, 2)
INSTRUCTIONS = (0, 1, 2, 3)


def observed_leak(classes, policy_text, sessions=SESSIONS, *, key_material=True):
    """How the applet was seen to leak, or None."""
    code, chance = Code(classes), random.Random(0)
    policy = replace(Policy.of(policy_text), finds_key_material=key_material)
    numbers = sorted({each + step for each in code.constants for step in (-1, 0, 1)})
    for _ in range(sessions):
        commands = [_command(chance, numbers) for _ in range(SESSION_LENGTH)]
        try:
            if leak := _in_session(code, policy, commands):
                return leak
        except Endless:
            continue
    return None


def _in_session(code, policy, commands):
    card = Card(code, policy, 0)
    for count, command in enumerate(commands, 1):
        card.transmit(command)
        if card.sent & card.secrets:
            return f"a secret is sent by {_spelt(commands[:count])}"
        if card.public_state()[1] & card.secrets:
            return f"a secret is left in a public field by {_spelt(commands[:count])}"
    if not card.has_decided:
        return None
    # Where a tear falls depends on the number of writes, which is a matter of time.
    commands = [replace(each, torn_after=None) for each in commands]
    first, *others = (_seen(Card(code, policy, each), commands) for each in (0, *OTHER_SECRETS))
    if any(each != first for each in others):
        return f"other secrets give other results for {_spelt(commands)}"
    return None


def _seen(card, commands):
    states = []
    for command in commands:
        card.transmit(command)
        states.append(card.public_state()[0])
    return card.replies, states


def _command(chance, numbers):
    def number():
        near, small, any_short = (
            chance.choice(numbers or [0]),
            chance.randrange(17),
            chance.getrandbits(16),
        )
        edge = chance.choice((-1, -8, 127, 0x7FFF, 0x7FF0, 0x8000))
        return chance.choice((near, near, small, small, small, small, edge, any_short))

    header = [0, chance.choice(INSTRUCTIONS), number() & 255, number() & 255, 34]
    data = bytes(header) + (number() & 0xFFFF).to_bytes(2) + chance.randbytes(32)
    bad_luck = chance.randrange(1, 1000) if chance.random() < 0.3 else 0
    return Command(data, bad_luck, chance.randrange(4) if chance.random() < 0.08 else None)


def _spelt(commands):
    return ", ".join(
        each.data[:7].hex()
        + " with faults" * bool(each.bad_luck)
        + " torn" * (each.torn_after is not None)
        for each in commands
    )
