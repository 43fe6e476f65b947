from functools import cache
from pathlib import Path

import pytest

from ifverifier.policy import annotation_sources
from support.cases import lab
from support.java import jcardsim_jar
from support.packages import CONVERTED


@pytest.fixture(scope="session")
def compiled_cap_sources(tmp_path_factory):
    """compiled_cap_sources("lib", "app") is a folder of the classes of those packages."""

    @cache
    def build(*packages):
        out, sources = tmp_path_factory.mktemp("classes"), Path(__file__).with_name("sources")
        files = [file for name in packages for file in (sources / name).glob("*.java")]
        lab().compile([*files, *annotation_sources().rglob("*.java")], out, "8", [jcardsim_jar()])
        return out

    return build


@pytest.fixture
def lib():
    return CONVERTED / "2.2/lib.cap"


@pytest.fixture
def app():
    return CONVERTED / "2.2/app.cap"


@pytest.fixture
def policy(tmp_path):
    def write(text):
        (path := tmp_path / "test.policy").write_text(text)
        return path

    return write
