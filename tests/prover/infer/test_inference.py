"""`infer secrets` finds the labels that settle a program, in few solutions, and does no harm."""

from pathlib import Path

import pytest

from ifverifier import prove
from ifverifier.prover.solve import fixpoint
from support.java import compile_java

LENGTH = 60
LINKS = {
    "Copy": ("int {0};", "{1} = {0};"),
    "Branch": ("int {0};", "if ({0} > 0) {1} = 1;"),
    "Element": ("int[] {0} = new int[1];", "{1}[0] = {0}[0];"),
    "Index": ("int {0};", "{1} = TABLE[{0} & 1];"),
    "Helper": ("int[] {0} = new int[1];", "move({0}, {1});"),
    "Setter": ("int {0}; static void set{0}() {{ {0} = 1; }}", "if ({0} > 0) set{1}();"),
}


def chain(name, length):
    """The secret is in f0, and each link passes it one field on."""
    declaration, link = LINKS[name]
    fields = "\n".join(f"static {declaration.format(f'f{at}')}" for at in range(length + 1))
    links = "\n".join(link.format(f"f{at}", f"f{at + 1}") for at in reversed(range(length)))
    return f"""public class {name} {{
        static final int[] TABLE = {{1, 2}};
        static int other;
        {fields}
        static void move(int[] from, int[] to) {{ to[0] = from[0]; }}
        public static void run() {{ {links}
            Out.put(other++); }}
        public static void show() {{ Out.put(f{length}{"[0]" * ("[]" in declaration)}); }}
    }}"""


@pytest.fixture(scope="module")
def analyse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inference")
    for name in LINKS:
        (folder / f"{name}.java").write_text(chain(name, LENGTH))
    classes = compile_java([folder, Path(__file__).with_name("programs")], folder / "classes")

    def analyse(name, policy):
        (folder / "policy").write_text(f"{policy} flows implicit;")
        inputs = [*classes.glob(f"{name}*.class"), classes / "Out.class"]
        return prove(inputs, policy=folder / "policy")

    return analyse


@pytest.fixture
def solutions(monkeypatch):
    solved, solve = [], fixpoint.solve
    monkeypatch.setattr(fixpoint, "solve", lambda *given: solved.append(solve(*given)))
    return solved


def inferred(analysis):
    return {each.name.rpartition(".")[2] for each in analysis.secrets if each.origin == "inferred"}


@pytest.mark.parametrize("name", LINKS)
def test_a_chain_takes_a_few_solutions(analyse, solutions, name):
    analysis = analyse(name, f"secret {name}.f0; entry {name}.run; infer secrets;")
    assert analysis.ok
    assert inferred(analysis) == {f"f{at + 1}" for at in range(LENGTH)}
    assert len(solutions) <= 6


def test_a_leak_at_the_end_of_a_chain_is_traced_through_each_field(analyse):
    analysis = analyse("Copy", "secret Copy.f0; entry Copy.run, Copy.show; infer secrets;")
    (finding,) = analysis.findings
    assert (finding.secret, finding.place.method) == ("Copy.f0", "show")
    texts = " ".join(step.text for step in finding.trace).replace(",", " ").split()
    assert {f"Copy.f{at}" for at in range(LENGTH + 1)} <= set(texts)


def test_a_forecast_stops_at_a_field_that_is_kept_public(analyse):
    analysis = analyse("Copy", "secret Copy.f0; entry Copy.run; infer secrets; public Copy.f30;")
    assert len(analysis.findings) == 1
    assert inferred(analysis) == {f"f{at}" for at in range(1, 30)}


@pytest.mark.parametrize("way", ["direct", "returned", "set", "built", "nested"])
def test_a_new_array_is_labelled_where_it_is_stored(analyse, way):
    policy = f"secret Fresh.secret, Fresh.secrets; entry Fresh.{way};"
    assert not analyse("Fresh", policy).ok
    analysis = analyse("Fresh", f"{policy} infer secrets;")
    assert analysis.ok and inferred(analysis) == {way}


def test_a_label_that_adds_leaks_is_left_out_and_the_others_are_kept(analyse):
    entries = ", ".join(
        f"Scratch.{each}" for each in ["keep", "compute", "first", "second", "third"]
    )
    policy = f"secret Scratch.secret; entry {entries};"
    assert len(analyse("Scratch", policy).findings) == 2
    analysis = analyse("Scratch", f"{policy} infer secrets;")
    assert [finding.place.method for finding in analysis.findings] == ["compute"]
    assert inferred(analysis) == {"kept"}
