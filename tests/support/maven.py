"""Published jars that tests use, from the local Maven repository."""

import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest


@cache
def maven_jar(coordinates):
    """The jar of `group:artifact:version`, fetched if need be. Skips the test without it."""
    group, artifact, version = coordinates.split(":")
    folder = Path.home().joinpath(".m2/repository", *group.split("."), artifact, version)
    jar = folder / f"{artifact}-{version}.jar"
    if not jar.exists() and shutil.which("mvn"):
        fetch = ["dependency:get", "-Dtransitive=false", f"-Dartifact={coordinates}"]
        subprocess.run(["mvn", "-B", "-q", *fetch], capture_output=True, check=False)
    if not jar.exists():
        pytest.skip(f"{coordinates} is not in ~/.m2, and Maven could not fetch it")
    return jar
