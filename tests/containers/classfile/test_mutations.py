"""Seeded fuzzing: whatever the bytes, only a one-line InputError may escape."""

import random
import zipfile

import pytest

from ifverifier.containers.classfile import decode, parse, read_inputs, with_attribute
from ifverifier.errors import InputError

ROUNDS = pytest.mark.parametrize("rounds", [1_000, pytest.param(20_000, marks=pytest.mark.slow)])


def mutate(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, other = rng.randrange(len(data)), rng.randrange(len(data))
        match rng.randrange(8):
            case 0:
                del data[at : at + rng.randint(1, 4)]
            case 1:
                data[at:at] = rng.randbytes(rng.randint(1, 4))
            case 2:
                data[at : at + 2] = data[other : other + 2]
            case 3:
                data[at : at + 4] = rng.choice([bytes(4), b"\xff" * 4, b"\x7f\xff\xff\xff"])
            case 4 | 5:
                data[at] ^= 1 << rng.randrange(8)
            case _:
                data[at] = rng.randrange(256)
    return bytes(data)


def count_accepted(read, seed, rounds):
    rng, accepted = random.Random(rounds), 0
    for _ in range(rounds):
        try:
            read(mutate(seed, rng))
            accepted += 1
        except InputError as error:
            assert "mutant" in str(error) and str(error).isprintable()
    return accepted


def read_everything(data):
    cls = parse(data, "mutant")
    for each in (cls, *cls.fields, *cls.methods):
        _ = each.annotations
    for code in (method.code for method in cls.methods if method.code):
        for instruction in decode(code):
            code.line_at(instruction.offset)
            code.local_name(instruction.operand, instruction.offset)
    assert parse(with_attribute(cls, "Extra", b"x"), "spliced").name == cls.name


@ROUNDS
def test_mutated_classes(sample, rounds):
    assert rounds // 20 < count_accepted(read_everything, sample.data, rounds) < rounds


@ROUNDS
def test_mutated_jars(sample_folder, tmp_path, rounds):
    path = tmp_path / "mutant.jar"
    with zipfile.ZipFile(path, "w") as jar:
        data = (sample_folder / "sample/Sample$Invisible.class").read_bytes()
        jar.writestr(zipfile.ZipInfo("A.class"), data, zipfile.ZIP_DEFLATED)
        jar.writestr(zipfile.ZipInfo("é.txt"), "text")

    def read(data):
        path.write_bytes(data)
        read_inputs([path])

    assert rounds // 20 < count_accepted(read, path.read_bytes(), rounds) < rounds
