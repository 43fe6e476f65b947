import struct

import pytest

from ifverifier.containers.classfile import ACC_PUBLIC, ACC_STATIC, MNEMONICS, decode, parse
from ifverifier.errors import InputError
from support.assembler import Assembler, Index
from support.java import java_run


def decoded(items, **options):
    cls = Assembler("A").method("m", "()V", items, ACC_STATIC, **options)
    code = parse(cls.assemble(), "A.class").methods[0].code
    return [(each.offset, MNEMONICS[each.opcode], *each[2:]) for each in decode(code)]


@pytest.mark.parametrize(
    ("item", "size", "operand", "extra"),
    [
        ("iconst_m1", 1, -1, 0),
        ("iconst_5", 1, 5, 0),
        ("bipush -128", 2, -128, 0),
        ("sipush -300", 3, -300, 0),
        ("dstore_3", 1, 3, 0),
        ("aload 255", 2, 255, 0),
        ("lload 256", 4, 256, 0),
        ("ret 300", 4, 300, 0),
        ("iinc 1 -1", 3, 1, -1),
        ("iinc 1 -1000", 6, 1, -1000),
        ("newarray byte", 2, 8, 0),
        ("multianewarray [[I 2", 4, 6, 2),
        ("invokeinterface I m (J)V", 5, 10, 0),
    ],
)
def test_operands(item, size, operand, extra):
    assert decoded([item, "return"]) == [
        (0, item.split()[0], operand, (), extra),
        (size, "return", 0, (), 0),
    ]


def test_jumps_are_absolute():
    items = ["a:", "goto_w b", "ifnull a", "b:", "jsr a"]
    assert [each[3] for each in decoded(items)] == [(8,), (0,), (0,)]


@pytest.mark.parametrize("padding", range(4))
@pytest.mark.parametrize("switch", ["tableswitch c -1 a b", "lookupswitch c -9 a 9 b"])
def test_switches_at_each_alignment(switch, padding):
    items = ["nop"] * padding + [switch, "a:", "nop", "b:", "nop", "c:", "return"]
    first, a, b, c = decoded(items)[padding:]
    assert first[3] == (c[0], a[0], b[0])


def test_the_longest_method():
    assert len(decoded([bytes(65_534), "return"])) == 65_535


@pytest.mark.parametrize(
    ("cause", "items", "options"),
    [
        ("unknown opcode 202", [b"\xca"], {}),
        ("cut short", ["sipush", b"\0"], {}),
        ("cut short", ["tableswitch", struct.pack(">3xiii", 0, -(2**31), 2**31 - 1)], {}),
        ("invalid size", ["tableswitch", struct.pack(">3xiii", 0, 1, 0)], {}),
        ("invalid size", ["lookupswitch", struct.pack(">3xii", 0, -1)], {}),
        ("cannot widen", ["wide", "iload_0", b"\0\0"], {}),
        ("cannot widen", ["wide", b"\xff\0\0"], {}),
        ("points at 1,", ["goto 1"], {}),
        ("points at 3,", ["goto 3"], {}),
        ("points at -1,", ["goto -1"], {}),
        ("points at 1,", ["iload 300", "goto 1"], {}),
        ("points at 1,", ["bipush 0", "return"], {"handlers": [(0, 1, 2)]}),
        ("points at 1,", ["bipush 0", "return"], {"handlers": [(0, 3, 1)]}),
        ("local that is not there", ["lload_0"], {"max_locals": 1}),
        ("local that is not there", ["iinc 300 1"], {"max_locals": 300}),
        ("wrong kind of constant", [("getfield", Index(2))], {}),
        ("wrong kind of constant", [("ldc_w", Index(999))], {}),
        ("unknown type 3", ["newarray", b"\3"], {}),
        ("no dimensions", ["multianewarray [[I 0"], {}),
    ],
)
def test_bad_code(cause, items, options):
    with pytest.raises(InputError, match=rf"^A\.class: m\(\)V: .*{cause}"):
        decoded(items, **options)


def test_a_jvm_runs_what_the_assembler_writes(tmp_path):
    out = "getstatic java/lang/System out Ljava/io/PrintStream;"
    code = [
        *("ldc 100000", "istore 300", "iinc 300 -1000"),
        *("iconst_1", "tableswitch end 0 end next", "next:"),
        *("bipush 9", "lookupswitch end 1 end 9 try"),
        *("try:", "aconst_null", "athrow", "catch:", "pop"),
        *(out, "iload 300", "i2l", "ldc2_w 5", "ladd"),
        "invokevirtual java/io/PrintStream println (J)V",
        *(out, ("ldc", "two words"), "invokeinterface java/lang/CharSequence length ()I"),
        "invokevirtual java/io/PrintStream println (I)V",
        *("end:", "return"),
    ]
    handlers = [("try", "catch", "catch", "java/lang/NullPointerException")]
    cls = Assembler("p/A").constructor()
    cls.method("main", "([Ljava/lang/String;)V", code, ACC_PUBLIC | ACC_STATIC, handlers=handlers)
    cls.write(tmp_path)
    assert java_run(tmp_path, "p.A").stdout.split() == ["99005", "9"]
