from pathlib import Path

import pytest

from ifverifier.containers.classfile import parse
from support.java import compile_java


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    programs = Path(__file__).parent / "programs"
    return compile_java(programs, tmp_path_factory.mktemp("sample"), release="11")


@pytest.fixture
def sample(sample_folder):
    return parse((sample_folder / "sample/Sample.class").read_bytes(), "Sample.class")
