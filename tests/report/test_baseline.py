import pytest

from ifverifier import InputError
from ifverifier.report import baseline
from support.reports import analysis, finding, report_of


@pytest.fixture
def file(tmp_path):
    return tmp_path / "baseline.json"


def new_lines(file, before, after):
    baseline.write(file, before)
    return [found.place.line for found in baseline.split(after, baseline.read(file))[0]]


def test_it_survives_moved_lines(file):
    assert new_lines(file, [finding(9)], [finding(90)]) == []


def test_it_survives_renumbered_lambdas(file):
    assert new_lines(file, [finding(method="lambda$run$0")], [finding(method="lambda$run$3")]) == []


def test_it_counts_repeats(file):
    assert new_lines(file, [finding(9), finding(10)], map(finding, (9, 10, 11))) == [11]


@pytest.mark.parametrize("change", [{"kind": "implicit"}, {"method": "other"}, {"target": "Ex"}])
def test_another_finding_is_new(file, change):
    assert new_lines(file, [finding()], [finding(**change)]) == [9]


def test_mended_findings_are_counted(file):
    known = baseline.write(file, [finding(9), finding(10)])
    report = report_of(analysis(finding()), baseline=known)
    assert (report.ok, report.stale, report.analysis.ok) == (True, 1, False)


def test_its_bytes_depend_on_neither_order_nor_lines(file):
    baseline.write(file, [finding(1), finding(2, method="other")])
    first = file.read_bytes()
    baseline.write(file, [finding(3, method="other"), finding(4)])
    assert file.read_bytes() == first


def test_a_bom_and_crlf_change_nothing(file):
    written = baseline.write(file, [finding()])
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b" \r\n"))
    assert baseline.read(file) == written


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "No such file"),
        (b"", "is not a baseline"),
        (b"\xff\xfe", "is not a baseline"),
        (b"[]", "is not a baseline"),
        pytest.param(b"[" * 100_000, "is not a baseline", id="deep"),
        (b'{"version": 3}', "has format 3"),
        (b'{"version": 1, "findings": [{"class": "A"}]}', "finding 1 needs"),
    ],
)
def test_a_bad_file_is_named(file, data, cause):
    if data is not None:
        file.write_bytes(data)
    with pytest.raises(InputError, match=f"baseline.json: .*{cause}"):
        baseline.read(file)


def test_format_1_accepts_a_decision_by_any_place_that_it_reached(file):
    baseline.write(file, [finding(kind="implicit", target="the APDU buffer"), finding()])
    file.write_text(file.read_text().replace('"version": 2', '"version": 1'))
    now = [finding(1, kind="implicit"), finding(2), finding(3, kind="implicit")]
    now.append(finding(4, target="the APDU buffer"))
    assert [each.place.line for each in baseline.split(now, baseline.read(file)).new] == [3, 4]
