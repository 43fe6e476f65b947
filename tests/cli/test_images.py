import pytest

from ifverifier.cli import main
from ifverifier.images.images import contracts_image
from ifverifier.loader.floor import read_floor


def test_it_writes_all_contracts_and_the_default_floor(tmp_path):
    assert main(["images", "-o", str(tmp_path / "new")]) == 0
    assert (tmp_path / "new/contracts.bin").read_bytes() == contracts_image()
    assert read_floor((tmp_path / "new/policy.bin").read_bytes()).origin == "default"


def test_it_takes_a_policy_and_a_choice_of_contracts(vault, tmp_path):
    options = ["-p", str(vault.policy), "--contracts", "java", "-o", str(tmp_path)]
    assert main(["images", str(vault.mended), *options]) == 0
    assert (tmp_path / "contracts.bin").read_bytes() == contracts_image(("core", "java"))
    floor = read_floor((tmp_path / "policy.bin").read_bytes())
    assert floor.origin == "policy" and floor.secrets


@pytest.mark.parametrize("options", [[], ["--contracts", "jav"], ["-p", "absent.policy"]])
def test_neither_is_replaced_unless_both_are(options, tmp_path, capsys):
    for name in ("contracts.bin", "policy.bin"):
        (tmp_path / name).write_bytes(b"old")
    if not options:
        (tmp_path / "policy.bin").chmod(0o444)
    assert main(["images", "-o", str(tmp_path), *options]) == 2
    assert capsys.readouterr().err.count("\n") == 1
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old", b"old"]
