"""Rule [port]: a method whose result is seen has no range signature, whatever its arrays hold."""

import pytest

import ifverifier
from support.java import compile_java

SOURCE = """public class Till {
    private int[] sale;

    public int sell(int item, int card) {
        sale = new int[2];
        sale[0] = item;
        sale[1] = card;
        return sale[%d];
    }
}
"""
RIFL = """<riflspec>
  <interfacespec>
    <assignable handle="in">
      <source><parameter class="Till" method="sell(int,int)" parameter="2"/></source>
    </assignable>
    <assignable handle="out">
      <sink><returnvalue class="Till" method="sell(int,int)"/></sink>
    </assignable>
  </interfacespec>
  <domains><domain name="high"/><domain name="low"/></domains>
  <flowrelation><flow from="low" to="high"/></flowrelation>
  <domainassignment>
    <assign handle="in" domain="high"/>
    <assign handle="out" domain="low"/>
  </domainassignment>
</riflspec>
"""


@pytest.mark.parametrize(("index", "is_safe"), [(0, True), (1, False)])
def test_the_prover_and_the_checker_agree(tmp_path, index, is_safe):
    (tmp_path / "Till.java").write_text(SOURCE % index)
    (tmp_path / "rifl.xml").write_text(RIFL)
    (tmp_path / "entry.policy").write_text("entry Till.sell;")
    policy, out = [tmp_path / "rifl.xml", tmp_path / "entry.policy"], tmp_path / "out"
    classes = compile_java(tmp_path, tmp_path / "classes")
    assert ifverifier.prove(classes, policy=policy, output=out, force=True).ok == is_safe
    statuses = {each.status for each in ifverifier.check(out, policy=policy).rejections}
    assert statuses == (set() if is_safe else {"LEAK"})
