from pathlib import Path

import pytest

from ifverifier import prove
from support.java import compile_java, jcardsim_jar

PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture(scope="session")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain") / "classes"
    return compile_java(PROGRAMS, folder, classpath=[jcardsim_jar()])


@pytest.fixture(scope="session")
def analyse(classes):
    """Proves one of the programs under a policy's text."""
    folder = classes.parent

    def analyse(policy, name="Token", **options):
        (folder / "policy").write_text(policy)
        return prove(classes / f"{name}.class", policy=folder / "policy", **options)

    return analyse


@pytest.fixture
def line():
    """The number of the line that ends in a comment."""

    def line(comment, name="Token"):
        lines = (PROGRAMS / f"{name}.java").read_text().splitlines()
        return next(n for n, text in enumerate(lines, 1) if text.endswith(f"// {comment}"))

    return line
