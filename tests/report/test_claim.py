import json
from dataclasses import replace
from pathlib import Path

import pytest

from ifverifier import prove
from ifverifier.report import claim, html, sarif, text
from ifverifier.report import json as json_report
from ifverifier.report.words import Style
from support.java import compile_java, jcardsim_jar
from support.reports import analysis, report_of

FORMATS = [lambda r: text.render(r, Style()), json_report.render, sarif.render, html.render]


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    folder = tmp_path_factory.mktemp("card")
    sources = [Path(__file__).parent / "programs"]
    classes = compile_java(sources, folder / "classes", classpath=[jcardsim_jar()])

    def proved(policy="secret card.Card.balance;"):
        (folder / "card.policy").write_text(policy)
        return prove(classes, policy=folder / "card.policy")

    return proved


def test_the_lasting_arrays_that_reach_an_output_are_named(card):
    """Not the constant, the transient ones, nor the one that only shares a helper with them."""
    names = ["byReference", "count", "hashed", "madeElsewhere", "name"]
    assert card().exposed == [f"card.Card.{name}" for name in names]


def test_a_label_or_a_release_takes_an_array_off_the_list(card):
    policy = """secret card.Card.name; public card.Card.count;
        declassify javacard.security.MessageDigest.update because "it is a hash";"""
    assert card(policy).exposed == ["card.Card.byReference", "card.Card.madeElsewhere"]


def test_only_the_unreached_methods_that_would_leak_are_named(card):
    result = card()
    assert result.ok and "card.Card.harmless" in result.unreached
    assert result.would_leak == ["card.Card.dumpKey"]


@pytest.mark.parametrize("render", FORMATS)
def test_every_format_says_what_is_protected_and_what_is_not(card, render):
    printed = render(report_of(card()))
    assert "the keys in key; the PIN pin; the field balance" in printed
    assert "(0 declared, 1 built in)" in printed
    assert "card.Card.dumpKey" in printed and "card.Card.madeElsewhere" in printed


@pytest.mark.parametrize("render", FORMATS)
def test_with_nothing_secret_no_format_says_no_leak(render):
    report = report_of(replace(analysis(), secrets=[]))
    assert report.ok
    assert "No leak" not in render(report) and "Nothing is secret" in render(report)


def test_a_key_alone_is_a_secret():
    report = report_of(replace(analysis(), secrets=[], keys=["a.A.key", "a.B.key"]))
    assert json.loads(json_report.render(report))["protected"] == "the keys in A.key, B.key"
    assert report.conclusion == "No leak"


def test_a_long_list_of_fields_is_cut():
    result = replace(analysis(), secrets=[], pins=[f"a.A.p{n}" for n in range(50)])
    assert claim.protected(result) == "the PINs p0, p1, p2, p3, p4, p5 and 44 more"
