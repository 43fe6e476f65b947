"""Seeded fuzzing of the Python side. Whatever the input, only a one-line InputError may escape.

PYTHONPATH=tests python -m soundness.fuzz_readers 20000
"""

import argparse
import random
import re
import sys
import traceback
from collections import Counter
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.section.notation import describe
from ifverifier.certificate.format import ATTRIBUTE
from ifverifier.containers.classfile import parse, read_inputs, with_attribute
from ifverifier.errors import InputError
from ifverifier.images.images import policy_image
from ifverifier.loader.checker import HostChecker
from ifverifier.platform import platform
from ifverifier.policy import annotation_sources, bind, read_policy
from ifverifier.prover.analysis import analyse
from support.cases import all_cases, load_all
from support.java import compile_java

SAMPLES = Path(__file__).parents[1] / "policy" / "samples"
_TOKEN = re.compile(rb"[\w$]+|\s+|.", re.DOTALL)
_ODD_TOKENS = [b"\0", b"\r", b"\x1b[2J", b"&#0;", b"&x;", b"<!--", b"[]", b"(", b'"', b"9" * 5000]
_ODD_TOKENS += [text.encode() for text in ("\ufeff", "\u2028", "\U0001f600", "é" * 40_000)]


def change_bytes(data, rng):
    """Keeps the length, so that what surrounds the bytes still holds."""
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 3])):
        at = rng.randrange(len(data))
        near, flipped = data[at] + rng.randint(-3, 3), data[at] ^ 1 << rng.randrange(8)
        data[at] = rng.choice([near % 256, flipped, rng.randrange(256), rng.choice(data)])
    return bytes(data)


def change_tokens(data, rng):
    tokens = _TOKEN.findall(data)
    for _ in range(rng.choice([1, 1, 2, 3])):
        at, other = rng.randrange(len(tokens) + 1), rng.randrange(len(tokens) + 1)
        added = [[], tokens[other : other + 1], tokens[other : other + 9]]
        added += [[rng.choice(_ODD_TOKENS)], [rng.randbytes(1)]]
        tokens[at : at + rng.choice([0, 1, 1, 3])] = rng.choice(added)
    return b"".join(tokens)


def _bind_policy(data, program, folder):
    path = folder / "mutant"
    path.write_bytes(data)
    policy = read_policy([path])
    HostChecker(policy_image(bind(policy, program.classes, platform(), strict=False)))
    bind(policy, program.classes, platform(), strict=True)


def policy(program, rng, folder):
    seeds = [program.policy, program.policy, SAMPLES / "wallet.policy"]
    _bind_policy(change_tokens(rng.choice(seeds).read_bytes(), rng), program, folder)


@cache
def sample_classes():
    """A RIFL file's parameters can be numbered only against the classes that it is about."""
    with TemporaryDirectory() as out:
        sources = [SAMPLES.parent / "programs", annotation_sources()]
        return read_inputs([compile_java(sources, Path(out))]).classes


def rifl(_program, rng, folder):
    path = folder / "mutant"
    path.write_bytes(change_tokens((SAMPLES / "wallet.xml").read_bytes(), rng))
    policy_image(bind(read_policy([path]), sample_classes(), platform(), strict=False))


def certificates(program, rng, folder):
    cls = parse(max(program.analysis.classes.values(), key=len), "seed")
    (body,) = (each.data for each in cls.attributes if each.name == ATTRIBUTE)
    body = change_bytes(body, rng)
    body = body[: rng.randrange(len(body))] if rng.random() < 0.05 else body
    mutant = parse(with_attribute(cls, ATTRIBUTE, body), "mutant")
    section.sizes(mutant)
    describe(mutant, additions=rng.random() < 0.5, proofs=True)


def classes(program, rng, folder):
    """The prover, on a class that no VM need accept. What it writes goes to the checker."""
    cls = max(program.classes.values(), key=lambda each: len(each.data))
    data, codes = cls.data, [method.code for method in cls.methods if method.code]
    start, end = 0, len(data)
    if codes and rng.random() < 0.7:
        code = rng.choice(codes)
        at = data.index(len(code.bytecode).to_bytes(4) + code.bytecode)
        start, end = at - 4, at + 6 + len(code.bytecode) + 8 * len(code.handlers)
    mutant = parse(data[:start] + change_bytes(data[start:end], rng) + data[end:], "mutant")
    mutants = {name: each for name, each in program.classes.items() if each is not cls}
    mutants[mutant.name] = mutant
    rules = bind(read_policy([program.policy]), mutants, platform(), strict=True)
    analysis = analyse(dict(sorted(mutants.items())), {}, rules)
    if not analysis.refusals:
        load_all(HostChecker(), analysis.classes)


READERS = {reader.__name__: reader for reader in (policy, rifl, certificates, classes)}


def attempt(reader, cases, seed, folder):
    """Whether one mutant is read. It is not, if it gets its one line."""
    rng = random.Random(seed)
    try:
        READERS[reader](rng.choice(cases).compiled(), rng, folder)
    except InputError as error:
        assert len(str(error).splitlines()) == 1, repr(error)
        return False
    except Exception as error:
        error.add_note(f"{reader}, seed {seed}")
        raise
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="mutants for each reader")
    parser.add_argument("--seed", type=int, default=0, help="of the first mutant")
    parser.add_argument("--reader", choices=READERS, help="only this one")
    arguments = parser.parse_args()
    cases, faults = all_cases(), Counter()
    with TemporaryDirectory() as folder:
        for reader in [arguments.reader] if arguments.reader else READERS:
            read = 0
            for seed in range(arguments.seed, arguments.seed + arguments.count):
                try:
                    read += attempt(reader, cases, seed, Path(folder))
                except Exception as error:
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    key = f"{type(error).__name__} at {place.filename}:{place.lineno}"
                    faults[key] += 1
                    if faults[key] == 1:
                        traceback.print_exception(error, limit=-4)
            print(f"{reader}: {read} of {arguments.count} mutants were read", flush=True)
    for key, count in faults.most_common():
        print(f"{count} times {key}")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
