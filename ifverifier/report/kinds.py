"""The kinds of finding, and what each format says of them."""

from typing import NamedTuple


class Kind(NamedTuple):
    title: str
    rule: str
    """Its id in SARIF."""
    meaning: str
    help: str
    severity: str
    """GitHub shows 7.0 and above as high, and 4.0 and above as medium."""
    one: str = "leak"
    many: str = "leaks"
    """Kinds that have the same words here are counted together in the conclusion."""


KINDS = {
    "reference": Kind(
        "reference leak",
        "reference-leak",
        "A secret object becomes reachable from a public place.",
        "Whoever holds the public place can read the secret, now or later. Copy what may be seen, "
        "or label the field that keeps the reference `secret`.",
        "8.5",
    ),
    "value": Kind(
        "value leak",
        "value-leak",
        "A secret, or a value computed from it, is copied to a public place.",
        "Follow the flow from the secret. Mend the code, label the place `secret`, or "
        "`declassify` the narrowest call on the way if its result is meant to be seen.",
        "8.0",
    ),
    "implicit": Kind(
        "implicit leak",
        "implicit-leak",
        "A secret decides what happens in a public place.",
        "What happens after a branch on a secret shows which way it went. Make both ways look "
        "alike, or `declassify` the test if its outcome is meant to be seen.",
        "6.0",
    ),
    "access": Kind(
        "access rule broken",
        "access-rule",
        "An operation can be reached without the check that a rule demands.",
        "Follow the calls from the command to the operation. Test the missing condition on the "
        "way, and throw if it fails; or change the rule if this way is meant to be open.",
        "8.5",
        "breach of the access rules",
        "breaches of the access rules",
    ),
}
