import shutil

import pytest

import ifverifier.api
from ifverifier.cli import main
from ifverifier.loader.jvm import JAR


@pytest.fixture(scope="session")
def loader(tmp_path_factory):
    """The jar that `images --jvm` builds, under the default floor."""
    folder = tmp_path_factory.mktemp("loader")
    assert main(["images", "--jvm", "-o", str(folder)]) == 0
    return folder / JAR


@pytest.fixture
def loader_under(loader, tmp_path):
    """loader_under(policy, classes) is a copy of that jar with another floor beside it."""

    def copy(policy, classes=()):
        folder = shutil.copytree(loader.parent, tmp_path / "loader")
        ifverifier.api.images(classes, output=folder, policy=policy)
        return folder / JAR

    return copy
