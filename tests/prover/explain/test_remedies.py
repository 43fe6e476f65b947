"""A remedy's statement settles its finding, and releases as little as will do."""

import pytest

from ifverifier.prover.explain import trials

ALL = "secret Token.code, Token.seed, Token.note, Token.file, Token.first, Token.second;\n"


def stated(remedy):
    return remedy.statement.replace('"..."', '"it is meant"') + "\n"


def first_statement(analysis):
    (found,) = analysis.findings
    return found.remedies[0].statement.replace(' because "..."', "").splitlines()


def test_each_statement_leaves_the_leaks_that_it_says(analyse):
    findings = analyse(ALL).findings
    remedies = [remedy for each in findings for remedy in each.remedies if remedy.statement]
    assert len(findings) == 5 and len(remedies) > 5
    for remedy in remedies:
        assert len(analyse(ALL + stated(remedy)).findings) == remedy.left <= len(findings)


def test_the_first_remedies_settle_the_applet(analyse):
    first = (stated(each.remedies[0]) for each in analyse(ALL).findings)
    assert analyse(ALL + "".join(first)).ok


def test_a_digest_is_released_and_not_what_it_is_fed(analyse):
    assert first_statement(analyse("secret Token.seed;")) == [
        "declassify javacard.security.MessageDigest.doFinal in Token.answer at 1;"
    ]


def test_a_comparison_is_released_and_not_its_method(analyse):
    assert first_statement(analyse("secret Token.code;")) == [
        "declassify javacard.framework.Util.arrayCompare in Token.verify at 1;"
    ]


def test_a_release_hides_no_leak_beside_it(analyse):
    (found,) = analyse("secret Token.note;").findings
    (beside,) = analyse(f"secret Token.note, Token.open; {stated(found.remedies[0])}").findings
    assert beside.secret == "Token.open"


def test_two_secrets_that_meet_are_both_released(analyse):
    assert sorted(first_statement(analyse("secret Token.first, Token.second;"))) == [
        "declassify read Token.first in Token.readEither at 1;",
        "declassify read Token.second in Token.readEither at 1;",
    ]


def test_what_the_policy_says_is_not_offered(analyse):
    said = "declassify read Token.first in Token.readEither at 1"
    policy = f'secret Token.first, Token.second; {said} because "it is not enough";'
    (found,) = analyse(policy).findings
    assert all(said not in (remedy.statement or "") for remedy in found.remedies)
    assert analyse(policy + stated(found.remedies[0])).ok


@pytest.fixture
def little_work(monkeypatch):
    """As in a large program, the work is spent before each leak has had trials of its own."""
    renew, rounds = trials.Trials.renew, set()

    def spent_at_first(self):
        renew(self)
        if self not in rounds:
            rounds.add(self)
            self.spend(10**9)

    monkeypatch.setattr(trials.Trials, "renew", spent_at_first)


def test_when_the_work_runs_out_releases_are_tried_together(analyse, little_work):
    first = [each.remedies[0] for each in analyse(ALL).findings]
    assert all(each.left is None and "tried along with" in each.text for each in first)
    assert analyse(ALL + "".join(map(stated, first))).ok


def test_a_statement_that_was_not_tried_is_not_offered(analyse, monkeypatch):
    monkeypatch.setattr(trials, "_LEAST_WORK", -(10**9))
    for found in analyse(ALL).findings:
        assert not any(remedy.statement for remedy in found.remedies)
        assert found.remedies[-1].text.startswith("No statement was tried")


def test_every_stage_is_named_and_counted(analyse):
    class Stages(dict):
        def stage(self, label):
            self.label, self[label] = label, None

        def __call__(self, done, total):
            self[self.label] = done, total

    analyse(ALL, progress=(stages := Stages(start=None)))
    for label in ("solving methods", "tracing leaks", "finding causes", "trying releases"):
        done, total = stages[label]
        assert done == total > 0
