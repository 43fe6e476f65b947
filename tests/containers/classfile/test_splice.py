import pytest

from ifverifier.containers.classfile import parse, read_inputs, with_attribute, write_output
from ifverifier.errors import InputError
from support.assembler import Assembler
from support.java import java_run


def spliced(cls, name, body):
    return parse(with_attribute(cls, name, body), cls.origin)


def attributes(cls):
    return [(each.name, each.data) for each in cls.attributes]


def test_every_other_byte_stays(sample):
    new = spliced(sample, "Extra", b"body")
    assert attributes(new) == [*attributes(sample), ("Extra", b"body")]
    assert len(new.pool) == len(sample.pool) + 1
    assert new.data[:8] == sample.data[:8]
    assert new.data[10 : new.pool.end] == sample.data[10 : sample.pool.end] + b"\1\0\5Extra"
    members = sample.data[sample.pool.end : sample.attributes_offset]
    assert new.data[new.pool.end : new.attributes_offset] == members


def test_replacing_gives_the_same_as_adding(sample):
    direct = with_attribute(sample, "Extra", b"new")
    assert with_attribute(spliced(sample, "Extra", b"an old body"), "Extra", b"new") == direct
    assert with_attribute(parse(direct, "again"), "Extra", b"new") == direct


def test_all_old_copies_give_way_to_one():
    cls = Assembler("A").attribute("X", b"1").attribute("Y", b"2").attribute("X", b"3")
    new = spliced(parse(cls.assemble(), "A.class"), "X", b"4")
    assert attributes(new) == [("X", b"4"), ("Y", b"2")]


def test_a_full_pool():
    cls = Assembler("A")
    while cls.pool.count < 0xFFFE:
        cls.pool.literal(cls.pool.count)
    full = spliced(parse(cls.assemble(), "A.class"), "Last", b"")
    assert attributes(spliced(full, "Last", b"x")) == [("Last", b"x")]
    with pytest.raises(InputError, match=r"A\.class: the constant pool is full"):
        with_attribute(full, "More", b"")


def test_a_full_attribute_table():
    cls = Assembler("A")
    for _ in range(0xFFFF):
        cls.attribute("X", b"")
    with pytest.raises(InputError, match="the attribute table is full"):
        with_attribute(parse(cls.assemble(), "A.class"), "Y", b"")


def test_a_jvm_runs_the_result(sample_folder, tmp_path):
    bundle = read_inputs([sample_folder])
    classes = {name: with_attribute(cls, "Extra", b"\xff") for name, cls in bundle.classes.items()}
    write_output(bundle, classes, tmp_path / "out.jar")
    assert java_run(tmp_path / "out.jar", "sample.Sample").stdout == "total 2469135780250\n"
