"""The shadow memory sees each way to leak, and does not see one in its correct twin."""

import pytest
from soundness.buffers import programs, trial
from soundness.buffers.draft import Draft
from soundness.buffers.oracle import observed_leak

from ifverifier.containers.classfile import read_inputs

SENT, LEFT, DIFFERS = "a secret is sent", "a secret is left", "other secrets give other results"
GET, SEND = "key16.getKey(%s, (short) 8);", "apdu.setOutgoingAndSend((short) 8, (short) %s);"
WIPE = "Util.arrayFillNonAtomic(%s, (short) 8, (short) %s, (byte) 0);"
IN_BUFFER, IN_SCRATCH, CLEAN = GET % "buf", GET % "scratch", WIPE % ("scratch", 16)
FINALLY = "try { %s } finally { %s }"
DRAW = "random.generateData(buf, (short) 8, (short) 32); key16.setKey(buf, (short) %d);"
SEAL = "cipher.doFinal(buf, (short) 8, (short) %d, buf, (short) 8);"
LIMIT = "short n = (short) (buf[2] & 127); if ((short) (n * %d) > %d) return;"
FAR = "key16.getKey(buf, (short) 56);"

# How it leaks, the statements that do, and their twin.
TWINS = {
    "short wipe": (SENT, *(IN_BUFFER + WIPE % ("buf", n) + SEND % 16 for n in (15, 16))),
    "no cipher": (SENT, *(IN_BUFFER + SEAL % n + SEND % 16 for n in (0, 16))),
    "after the send": (SENT, SEND % 16 + IN_BUFFER, SEND % 16 + FAR),
    "drawn key": (SENT, DRAW % 8 + SEND % 16, DRAW % 24 + SEND % 16),
    "overflow": (SENT, *(LIMIT % (n, n * 48) + FAR + SEND % "n" for n in (512, 2))),
    "failing call": (LEFT, IN_SCRATCH + CLEAN, FINALLY % (IN_SCRATCH, CLEAN)),
    "two instances": (
        LEFT,
        *(FINALLY % (GET % "left.data", WIPE % (each, 16)) for each in ("right.data", "left.data")),
    ),
    "tear": (LEFT, *(FINALLY % (GET % each, WIPE % (each, 16)) for each in ("store", "scratch"))),
    "condition": (
        DIFFERS,
        *(f"if (vault[0] > vault[1 + buf[2]]) {n}++;" for n in ("total", "tally")),
    ),
}


@pytest.fixture(scope="module")
def leaks(tmp_path_factory):
    def applet(number, body):
        draft, start = Draft(0), "byte[] buf = apdu.getBuffer();"
        draft.method("process", "public void process(APDU apdu)", lambda: [start, body])
        draft.release("Cipher.doFinal", "cipher.doFinal")
        return draft.project(f"twin{number}")

    bodies = [body for _, *twins in TWINS.values() for body in twins]
    made = [applet(*each) for each in enumerate(bodies)]
    parts = trial.build(made, tmp_path_factory.mktemp("twins"))
    return {
        body: observed_leak(read_inputs(part.folders).classes, program.policy)
        for body, program, part in zip(bodies, made, parts, strict=True)
    }


@pytest.mark.parametrize("name", TWINS)
def test_a_leak_is_told_from_its_twin(leaks, name):
    how, leaking, safe = TWINS[name]
    assert leaks[leaking].startswith(how)
    assert leaks[safe] is None


def test_a_seed_always_gives_the_same_program():
    for seed in range(20):
        assert programs.generate(seed).listing() == programs.generate(seed).listing()
