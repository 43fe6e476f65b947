import random

import pytest

from ifverifier.analyses.flow.lattice import Level
from ifverifier.errors import InputError
from ifverifier.policy import Policy, read_policy
from ifverifier.policy.reader import MAX_BYTES


def test_every_statement(read, sample):
    policy = read(sample("wallet.policy"))
    assert [(str(name), name.line) for name in policy.secrets] == [
        ("com.acme.Wallet.balance", 2),
        ("com.acme.Wallet.owner", 2),
        ("com.acme.Wallet.pin.length", 3),
    ]
    assert (policy.infer, policy.level) == (True, Level.FAULTS)
    assert policy.sinks[0].types == ("byte[]", "short")
    assert [(r.within and str(r.within), r.reason) for r in policy.releases] == [
        (None, "the terminal must be told"),
        ("Main.main", 'a "mixed" value; # not a comment'),
    ]
    assert [str(reader) for _, reader in policy.shares] == ["com.bank", "com.bank.Account"]
    assert list(map(str, policy.strict)) == ["com.acme.Wallet.Slot"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \t\n\u00a0"),
        lambda text: text.replace(".", " . ").rstrip(),
    ],
    ids=["bom", "crlf", "cr", "blanks", "spaced dots"],
)
def test_how_it_was_saved_does_not_matter(read, sample, save):
    assert read(save(sample("wallet.policy"))) == read(sample("wallet.policy"))


def test_nothing_is_an_empty_policy(read):
    assert read() == read("# only this\n;") == Policy()


def test_an_empty_file_gets_a_warning(rules):
    assert rules("").warnings == ["a.policy: the policy is empty"]


def test_files_add_up_and_the_highest_level_wins(read):
    policy = read("flows faults; secret A.x;", "flows explicit; secret A.y;")
    assert policy.level == Level.FAULTS
    assert [name.where for name in policy.secrets] == ["a.policy:1", "b.policy:1"]


def test_no_word_is_reserved(read):
    policy = read(
        "source shares with sink, in; secret.entry, flows strict secret; secret in.größe;"
    )
    assert [(str(a), str(b)) for a, b in policy.shares] == [("source", "sink"), ("source", "in")]
    assert list(map(str, policy.strict + policy.secrets)) == ["secret.entry", "flows", "in.größe"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\nsecrte A.x;", 2, "found 'secrte'; did you mean secret?"),
        ("secret A.x\n\nentry A.run;", 1, "expected ';' after 'x', found 'entry'"),
        ("secret A.x", 1, "found the end of the file"),
        ("secret x;", 1, "name the field with its class"),
        ("secret A.x();", 1, "expected ';'"),
        ("secret A.*;", 1, "no wildcards"),
        ("secret a/B.x;", 1, "written with dots"),
        ("// note", 1, "a comment starts with #"),
        ("flows implict;", 1, "did you mean implicit?"),
        ("infer secret;", 1, "did you mean secrets?"),
        ("sink A.f(int x);", 1, "expected ',' or ')'"),
        ("sink A.f(List<String>);", 1, "without their type arguments"),
        ("declassify A.f;", 1, "'because' and a reason"),
        ('declassify A.f because " ";', 1, "needs a reason"),
        ('declassify A.f because "open;\n', 1, "closing quote"),
        ("declassify A.f because \u201cwhy\u201d;", 1, "straight double quotes"),
        ("a share with b;", 1, "did you mean shares?"),
        ("secret A.\x1b[2J;", 1, r"unexpected '\x1b'"),
        ("secret " + "a." * 100 + "x;", 1, "too long"),
        ("secret A." + "x" * 2000 + ";", 1, "over 1000 characters"),
        (b"\n# caf\xe9\n", 2, "not UTF-8"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_named_with_its_line(read, text, line, cause):
    with pytest.raises(InputError) as error:
        read(text)
    assert str(error.value).startswith(f"a.policy:{line}: ")
    assert cause in str(error.value)


def test_unreadable_files(read, tmp_path):
    with pytest.raises(InputError, match=r"absent\.policy: No such file"):
        read_policy([tmp_path / "absent.policy"])
    with pytest.raises(InputError, match="at most 4 MB"):
        read(" " * (MAX_BYTES + 1))


@pytest.mark.parametrize("name", ["wallet.policy", "wallet.xml"])
def test_a_damaged_file_binds_or_gets_one_line(rules, sample, name):
    text, generator, refused = sample(name), random.Random(1), 0
    for _ in range(200):
        at, other = generator.randrange(len(text)), generator.randrange(len(text))
        damaged = text[:at] + text[other : other + 2] + text[at + generator.randrange(4) :]
        try:
            rules(damaged, strict=generator.random() < 0.5)
        except InputError as error:
            assert str(error).startswith("a.policy:") and "\n" not in str(error)
            refused += 1
    assert 0 < refused < 200
