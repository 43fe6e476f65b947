"""What a verdict of `prove` amounts to, in the program's own names. Every format says the same."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ifverifier.prover.findings import Analysis, Released
from ifverifier.report.words import count

EXPOSED = "Unlabelled lasting arrays that reach an output"
EXPOSED_ADVICE = "Label each `secret` or `public`."
WOULD_LEAK = "Public methods that no entry reaches, and that would leak if called"
WOULD_LEAK_ADVICE = "Remove each, or name it as an `entry`."
TRUSTED = "Tests that the access rules take on trust"
TRUSTED_ADVICE = "It is proved that each is asked, not that its answer is right."
LEVELS = {
    "explicit": "Copies and computations count. What a secret decides by a branch does not.",
    "implicit": "Copies, computations and branches count. Uncaught faults do not.",
    "faults": "Copies, computations, branches and uncaught faults all count.",
}
_NAMED = 6


def protected(analysis: Analysis) -> str:
    """Such as `the keys in sigKey, decKey; the PIN pw1; the field balance`."""
    held = {*analysis.keys, *analysis.pins}
    fields = [s.name for s in analysis.secrets if s.origin in ("policy", "inferred")]
    fields = [name for name in fields if name not in held]
    sources = [s.name for s in analysis.secrets if s.origin == "source"]
    short = _shortened([*held, *fields])
    parts = []
    for names, one, many in (
        (analysis.keys, "the keys in", "the keys in"),
        (analysis.pins, "the PIN", "the PINs"),
        (fields, "the field", "the fields"),
    ):
        if names:
            parts.append(f"{many if names[1:] else one} {_listed([short[n] for n in names])}")
    if sources:
        parts.append(f"what comes from {_listed([_source(name) for name in sources])}")
    if analysis.other_secrets:
        parts.append(" and ".join(analysis.other_secrets))
    elif not parts and analysis.secrets:
        parts.append("the secrets that the platform hands out")
    return "; ".join(parts)


def is_proved(analysis: Analysis) -> bool:
    """Whether something was asked, and all of it holds."""
    return analysis.ok and bool(protected(analysis) or analysis.rules)


def releases(analysis: Analysis) -> str:
    built_in = sum(release.built_in for release in analysis.releases)
    if not analysis.releases:
        return "no release"
    declared = len(analysis.releases) - built_in
    return (
        f"{count(len(analysis.releases), 'release')} ({declared:,} declared, {built_in:,} built in)"
    )


def coverage(release: Released) -> str:
    """Such as `covers Card.balance, at Card.java:41, Card.java:57`."""
    places = [f"{where}:{at}" for where, lines in sites(release).items() for at in lines]
    parts = [f"at {_listed(places)}"] if places else []
    if release.secrets is not None:
        names = [_in_class(name) for name in release.secrets]
        parts.insert(0, f"covers {_listed(names) or 'no secret'}")
    return ", ".join(parts)


def sites(release: Released) -> dict[str, list[str]]:
    """The lines in each file. Without debug data, the offsets in each method."""
    found: dict[str, list[str]] = {}
    for site in sorted(release.sites, key=lambda site: (site.file or "", site.line or 0)):
        if site.file and site.line:
            where, at = site.file.rpartition("/")[2], str(site.line)
        else:
            where, at = _in_class(f"{site.class_name}.{site.method}"), f"offset {site.offset}"
        found.setdefault(where, []).append(at)
    return found


def keyed(analysis: Analysis) -> str:
    """It names every one, since the verdict says less of them than of any other secret."""
    names = ", ".join(map(_in_class, analysis.keyed))
    return (
        f"Keys or PINs are set from {names}. The built-in releases let anyone test a guess at "
        "such a secret, so it is protected only if it is too long to guess, or tries are counted."
    )


def scope(analysis: Analysis, *, with_names: bool = True) -> list[str]:
    """The sentences that go with the conclusion."""
    if what := protected(analysis):
        verb = "Protected" if analysis.ok else "To be protected"
        sentences = [f"{verb}: {what}.", f"The verdict rests on {releases(analysis)}."]
    elif analysis.ok and not analysis.rules:
        sentences = [
            "No field is labelled, and no key or PIN is used: `ifverifier init` starts a policy."
        ]
    else:
        sentences = []
    if analysis.keyed:
        sentences.append(keyed(analysis))
    if names := analysis.trusted:
        listed = ", ".join(names) if with_names else "see above"
        sentences.append(f"The access rules rest on {count(len(names), 'trusted test')}: {listed}.")
    if names := analysis.exposed:
        arrays = count(len(names), "unlabelled lasting array")
        listed = _listed(list(_shortened(names).values())) if with_names else "see above"
        sentences.append(f"Not protected: {arrays} whose contents reach an output: {listed}.")
    if names := analysis.would_leak:
        methods = count(len(names), "unreached public method")
        listed = _listed([_in_class(name) for name in names]) if with_names else "see above"
        sentences.append(f"Not judged: {methods} that would leak if called: {listed}.")
    return sentences


def _shortened(names: Iterable[str]) -> dict[str, str]:
    """Each field by its own name, or with its class where two have the same."""
    simple = {name: name.rpartition(".")[2] for name in names}
    uses = Counter(simple.values())
    return {name: own if uses[own] == 1 else _in_class(name) for name, own in simple.items()}


def _in_class(name: str) -> str:
    return ".".join(name.partition("(")[0].split(".")[-2:])


def _source(name: str) -> str:
    """Such as `Cipher.doFinal in Card.unwrap at 2`."""
    calls, at, number = name.partition(" at ")
    return " in ".join(map(_in_class, calls.split(" in "))) + at + number


def _listed(names: Sequence[str]) -> str:
    if len(names) <= _NAMED + 1:
        return ", ".join(names)
    return f"{', '.join(names[:_NAMED])} and {len(names) - _NAMED:,} more"
