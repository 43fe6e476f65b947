"""The table maker, on one small workload."""

import json
import shutil
from xml.etree import ElementTree

import pytest

import ifverifier
from benchmarks import headlines, markdown, programs, tables, talk, verifiers
from benchmarks.__main__ import main
from benchmarks.bench import ROOT, Bench
from ifverifier.containers.classfile import read_inputs
from support.devices import require
from support.java import compile_java

CRYPT = programs.WORKLOADS / "crypt"
POLICY = CRYPT / "crypt.policy"


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    compile_java(CRYPT, folder / "crypt")
    shutil.copy(POLICY, folder)
    return folder


@pytest.fixture(scope="module")
def out(originals, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    options = ["--originals", str(originals), "--out", str(folder), "--rounds", "1", "--no-avr"]
    options.append("--no-loader")  # tests/loader/jvm has one already.
    assert main(["tables", *options]) == 0
    return folder


@pytest.fixture
def results(out):
    return json.loads((out / "results.json").read_text())


def kilobytes(folder):
    return sum(file.stat().st_size for file in folder.rglob("*.class")) / 1024


def test_each_column_of_the_talk_is_measured_but_those_of_the_avr_and_the_loader(results):
    (row,) = results["tables"]
    assert row["talk"]["annotated_kb"] == 17.0
    assert row["talk"].keys() - row.keys() == {
        "checker_average_kb",
        "checker_maximum_kb",
        "safe_load_ms",
    }
    assert all(row[key] > 0 for key in row["talk"].keys() & row.keys() - {"name"})
    assert (row["classes"], row["findings"], row["notes"]) == (2, 0, [])


def test_sizes_are_those_of_the_files_that_prove_writes(results, originals, tmp_path):
    ifverifier.prove(originals / "crypt", policy=POLICY, output=tmp_path / "proved")
    (row,) = results["tables"]
    assert row["initial_kb"] == kilobytes(originals)
    assert row["annotated_kb"] == kilobytes(tmp_path)
    parts = [row[key] for key in row if key.endswith("_percent") and key != "growth_percent"]
    assert sum(parts) == pytest.approx(row["growth_percent"])


def test_the_report_and_the_chart_show_both_rows(results, out):
    growth = results["tables"][0]["growth_percent"]
    report = (out / "results.md").read_text()
    assert f" {growth:.1f} |\n| *crypt, 2008* | *7.0* | *17.0* |" in report
    assert {f"{growth:.0f}", "143"} <= set(
        ElementTree.parse(out / "chart.svg").getroot().itertext()
    )


def test_a_page_keeps_its_prose_and_the_sections_without_new_figures(results):
    kept = "<!-- figures: scaling -->\nearlier\n<!-- end -->\n"
    page = markdown.fill(f"Prose\n<!-- figures: sizes -->\nstale\n<!-- end -->\n{kept}", results)
    assert page.startswith("Prose\n") and page.endswith(kept)
    assert "stale" not in page and "| crypt |" in page
    assert markdown.fill(page, results) == page


def test_the_manual_has_a_place_for_each_section(results):
    page = (ROOT / "docs/benchmarks.md").read_text()
    assert all(f"<!-- figures: {name} -->" in page for name in markdown.sections(results))


def test_a_name_stays_text(results):
    results["tables"][0]["name"] = "<b>|_x"
    assert r"| \<b\>\|\_x |" in markdown.report(results)


def test_each_stand_in_has_sources_and_a_policy():
    for sources in map(programs.own, talk.STAND_INS):
        assert sources.policies
        assert all(path.exists() for path in (*sources.folders, *sources.policies))


def test_classes_that_the_checker_rejects_get_no_time(originals):
    with pytest.raises(verifiers.NotAccepted, match="NO_CERTIFICATE"):
        verifiers.checker(read_inputs([originals / "crypt"]).classes.values(), b"", 1)


def test_a_missing_jar_is_named_and_earlier_results_stay(results, tmp_path, capsys):
    (tmp_path / "results.json").write_text(json.dumps(results))
    assert main(["tables", "--jar", "missing.jar", "--out", str(tmp_path)]) == 2
    assert "missing.jar: no such file" in capsys.readouterr().err
    assert json.loads((tmp_path / "results.json").read_text()) == results


@pytest.mark.device
@pytest.mark.slow
def test_the_avr_columns_agree_with_check(originals, tmp_path):
    require("avr")
    row = tables.measure(Bench(tmp_path, 1), programs.given(originals / "crypt", ""), loader=False)
    ifverifier.prove(originals / "crypt", policy=POLICY, output=tmp_path / "proved", target="avr")
    usage = ifverifier.check(tmp_path / "proved", policy=POLICY, target="avr").usage
    assert row["avr_ram_bytes"] == usage["peak_ram"]
    assert 0.5 * usage["cycles"] < row["avr_cycles"] < usage["cycles"]


def test_the_readme_has_a_copy_of_each_headline_and_keeps_the_others(results):
    page = (ROOT / "README.md").read_text()
    assert all(f"<!-- figure: {name} -->" in page for name in headlines.HEADLINES)
    stale = "| <!-- figure: tables -->old<!-- end --> | <!-- figure: ifspec -->kept<!-- end --> |"
    growth = f"{results['tables'][0]['growth_percent']:.0f} % on 1 program"
    assert headlines.fill(stale, results) == stale.replace("old", growth)
