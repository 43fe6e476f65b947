import pytest

from ifverifier.containers.classfile import (
    ACC_ABSTRACT,
    ACC_STATIC,
    Annotation,
    EnumValue,
    Tag,
    limits,
    parse,
)
from ifverifier.errors import InputError
from support.assembler import Assembler, u2

INVISIBLE = "Lsample/Sample$Invisible;"


def read(cls):
    return parse(cls.assemble(), "A.class")


def named(members, name):
    return next(each for each in members if each.name == name)


def test_the_class_and_its_members(sample):
    assert (sample.name, sample.super_name) == ("sample/Sample", "java/lang/Object")
    assert (sample.major, sample.source_file) == (55, "Sample.java")
    assert sample.interfaces == ("java/lang/Runnable",)
    assert [(each.name, each.descriptor) for each in sample.fields] == [("total", "J")]
    assert named(sample.methods, "outside").code is None
    caught = {each.type for each in named(sample.methods, "run").code.handlers}
    assert caught == {"java/lang/IllegalStateException", None}
    for each in sample.attributes:
        assert sample.data[each.offset :].startswith(each.data)


def test_bootstraps(sample):
    pool = sample.pool
    factories = [pool.member(pool.handle(each.handle)[1]).name for each in sample.bootstraps]
    assert factories == ["metafactory", "makeConcatWithConstants"]
    assert pool.method_type(sample.bootstraps[0].arguments[0]) == "()I"


def test_annotations(sample):
    visible, invisible = sample.annotations
    assert invisible == Annotation(INVISIBLE, {"value": "class"})
    assert visible.values == {
        "text": "hé\0\U0001f600",
        "number": -7,
        "big": 1 << 40,
        "real": 0.5,
        "flag": True,
        "type": "[B",
        "policy": EnumValue("Ljava/lang/annotation/RetentionPolicy;", "CLASS"),
        "nested": (Annotation(INVISIBLE, {"value": "a"}), Annotation(INVISIBLE, {"value": "b"})),
    }
    assert sample.fields[0].annotations == (Annotation(INVISIBLE, {"value": "field"}),)
    assert named(sample.methods, "twice").annotations[0].values == {"value": "method"}


def test_debug_data(sample):
    code = named(sample.methods, "twice").code
    assert [code.line_at(offset) for offset in (0, 3, 4, 5)] == [47, 47, 48, 48]
    assert [code.local_name(1, offset) for offset in (3, 4, 6)] == [None, "doubled", None]
    assert code.local_name(0, 0) == "given"


def test_no_debug_data():
    cls = read(Assembler("A").constructor())
    code = cls.methods[0].code
    assert (cls.source_file, code.line_at(0), code.local_name(0, 0)) == (None, None, None)


def test_the_pool():
    cls = Assembler("A", version=55)
    wide, number = cls.pool.literal(1, wide=True), cls.pool.literal(-5)
    method = cls.pool.member(Tag.METHOD, "[I", "clone", "()Ljava/lang/Object;")
    dynamic = cls.pool.dynamic(Tag.DYNAMIC, cls.bootstrap(cls.pool.handle(5, method)), "c", "J")
    pool = read(cls).pool
    assert [pool.tag(i) for i in (0, wide, wide + 1, len(pool))] == [0, Tag.LONG, 0, 0]
    assert pool.integer(number) == -5
    assert pool.member(method) == ("[I", "clone", "()Ljava/lang/Object;")
    assert pool.class_name(pool.member_class(method)) == "[I"
    assert pool.dynamic(dynamic) == (0, "c", "J")
    with pytest.raises(InputError, match=f"A.class: constant {number} is not a class"):
        pool.class_name(number)


def test_65000_constants_that_share_a_long_name():
    cls = Assembler("A")
    shared = cls.pool.name_and_type("n" * 65_000, "I")
    while cls.pool.count < 65_000:
        last = cls.pool.add(Tag.FIELD, u2(cls.pool.class_(f"C{cls.pool.count}"), shared))
    pool = read(cls).pool
    assert len(pool) >= 65_000
    assert pool.member(last) == (f"C{last - 2}", "n" * 65_000, "I")


@pytest.mark.parametrize("version", [45, 52, 69])
def test_supported_versions(version):
    assert read(Assembler("A", version=version)).major == version


def test_a_version_whose_code_has_another_layout_is_refused():
    data = read(Assembler("A", version=45)).data
    with pytest.raises(InputError, match=r"version 45\.2 is not supported"):
        parse(data[:4] + b"\0\2" + data[6:], "old")


