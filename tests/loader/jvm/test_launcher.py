"""`java -jar ifverifier-loader.jar` on the workloads, and on bad input."""

import shutil
import subprocess
from pathlib import Path

import pytest

import ifverifier
from benchmarks import verifiers
from benchmarks.bench import Bench
from benchmarks.programs import Program
from benchmarks.proved import proved as proved_program
from ifverifier.cli import main
from ifverifier.containers.classfile import parse
from support.java import compile_java, java_run

pytestmark = pytest.mark.slow

WORKLOADS = Path(__file__).parents[3] / "benchmarks/workloads"
MAINS = {
    "check": ("Check", "new IntegerSuite().seven"),
    "compress": ("Compress", "prose.size()"),
    "crypt": ("Crypt", "crypt.key[1]"),
    "dhrystone": ("Dhrystone", "benchmark.globals.seed"),
    "fft": ("Fft", "recording.real[1]"),
    "lufact": ("Lufact", "matrix.get(0, 0)"),
    "raytracer": ("RayTracer", "image.channel(0, 0, 2)"),
}
"""Each workload's main class, and a secret that its `main` can read."""


def launch(jar, *arguments):
    command = ["java", "-XX:TieredStopAtLevel=1", "-Xcheck:jni", "-jar", jar, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """The workloads as they are, and twice with a last line that prints one of two variables."""
    folder = tmp_path_factory.mktemp("workloads")
    compiled = {"plain": compile_java(WORKLOADS, folder / "plain")}
    for printed in ("zero", "secret"):
        sources = shutil.copytree(WORKLOADS, folder / f"{printed}-sources")
        for name, (cls, secret) in MAINS.items():
            file, last = sources / name / f"{cls}.java", f'System.out.println("{name}: ok");'
            added = f"double a, b, zero = 0, secret = {secret}; System.out.println({printed});"
            file.write_text(file.read_text().replace(last, last + added))
        compiled[printed] = compile_java(sources, folder / printed)
    return compiled


@pytest.mark.parametrize("name", MAINS)
def test_a_workload_runs_and_a_tampered_class_of_it_does_not(name, classes, loader_under, tmp_path):
    policy, start = WORKLOADS / name / f"{name}.policy", f"{name}.{MAINS[name][0]}"
    jar, proved = tmp_path / "proved.jar", tmp_path / "proved"
    assert ifverifier.prove(classes["plain"] / name, policy=policy, output=jar).ok
    loader = loader_under(policy, jar)
    ran = launch(loader, jar, start)
    assert (ran.returncode, ran.stderr) == (0, "") and ran.stdout.endswith(f"{name}: ok\n")

    file = Path(name, f"{MAINS[name][0]}.class")
    assert ifverifier.prove(classes["zero"] / name, policy=policy, output=proved).ok
    assert ifverifier.check(proved, policy=policy).ok
    honest, leaking = ((classes[form] / file).read_bytes() for form in ("zero", "secret"))
    (at,) = (at for at, pair in enumerate(zip(honest, leaking, strict=True)) if len({*pair}) == 2)
    around, data = slice(at - 12, at + 4), (proved / file).read_bytes()
    assert data.count(honest[around]) == 1
    (proved / file).write_bytes(data.replace(honest[around], leaking[around]))
    assert float(java_run(proved, start).stdout.split()[-1]) != 0  # The JVM alone lets it out.
    refused = launch(loader, proved, start)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.startswith(f"ifverifier: rejected {start}.main (bytecode ")


def test_what_cannot_run_is_one_line(classes, loader_under, loader, tmp_path):
    policy, proved = WORKLOADS / "crypt/crypt.policy", tmp_path / "proved"
    ifverifier.prove(classes["plain"] / "crypt", policy=policy, output=proved)
    (tmp_path / "Cut\x1b.class").write_bytes((proved / "crypt/Idea.class").read_bytes()[:99])
    own = loader_under(policy, proved)
    for jar, arguments, status, words in [
        (loader, [proved, "crypt.Crypt"], 1, "weaker policy"),
        (own, [classes["plain"] / "crypt", "crypt.Crypt"], 1, "no certificate"),
        (own, [proved / "crypt/Crypt.class", "crypt.Crypt"], 1, "assumes of crypt.Idea."),
        (own, [tmp_path / "Cut\x1b.class", "Cut"], 1, r"Cut\u001b.class: it is not a well-formed"),
        (own, [proved, "crypt.Idea"], 2, "has no `public static void main"),
        (own, [proved, "java.lang.String"], 2, "has no such class"),
        (own, [tmp_path / "absent.jar", "A"], 2, "absent.jar: no such file"),
        (own, [policy, "A"], 2, "is not a jar"),
        (own, [], 2, "usage"),
    ]:
        result = launch(jar, *arguments)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1)
        assert words in result.stderr
    for name, words in [("policy.bin", "cannot be used"), ("contracts.bin", "cannot be used")]:
        (own.parent / name).write_bytes(b"\x03\x01\x02")
        assert words in launch(own, proved, "crypt.Crypt").stderr
        (own.parent / name).unlink()
        assert f"{name}: cannot be read" in launch(own, proved, "crypt.Crypt").stderr
        shutil.copy(loader.parent / name, own.parent)


def test_the_benchmark_times_the_loader_only_if_it_defines_every_class(classes, loader, tmp_path):
    bench, policy = Bench(tmp_path, made={loader.name: loader}), WORKLOADS / "fft/fft.policy"
    load = proved_program(bench, Program("fft", classes["plain"] / "fft", [policy])).load
    both = [parse(data, "fft") for data in load.units]
    whole = verifiers.safe_linking(bench, both, load.floor, 2)
    assert whole.seconds > whole.link_seconds > 0 == whole.failed
    main_alone = [cls for cls in both if cls.name == "fft/Fft"]
    assert verifiers.safe_linking(bench, main_alone, load.floor, 1).failed == 1


def test_a_missing_compiler_is_named_and_nothing_is_written(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["images", "--jvm", "-o", str(tmp_path / "loader")]) == 2
    assert "needs a JDK" in capsys.readouterr().err and not (tmp_path / "loader").exists()
