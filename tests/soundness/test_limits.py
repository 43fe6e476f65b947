"""The largest inputs that the class format allows finish, or are refused by name, under a cap."""

import json
import resource
import zipfile
from itertools import pairwise

import pytest
from native.scenarios.container import failing_under_handlers

from ifverifier.containers.classfile import ACC_PUBLIC, ACC_STATIC, Tag, parse
from ifverifier.images.images import NO_FLOOR
from ifverifier.loader.checker import HostChecker, Status
from support.assembler import Assembler
from support.command import failure, ifverifier

CAP_BYTES, CAP_SECONDS = 2 << 30, 60
CALLS, CODE_BYTES, CONSTANTS, CLASSES = 10_000, 65_535, 65_000, 10_000
STATIC = ACC_PUBLIC | ACC_STATIC
POLICY = "secret Big.secret; entry Big.run; sink Big.put;"
SECRET, PUBLIC, PUT = "getstatic Big secret I", "iload_0", "invokestatic Big put (I)V"

pytestmark = pytest.mark.slow
either_way = pytest.mark.parametrize("source", [PUBLIC, SECRET], ids=["safe", "leaking"])


def cap():
    """On address space, and on the processor's time, so that a busy machine does not count."""
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))


def capped(*arguments):
    result = ifverifier(*arguments, "--format", "json", status=None, preexec_fn=cap, timeout=600)
    assert result.returncode in (0, 1), f"status {result.returncode}: {result.stderr}"
    return result.returncode, json.loads(result.stdout)


def big(code, **options):
    cls = Assembler("Big").field("secret", "I", STATIC).method("put", "(I)V", ["return"], STATIC)
    return cls.method("run", "(I)V", code, STATIC, **options)


class Trial:
    """Proves classes, whether or not they leak."""

    def __init__(self, folder, *classes, policy=POLICY):
        jar, self.policy, self.out = folder / "in.jar", folder / "policy", folder / "out.jar"
        self.policy.write_text(policy)
        with zipfile.ZipFile(jar, "w") as archive:
            for cls in classes:
                archive.writestr(f"{cls.name}.class", cls.assemble())
        self.status, report = capped("prove", jar, "-p", self.policy, "-o", self.out, "--force")
        self.findings, self.refusals = report["findings"], report["refusals"]

    def finishes(self, *, leaks):
        """The prover and the checker both give the right answer."""
        assert not self.refusals
        assert (self.status, len(self.findings)) == (leaks, leaks)
        status, report = capped("check", self.out, "-p", self.policy)
        assert (status, [each["status"] for each in report["rejections"]]) == (
            leaks,
            ["LEAK"] * leaks,
        )

    def is_refused(self):
        """Gives the reason for each class that is named."""
        assert self.status == 1 and self.refusals and not self.out.exists()
        return {each["class"]: each["reason"] for each in self.refusals}


