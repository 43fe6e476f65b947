import pytest

from ifverifier import prove
from support.cases import case
from support.command import failure, ifverifier, report


@pytest.fixture(scope="module")
def proved(vault, tmp_path_factory):
    folder = tmp_path_factory.mktemp("proved")
    prove(vault.leaking, policy=vault.policy, output=folder, force=True)
    return folder


def test_signatures_are_in_the_talks_notation(proved):
    printed = ifverifier("show", proved).stdout
    assert "class bank.Vault" in printed and "  void run(int)" in printed
    assert "IO^p -v-> p0^s" in printed
    assert "Ctx" not in printed and "iload" not in printed


def test_additions_and_proofs_come_on_request(proved):
    assert "Ctx" in ifverifier("show", proved, "--all").stdout
    assert "iload_1" in ifverifier("show", proved, "--proofs").stdout


def test_the_sizes_add_up_to_the_growth(vault, proved):
    (shown,) = report("show", proved / "bank/Vault.class")["classes"]
    plain = (vault.leaking / "bank/Vault.class").stat().st_size
    assert shown["size"] - sum(shown["sizes"].values()) == plain
    assert "All 2 classes" in ifverifier("show", proved, "--sizes").stdout


def test_exact_facts_are_listed_with_their_size(tmp_path):
    program = case("fresh/safe/OneCallee").compiled()
    prove(program.folder, policy=program.policy, output=tmp_path)
    (shown,) = report("show", tmp_path / "OneCallee.class")["classes"]
    assert shown["exact"] == ["run at 12: the receiver's class is OneCallee$Mute"]
    assert shown["sizes"]["exact"] == 13  # A tag, two lengths and one claim.
    assert shown["exact"][0] in ifverifier("show", tmp_path).stdout


def test_a_plain_class_has_nothing_to_show(vault):
    assert "Screen.class: has no certificate" in failure("show", vault.mended)
