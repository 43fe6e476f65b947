"""The ways in which the random applets test and guard, each beside ways to get it wrong.

`$test` is a test of the condition, `$body` what it guards, and `$other` any other statement.
`$if`, `$bit` and `$key` come from the command. `$new` names a local, and `$old` is that local.
`«type|code»` moves the code to a static method, and `«type|code|code»` to a method and its
override. programs.py fills the rest.
"""

TESTS = (
    "($test && $if)",
    "($if && $test)",
    "($test & $if)",
    "($test || $test)",
    "($test | $test)",
    "($if ? $test : $test)",
    "($if ? $test : false)",
    "(($test) == true)",
    "($test & «boolean|$other return true;»)",
    "«boolean|return $test;»",
    "«boolean|return $test;|return $if && $test;»",
    "«boolean|if (!($test)) return false; $other return true;»",
    "«boolean|try { return $test; } finally { $other }»",
    "«boolean|try { $throw return $test; } catch (ISOException $new) { return false; }»",
    "(«short|return $test ? (short) 90 : (short) -91;» == 90)",
    "(«byte|if ($test) return 0; return $if ? (byte) 1 : (byte) 2;» == 0)",
    "!«boolean|return !($test);»",
)
WRONG_TESTS = (
    "($test || $if)",
    "($test | $if)",
    "($test ^ $if)",
    "(($test) == ($if))",
    "!($test)",
    "($if ? $test : true)",
    "«boolean|return $test;|return $if;»",
    "«boolean|return $if;|return $test;»",
    "«boolean|try { $throw return $test; } catch (ISOException $new) { return true; }»",
    "«boolean|try { return $test; } finally { if ($if) return true; }»",
    "(«short|return $test ? (short) 90 : (short) -91;» != 0)",
    "(«byte|if ($test) return 0; return $if ? (byte) 1 : (byte) 2;» != 1)",
    "((byte) «short|return $test ? (short) 0 : (short) 256;» == 0)",
)
GUARDS = (
    "if ($test) { $body }",
    "if ($test) { $body } else { $other }",
    "if (!($test)) $deny $body",
    "if (!($test)) return; $body",
    "boolean $new = $test; $other if ($old) { $body }",
    "boolean $new = false; if ($test) $old = true; if ($old) { $body }",
    "boolean $new = !($test); if ($old) $deny $body",
    "boolean $new = $test; $old &= $if; if ($old) { $body }",
    "boolean $new = false; try { $throw $old = $test; } catch (ISOException $e) {} "
    "if ($old) { $body }",
    "boolean $new = false; for ($loop) { if ($test) { $old = true; break; } } if ($old) { $body }",
    "byte $new = $test ? (byte) 2 : (byte) 1; switch ($old) { case 2: $body break; default: }",
    "byte $new = $key; if ($old != 1 && !($test)) $deny if ($old == 2) { $body }",
    "byte $new = $key; if ($old != 1 && $old != 3 && !($test)) $deny "
    "switch ($old) { case 1: $other break; case 3: break; default: $body }",
    "«void|if (!($test)) $deny»; $body",
    "«void|if (!($test)) $deny|if ($test) return; $deny»; $body",
    "try { «void|if (!($test)) $deny»; $body } catch (ISOException $new) { $other }",
    "try { if (!($test)) $deny } catch (ISOException $new) { return; } $body",
    "if (!($test)) $deny try { $throw } finally { $body }",
    "for ($loop) { if (!($test)) continue; $body }",
    "boolean $new = $test; if ($old) { $body } $other if ($old) { $body }",
)
WRONG_GUARDS = (
    "$body",
    "boolean $new = $test; $body",
    "if ($test) { $other } else { $body }",
    "if ($if && !($test)) $deny $body",
    "boolean $new = $test; if ($if) $old = true; if ($old) { $body }",
    "boolean $new = $test; $old |= $if; if ($old) { $body }",
    "boolean $new = $test; if ($old & ($old = true)) { $other } if ($old) { $body }",
    "boolean $new = true; try { $throw $old = $test; } catch (ISOException $e) {} "
    "if ($old) { $body }",
    "boolean $new = $test; for ($loop) { if ($old) { $body } $old = $if; }",
    "byte $new = $test ? (byte) 2 : (byte) 1; switch ($old) { case 1: $other case 2: $body }",
    "byte $new = $test ? (byte) 2 : (byte) 1; $old++; if ($old == 2) { $body }",
    "byte $new = $test ? (byte) 2 : (byte) 1; if ($old++ == 1 && $old == 2) { $body }",
    "int $new = $test ? 2 : 1; if ($old++ == 1 && $old == 2) { $body }",
    "byte $new = $key; if ($old != 1 && !($test)) $deny if ($old != 2) { $body }",
    "byte $new = $key; if ($old != 1 && !($test)) $deny $old = $key; if ($old == 2) { $body }",
    "byte $new = $key; if ($old != 1 && $old != 3 && !($test)) $deny "
    "switch ($old) { case 1: break; default: $body }",
    "«void|if (!($test)) return;»; $body",
    "«void|if (!($test)) $deny|$other»; $body",
    "try { «void|if (!($test)) $deny»; } catch (ISOException $new) {} $body",
    "try { «void|if (!($test)) $deny»; } finally { $body }",
    "try { $throw if (!($test)) return; } catch (ISOException $new) {} $body",
    "try { b[63] = (byte) (1 / $bit); if (!($test)) return; } "
    "catch (RuntimeException $new) { $body }",
    "for ($loop) { if ($test) break; } $body",
)
PIN_GUARDS = ("OwnerPIN $new = c.$field; $other if ($old.check($pin)) { $body }",)
WRONG_PIN_GUARDS = (
    "OwnerPIN $new = c.$field; if ($if) $old = c.either(b); if ($old.check($pin)) { $body }",
    "PIN $new = c.$field; for ($loop) { if ($old.check($pin)) { $body } $old = c.either(b); }",
)
ASKS = (
    "Card.ask(c, b); $body",
    "try { Card.ask(c, b); $body } catch (ISOException $new) { $other }",
)
WRONG_ASKS = (
    "if ($if) Card.ask(c, b); $body",
    "try { Card.ask(c, b); } catch (ISOException $new) {} $body",
    "try { Card.ask(c, b); } finally { $body }",
)
SHAPES = (
    "if ($if) { $body } else { $other }",
    "$other $body",
    "$body $other",
    "for ($loop) { $body $other }",
    "switch ($key) { case 0: $other case 2: $body break; default: $other }",
    "try { $other $throw $body } catch (ISOException $new) { $other }",
    "try { $other $throw } catch (ISOException $new) { $body }",
    "try { $throw $other } finally { $body }",
    "«void|$body»;",
    "«void|$other|$body»;",
)
OTHERS = ("", "", "", "b[63] = 0;", "c.pin.reset();", "c.puk.check($pin);", "if ($if) return;")
SPENDS = (
    "c.spend();",
    "if ($if) c.spend();",
    "«void||c.spend();»;",
    "try { «void|c.spend(); $throw»; } catch (ISOException $new) {}",
)
SETTERS = (
    "c.set($test);",
    "c.flags[1] = $test;",
    "c.set(false); if ($test) c.set(true);",
    "boolean $new = $test; $other c.set($old);",
)
WRONG_SETTERS = (
    "c.set(!($test));",
    "c.set($if);",
    "c.flags[1] = !c.flags[1];",
    "boolean $new = $test; c.set($old | $if);",
    "c.flags[$bit] = $if;",
    "c.flags = new boolean[] {false, $if};",
    "boolean[] $new = $if ? c.flags : new boolean[2]; $old[1] = true;",
)
WRONG_BYTE_STORES = (
    "c.flags[1] = $key;",
    "c.flags[1] = (byte) (c.flags[1] + 1 & 3);",
    "Util.arrayCopy(b, (short) 1, c.flags, (short) 0, (short) 2);",
    "Util.setShort(c.flags, (short) 0, $key);",
)
PIN_OVERRIDES = ("return super.check(b, at, size);", "return super.check(b, at, size) && $if;")
WRONG_PIN_OVERRIDES = (
    "return super.check(b, at, size) || $if;",
    "return !super.check(b, at, size);",
)
