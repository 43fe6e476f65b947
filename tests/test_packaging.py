"""Installs the project as users do, in new environments outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from support.devices import require
from support.java import compile_java

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PROGRAMS = ROOT / "tests/cli/programs"


def run(*command, cwd, status=0):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(command, cwd=cwd, env=clean, capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def origins(tmp_path_factory):
    """What pip is given, made from a copy of the tree without its ignored files."""
    folder = tmp_path_factory.mktemp("origins")
    clone = folder / "clone"
    ignored = shutil.ignore_patterns(".*", "build", "dist", "__pycache__", "*.so", "*.egg-info")
    shutil.copytree(ROOT, clone, ignore=ignored)
    run("git", "init", "-q", cwd=clone)
    run("git", "add", ".", cwd=clone)
    run("git", "-c", "user.name=t", "-c", "user.email=t@invalid", "commit", "-qm.", cwd=clone)
    run(sys.executable, "-m", "build", "--sdist", "--wheel", "-o", folder, cwd=clone)
    (wheel,), (sdist,) = folder.glob("*.whl"), folder.glob("*.tar.gz")
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{clone.as_uri()}"}


@pytest.fixture(scope="module")
def jars(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jars")
    for form in ("leaking", "mended"):
        compile_java([PROGRAMS / "common", PROGRAMS / form], folder / form)
        run("jar", "cf", f"{form}.jar", "-C", form, ".", cwd=folder)
    return folder


def install(origin, folder):
    venv.create(folder, with_pip=True)
    run(folder / "bin/pip", "install", "--quiet", origin, cwd=folder)
    return folder / "bin/ifverifier"


@pytest.mark.parametrize("origin", ["wheel", "sdist", "git"])
def test_an_installed_copy_proves_and_checks_a_jar_and_a_cap(origins, jars, origin, tmp_path):
    command = install(origins[origin], tmp_path / "environment")
    policy = ("-p", PROGRAMS / "vault.policy")
    run(command, "prove", jars / "mended.jar", *policy, "-o", "out.jar", cwd=tmp_path)
    assert "2 classes accepted" in run(command, "check", "out.jar", *policy, cwd=tmp_path)
    leaking = (command, "prove", jars / "leaking.jar", *policy, "--format", "html")
    assert "<svg" in run(*leaking, cwd=tmp_path, status=1)
    wallet = ROOT / "examples/wallet"
    policy = ("-p", wallet / "wallet.policy")
    run(command, "prove", wallet / "mended.cap", *policy, "-o", "out.cap", cwd=tmp_path)
    assert "classes accepted" in run(command, "check", "out.cap", *policy, cwd=tmp_path)


@pytest.fixture(scope="module")
def command(origins, tmp_path_factory):
    return install(origins["wheel"], tmp_path_factory.mktemp("environment"))


def test_an_installed_copy_builds_the_class_loader(command, tmp_path):
    crypt = ROOT / "benchmarks/workloads/crypt"
    policy = ("-p", crypt / "crypt.policy")
    run(command, "prove", compile_java(crypt, tmp_path / "c"), *policy, "-o", "a.jar", cwd=tmp_path)
    run(command, "images", "--jvm", *policy, "-o", "loader", cwd=tmp_path)
    launch = ("java", "-jar", "loader/ifverifier-loader.jar", "a.jar", "crypt.Crypt")
    assert run(*launch, cwd=tmp_path).endswith("crypt: ok\n")


@pytest.mark.device
def test_an_installed_copy_builds_the_firmware(command, jars, tmp_path, monkeypatch):
    targets = ("avr", "cortex-m0")
    for target in targets:
        require(target)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    run(command, "prove", jars / "mended.jar", "-o", "out.jar", cwd=tmp_path)
    for target in targets:
        assert "peak RAM" in run(command, "check", "out.jar", "--target", target, cwd=tmp_path)


def test_the_wheel_carries_its_data(origins):
    assert {
        "ifverifier/py.typed",
        "ifverifier/policy/java/ifverifier/annotations/Secret.java",
        "ifverifier/_sources/CMakeLists.txt",
        "ifverifier/_sources/native/include/ifverifier.h",
        "ifverifier/_sources/firmware/avr/toolchain.cmake",
    } <= set(zipfile.ZipFile(origins["wheel"]).namelist())
