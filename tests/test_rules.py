"""The rules' pages name what the code cites, and their examples do what they say."""

import re
from pathlib import Path

import pytest

import ifverifier
from support.java import compile_java, jcardsim_jar

ROOT = Path(__file__).parent.parent
HEADING = r"^#{2,3} `?([a-z]+(?:-[a-z]+)*)`?$"
CITATION = re.compile(r"\b[Rr]ules?((?:(?:[\s*#,]|\band\b)+\[[a-z-]+\])+)")
VERDICT = re.compile(r"^.*?(\w+)\(.*// (leaks|passes|refused)$", re.MULTILINE)
VENDOR = "package com.vendor; public class Modem { public static void send(%s key) {} }"

_INTRODUCTION, *_PARTS = re.split(HEADING, (ROOT / "docs/rules.md").read_text("utf-8"), flags=re.M)
SECTIONS = dict(zip(_PARTS[::2], _PARTS[1::2], strict=True))


def java_in(text):
    return re.search(r"```java\n(.*?)```", text, re.DOTALL)[1]


def test_the_code_cites_every_rule_and_no_other():
    pages = (page.read_text("utf-8") for page in ROOT.glob("docs/*rules.md"))
    headings = [name for page in pages for name in re.findall(HEADING, page, re.MULTILINE)]
    sources = (*ROOT.glob("native/src/**/*.[ch]"), *ROOT.glob("ifverifier/**/*.py"))
    citations = (found for each in sources for found in CITATION.findall(each.read_text("utf-8")))
    cited = {name for citation in citations for name in re.findall(r"\[(.*?)\]", citation)}
    assert sorted(headings) == sorted(cited)


def package_of(rule):
    return "rule_" + rule.replace("-", "_")


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """Each example in a package of its own. Java 17 has call sites for concatenation."""
    sources = tmp_path_factory.mktemp("rules")
    (sources / "Modem.java").write_text(VENDOR % "javacard.security.Key")
    opening = java_in(_INTRODUCTION).rstrip().removesuffix("}")
    for rule, text in SECTIONS.items():
        (folder := sources / package_of(rule)).mkdir()
        (folder / "A.java").write_text(f"package {folder.name};\n{opening}{java_in(text)}}}")
    return compile_java(sources, sources / "classes", release=17, classpath=jcardsim_jar())


@pytest.mark.parametrize("rule", SECTIONS)
def test_an_example_does_what_it_says(rule, classes, tmp_path):
    example, package = java_in(SECTIONS[rule]), package_of(rule)
    said, seen = dict(VERDICT.findall(example)), {}
    for entry in said:
        texts = [f"secret A.secret, A.kept; entry A.{entry};"]
        texts += filter(None, ["\n".join(re.findall(r"// policy: (.*)", example))])
        policies = [tmp_path / f"{number}.policy" for number in range(len(texts))]
        for path, text in zip(policies, texts, strict=True):
            path.write_text(re.sub(r"\bA\b", f"{package}.A", text))
        proved = ifverifier.prove(classes / package, policy=policies, output=tmp_path / entry)
        seen[entry] = "refused" if proved.refusals else "leaks" if proved.findings else "passes"
        assert not proved.ok or ifverifier.check(tmp_path / entry, policy=policies).ok
    assert said and seen == said


def test_the_floor_rejects_its_example(classes, tmp_path):
    (policy := tmp_path / "lax.policy").write_text(
        'secret rule_floor.A.secret; declassify rule_floor.A.all because "I say so";'
    )
    assert ifverifier.prove(classes / "rule_floor", policy=policy, output=tmp_path / "out").ok
    assert [each.status for each in ifverifier.check(tmp_path / "out").rejections] == [
        "WEAK_POLICY"
    ]
