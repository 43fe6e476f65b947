import shutil

import pytest

from ifverifier import prove
from support.command import failure, ifverifier, report
from support.devices import require


@pytest.fixture
def proved(vault, tmp_path):
    assert prove(vault.mended, policy=vault.policy, output=tmp_path / "proved").ok
    return tmp_path / "proved"


def test_an_honest_proof_is_accepted(vault, proved):
    result = ifverifier("check", proved, "-p", vault.policy)
    assert result.stdout.startswith("Floor (the policy's): `flows ")
    assert "  secrets: bank.Vault.pin" in result.stdout
    assert result.stdout.endswith("\n2 classes accepted; no assumption is pending.\n")


def test_a_later_load_prints_the_floor_of_the_store(vault, proved, tmp_path):
    first = report("load", proved, "--store", tmp_path / "store", "-p", vault.policy)["floor"]
    assert first["origin"] == "policy" and "bank.Vault.pin" in first["secrets"]
    assert report("load", proved, "--store", tmp_path / "store")["floor"] == first


def test_a_forced_leak_is_rejected_by_name(vault, tmp_path):
    ifverifier("prove", vault.leaking, "-p", vault.policy, "-o", tmp_path, "--force", status=1)
    printed = ifverifier("check", tmp_path, status=1).stdout
    assert "rejected bank.Vault.run (Vault.java:" in printed
    assert "lets a secret reach a public place" in printed


def test_a_plain_class_is_rejected(vault):
    rejections = report("check", vault.mended, status=1)["rejections"]
    assert [rejection["status"] for rejection in rejections] == ["NO_CERTIFICATE"] * 2


def test_a_weaker_policy_is_rejected(vault, tmp_path):
    prove(vault.leaking, output=tmp_path)
    ifverifier("check", tmp_path)
    assert "weaker policy" in ifverifier("check", tmp_path, "-p", vault.policy, status=1).stdout


def test_a_pending_assumption_fails_and_is_listed(proved):
    printed = ifverifier("check", proved / "bank/Vault.class", status=1).stdout
    assert "pending bank.Screen.print(I)V" in printed


def test_code_for_another_java_version_does_not_pass_unchecked(vault, proved):
    shutil.copytree(vault.leaking, proved / "META-INF/versions/9")
    assert "versions/9/bank/Vault.class" in ifverifier("check", proved, status=1).stdout


@pytest.mark.device
@pytest.mark.parametrize("target", ["avr", "cortex-m0"])
def test_a_device_reports_what_it_used(proved, target):
    require(target)
    document = report("check", proved, "--target", target)
    assert document["peak_ram"] > 0 and document["flash"] > 0 and len(document["accepted"]) == 2


def test_a_missing_toolchain_gets_one_line(proved, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "gcc-avr" in failure("check", proved, "--target", "avr")
