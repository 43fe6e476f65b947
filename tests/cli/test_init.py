import re
from pathlib import Path

import pytest

from ifverifier import init, prove
from support.command import ifverifier
from support.java import compile_java, jcardsim_jar


@pytest.fixture(scope="module")
def classes(vault, tmp_path_factory):
    return compile_java(vault.sources / "fields", tmp_path_factory.mktemp("fields"))


@pytest.fixture(scope="module")
def starter(classes):
    return ifverifier("init", classes).stdout


def test_likely_secrets_are_switched_on_and_other_fields_offered(starter):
    def fields(prefix):
        return re.findall(rf"^{prefix}secret card\.(\S+);", starter, re.MULTILINE)

    assert fields("") == ["Token.masterKey", "Token$Slot.userPIN"]
    assert fields("# ")[:4] == [
        f"Token.{name}" for name in ("publicKey", "keyboard", "hasPin", "pinTries")
    ]
    assert "DEFAULT_PIN" not in starter and "this$0" not in starter


def test_it_finds_what_it_says_and_releases_nothing(classes, starter, tmp_path):
    (tmp_path / "policy").write_text(starter)
    analysis = prove(classes, policy=tmp_path / "policy")
    assert len(analysis.findings) == 1 and "# Token.main, line 17: " in starter
    assert all(release.built_in for release in analysis.releases)


def test_every_offered_statement_binds(classes, starter, tmp_path):
    (tmp_path / "policy").write_text(re.sub(r"(?m)^# (?=\w+ \S+( .*)?;( +#|$))", "", starter))
    analysis = prove(classes, policy=tmp_path / "policy")
    assert "card.Token.pinTries" in [secret.name for secret in analysis.secrets]


def test_a_name_cannot_add_a_statement(classes, tmp_path):
    for file in classes.rglob("*.class"):
        (tmp_path / file.name).write_bytes(file.read_bytes().replace(b"keyboard", b"k\nentry "))
    printed = ifverifier("init", tmp_path).stdout
    (tmp_path / "policy").write_text(printed)
    assert "\nentry" not in printed and prove(tmp_path, policy=tmp_path / "policy").findings


def test_keys_and_pins_get_no_label_and_one_that_has_is_told_so(tmp_path):
    sources = Path(__file__).parent / "programs/keys"
    classes = compile_java(sources, tmp_path / "classes", classpath=[jcardsim_jar()])
    printed = ifverifier("init", classes).stdout
    assert re.findall(r"(?m)^secret (\S+);", printed) == ["Signer.seed"]
    assert "None of these secrets leaks" in printed
    (tmp_path / "policy").write_text("secret Signer.signingKey;")
    (finding,) = prove(classes, policy=tmp_path / "policy").findings
    assert "Signer.signingKey needs no label" in finding.remedies[0].text


def test_secrets_are_guessed_by_their_use(tmp_path):
    sources = Path(__file__).parent / "programs/uses"
    printed = init(compile_java(sources, tmp_path, classpath=[jcardsim_jar()]))

    def notes(prefix):
        return dict(re.findall(rf"(?m)^{prefix}secret Uses\.(\w+); +# [^,\n]+,? ?(.*)", printed))

    assert notes("") == {
        "loaded": "fed to a key or a PIN",
        "staged": "fed to a key or a PIN",
        "leaked": "fed to a key or a PIN",
        "current": "fed to a key or a PIN",
        "spare": "assigned to current",
        "exported": "filled from a key",
        "drawn": "filled at random",
        "matched": "compared with input",
        "matchedByHand": "compared with input",
        "hashed": "fed to a digest, a MAC or a cipher",
        "padded": "mixed with HMAC's pads",
        "pad": "mixed with HMAC's pads",
    }
    assert {name: note for name, note in notes("# ").items() if note} == {
        "EMPTY_KEY": "a constant",
        "BITCOIN_SEED": "a constant",
        "serial": "filled at random, but sent",
        "label": "compared with input, but sent",
        "work": "scratch space for commands and replies",
    }
