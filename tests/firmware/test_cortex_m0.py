"""The simulated Cortex-M0 is an ARMv6-M: it faults on what only the larger cores allow."""

import subprocess

import pytest

from ifverifier.errors import InputError
from ifverifier.loader.device import build
from ifverifier.loader.device.board import Board
from ifverifier.loader.device.targets import find_target
from support.devices import require

PROGRAM = """
    .syntax unified
    .thumb
    .section .vectors, "a"
    .word stack_top, start
    .text
    .global start
    .thumb_func
start:
    ldr r0, =ram_start + 64
    ldr r3, =0x60000000 @ the external memory
    movs r1, #1
    .cpu cortex-m3 @ so that the assembler refuses nothing
    {instructions}
    .cpu cortex-m0
    ldr r0, =0x40004000 @ the serial port: send "!", then wait for input
    movs r1, #'!'
    str r1, [r0]
2:  ldr r1, [r0, #4]
    b 2b
"""

ACCESSES = {
    "ldr r2, [r0]": 4,
    "str r2, [r0]": 4,
    "ldm r0!, {r1, r2}": 4,
    "stm r0!, {r1, r2}": 4,
    "ldrh r2, [r0]": 2,
    "strh r2, [r0]": 2,
    "movs r1, #0; ldrsh r2, [r0, r1]": 2,
    "ldrb r2, [r0]": 1,
    "strb r2, [r0]": 1,
}
ARMV6_M = [
    "bl 1f; 1:",
    "dmb; dsb; isb",
    "mrs r2, primask; msr primask, r2",
    "cpsid i; cpsie i",
    "nop",
    "muls r1, r1; rev r1, r1; sxtb r1, r1; uxth r1, r1",
    "push {r1, lr}; pop {r1, r2}",
    "b 1f; cbz r1, 1f; nop; 1:",  # What is never run cannot fault.
]
THUMB_2_ONLY = [
    "cbz r1, 1f; nop; 1:",
    "cbnz r1, 1f; nop; 1:",
    "it ne; movne r2, r1",
    "movw r2, #1",
    "movt r2, #1",
    "add.w r2, r1, #1",
    "udiv r2, r1, r1",
    "umull r2, r3, r1, r1",
    "clz r2, r1",
    "ubfx r2, r1, #1, #2",
    "ldr.w r2, [r0]",
    "ldrd r2, r3, [r0]",
    "ldrex r2, [r0]",
    "clrex",
    "push.w {r1, r8}",
    "nop.w",
    "b.w 1f; 1:",
    "bne.w 1f; 1:",
]


@pytest.fixture
def finishes(tmp_path, monkeypatch):
    """Runs some instructions in place of the firmware. Tells whether the board got past them."""
    target = find_target(require("cortex-m0"))
    source, image = tmp_path / "program.s", tmp_path / "program.elf"
    monkeypatch.setattr(build, "firmware", lambda *_: image)

    def run(instructions):
        source.write_text(PROGRAM.format(instructions=instructions))
        script = build.FIRMWARE / target.name / "memory.ld"
        options = ["-mcpu=cortex-m0", "-nostdlib", f"-T{script}", "-o", image]
        subprocess.run([target.compiler, *options, source], check=True)
        board = Board(target, b"")
        try:
            return board.reset() == b"!"
        except InputError as error:
            assert "crashed" in str(error)
            return False
        finally:
            board.close()

    return run


@pytest.mark.parametrize("offset", [0, 1, 2])
@pytest.mark.parametrize(("access", "width"), ACCESSES.items())
def test_an_access_must_be_aligned(finishes, access, width, offset):
    assert finishes(f"adds r0, #{offset}; {access}") == (offset % width == 0)


@pytest.mark.parametrize("memory", ["adds r0, r3, #0", "movs r0, #0"], ids=["external", "flash"])
def test_an_unaligned_load_faults_outside_ram_too(finishes, memory):
    assert not finishes(f"{memory}; ldr r2, [r0, r1]")


@pytest.mark.parametrize("instructions", ARMV6_M)
def test_armv6_m_instructions_run(finishes, instructions):
    assert finishes(instructions)


@pytest.mark.parametrize("instructions", THUMB_2_ONLY)
def test_thumb_2_instructions_fault(finishes, instructions):
    assert not finishes(instructions)
