"""A method of a card's own API may read a key, though the contracts do not know its class."""

import shutil
from pathlib import Path

import pytest

from ifverifier import check, prove
from ifverifier.analyses.flow.signature import HANDLES_SECRETS
from ifverifier.platform import Trait, platform
from support.java import compile_java, jcardsim_jar

IMPORTS = "import javacard.framework.*; import javacard.security.*; import vendor.*;"
STUBS = {
    "Exportable": "interface Exportable { void dump(byte[] b); }",
    "Curve": "interface Curve extends ECPrivateKey, Exportable { void export(byte[] b); }",
    "Agree": "abstract class Agree extends KeyAgreement { public void raw(byte[] b) {} }",
    "Failure": "class Failure extends CryptoException { Failure() { super((short) 0); }"
    " public static void raise() {} }",
    "Api": """class Api {
        public static void any(Object o, byte[] b) {} public static void own(Curve k, byte[] b) {}
        public static void pin(OwnerPIN p, byte[] b) {} public static void show(byte[] b) {}
        public static Agree agree() { return null; } }""",
}
LEAKS = {
    "getter": "((Curve) key).getS(b, (short) 0);",
    "added": "((Curve) key).export(b);",
    "above": "((Exportable) key).dump(b);",
    "engine": "Api.agree().raw(b);",
    "object": "Api.any(key, b);",
    "argument": "Api.own((Curve) key, b);",
    "pin": "Api.pin(new OwnerPIN((byte) 3, (byte) 8), b);",
}
SAFE = {"shown": "Api.show(b);", "raised": "Failure.raise();", "keyless": "Api.any(b, b);"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("vendor")
    sources = {("vendor", name): text for name, text in STUBS.items()}
    for package, call in (LEAKS | SAFE).items():
        key = "Key key = KeyBuilder.buildKey((byte) 12, (short) 256, false);"
        sources[package, "App"] = (
            f"class App extends Applet {{ {key * (package != 'keyless')}"
            f" public void process(APDU apdu) {{ byte[] b = apdu.getBuffer(); {call} }} }}"
        )
    for (package, name), text in sources.items():
        file = root / "src" / package / f"{name}.java"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"package {package}; {IMPORTS} public {text}")
    classes = compile_java(root / "src", root / "classes", classpath=jcardsim_jar())
    (root / "policy").write_text("outside vendor;")
    return classes, root / "policy"


@pytest.mark.parametrize("package", LEAKS | SAFE)
def test_prover_and_checker_agree(built, package, tmp_path):
    (classes, policy), out = built, tmp_path / "out"
    analysis = prove(
        classes / package, classpath=classes / "vendor", policy=policy, output=out, force=True
    )
    assert not analysis.refusals
    assert analysis.ok == check(out, policy=policy).ok == (package in SAFE)


@pytest.mark.parametrize(
    ("package", "method"), [("added", "Curve.export"), ("engine", "Agree.raw")]
)
def test_a_floor_binds_a_prover_that_hides_the_stubs(built, package, method, tmp_path):
    (classes, policy), out, floor = built, tmp_path / "out", tmp_path / "floor"
    assert prove(classes / package, policy=policy, output=out).ok
    floor.write_text(f"outside vendor; source vendor.{method};")
    (rejection,) = check(out, policy=floor, warn=print).rejections
    assert rejection.status == "WEAK_POLICY"


def test_a_method_added_to_a_key_can_be_released(tmp_path):
    source = Path(__file__).parent / "programs/javacard/leak/KeyInterfaceOfCard.java"
    (sources := tmp_path / "src").mkdir()
    shutil.copy(source, sources)
    classes = compile_java(sources, tmp_path / "classes", classpath=jcardsim_jar())
    policy = tmp_path / "policy"
    policy.write_text('declassify KeyInterfaceOfCard.Vendor.export because "it wraps the key";')
    assert prove(classes, policy=policy, output=tmp_path / "out").ok
    assert check(tmp_path / "out", policy=policy).ok
    assert not check(tmp_path / "out").ok


def test_a_getter_needs_no_stub(built):
    classes, policy = built
    assert prove(classes / "getter", policy=policy).findings


def test_every_getter_of_a_secret_has_the_trait():
    known = platform()
    getters = {
        key
        for name in filter(known.is_key, known.names())
        for key, method in known.get(name).methods.items()
        if key[0].startswith("get") and method.signature.flags & HANDLES_SECRETS
    }
    assert getters and all(known.has_trait(key, Trait.KEY_GETTER) for key in getters)