@either_way
@pytest.mark.parametrize("per_class", [CALLS // 4, 1], ids=["in four classes", "a class each"])
def test_a_chain_of_calls(tmp_path, source, per_class):
    def call(link):
        return PUT if link == CALLS else f"invokestatic Link{link // per_class} m{link} (I)V"

    classes = [Assembler(f"Link{index}") for index in range(CALLS // per_class)]
    for link in range(CALLS):
        code = ["iload_0", call(link + 1), "return"]
        classes[link // per_class].method(f"m{link}", "(I)V", code, STATIC)
    trial = Trial(tmp_path, big([source, call(0), "return"]), *classes)
    trial.finishes(leaks=source == SECRET)
    assert all("Big.secret" in finding["secret"] for finding in trial.findings)


@either_way
def test_a_circle_of_calls(tmp_path, source):
    """One recursion, whose flow has to travel all the way round."""
    cls = big([source, "invokestatic Big m0 (I)V", "return"])
    for link in range(CALLS):
        onwards = f"invokestatic Big m{(link + 1) % CALLS} (I)V"
        code = ["iload_0", PUT] * (link == CALLS - 1) + ["iload_0", onwards, "return"]
        cls.method(f"m{link}", "(I)V", code, STATIC)
    Trial(tmp_path, cls).finishes(leaks=source == SECRET)


# Each shape gives code that moves local 1 to local 2, and its handlers.


def straight():
    return ["iload_1", "iload_2", "iadd", "istore_2"] * 16_375, []


def branches():
    steps = (["iload_1", f"ifeq past{n}", "iinc 2 1", f"past{n}:"] for n in range(9357))
    return [item for step in steps for item in step], []


def early_exits():
    steps = (["iload_1", f"ifeq on{n}", "goto_w end", f"on{n}:", "iinc 2 1"] for n in range(5458))
    return [*(item for step in steps for item in step), "end:"], []


def switch():
    cases = range(5456)
    arms = (item for n in cases for item in (f"case{n}:", "iinc 2 1", "goto_w end"))
    return ["iload_1", ("tableswitch", "end", 0, *(f"case{n}" for n in cases)), *arms, "end:"], []


def nested(depth):
    opening = (["iload_1", f"ifne in{n}", f"goto_w out{n}", f"in{n}:"] for n in range(depth))
    closing = ([f"out{n}:", "iinc 2 1"] for n in reversed(range(depth)))
    return [item for step in (*opening, *closing) for item in step], []


def nested_loops(depth):
    opening = ([f"top{n}:", "iinc 2 1"] for n in range(depth))
    closing = (["iload_1", f"ifeq out{n}", f"goto_w top{n}", f"out{n}:"] for n in range(depth))
    return [item for step in (*opening, *reversed(list(closing))) for item in step], []


def allocations():
    """Each new array holds the one before."""
    link = ["iconst_1", "anewarray java/lang/Object", "dup", "iconst_0", "aload_3", "aastore"]
    first = ["iload_1", "newarray int", "dup", "arraylength", "istore_2", "astore_3"]
    return first + [*link, "astore_3"] * 7277, []


def handlers(count):
    """Each covers its own division."""
    code, table = [], []
    for n in range(count):
        code += [f"try{n}:", "iconst_1", "iload_1", "idiv", "pop", f"goto past{n}"]
        code += [f"catch{n}:", "pop", "iinc 2 1", f"past{n}:"]
        table.append((f"try{n}", f"catch{n}", f"catch{n}", None))
    return code, table


def overlapping_handlers(count):
    """Each covers every division."""
    code = ["try:", *["iload_0", "iload_1", "idiv", "pop"] * 14_000, "goto end", "tried:"]
    for n in range(count):
        code += [f"catch{n}:", "pop", "iinc 2 1", "goto end"]
    table = [("try", "tried", f"catch{n}", "java/lang/ArithmeticException") for n in range(count)]
    return [*code, "end:"], table


def filled(shape, source):
    """A class whose `run` has the shape, and is padded to the greatest length."""
    code, table = shape
    code = [source, "istore_1", "iconst_0", "istore_2", *code, "iload_2", PUT]
    nops = bytes(CODE_BYTES - len(_code_of(big([*code, "return"], handlers=table))))
    cls = big([*code, nops, "return"], handlers=table)
    assert len(_code_of(cls)) == CODE_BYTES
    return cls


def _code_of(cls):
    return parse(cls.assemble(), cls.name).methods[-1].code.bytecode


MUST_FINISH = {
    "straight": straight,
    "early exits": early_exits,
    "switch": switch,
    "nested": lambda: nested(250),
    "handlers": lambda: handlers(1024),
}
MAY_BE_REFUSED = {
    "allocations": allocations,
    "nested loops": lambda: nested_loops(250),
    "branches": branches,
    "overlapping handlers": lambda: overlapping_handlers(1024),
    "all nested": lambda: nested(5458),
    "all nested loops": lambda: nested_loops(5458),
    "all handlers": lambda: handlers(5954),
}
SHAPES = MUST_FINISH | MAY_BE_REFUSED


@either_way
@pytest.mark.parametrize("shape", SHAPES)
def test_the_longest_method(tmp_path, shape, source):
    # An array of a secret length may fail to be made. At `flows faults` that is a second leak.
    policy = POLICY + "flows implicit;" * (shape == "allocations")
    trial = Trial(tmp_path, filled(SHAPES[shape](), source), policy=policy)
    if trial.refusals and shape in MAY_BE_REFUSED:
        assert trial.is_refused()["Big"]
    else:
        trial.finishes(leaks=source == SECRET)


def use_number(cls, n):
    return [("ldc_w", cls.pool.literal(n)), "pop"]


def use_string(cls, n):
    return [("ldc_w", cls.pool.literal(f"text {n}")), "pop"]


def use_field(cls, n):
    cls.field(f"f{n}", "I", STATIC)
    return [("getstatic", cls.pool.member(Tag.FIELD, "Big", f"f{n}", "I")), "pop"]


def use_method(cls, n):
    cls.method(f"m{n}", "()V", ["return"], STATIC)
    return [("invokestatic", cls.pool.member(Tag.METHOD, "Big", f"m{n}", "()V")), "nop"]


@either_way
@pytest.mark.parametrize("use", [use_number, use_string, use_field, use_method])
def test_the_most_constants(tmp_path, use, source):
    cls, code = big([source, PUT, "return"]), []
    while cls.pool.count < CONSTANTS:
        code += use(cls, len(code))
    for start in range(0, len(code), 20_000):
        cls.method(f"use{start}", "()V", [*code[start : start + 20_000], "return"], STATIC)
    Trial(tmp_path, cls).finishes(leaks=source == SECRET)


def test_a_chain_of_classes(tmp_path):
    names = ["java/lang/Object", *(f"Level{depth}" for depth in range(1, CLASSES + 1))]
    chain = [Assembler(name, parent).constructor() for parent, name in pairwise(names)]
    reasons = Trial(tmp_path, big(["return"]), *chain).is_refused()
    assert all(name in names and "supertypes" in reason for name, reason in reasons.items())


@pytest.fixture(scope="module")
def bomb(tmp_path_factory):
    """It unzips to more than the cap, though each class is of a size that is allowed."""
    jar, zeros = tmp_path_factory.mktemp("bomb") / "bomb.jar", bytes(8 << 20)
    with zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for index in range(CAP_BYTES // len(zeros) + 1):
            archive.writestr(f"Zeros{index}.class", zeros)
    return jar


@pytest.mark.parametrize("command", ["prove", "check", "show", "init"])
def test_a_zip_bomb(bomb, command):
    line = failure(command, bomb, preexec_fn=cap)
    assert "bomb.jar" in line and "limit" in line


def test_the_checker_refuses_minutes_of_work():
    for count, status in (1, Status.OK), (30_000, Status.TOO_MANY_STEPS):
        assert HostChecker(NO_FLOOR).load(failing_under_handlers(count).data).status is status
