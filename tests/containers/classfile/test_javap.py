"""The reader against javap, on a sample of each JDK's own classes.

The JDKs are the one on the PATH, those in /usr/lib/jvm, and those in $IFVERIFIER_JDKS.
"""

import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from ifverifier.containers.classfile import MNEMONICS, Tag, decode, parse, read_inputs

EXTRACT = Path(__file__).parent / "jdk/Extract.java"
LIBRARIES = ("jzlib", "asm", pytest.param("bcprov", marks=pytest.mark.slow))
JAVAP_TAGS = {"Fieldref": "Field", "Methodref": "Method", "InterfaceMethodref": "InterfaceMethod"}
JAVAP_TAGS["MethodHandle"] = "Handle"
ARRAY_TYPES = ("boolean", "char", "float", "double", "byte", "short", "int", "long")


def jdks():
    homes = [*Path("/usr/lib/jvm").glob("*")]
    homes += [Path(p) for p in os.environ.get("IFVERIFIER_JDKS", "").split(os.pathsep) if p]
    if javap := shutil.which("javap"):
        homes.append(Path(javap).resolve().parents[1])
    modern = [p for p in homes if (p / "bin/javap").exists() and (p / "lib/modules").exists()]
    return sorted({home.resolve() for home in modern})


def run(*command):
    return subprocess.run(command, check=True, capture_output=True).stdout.decode("latin-1")


@pytest.mark.parametrize("count", [12, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("jdk", jdks(), ids=lambda home: home.name)
def test_the_jdks_classes(jdk, count, tmp_path):
    run(jdk / "bin/java", "-XX:TieredStopAtLevel=1", EXTRACT, tmp_path, str(count))
    files = sorted(tmp_path.iterdir())
    listings = run(jdk / "bin/javap", "-v", "-p", *files).removeprefix("Classfile ")
    assert len(files) >= count
    for file, listing in zip(files, listings.split("\nClassfile "), strict=True):
        compare(parse(file.read_bytes(), str(file)), listing)


@pytest.mark.slow
@pytest.mark.parametrize("name", LIBRARIES)
def test_debians_libraries(name):
    jar = Path(f"/usr/share/java/{name}.jar")
    if not jar.exists():
        pytest.skip(f"lib{name}-java is not installed")
    classes = random.Random(0).sample(list(read_inputs([jar]).classes.values()), 20)
    listings = run("javap", "-v", "-p", "-cp", jar, *(cls.name for cls in classes))
    for cls, listing in zip(classes, listings.split("\nClassfile "), strict=True):
        compare(cls, listing)


def compare(cls, listing):
    head, _, members = listing.partition("\n{\n")
    assert f"major version: {cls.major}\n  flags: (0x{cls.access:04x})" in head
    assert re.search(r"this_class: .*// (.*)", head)[1].strip('"') == cls.name
    counts = (len(cls.interfaces), len(cls.fields), len(cls.methods), len(cls.attributes))
    assert "interfaces: {}, fields: {}, methods: {}, attributes: {}".format(*counts) in head
    compare_pool(cls.pool, head)
    blocks = re.split(r"^    descriptor: ", members.partition("\n}\n")[0], flags=re.M)[1:]
    for member, block in zip((*cls.fields, *cls.methods), blocks, strict=True):
        assert block.startswith(f"{member.descriptor}\n    flags: (0x{member.access:04x})")
        code = getattr(member, "code", None)
        assert (code is not None) == ("\n    Code:\n" in block)
        if code:
            compare_code(code, block)


def compare_pool(pool, text):
    rows = re.findall(r"^ *#(\d+) = (\w+) *(.*)", text, re.M)
    assert [int(row[0]) for row in rows] == [i for i in range(len(pool)) if pool.tag(i)]
    for number, kind, rest in rows:
        index, comment = int(number), rest.partition("// ")[2].replace('"', "")
        tag = Tag(pool.tag(index))
        if kind == "Unknown":  # what javap 25 calls these two
            assert tag in (Tag.MODULE, Tag.PACKAGE)
            continue
        assert tag.name.title().replace("_", "") == JAVAP_TAGS.get(kind, kind)
        if tag == Tag.INTEGER:
            assert pool.integer(index) == int(rest)
        elif tag == Tag.CLASS:
            assert pool.class_name(index) == comment
        elif kind.endswith("ref"):
            assert "{}.{}:{}".format(*pool.member(index)) == comment
        elif kind.endswith("Dynamic"):
            assert "#{}:{}:{}".format(*pool.dynamic(index)) == comment


def compare_code(code, text):
    assert f"stack={code.max_stack}, locals={code.max_locals}," in text
    rows = re.findall(r"^ +(\d+): ([a-z]\w*) *(\{[^}]*\}|[^/\n]*)", text, re.M)
    for ours, (offset, name, operands) in zip(decode(code), rows, strict=True):
        mnemonic = MNEMONICS[ours.opcode]
        assert ours.offset == int(offset)
        assert name in (mnemonic, f"{mnemonic}_w")
        assert (ours.operand, ours.targets, ours.extra) == meaning(mnemonic, operands)
    handlers = re.findall(r"^ +(\d+) +(\d+) +(\d+) +(?:any|Class (\S+))$", text, re.M)
    assert list(code.handlers) == [(*map(int, row[:3]), row[3] or None) for row in handlers]
    lines = {int(at): int(line) for line, at in re.findall(r"^ +line (\d+): (\d+)$", text, re.M)}
    assert {at: code.line_at(at) for at in lines} == lines


def meaning(name, operands):
    """The operand, targets and extra that javap's text stands for."""
    numbers = [int(each) for each in re.findall(r"-?\d+", operands)]
    if name.endswith("switch"):
        *cases, default = map(int, re.findall(r": (\d+)", operands))
        return 0, (default, *cases), 0
    if name.startswith(("if", "goto", "jsr")):
        return 0, tuple(numbers), 0
    if name in ("iinc", "multianewarray"):
        return numbers[0], (), numbers[1]
    if name == "newarray":
        return 4 + ARRAY_TYPES.index(operands.strip()), (), 0
    if implied := re.fullmatch(r"(?:iconst|.load|.store)_(m?\d)", name):
        return int(implied[1].replace("m", "-")), (), 0
    return numbers[0] if numbers else 0, (), 0
