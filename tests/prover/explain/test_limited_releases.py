"""A release with `of` holds only while its call reads the cells that it names."""

import pytest

from ifverifier import InputError, check, prove
from support.converter import convert
from support.java import compile_java, jcardsim_jar

APPLET = """package %s;
import javacard.framework.*;

public class A extends Applet {
    static final short Z = 0, N = 16;
    final byte[] record = new byte[32], other = new byte[32];
    short count;

    public static void install(byte[] b, short o, byte l) { new A().register(); }

    public void process(APDU apdu) {
        byte[] b = apdu.getBuffer();
        %s
        apdu.setOutgoingAndSend(Z, N);
    }
}
"""
WITHIN = {
    "exact": "Util.arrayCopy(record, N, b, Z, N);",
    "bounded": "Util.arrayCopy(record, (short) (N + (b[2] & 7)), b, Z, (short) 9);",
    "to_the_end_at_most": "Util.arrayCopy(record, N, b, Z, b[4]);",
    "by_a_local": "byte[] from = record; Util.arrayCopy(from, N, b, Z, N);",
}
ASTRAY = {
    "moved": "Util.arrayCopy(record, Z, b, Z, N);",
    "one_early": "Util.arrayCopy(record, (short) 15, b, Z, N);",
    "chosen": "Util.arrayCopy(record, b[2], b, Z, N);",
    "wrapping": "Util.arrayCopy(record, (short) (N + (b[2] & 255) * 257), b, Z, (short) 1);",
    "another_array": "Util.arrayCopy(other, N, b, Z, N);",
    "either_array": "Util.arrayCopy(b[2] == 0 ? record : other, N, b, Z, N);",
    "a_second_call": "Util.arrayCopy(record, N, b, Z, N); Util.arrayCopy(record, Z, b, Z, N);",
}
LABELS = "import %s.A; secret A.record, A.other;"
RELEASE = 'declassify Util.arrayCopy in A.process of A.record[16..31] because "the identifier";'


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    sources = tmp_path_factory.mktemp("limited")
    for name, body in (WITHIN | ASTRAY).items():
        (sources / name).mkdir()
        (sources / name / "A.java").write_text(APPLET % (name, body))
    return compile_java(sources, sources / "classes", classpath=jcardsim_jar())


@pytest.fixture
def proved(built, tmp_path):
    def proved(name, release=RELEASE, inputs=None):
        (policy := tmp_path / "policy").write_text(LABELS % name + release)
        warnings = []
        output = None if inputs else tmp_path / "out"
        report = prove(inputs or built / name, policy=policy, output=output, warn=warnings.append)
        return report, warnings

    return proved


@pytest.mark.parametrize("name", WITHIN)
def test_a_call_within_the_cells_is_released(proved, name):
    report, warnings = proved(name)
    assert report.ok and not warnings
    assert report.releases[0].of == f"{name}.A.record[16..31]"


@pytest.mark.parametrize("name", ASTRAY)
def test_a_call_that_may_read_others_is_a_finding(proved, name):
    report, warnings = proved(name)
    assert "may read other cells" in warnings[0]
    first = report.findings[0].remedies[0]
    assert first.text.startswith(f"The policy releases only {name}.A.record[16..31], and the call")
    assert not first.statement


def test_the_remedy_names_the_cells_that_are_read(proved):
    (found,) = proved("one_early")[0].findings
    assert "line 13 of process may read one_early.A.record[15..30]." in found.remedies[0].text


def test_with_no_slice_it_names_only_the_array(proved):
    release = RELEASE.replace("[16..31]", "")
    assert proved("another_array", release)[0].findings
    assert proved("chosen", release)[0].ok


@pytest.mark.slow
def test_a_package_is_held_to_it_too(built, proved, tmp_path):
    caps = convert([built / "exact", built / "moved"], tmp_path)
    assert proved("exact", inputs=caps["exact"])[0].ok
    assert proved("moved", inputs=caps["moved"])[0].findings


def test_a_remedy_names_the_cells_of_a_copy(proved):
    (found,) = proved("exact", "")[0].findings
    statement = next(each.statement for each in found.remedies if each.statement)
    assert " at 1 of exact.A.record[16..31] because " in statement
    assert proved("exact", statement)[0].ok


def test_check_says_that_it_does_not_hold_a_call_to_it(proved, tmp_path):
    proved("exact")
    warnings = []
    assert check(tmp_path / "out", policy=tmp_path / "policy", warn=warnings.append).ok
    assert "only `prove` holds a release to" in warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (" in A.process", "", "needs `in`"),
        ("A.record[16..31]", "A.count", "takes an array of numbers"),
        ("A.record[", "A.recrod[", "record"),
        ("16..31", "31..16", "its first cell and its last"),
    ],
)
def test_a_wrong_limit_is_an_error(proved, old, new, message):
    with pytest.raises(InputError, match=message):
        proved("exact", RELEASE.replace(old, new))
