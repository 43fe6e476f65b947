"""Writes today's certificates, stores and baselines into releases/unreleased. Commit the folder.

PYTHONPATH=tests python -m stored.make

Run it again whenever a format changes. At a release, rename the folder after the version. Every
later release must read it, so from then on it is never changed.
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import ifverifier
from ifverifier.report import baseline
from support.cases import case
from support.converter import convert
from support.java import compile_java, jcardsim_jar

HERE = Path(__file__).parent
RELEASES, PROGRAMS = HERE / "releases", HERE / "programs"
CASES = [
    "access/safe/SessionFromVerdict",
    "bounds/safe/TableInField",
    "exceptions/safe/FinallyAfterReturn",
    "fresh/safe/FieldOverwritten",
    "fresh/safe/OneCallee",
    "hidden_calls/safe/InitialiserByStaticCall",
    "hidden_calls/safe/ListCallsEquals",
    "javacard/safe/SignBehindPin",
    "keys/safe/StagedKey",
    "language/safe/LambdaCapturesThis",
    "language/safe/RecordHashCode",
    "language/safe/StringSwitch",
    "ranges/safe/EncryptedWhereItLies",
    "ranges/safe/WipedByHelper",
    "ranges/safe/WipedInFinally",
    "releases/safe/OnlyInOneMethod",
    "sharing/safe/CopyNotStrict",
    "sharing/safe/ReadWithRule",
    "ranges/leak/WipedByLoop",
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
    if source.leaks:
        baseline.write(jar.with_suffix(".baseline"), analysis.findings)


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


def write_card(folder, work):
    """Proved CAP files, with each place for a certificate, and a store that holds them."""
    folder.mkdir()
    policy = shutil.copyfile(PROGRAMS / "card.policy", folder / "card.policy")
    sources = HERE.parent / "loader/programs/card"
    caps = convert([compile_java(sources, work / "card", classpath=jcardsim_jar())], work / "caps")
    inputs = [caps[name] for name in ("kit", "bank", "shop")]
    for name, embed in (("component", False), ("embedded", True)):
        assert ifverifier.prove(inputs, policy=policy, output=folder / name, embed=embed).ok
    assert ifverifier.load(folder / "component", store=folder / "card.store", policy=policy).written


def write_release(folder):
    """It replaces an old folder only once the new one is whole."""
    with TemporaryDirectory() as name:
        work, made = Path(name), Path(name, "made")
        made.mkdir()
        for each in CASES:
            write_case(case(each), made)
        write_store(made / "store", work)
        write_card(made / "card", work)
        if folder.exists():
            shutil.rmtree(folder)
        shutil.copytree(made, folder)


if __name__ == "__main__":
    write_release(RELEASES / "unreleased")
    print(f"Wrote {RELEASES / 'unreleased'}")
