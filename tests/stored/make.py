"""Writes today's certificates and store into releases/unreleased. Commit the folder.

PYTHONPATH=tests python -m stored.make

Run it again whenever a format changes. At a release, rename the folder after the version. Every
later release must read it, so from then on it is never changed.
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import ifverifier
from support.cases import case
from support.java import compile_java

HERE = Path(__file__).parent
RELEASES, PROGRAMS = HERE / "releases", HERE / "programs"
CASES = [
    "exceptions/safe/FinallyAfterReturn",
    "hidden_calls/safe/InitialiserByStaticCall",
    "hidden_calls/safe/ListCallsEquals",
    "javacard/safe/SignBehindPin",
    "language/safe/LambdaCapturesThis",
    "language/safe/RecordHashCode",
    "language/safe/StringSwitch",
    "releases/safe/OnlyInOneMethod",
    "sharing/safe/CopyNotStrict",
    "sharing/safe/ReadWithRule",
    "releases/leak/OnlyInOneMethod",
    "sharing/leak/CopyStrict",
]
"""Chosen for the parts of the format that they use."""


def write_case(source, folder):
    program = source.compiled(source.releases[-1])
    folder = folder / ("leaking" if source.leaks else "safe")
    folder.mkdir(exist_ok=True)
    policy = shutil.copyfile(program.policy, folder / f"{source.name}.policy")
    jar = folder / f"{source.name}.jar"
    analysis = ifverifier.prove(program.folder, policy=policy, output=jar, force=True, warn=print)
    assert jar.exists() and analysis.ok != source.leaks, source


def write_store(folder, work):
    """A store that waits for `Plugin`, and classes to offer it."""
    folder.mkdir()
    policy = shutil.copyfile(PROGRAMS / "vault.policy", folder / "vault.policy")
    for name in ("honest", "leaking", "lax"):
        plain = compile_java(PROGRAMS / name, work / name)
        assert ifverifier.prove(plain, output=folder / f"{name}.jar").ok
    libraries = [work / "honest", work / "lax"]
    plain = compile_java(PROGRAMS / "vault", work / "vault", classpath=libraries)
    assert ifverifier.prove(plain, policy=policy, classpath=libraries, output=work / "proved").ok
    store = folder / "vault.store"
    assert ifverifier.load(work / "proved", store=store, policy=policy, warn=print).written


def write_release(folder):
    """It replaces an old folder only once the new one is whole."""
    with TemporaryDirectory() as name:
        work, made = Path(name), Path(name, "made")
        made.mkdir()
        for each in CASES:
            write_case(case(each), made)
        write_store(made / "store", work)
        if folder.exists():
            shutil.rmtree(folder)
        shutil.copytree(made, folder)


if __name__ == "__main__":
    write_release(RELEASES / "unreleased")
    print(f"Wrote {RELEASES / 'unreleased'}")
