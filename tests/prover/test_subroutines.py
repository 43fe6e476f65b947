"""`jsr` and `ret`, which compilers for Java 5 and older write for `finally`."""

import pytest

import ifverifier
from ifverifier.containers.classfile import ACC_PUBLIC, ACC_STATIC
from support.assembler import Assembler
from support.maven import maven_jar

SECRET, SHOW = "getstatic A secret I", "putstatic A shown I"
EMPTY = ["sub:", "astore 1", "ret 1"]

LEAKS = {
    "in the subroutine": ["jsr sub", "return", "sub:", "astore 1", SECRET, SHOW, "ret 1"],
    "through a local that it sets": [
        *("jsr sub", "iload 0", SHOW, "return"),
        *("sub:", "astore 1", SECRET, "istore 0", "ret 1"),
    ],
    "through a local that it leaves alone": [
        *(SECRET, "istore 0", "jsr sub", "iload 0", SHOW, "return", *EMPTY)
    ],
    "by whether it runs": [
        *(SECRET, "ifeq end", "jsr sub", "end:", "return"),
        *("sub:", "astore 1", "iconst_1", SHOW, "ret 1"),
    ],
    # Both ways meet in the subroutine, so only the return address still holds the secret.
    "by where it returns to": [
        *(SECRET, "ifeq other", "jsr sub", "iconst_1", SHOW, "return"),
        *("other:", "jsr sub", "return", *EMPTY),
    ],
    "by where an outer one returns to": [
        *(SECRET, "ifeq other", "jsr outer", "iconst_1", SHOW, "return"),
        *("other:", "jsr_w outer", "return"),
        *("outer:", "astore 300", "jsr sub", "ret 300", *EMPTY),
    ],
}
SAFE = {
    "it runs on both ways": [
        *(SECRET, "ifeq other", "jsr sub", "return", "other:", "jsr sub", "return"),
        *("sub:", "astore 1", "iconst_1", SHOW, "ret 1"),
    ],
    "the ways meet after it": [
        *(SECRET, "ifeq other", "jsr sub", "goto end", "other:", "jsr sub"),
        *("end:", "iconst_1", SHOW, "return", *EMPTY),
    ],
    "it wipes the secret": [
        *(SECRET, "istore 0", "jsr sub", "iload 0", SHOW, "return"),
        *("sub:", "astore 1", "iconst_0", "istore 0", "ret 1"),
    ],
    "it never returns": ["jsr sub", SECRET, SHOW, "return", "sub:", "astore 1", "return"],
}


@pytest.fixture
def prove(tmp_path):
    """Proves a method, and writes its truthful certificate to `out` even if it leaks."""

    def prove(code):
        cls = Assembler("A").field("secret", "I", ACC_STATIC).field("shown", "I", ACC_STATIC)
        cls.method("run", "(I)V", code, ACC_PUBLIC | ACC_STATIC)
        (tmp_path / "A.class").write_bytes(cls.assemble())
        (policy := tmp_path / "a.policy").write_text("secret A.secret; entry A.run;")
        out = tmp_path / "out"
        return ifverifier.prove(tmp_path / "A.class", policy=policy, output=out, force=True)

    return prove


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_caught(prove, name, tmp_path):
    analysis = prove(LEAKS[name])
    assert analysis.refusals == []
    assert [(each.secret, each.target) for each in analysis.findings] == [
        ("A.secret", "the public field A.shown")
    ]
    assert [each.status for each in ifverifier.check(tmp_path / "out").rejections] == ["LEAK"]


@pytest.mark.parametrize("name", SAFE)
def test_a_safe_one_passes(prove, name, tmp_path):
    assert prove(SAFE[name]).ok
    assert ifverifier.check(tmp_path / "out", policy=tmp_path / "a.policy").ok


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (["jsr sub", "return", "sub:", "pop", "return"], "does not begin by storing"),
        (["jsr sub", "return", "sub:", "istore 1", "ret 1"], "does not begin by storing"),
        (["goto end", *EMPTY, "end:", "jsr sub"], "ends with a call of a subroutine"),
    ],
)
def test_any_other_form_is_refused_by_name(prove, code, reason):
    (refusal,) = prove(code).refusals
    assert (refusal.class_name, refusal.method) == ("A", "run")
    assert reason in refusal.reason


def test_junit_3(tmp_path):
    assert ifverifier.prove(maven_jar("junit:junit:3.8.1"), output=tmp_path / "out.jar").ok
    assert ifverifier.check(tmp_path / "out.jar").ok
