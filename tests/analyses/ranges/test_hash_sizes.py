"""The algorithm of a digest or an HMAC says exactly how many bytes it writes."""

import pytest

import ifverifier
from support.java import compile_java, jcardsim_jar

APPLET = """package {name};
import javacard.framework.*;
import javacard.security.*;

public class A extends Applet {{
    static final short Z = 0, N = 8, FAR = 100, SIZE = {size};
    final byte[] hidden = new byte[FAR];
    final {engine} engine = {engine}.getInstance((byte) {algorithm}, false);
    OwnerPIN pin;

    public void process(APDU apdu) {{
        byte[] b = apdu.getBuffer();
        {body}
    }}
}}
"""
ENGINES = {("MessageDigest", "doFinal", n): size for n, size in ((4, 32), (5, 48), (6, 64))}
ENGINES |= {("Signature", "sign", n): size for n, size in ((25, 32), (26, 48), (27, 64))}
BODIES = {
    "covers": (
        "Util.arrayCopy(hidden, Z, b, Z, SIZE); engine.%s(b, FAR, N, b, Z);"
        "apdu.setOutgoingAndSend(Z, FAR);",
        1,
    ),
    "ends": (
        "engine.%s(b, FAR, N, b, (short) 5); pin.update(b, (short) 5, (byte) N);"
        "apdu.setOutgoingAndSend((short) (5 + SIZE), N);",
        -1,
    ),
}
PROGRAMS = {
    f"{engine.lower()}{algorithm}_{kind}_{'off' if miss else 'exact'}": {
        "engine": engine,
        "algorithm": algorithm,
        "size": size + miss,
        "body": body % call,
    }
    for (engine, call, algorithm), size in ENGINES.items()
    for kind, (body, off) in BODIES.items()
    for miss in (0, off)
}


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    sources = tmp_path_factory.mktemp("hashes")
    for name, parts in PROGRAMS.items():
        (sources / name).mkdir()
        (sources / name / "A.java").write_text(APPLET.format(name=name, **parts))
    return compile_java(sources, sources / "classes", classpath=jcardsim_jar())


@pytest.mark.parametrize("name", PROGRAMS)
def test_one_byte_decides(classes, tmp_path, name):
    (policy := tmp_path / "policy").write_text(f"secret {name}.A.hidden;")
    report = ifverifier.prove(classes / name, policy=policy, output=tmp_path / "out", force=True)
    assert report.ok == ifverifier.check(tmp_path / "out").ok == name.endswith("exact")
