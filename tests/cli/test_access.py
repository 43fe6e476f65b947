"""Access rules as a user meets them: the table, the findings, and the rules that `init` offers."""

import json
from pathlib import Path

import pytest

from ifverifier import access, init, prove
from support.command import failure, ifverifier, report
from support.java import compile_java, jcardsim_jar

SOURCES = Path(__file__).parent / "programs/guarded"
LINES = (SOURCES / "Token.java").read_text().splitlines()
BROKEN = "import token.*;\nrequire Token.sign after Token.pin;\n"
HOLDING = (
    "import token.*;\n"
    "require Token.sign after Token.pin or Token.enabled;\n"
    "require KeyPair.genKeyPair after Token.pin or Token.puk and Token.demandPin returns;\n"
)


def line_of(text):
    (number,) = (number for number, line in enumerate(LINES, 1) if text in line)
    return number


def changed(folder, old="", new=""):
    text = "\n".join(LINES)
    assert old in text
    (folder / "Token.java").write_text(text.replace(old, new))
    return compile_java(folder / "Token.java", folder / "classes", classpath=jcardsim_jar())


@pytest.fixture(scope="module")
def token(tmp_path_factory):
    return changed(tmp_path_factory.mktemp("token"))


@pytest.fixture
def policy(tmp_path):
    def written(text):
        (tmp_path / "card.policy").write_text(text)
        return tmp_path / "card.policy"

    return written


def test_the_table_tells_apart_the_commands_that_share_a_helper(token):
    rows = [(*row.commands, row.operation, row.after) for row in access(token).rows]
    assert rows == [
        ("INS 24", "changes a PIN", ("token.Token.pin.check",)),
        ("INS 2A", "uses a private key", ("token.Token.pin",)),
        ("INS 2A", "signs", ("token.Token.pin",)),
        ("INS 2C", "unblocks a PIN", ("PIN",)),
        ("INS 47", "generates a key pair", ("token.Token.pin",)),
        ("INS 88", "uses a private key", ()),
        ("INS 88", "signs", ()),
        ("install", "changes a PIN", ()),
    ]


def test_unguarded_rows_do_not_fail_the_command(token):
    printed = ifverifier("access", token).stdout
    assert "  INS 88: attest\n    unguarded: uses a private key (pair)" in printed
    assert "after pin: signs" in printed and "8 sensitive operations; 3 unguarded" in printed
    first = report("access", token)["rows"][0]
    assert (first["handler"], first["objects"]) == ("token.Token.changePin", ["token.Token.pin"])
    assert [call["line"] for call in first["calls"]] == [line_of("pin.update(buffer")]


def test_a_policy_adds_its_conditions_and_only_a_broken_rule_fails(token, policy):
    table = report("access", token, "-p", policy(HOLDING))
    attested = [row["after"] for row in table["rows"] if row["commands"] == ["INS 88"]]
    assert attested == [["Token.pin or Token.enabled"]] * 2
    assert "token.Token.enabled" in table["trusted"]
    printed = ifverifier("access", token, "-p", policy(BROKEN), status=1).stdout
    assert "INS 88 can reach token.Token.sign without Token.pin" in printed
    assert "card.policy:1: " in failure("access", token, "-p", policy("require X.y after PIN;"))


def test_a_program_with_no_key_has_an_empty_table(vault):
    assert "No entry uses a private key" in ifverifier("access", vault.mended).stdout


def test_a_finding_has_the_command_the_calls_the_condition_and_the_rule(token, policy):
    (finding,) = report("prove", token, "-p", (file := policy(BROKEN)), status=1)["findings"]
    assert (finding["kind"], finding["commands"]) == ("access", ["INS 88"])
    assert (finding["operation"], finding["missing"]) == ("token.Token.sign", "Token.pin")
    assert (finding["rule"]["file"], finding["rule"]["line"]) == (str(file), 2)
    assert [(step["method"], step["line"]) for step in finding["trace"]] == [
        ("process", line_of("0x88")),
        ("attest", line_of("if (enabled)")),
    ]


def test_a_finding_names_every_command_that_comes_unguarded(tmp_path, policy):
    classes = changed(tmp_path, "case 0x50: authenticate(buffer)", "case 0x50: sign(buffer)")
    (finding,) = prove(
        classes, policy=policy("require Signature.init in token.Token.sign after PIN;")
    ).findings
    assert finding.commands == ("INS 50", "INS 88")


@pytest.mark.slow
@pytest.mark.parametrize("form", ["text", "json", "sarif", "html"])
def test_every_format_has_the_finding_and_the_trusted_tests(token, policy, form):
    def printed(text, status):
        return ifverifier(
            "prove", token, "-p", policy(text), "--format", form, status=status
        ).stdout

    broken, holding = printed(BROKEN, 1), printed(HOLDING, 0)
    assert "INS 88 can reach token.Token.sign without Token.pin" in broken
    assert "1 breach of the access rules" in broken and "require Token.sign after" in broken
    assert "No leak, and the access rules hold" in holding and "token.Token.enabled" in holding
    assert "(Token.pin or Token.puk) and Token.demandPin returns" in holding
    if form == "sarif":
        assert [each["ruleId"] for each in json.loads(broken)["runs"][0]["results"]] == [
            "access-rule"
        ]


