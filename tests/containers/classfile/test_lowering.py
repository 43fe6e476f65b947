from dataclasses import astuple
from io import BytesIO
from pathlib import Path

import pytest
from jawa.util.bytecode import OperandTypes, read_instruction

from ifverifier.containers.classfile import ACC_STATIC, lower, mnemonics, parse, read_inputs
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from support.assembler import Assembler


def lowered(code):
    data = Assembler("A").method("m", "()V", code, ACC_STATIC).assemble()
    cls = parse(data, "A.class")
    return lower(cls, cls.methods[0].code).instructions


@pytest.mark.parametrize(
    ("text", "variant", "fields"),
    [
        ("iconst_m1", ir.Number, (0, 1, -1, 0)),
        ("sipush -300", ir.Number, (0, 1, -300, 2)),
        ("ldc 70000", ir.Constant, (0, 1, 70000)),
        ("aconst_null", ir.Compute, (0, 1, Operator.NULL, 32)),
        ("iushr", ir.Compute, (2, 1, Operator.USHR, 32)),
        ("lushr", ir.Compute, (3, 2, Operator.OTHER, 32)),
        ("i2s", ir.Compute, (1, 1, Operator.TO_SHORT, 32)),
        ("irem", ir.Divide, (2, 1, Operator.REM, 32)),
        ("iinc 1 -1", ir.Increment, (0, 0, 1, -1, 32)),
        ("iinc 300 -300", ir.Increment, (0, 0, 300, -300, 32)),
        ("dstore_2", ir.Store, (2, 0, 2)),
        ("saload", ir.ArrayLoad, (2, 1, "short")),
        ("aastore", ir.ArrayStore, (3, 0, None)),
        ("dup2_x1", ir.Duplicate, (3, 5, 2)),
        ("multianewarray [[[I 2", ir.NewArray, (2, 1, Operator.MULTI)),
        ("ifnonnull top", ir.Branch, (1, 0, (0,), Operator.NE)),
        ("if_icmple top", ir.Branch, (2, 0, (0,), Operator.LE)),
    ],
)
def test_an_instruction_keeps_its_operator_and_operands(text, variant, fields):
    first, _ = lowered(["top:", text, "return"])
    assert (type(first), astuple(first)[1:]) == (variant, fields)


def test_a_call_counts_slots_from_its_type():
    call, _ = lowered(["invokevirtual B f (J[[Ljava/lang/String;)D", "return"])
    assert (call.takes, call.gives, call.dispatch) == (4, 2, Operator.VIRTUAL)
    assert list(map(str, call.method.type.parameters)) == ["long", "java.lang.String[][]"]


def as_jawa_reads(code):
    stream = BytesIO(code.bytecode)
    return list(iter(lambda: read_instruction(stream, stream.tell()) or (), ()))


def agree(ours, theirs):
    operands = [each for each in theirs.operands if not isinstance(each, dict)]
    values = [each.value for each in operands]
    jumps = [theirs.pos + each.value for each in operands if each.op_type is OperandTypes.BRANCH]
    match ours:
        case ir.Switch() if theirs.mnemonic == "lookupswitch":
            cases = {value: theirs.pos + jump for value, jump in theirs.operands[0].items()}
            return (ours.default, ours.cases) == (jumps[0], cases)
        case ir.Switch():
            return (ours.default, ours.cases) == (jumps[0], dict(enumerate(jumps[1:], values[1])))
        case ir.Branch() | ir.Goto() | ir.Subroutine():
            return list(ours.targets) == jumps
        case ir.Increment():  # jawa reads the amount as unsigned.
            return values in ([ours.local, ours.amount % 256], [ours.local, ours.amount % 65536])
        case ir.Load() | ir.Store() | ir.Resume():
            return ours.local == (values[0] if values else int(theirs.mnemonic[-1]))
        case ir.Number():
            return ours.value == (
                values[0] if values else int(theirs.mnemonic[7:].replace("m", "-"))
            )
        case ir.Invoke(method=symbol) | ir.FieldAccess(field=symbol) | ir.Dynamic(site=symbol):
            return symbol.number == values[0]
        case ir.New() | ir.Cast() | ir.InstanceOf():
            return ours.cls.number == values[0]
    return True


@pytest.mark.parametrize("jar", [None, "/usr/share/java/jzlib.jar", "/usr/share/java/asm.jar"])
def test_jawa_reads_the_same_instructions(sample_folder, jar):
    if jar and not Path(jar).exists():
        pytest.skip(f"{jar} is not installed")
    classes = read_inputs([Path(jar or sample_folder)]).classes.values()
    codes = [(cls, method.code) for cls in classes for method in cls.methods if method.code]
    assert codes
    for cls, code in codes:
        expected = as_jawa_reads(code)
        assert mnemonics(code) == {each.pos: each.mnemonic for each in expected}
        for ours, theirs in zip(lower(cls, code).instructions, expected, strict=True):
            assert agree(ours, theirs), (cls.name, ours, theirs)
