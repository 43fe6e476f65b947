"""Compiling and running the Java programs that tests use."""

import os
import subprocess
from pathlib import Path

from support.maven import maven_jar

JCARDSIM_VERSION = "3.0.6.0"


def compile_java(sources, out, release="8", classpath=(), debug=True):
    """Compile a file, a folder of files, or several of either into the folder `out`; return it."""
    files = [
        file
        for source in _paths(sources)
        for file in (sorted(source.rglob("*.java")) if source.is_dir() else [source])
    ]
    out = Path(out)
    out.mkdir(parents=True, exist_ok=True)
    command = ["javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-encoding", "UTF-8"]
    command += ["-nowarn", "-proc:none", "--release", str(release), "-g" if debug else "-g:none"]
    command += ["-cp", _joined(classpath) or out, "-d", out, *files]
    _run(command, check=True)
    return out


def java_run(classpath, main, *arguments, options=(), stdin="", check=True, timeout=120):
    """Run a class's `main` with verification on; return the CompletedProcess, with text output.

    With `check`, a status other than 0 fails the test and shows what the program printed.
    """
    command = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", *options]
    command += ["-cp", _joined(classpath), main, *arguments]
    return _run(command, check=check, stdin=stdin, timeout=timeout)


def jcardsim_jar():
    return maven_jar(f"com.klinec:jcardsim:{JCARDSIM_VERSION}")


def _paths(paths):
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]


def _joined(classpath):
    return os.pathsep.join(map(str, _paths(classpath)))


def _run(command, *, check, stdin="", timeout=600):
    command = [str(word) for word in command]
    result = subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", timeout=timeout
    )
    assert not (check and result.returncode), (
        f"{command[0]} failed:\n{result.stdout}{result.stderr}"
    )
    return result
