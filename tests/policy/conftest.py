from pathlib import Path

import pytest

from ifverifier.containers.classfile import read_inputs
from ifverifier.platform import platform
from ifverifier.policy import annotation_sources, bind, read_policy
from support.java import compile_java, jcardsim_jar

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    out = compile_java([HERE / "programs", annotation_sources()], tmp_path_factory.mktemp("policy"))
    return read_inputs([out]).classes


@pytest.fixture
def sample():
    return lambda name: (HERE / "samples" / name).read_text(encoding="utf-8")


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Reads each text as one file: a.policy, b.policy and so on."""
    monkeypatch.chdir(tmp_path)

    def read(*texts):
        paths = [Path(f"{letter}.policy") for letter in "abc"[: len(texts)]]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_policy(paths)

    return read


@pytest.fixture
def rules(read, compiled):
    """Binds the texts to the classes whose names start with `seeing`."""

    def rules(*texts, strict=True, seeing=("com/", "Main")):
        classes = {name: cls for name, cls in compiled.items() if name.startswith(seeing)}
        return bind(read(*texts), classes, platform(), strict=strict)

    return rules


@pytest.fixture(scope="session")
def applets(tmp_path_factory):
    out = compile_java(HERE / "applets", tmp_path_factory.mktemp("applets"), 8, jcardsim_jar())
    return read_inputs([out]).classes


@pytest.fixture
def card(read, applets):
    """The same as `rules`, for the classes in applets/."""

    def card(*texts, strict=True, seeing=""):
        classes = {name: cls for name, cls in applets.items() if name.startswith(seeing)}
        return bind(read(*texts), classes, platform(), strict=strict)

    return card
