"""The checker's layers depend on each other in one direction, and only the container knows the
format of a class file."""

import os
import re
import subprocess
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter

import pytest
from native.driver import BOUNDS, NATIVE

from ifverifier.images.reasons import REASONS

SOURCES = NATIVE / "src"
FILES = sorted(path for path in SOURCES.glob("*/**/*.[ch]") if path.name != "generated.h")
ANALYSES = sorted(f"analyses/{path.name}" for path in SOURCES.glob("analyses/*") if path.is_dir())

INCLUDES = {
    "base": [],
    "store": ["base"],
    "container": ["base"],
    "link": ["container", "store"],
    "se": ["link"],
    "policy": ["se"],
    "walk": ["link"],
    "analyses": ["policy", "walk"],
    **{analysis: ["analyses"] for analysis in ANALYSES},
    "load": ANALYSES,
}
"""The layers whose headers each layer's own header may include."""

CALLS_UP = {
    "link": r"ifv_analyses_(meet|imply)",
    "policy": r"ifv_analyses_judge|ifv_slices_within|ifv_check_unclaimed",
    "walk": r"ifv_analysis_\w+|ifv_(first|next)_outline|ifv_frame_(offset|height)",
    "analyses/access": "ifv_never_returns",
    "analyses/flow": "ifv_claimed_here|ifv_link_exact_call|ifv_find_marks|ifv_has_range_signature",
    "analyses/ranges": "ifv_is_plain_call|ifv_never_returns",
    "analyses": rf"ifv_({'|'.join(each.partition('/')[2] for each in ANALYSES)})_\w+",
}
"""The functions that a layer declares for a higher one to define."""


def layer_of(path):
    first, second, *_ = path.relative_to(SOURCES).parts
    return f"{first}/{second}" if f"{first}/{second}" in ANALYSES else first


def below(layer):
    return {each for direct in INCLUDES[layer] for each in {direct, *below(direct)}}


def code_of(path):
    return re.sub(r"/\*.*?\*/", " ", path.read_text(), flags=re.DOTALL)


def included_by(path):
    """Of the checker's own files."""
    names = re.findall(r'#\s*include "(.*)"', code_of(path))
    found = [(path.parent / name).resolve() for name in names if name != "ifverifier.h"]
    return [each for each in found if each.name != "generated.h"]


PRIVATE = SOURCES / "container/cap/cap.h"
"""The one header that is not a layer's."""
HEADERS = {layer_of(path): path for path in FILES if path.suffix == ".h" and path != PRIVATE}
CONTAINERS = {"classfile": [], "cap": ["-DIFV_CAP"]}
EACH_FILE = pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(SOURCES)))


def test_the_layers_have_no_cycle_and_one_header_each():
    TopologicalSorter(INCLUDES).prepare()
    headers = Counter(layer_of(path) for path in FILES if path.suffix == ".h" and path != PRIVATE)
    assert headers == dict.fromkeys(INCLUDES, 1)
    assert {layer_of(path) for path in FILES} == set(INCLUDES)


@pytest.mark.parametrize("layer", ["base", "store", "container", "link", "se", "policy", "walk"])
def test_the_lower_layers_know_no_analysis(layer):
    assert not any(each.startswith("analyses") for each in below(layer))


@EACH_FILE
def test_a_file_includes_only_its_own_header_and_a_header_those_below(path):
    layer = layer_of(path)
    if path.suffix == ".c" and path.parent == PRIVATE.parent:
        assert included_by(path) == [PRIVATE]
    elif path.suffix == ".c" or path == PRIVATE:
        assert included_by(path) == [HEADERS[layer]]
    else:
        assert set(included_by(path)) <= {HEADERS[each] for each in below(layer)}


def test_the_unit_includes_every_file_once():
    assert sorted(included_by(SOURCES / "ifverifier.c")) == [f for f in FILES if f.suffix == ".c"]


@cache
def preprocessed(container):
    command = [os.environ.get("CC", "cc"), "-E", *CONTAINERS[container], "-I", NATIVE / "include"]
    return subprocess.check_output([*command, SOURCES / "ifverifier.c"], text=True)


@pytest.mark.parametrize(
    ("container", "bounds"),
    [
        ("classfile", "host"),
        pytest.param("classfile", "small", marks=pytest.mark.slow),
        pytest.param("cap", "small", marks=pytest.mark.slow),
    ],
)
def test_each_file_compiles_alone_and_calls_only_downwards(tmp_path, container, bounds):
    command = [os.environ.get("CC", "cc"), "-std=c99", "-Wall", "-Wextra", "-Werror", "-c"]
    command += [*BOUNDS[bounds], *CONTAINERS[container]]
    command += ["-I", NATIVE / "include", "-o", tmp_path / "file.o"]
    defined, used = {}, set()
    for path in (each for each in FILES if each.suffix == ".c"):
        if f'"{path}"' not in preprocessed(container):
            continue
        subprocess.run([*command, path], check=True)
        symbols = subprocess.check_output(["nm", "-gP", tmp_path / "file.o"], text=True)
        for name, kind in re.findall(r"^_?(ifv_\w+) (\w)", symbols, re.MULTILINE):
            if kind == "U":
                used.add((layer_of(path), name))
            else:
                defined[name] = layer_of(path)
    upwards = {(layer, name) for layer, name in used if defined[name] not in {layer, *below(layer)}}
    assert ("walk", "ifv_analysis_transfer") in upwards
    assert {
        each for each in upwards if not re.fullmatch(CALLS_UP.get(each[0], ""), each[1])
    } == set()


def parts_of_the_format(path):
    """Tags, opcodes, access bits, and the letters of descriptors. A method's key may be given the
    type NAME_VALUE_OF_TYPE or NAME_CALLBACK_TYPE, and `'A' - 10` is for hexadecimal."""
    private = HEADERS["container"].read_text().partition("Only for the files of classfile/")[2]
    functions = re.findall(r"\bifv_\w+", private)
    assert functions
    words = [r"(?:TAG|OPCODE|HANDLE|ACC)_\w+", "OPCODES", r"NAME_(?!VALUE_OF_|CALLBACK_)\w+_TYPE"]
    words += functions
    return re.findall(rf"\b(?:{'|'.join(words)})\b|'[][()<A-Z]'(?! - 10)", code_of(path))


@EACH_FILE
def test_only_the_container_names_an_opcode_a_tag_or_a_descriptor(path):
    if layer_of(path) != "container":
        assert parts_of_the_format(path) == []
    elif path.suffix == ".c":
        assert parts_of_the_format(path) or path.parent.name != "classfile"


def test_each_reason_is_that_of_one_rejection():
    """In each build. The two containers share a reason where they check the same thing."""
    builds = [re.findall(r"ifv_fail\(c, WHY_(\w+)\)", preprocessed(each)) for each in CONTAINERS]
    assert [[name for name, n in Counter(each).items() if n > 1] for each in builds] == [[], []]
    assert sorted(set().union(*builds)) == sorted(reason.name for reason in REASONS.values())
    text = "".join(map(code_of, FILES))
    assert len(re.findall(r"(?<!define )\bREQUIRE\(", text)) == len(re.findall(r"\bWHY_", text))


def test_only_a_requirement_rejects():
    assert {path.name for path in FILES if "ifv_fail" in code_of(path)} == {"base.h", "storage.c"}


@EACH_FILE
def test_lines_fit_in_100_columns(path):
    assert [line for line in path.read_text().splitlines() if len(line) > 100] == []