def test_the_view_by_command_gives_each_only_what_it_reaches(token, policy):
    release = 'declassify Token.demandPin in Token.generate because "why";'
    analysis = prove(token, policy=policy(BROKEN + release), by_command=True, warn=print)
    rows = {row.commands: row for row in analysis.commands}
    guarded, unguarded, mac = (rows[f"INS {each}",] for each in ("2A", "88", "50"))
    assert unguarded.handlers == ("token.Token.attest",)
    assert (guarded.findings, unguarded.findings) == ((), tuple(analysis.findings))
    assert {each.after for each in guarded.operations} == {("token.Token.pin",)}
    assert {each.after for each in unguarded.operations} == {()}
    assert (mac.secrets, mac.operations) == (("token.Token.macKey",), ())
    assert [each.method for each in mac.releases] == ["javacard.security.Signature.sign"]
    declared = [names for names, row in rows.items() if analysis.releases[0] in row.releases]
    assert declared == [("INS 47",)]
    assert rows["install",].secrets == tuple(
        f"token.Token.{name}" for name in ("macKey", "pair", "pin", "puk")
    )


def test_a_condition_that_follows_from_another_is_left_out(token, policy):
    rule = "require Signature.sign in token.Token.sign after token.Token.pin or token.Token.puk;"
    rows = prove(token, policy=policy(rule), by_command=True).commands
    (signing,) = (row for row in rows if row.commands == ("INS 2A",))
    assert {each.after for each in signing.operations} == {("token.Token.pin",)}


def test_the_page_has_the_view_by_command_for_an_applet_only(token, vault, policy):
    page = ifverifier("prove", token, "-p", policy(BROKEN), "--format", "html", status=1).stdout
    row = page[page.index('<th scope="row">INS 88') :].partition("</tr>")[0]
    assert "attest" in row and "Unguarded:" in row and 'href="#finding-1"' in row
    assert "<b>7</b> Commands" in page
    assert prove(vault.leaking, by_command=True).commands == []


@pytest.mark.slow
def test_a_baseline_accepts_one_command_and_not_another(token, policy, tmp_path):
    rule = policy("require Signature.sign in token.Token.sign after token.Token.pin;")
    options = ["-p", rule, "--baseline", tmp_path / "known.json"]
    ifverifier("prove", token, "-p", rule, "--write-baseline", tmp_path / "known.json")
    assert "No new leak or breach; 1 accepted" in ifverifier("prove", token, *options).stdout
    worse = changed(tmp_path, "demandPin(); sign(buffer);", "sign(buffer);")
    assert "INS 2A, 88 can reach" in ifverifier("prove", worse, *options, status=1).stdout
    ifverifier("prove", worse, "-p", rule, "--write-baseline", tmp_path / "known.json")
    assert "findings that are gone: 1" in ifverifier("prove", token, *options).stdout


def test_show_prints_the_books_and_counts_their_bytes(token, policy, tmp_path):
    rule = policy("require KeyPair.genKeyPair after token.Token.pin;")
    ifverifier("prove", token, "-p", rule, "-o", tmp_path / "proved")
    (shown,) = report("show", tmp_path / "proved")["classes"]
    assert "book A restricts javacard.security.KeyPair.genKeyPair" in shown["access"][0]
    assert "  A0 = token.Token.pin.check or token.Token.pin.isValidated" in shown["access"]
    assert "  demandPin: gives A0" in shown["access"]
    plain = (token / "token/Token.class").stat().st_size
    assert shown["size"] - sum(shown["sizes"].values()) == plain
    assert 0 < shown["sizes"]["policy"] < shown["sizes"]["access"]


def test_with_only_rules_the_conclusion_claims_nothing_about_leaks(vault, policy):
    rule = policy("require return in bank.Vault.run after inside bank.Vault.run;")
    printed = ifverifier("prove", vault.mended, "-p", rule).stdout
    assert "The access rules hold; nothing is secret, so nothing was proved about leaks" in printed


@pytest.fixture(scope="module")
def starter(token):
    return init(token)


def test_init_offers_rules_that_prove(token, starter, policy):
    for rule in (
        "import token.Token;",
        "require KeyPair.genKeyPair after Token.pin;",
        "require Token.pin.update after inside Token.install or Token.pin.check;",
        "require Token.sign in Token.process after Token.pin;",
        "require return in Token.demandPin after Token.pin;",
        "never APDU.setIncomingAndReceive after APDU.setIncomingAndReceive;",
    ):
        assert rule in starter.splitlines()
    assert "Transaction" not in starter
    assert prove(token, policy=policy(starter)).ok


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("demandPin(); sign(buffer);", "sign(buffer);"),
        ("if (!pin.isValidated())", "if (!pin.isValidated() && enabled)"),
        ("if (pin.check(buffer, (short) 5, (byte) 4))", "if (pin.isValidated())"),
        ("|| puk.isValidated()", "|| enabled"),
    ],
)
def test_the_offered_rules_catch_a_dropped_check(starter, policy, tmp_path, old, new):
    findings = prove(changed(tmp_path, old, new), policy=policy(starter)).findings
    assert findings and {finding.kind for finding in findings} == {"access"}


def test_init_leaves_out_an_order_that_is_broken(tmp_path):
    twice = changed(
        tmp_path, "pair.genKeyPair();", "APDU.getCurrentAPDU().setIncomingAndReceive();"
    )
    assert "setIncomingAndReceive" not in init(twice)


def test_a_never_rule_is_told_by_what_came_before(token, policy):
    rule = "never Signature.sign after Signature.init;"
    printed = ifverifier("prove", token, "-p", policy(rule), status=1).stdout
    assert "INS 50 can reach javacard.security.Signature.sign after Signature.init\n" in printed
    assert "start until" not in printed


def test_the_report_spells_out_a_guard(token, policy):
    rules = "guard user = token.Token.pin; require KeyPair.genKeyPair after user;"
    (rule,) = report("prove", token, "-p", policy(rules))["rules"]
    assert rule["conditions"] == ["token.Token.pin"]
    assert (
        "after user, which means token.Token.pin ("
        in ifverifier("prove", token, "-p", policy(rules)).stdout
    )
