from collections import Counter
from dataclasses import replace
from html.parser import HTMLParser
from itertools import pairwise
from pathlib import Path

from ifverifier.prover.findings import Remedy
from ifverifier.report import drawing, html
from ifverifier.report.baseline import identity
from ifverifier.text import printable
from support.reports import HOSTILE, analysis, finding, named, report_of

SOURCES = Path(__file__).parents[1] / "cli/programs/leaking"


class Page(HTMLParser):
    def __init__(self, result, **options):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.source = html.render(report_of(result, **options))
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_it_has_each_finding_secret_and_release():
    page = Page(analysis(finding(follow=2), finding(kind="implicit")), roots=[SOURCES])
    assert page.tags.count("svg") == 2
    for expected in (
        "2 leaks",
        "Screen.print(pin + guess);",
        "consequence 1",
        "bank.Vault.copy",
        "the door shows it",
        "whether it matched",
        "java.awt.Toolkit.beep",
    ):
        assert expected in page.text


def test_a_remedy_of_several_statements_can_be_pasted():
    statements = "secret bank.Vault.copy;\nsecret bank.Vault.spare;"
    assert statements in Page(analysis(replace(finding(), remedies=(Remedy("", statements),)))).text


def test_it_is_self_contained():
    page = Page(analysis(finding(), finding()))
    anchors = {f"#{value}" for name, value in page.attributes if name == "id"}
    assert {value for name, value in page.attributes if name in ("href", "src")} <= anchors
    assert "url(" not in page.source and "script" not in page.tags


def test_names_stay_text():
    hostile, plain = Page(named(HOSTILE)), Page(named("a plain name " * 7))
    assert hostile.tags == plain.tags
    assert [name for name, _ in hostile.attributes] == [name for name, _ in plain.attributes]
    assert printable(HOSTILE) in hostile.text
    assert hostile.source.isascii()


def test_accepted_findings_stay_visible():
    page = Page(analysis(finding()), baseline=Counter([identity(finding())]))
    assert "No new leak; 1 accepted by the baseline" in page.text
    assert "svg" in page.tags


def test_the_drawing_leads_from_the_secret_through_each_method_to_the_target():
    boxes = drawing.boxes(finding())
    assert [(box.role, box.title) for box in boxes] == [
        ("secret", "bank.Vault.pin"),
        ("method", "Vault.getPin"),
        ("crossing", "Vault.run"),
        ("public", "the sink bank.Screen.print"),
    ]
    assert all(above.bottom < below.top for above, below in pairwise(boxes))


def test_a_long_name_is_wrapped_after_a_dot():
    name = "com.example.payments.wallet.storage.SecureElement.masterKey"
    lines = drawing.boxes(replace(finding(), secret=name))[0].lines
    assert "".join(lines) == name and lines[0].endswith(".")
