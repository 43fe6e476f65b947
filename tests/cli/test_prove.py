import hashlib
import html
import json
import os
import re
import subprocess
import zipfile

from support.command import failure, ifverifier, report


def test_a_leak_is_reported_and_nothing_is_written(vault, tmp_path):
    arguments = ("prove", vault.leaking, "-p", vault.policy, "-o", tmp_path / "out")
    result = ifverifier(*arguments, "--source-path", vault.sources / "leaking", status=1)
    assert "Vault.java:9: value leak: bank.Vault.pin" in result.stdout
    assert "| Screen.print(pin + guess);" in result.stdout
    assert "\x1b" not in result.stdout and not result.stderr
    assert os.listdir(tmp_path) == []


def test_every_format_gives_the_same_verdict(vault):
    def printed(form):
        arguments = ("prove", vault.leaking, "-p", vault.policy, "--format", form)
        return ifverifier(*arguments, status=1).stdout

    (finding,) = json.loads(printed("json"))["findings"]
    assert (finding["class"], finding["method"], finding["line"]) == ("bank.Vault", "run", 9)
    assert len(json.loads(printed("sarif"))["runs"][0]["results"]) == 1
    assert printed("html").count("<svg") == 1


def test_a_mended_program_is_written_to_a_jar(vault, tmp_path):
    out = tmp_path / "out.jar"
    result = ifverifier("prove", vault.mended, "-p", vault.policy, "-o", out)
    assert f"No leak. Wrote 2 classes to {out}." in result.stdout
    assert zipfile.ZipFile(out).namelist() == ["bank/Screen.class", "bank/Vault.class"]


def test_libraries_are_analysed_but_not_written(vault, tmp_path):
    classpath = os.pathsep.join(map(str, (vault.leaking, vault.leaking)))
    one = vault.mended / "bank/Vault.class"
    ifverifier("prove", one, "--classpath", classpath, "-p", vault.policy, "-o", tmp_path)
    assert os.listdir(tmp_path / "bank") == ["Vault.class"]


def test_inputs_may_follow_options(vault):
    screen, safe = sorted(vault.mended.rglob("*.class"))
    assert report("prove", screen, "-p", vault.policy, safe)["entries"]


def test_a_baseline_passes_known_leaks_but_never_certifies_them(vault, tmp_path):
    known, out = tmp_path / "baseline.json", tmp_path / "out"
    ifverifier("prove", vault.mended, "-p", vault.policy, "--write-baseline", known)
    leaking = ("prove", vault.leaking, "-p", vault.policy, "-o", out)
    ifverifier(*leaking, "--baseline", known, status=1)
    ifverifier(*leaking, "--write-baseline", known)
    result = ifverifier(*leaking, "--baseline", known)
    assert "No new leak; 1 accepted by the baseline" in result.stdout
    assert "not written" in result.stderr and not out.exists()
    ifverifier(*leaking, "--baseline", known, "--force")
    ifverifier("check", out, status=1)


def test_a_baseline_does_not_replace_another_file(vault, tmp_path):
    other = tmp_path / "vault.policy"
    other.write_text("flows faults;")
    assert "is not a baseline" in failure("prove", vault.mended, "--write-baseline", other)
    assert other.read_text() == "flows faults;"


def test_bad_input_gets_one_line_and_no_output(vault, tmp_path):
    cut, typo, out = tmp_path / "Cut.class", tmp_path / "typo.policy", tmp_path / "out"
    cut.write_bytes((vault.mended / "bank/Vault.class").read_bytes()[:50])
    typo.write_text("\nsecret bank.Vault.pni;")
    assert "Cut.class: " in failure("prove", cut, "-o", out)
    assert "typo.policy:2: " in failure("prove", vault.mended, "-p", typo, "-o", out)
    assert "defined twice" in failure("prove", vault.mended, vault.leaking, "-o", out)
    assert "absent.jar" in failure("prove", vault.mended, "--classpath", "absent.jar", "-o", out)
    assert not out.exists()
    assert "cannot be written" in failure("prove", vault.mended, "-o", cut / "out.jar")


def test_the_page_gives_hashes_that_an_evaluator_can_repeat(vault):
    page = ifverifier("prove", vault.mended, "-p", vault.policy, "--format", "html").stdout
    assert hashlib.sha256(vault.policy.read_bytes()).hexdigest() in page
    command = html.unescape(re.search(r"<code>(find .*?)</code>", page)[1])
    printed = subprocess.check_output(command, shell=True, cwd=vault.mended, text=True)
    assert printed.split()[0] in page
