"""Which calls and secrets each release covers."""

import json
from pathlib import Path

import pytest

from ifverifier import prove
from ifverifier.prover.analysis import analyse
from ifverifier.report import html, sarif, text
from ifverifier.report import json as json_report
from ifverifier.report.model import released_name
from ifverifier.report.words import Style
from support.cases import case
from support.java import compile_java, jcardsim_jar
from support.reports import report_of

TILL = Path(__file__).parent / "programs/Till.java"
POLICY = """
secret Till.balance, Till.limit, Till.frozen, Till.record, Till.scratch, Till.seed, Till.draft;
declassify Till.covers because "a";
declassify Util.setShort in Till.put because "b";
declassify Till.same in Till.three at 1, 2, 3, 4 because "c";
declassify Util.arrayCopy in Till.export because "d";
declassify read Till.record in Till.lend at 2 because "e";
declassify Till.getRecord in Till.wipe because "f";
declassify read Till.reply in Till.export because "g";
"""


@pytest.fixture(scope="module")
def proved(tmp_path_factory):
    folder, warnings = tmp_path_factory.mktemp("till"), []
    classes = compile_java([TILL], folder / "classes", classpath=[jcardsim_jar()])
    (folder / "till.policy").write_text(POLICY)
    result = prove(classes, policy=folder / "till.policy", warn=warnings.append)
    assert result.ok
    return result, warnings


def line_of(code):
    lines = enumerate(TILL.read_text().splitlines(), 1)
    return next(number for number, line in lines if code in line)


@pytest.mark.parametrize(
    ("name", "secrets", "code"),
    [
        ("Till.covers", ["Till.balance"], "covers(buffer[5])"),
        ("Util.setShort in Till.put", ["Till.limit"], "setShort(buffer"),
        ("Till.same in Till.three at 1", ["Till.balance"], "same(balance)"),
        ("Till.same in Till.three at 2", ["Till.frozen"], "same(frozen"),
        ("Till.same in Till.three at 3", [], "same(buffer"),
        (
            "Util.arrayCopy in Till.export",
            ["Till.scratch", "javacard.security.AESKey.getKey"],
            "arrayCopy",
        ),
        (
            "read Till.record in Till.lend() at 2",
            ["Till.draft", "Till.frozen", "Till.limit", "Till.record"],
            "reply = record",
        ),
        ("Till.getRecord in Till.wipe", [], "getRecord()[0]"),
    ],
)
def test_a_release_has_its_secrets_and_its_line(proved, name, secrets, code):
    named = {released_name(each).replace("(byte[])", ""): each for each in proved[0].releases}
    (release,) = (each for key, each in named.items() if key.endswith(name))
    assert list(release.secrets) == secrets
    assert [site.line for site in release.sites] == [line_of(code)]


def test_each_release_that_covers_nothing_gets_one_warning(proved):
    assert [each.removeprefix("the release of ") for each in proved[1]] == [
        "Till.same in Till.three(byte[]) at 3 covers nothing: no secret goes through it, "
        "and an alias to one is never released",
        "Till.same in Till.three at 4 covers nothing: that method has no such call",
        "Till.getRecord in Till.wipe covers nothing: no secret goes through it, "
        "and an alias to one is never released",
        "read Till.reply in Till.export covers nothing: that method has no such read",
    ]


def test_a_release_is_not_called_needless_while_a_secret_leaks(tmp_path):
    classes, warnings = compile_java([TILL], tmp_path / "classes", classpath=[jcardsim_jar()]), []
    policy = POLICY.replace('declassify read Till.record in Till.lend at 2 because "e";', "")
    (tmp_path / "till.policy").write_text(policy)
    assert prove(classes, policy=tmp_path / "till.policy", warn=warnings.append).findings
    assert warnings[0].endswith("settle the findings first")
    assert not any("no secret goes" in each for each in warnings)


def test_the_secrets_that_keys_and_pins_are_set_from_are_named(proved):
    assert proved[0].keyed == ["Till.balance", "Till.seed"]


def test_a_built_in_release_has_its_calls(proved):
    (check,) = (each for each in proved[0].releases if each.method.endswith("PIN.check"))
    assert ([site.line for site in check.sites], check.secrets) == ([line_of("pin.check")], None)


@pytest.mark.parametrize("render", [lambda report: text.render(report, Style()), sarif.render])
def test_every_format_says_so(proved, render):
    printed = render(report_of(proved[0]))
    assert f"covers Till.frozen, at Till.java:{line_of('same(frozen')}" in printed
    assert "Keys or PINs are set from Till.balance, Till.seed" in printed


def test_the_page_has_a_row_for_each_release(proved):
    page = html.render(report_of(proved[0]))
    rows = [row.partition("</tr>")[0] for row in page.split('<tr id="release-')[1:]]
    assert len(rows) == len(proved[0].releases)
    assert ">Till.frozen<" in rows[3] and f"Till.java: {line_of('same(frozen')}<" in rows[3]
    assert "it covers nothing" in rows[4]
    assert "Keys or PINs are set from Till.balance, Till.seed" in page


def test_the_json_has_it_all(proved):
    document = json.loads(json_report.render(report_of(proved[0])))
    (release,) = (each for each in document["releases"] if each["at"] == 1)
    assert release["secrets"] == ["Till.balance"]
    assert [(site["class"], site["method"]) for site in release["sites"]] == [("Till", "three")]
    assert document["keyed"] == ["Till.balance", "Till.seed"]


@pytest.mark.parametrize(
    "path", sorted(case("releases/safe/Result").path.parent.iterdir()), ids=lambda p: p.stem
)
def test_a_release_that_a_program_needs_is_never_idle(path):
    program = case(f"releases/safe/{path.stem}").compiled()
    rules = program.rules()
    rules.releases, rules.released_reads = [], []
    if analyse(program.classes, {}, rules).findings:
        assert any(each.secrets for each in program.analysis.releases)