def test_every_cut_is_refused(sample):
    for length in range(1, len(sample.data)):
        with pytest.raises(InputError, match=r"^cut: the class file is cut short$"):
            parse(sample.data[:length], "cut")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"class A {}", "not a class file"),
        (Assembler("A").assemble() + b"\0\0", "2 stray bytes"),
        (Assembler("A", version=44).assemble(), "version 44 is not supported"),
        (Assembler("A", version=70).assemble(), "version 70 is not supported"),
        (Assembler("A", None).assemble(), "A has no superclass"),
        (Assembler("java/lang/Object", "A").assemble(), "cannot have a superclass"),
        (Assembler("A", "[I").assemble(), "array type"),
        (Assembler("../A").assemble(), "valid class name"),
        (Assembler("/A").assemble(), "valid class name"),
        (Assembler("A", interfaces=["I", "I"]).assemble(), "interface I is declared twice"),
        (b"\xca\xfe\xba\xbe" + u2(0, 49, 2) + b"\5" + bytes(30), "wrong count"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(data, cause):
    with pytest.raises(InputError, match=f"^A.class: .*{cause}"):
        parse(data, "A.class")


def test_an_oversized_class():
    with pytest.raises(InputError, match="limit of 16 MB"):
        read(Assembler("A").attribute("Padding", bytes(limits.CLASS_BYTES)))


def returning(cls, **options):
    return cls.method("m", "()V", ["nop", "return"], **options)


def constructor(cls):
    return cls.pool.member(Tag.METHOD, "B", "<init>", "()V")


FAULTS = [
    ("unknown tag 2", lambda c: c.pool.add(2, b"")),
    ("modified UTF-8", lambda c: c.pool.utf8(b"\xc1\x81")),
    ("constant 0 is not text", lambda c: c.pool.add(Tag.STRING, u2(0))),
    ("constant 999 is not text", lambda c: c.pool.add(Tag.CLASS, u2(999))),
    ("constant 1 is not a class", lambda c: c.pool.add(Tag.FIELD, u2(1, 1))),
    ("constant 2 is not a name and type", lambda c: c.pool.add(Tag.FIELD, u2(2, 2))),
    ("valid class name", lambda c: c.pool.class_("[" * 256 + "I")),
    ("valid field", lambda c: c.pool.member(Tag.FIELD, "B", "f", "()V")),
    ("valid method", lambda c: c.pool.member(Tag.METHOD, "B", "m", "(V)V")),
    ("valid method", lambda c: c.pool.member(Tag.METHOD, "B", "m", f"({'J' * 128})V")),
    ("valid method", lambda c: c.pool.member(Tag.METHOD, "B", "<init>", "()I")),
    ("valid method", lambda c: c.pool.member(Tag.METHOD, "B", "<clinit>", "()V")),
    ("valid method type", lambda c: c.pool.add(Tag.METHOD_TYPE, u2(1))),
    ("valid method handle", lambda c: c.pool.handle(1, constructor(c))),
    ("valid method handle", lambda c: c.pool.handle(5, constructor(c))),
    ("allowed in a class of version 52", lambda c: c.pool.dynamic(Tag.DYNAMIC, 0, "c", "I")),
    ("is not there", lambda c: c.pool.dynamic(Tag.INVOKE_DYNAMIC, 0, "c", "()I")),
    ("wrong kind of constant", lambda c: c.bootstrap(1)),
    ("BootstrapMethods attribute has", lambda c: c.attribute("BootstrapMethods", bytes(3))),
    ("SourceFile attribute has", lambda c: c.attribute("SourceFile", b"\1")),
    ("invalid name or descriptor", lambda c: c.field("f", "V")),
    ("invalid name or descriptor", lambda c: c.method("<m>", "()V", ["return"])),
    ("field f I is declared twice", lambda c: c.field("f", "I").field("f", "I")),
    ("method m ()V is declared twice", lambda c: returning(returning(c))),
    ("must be static", lambda c: c.method("<clinit>", "()V", ["return"])),
    ("cannot be static", lambda c: c.method("<init>", "()V", ["return"], ACC_STATIC)),
    ("has no code", lambda c: c.method("m", "()V")),
    ("yet has code", lambda c: returning(c, access=ACC_ABSTRACT)),
    ("Code attribute appears twice", lambda c: returning(c, attributes=[("Code", b"")])),
    ("invalid length 0", lambda c: c.method("m", "()V", [])),
    ("invalid length 65536", lambda c: c.method("m", "()V", [bytes(65536)])),
    ("do not fit", lambda c: returning(c, max_locals=0)),
    ("outside the code", lambda c: returning(c, handlers=[(1, 1, 0)])),
    ("outside the code", lambda c: returning(c, handlers=[(0, 3, 0)])),
    ("outside the code", lambda c: returning(c, handlers=[(0, 2, 2)])),
    (r"field a\n\x1b[2J I has", lambda c: c.field("a\n\x1b[2J", "I")),
]


@pytest.mark.parametrize(("cause", "spoil"), FAULTS, ids=[cause for cause, _ in FAULTS])
def test_malformed_classes(cause, spoil):
    cls = Assembler("A", version=52)
    spoil(cls)
    with pytest.raises(InputError, match=r"^A\.class: ") as caught:
        read(cls)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (u2(1, 1), "cut short"),
        (u2(0, 0), "wrong length"),
        (u2(1, 1, 1, 1) + b"?", "unknown kind"),
        (u2(1, 1, 1, 1) + b"J" + u2(1), "not of type long"),
        (u2(1, 1, 1, 1) + (b"[" + u2(1)) * 5000, "nest deeper than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_annotations_fail_when_read(body, cause):
    cls = read(Assembler("A").attribute("RuntimeVisibleAnnotations", body))
    with pytest.raises(InputError, match=f"^A.class: .*{cause}"):
        _ = cls.annotations


def test_a_bad_line_table_fails_when_read():
    cls = read(returning(Assembler("A"), code_attributes=[("LineNumberTable", u2(2, 0, 1))]))
    with pytest.raises(InputError, match="LineNumberTable has the wrong length"):
        cls.methods[0].code.line_at(0)
