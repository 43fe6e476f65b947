"""The figures as Markdown: one named section for each, which a page takes between two markers."""

import re
from collections.abc import Callable, Iterable, Sequence

from benchmarks.bench import Figures
from benchmarks.planted import KINDS
from ifverifier.text import printable

VERIFIERS = {
    "checker": "ifverifier's checker",
    "asm": "ASM",
    "hotspot": "HotSpot",
    "loader": "HotSpot with SafeClassLoader",
}
TOOLS = {"prove": "prove", "javac": "javac", "flowdroid": "FlowDroid"}
_TIME_AND_MEMORY = (
    ("classes", "Classes", ".0f"),
    ("methods", "Methods", ".0f"),
    ("class_iterations", "Class iterations", ".0f"),
    ("bytecode_iterations", "Bytecode iterations", ".2f"),
    ("analysis_s", "Analysis (s)", ".2f"),
    ("prover_average_kb", "Prover average (KB)", ",.2f"),
    ("prover_maximum_kb", "Prover maximum (KB)", ",.2f"),
    ("plain_load_ms", "CL (ms)", ".2f"),
    ("safe_load_ms", "SCL (ms)", ".2f"),
    ("checker_average_kb", "Checker average (KB)", ".2f"),
    ("checker_maximum_kb", "Checker maximum (KB)", ".2f"),
    ("avr_ram_bytes", "AVR RAM (bytes)", ","),
    ("avr_cycles", "AVR cycles", ","),
)
_SIZES = (
    ("initial_kb", "Initial (KB)", ".1f"),
    ("annotated_kb", "Annotated (KB)", ".1f"),
    ("signatures_percent", "Signatures (%)", ".2f"),
    ("proofs_percent", "Proofs (%)", ".2f"),
    ("external_methods_percent", "External methods (%)", ".2f"),
    ("fields_percent", "Fields (%)", ".2f"),
    ("policy_percent", "Policy (%)", ".2f"),
    ("others_percent", "Other analyses (%)", ".2f"),
    ("growth_percent", "Growth (%)", ".1f"),
)
_MARKED = re.compile(r"(<!-- figures: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def sections(results: Figures) -> dict[str, str]:
    return {
        name: write(results[part])
        for name, (part, _, write) in _SECTIONS.items()
        if part in results
    }


def report(results: Figures) -> str:
    parts = [f"## {_SECTIONS[name][1]}\n\n{text}\n" for name, text in sections(results).items()]
    return "\n".join(["# Benchmarks\n", *parts])


def fill(page: str, results: Figures) -> str:
    """Rewrites the marked sections for which there are figures, and leaves the rest."""
    texts = sections(results)
    return _MARKED.sub(
        lambda at: f"{at[1]}\n{texts[at[2]]}\n\n{at[3]}" if at[2] in texts else at[0], page
    )


def _table(head: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> str:
    rule = ["---"] * left + ["--:"] * (len(head) - left)
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))


def _text(name: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(name))


def _machine(machine: Figures) -> str:
    return (
        "Measured on {processor}, {cores} cores, {system}, with Python {python} and {java}."
    ).format(**machine)


def _beside_the_talk(rows: list[Figures], columns: Sequence[tuple[str, str, str]]) -> str:
    def line(name: str, row: Figures, mark: str) -> list[str]:
        cells = (f"{mark}{row[key]:{form}}{mark}" if key in row else "" for key, _, form in columns)
        return [name, *cells]

    lines = []
    for row in rows:
        lines.append(line(_text(row["name"]), row, ""))
        if row.get("talk"):
            lines.append(line(f"*{_text(row['talk']['name'])}, 2008*", row["talk"], "*"))
    return _table(["Program", *(title for _, title, _ in columns)], lines)


def _time_and_memory(rows: list[Figures]) -> str:
    notes = [f"- {_text(row['name'])}: {_text(note)}." for row in rows for note in row["notes"]]
    return "\n".join([_beside_the_talk(rows, _TIME_AND_MEMORY), "", *notes]).strip()


def total(rows: list[Figures]) -> Figures:
    proved = [row for row in rows if "annotated_kb" in row]
    initial = sum(row["initial_kb"] for row in proved)
    sums: Figures = {"name": "Total"}
    for key, _, _ in _SIZES if proved else ():
        weighted = key.endswith("_percent")
        sums[key] = sum(
            row[key] * (row["initial_kb"] / initial if weighted else 1) for row in proved
        )
    return sums


def _sizes(rows: list[Figures]) -> str:
    return _beside_the_talk([*rows, total(rows)], _SIZES)


def _ifspec(suite: Figures) -> str:
    ours = [
        "ifverifier",
        "{missed} of {leaks}".format(**suite),
        "{accepted} of {secure}".format(**suite),
    ]
    alarms = [
        _text(each["name"])
        for each in suite["samples"]
        if each["secure"] and each["verdict"] != "accepted"
    ]
    published = [
        ["JOANA (published)", "3 of 38", "19 of 42"],
        ["KeY (published)", "0 of 38", "12 of 42"],
        ["Cassandra (published)", "0 of 38", "9 of 42"],
    ]
    table = _table(("Tool", "Leaks missed", "Secure programs accepted"), [ours, *published])
    return (
        f"{table}\n\nThe prover refuses to analyse {suite['leaks_refused']} of the leaking "
        f"programs and {suite['secure_refused']} of the secure ones. "
        f"Secure but not accepted: {', '.join(alarms) or 'none'}."
    )


def _library(library: Figures) -> str:
    def milliseconds(key: str) -> str:
        return f"{1000 * library[key]:,.0f}" if key in library else ""

    megabytes = library["bytecode_bytes"] / 1e6
    rows = (
        [
            title,
            milliseconds(f"{key}_seconds"),
            f"{megabytes / library[f'{key}_seconds']:.1f}",
            milliseconds(f"{key}_verify_seconds"),
        ]
        for key, title in VERIFIERS.items()
        if f"{key}_seconds" in library
    )
    text = f"{_text(library['name'])} has {library['classes']:,} classes and "
    text += f"{megabytes:.2f} MB of bytecode."
    if proving := library["proving"]:
        text += (
            f" Proving it takes {proving['cpu_seconds']:.1f} s of CPU and "
            f"{proving['peak_bytes'] / 1e6:,.0f} MB, and its classes grow by "
            f"{proving['growth_percent']:.1f} %."
        )
        if release := proving.get("release_cpu_seconds"):
            ratio = proving["cpu_seconds"] / release
            text += f" That is {ratio:.2f} times the time of the last release, in the same run."
    text += f" The checker runs {library['checker_instructions'] / 1e9:.2f} G instructions."
    if library["hotspot_failed"]:
        text += f" HotSpot cannot link {library['hotspot_failed']} of the classes."
    head = ("Verifier", "From bytes to verdict (ms)", "Bytecode (MB/s)", "Of that, verifying (ms)")
    return f"{text}\n\n{_table(head, rows)}"


def _analyses(programs: list[Figures]) -> str:
    def line(row: Figures, name: str, first: bool) -> list[str]:
        size = row["bytecode_bytes"]
        return [
            f"{_text(row['name'])}{', as a CAP' * row['is_cap']}" * first,
            name,
            f"{row['certificate_bytes'].get(name, 0) / size:.2f}",
            f"{1000 * row['prover_seconds'].get(name, 0):,.0f}",
            f"{row['checker_instructions'].get(name, 0) / size:,.0f}",
        ]

    rows = (line(row, name, not at) for row in programs for at, name in enumerate(row["analyses"]))
    costs = ("Certificate (bytes a byte)", "Prover (ms)", "Checker (instructions a byte)")
    return _table(("Program", "Analysis", *costs), rows, left=2)


def _devices(programs: list[Figures]) -> str:
    def line(row: Figures) -> list[str]:
        size, avr = row["bytecode_bytes"], row["avr"]
        return [
            _text(row["name"]),
            "CAP" if row["is_cap"] else "classes",
            f"{size:,}",
            f"{row['certificate_bytes'] / size:.2f} ({row['flow_bytes'] / size:.2f})",
            *(f"{avr[key]:,}" for key in ("peak_ram", "flash", "storage_used")),
            f"{avr['cycles'] / size:,.0f}",
            f"{row['seconds']:.1f} ({row['line_seconds']:.1f})",
            f"{row['cortex-m0']['instructions'] / size:,.0f}",
        ]

    head = ["Program", "As", "Bytecode", "Certificate (flows), bytes a byte", "AVR RAM", "Flash"]
    head += ["Storage", "Cycles a byte", "Whole load (line), s", "Cortex-M0 instructions a byte"]
    return _table(head, map(line, programs), left=2)


def caught(bugs: Sequence[Figures]) -> str:
    return f"{sum(bug['outcome'] == 'caught' for bug in bugs)} of {len(bugs)}" if bugs else ""


def _planted(applets: list[Figures]) -> str:
    rows = [
        [title, *(caught([b for b in each["bugs"] if b["kind"] == kind]) for each in applets)]
        for kind, title in KINDS.items()
    ]
    rows.append(["All", *(caught(each["bugs"]) for each in applets)])
    return _table(("Caught", *(_text(each["name"]) for each in applets)), rows)


def _applets(applets: list[Figures]) -> str:
    def cell(times: Figures | None) -> str:
        return "{seconds:.2f} ({cpu_seconds:.2f})".format(**times) if times else ""

    rows = (
        [_text(row["name"]), f"{row['bytecode_bytes']:,}", *(cell(row.get(key)) for key in TOOLS)]
        for row in applets
    )
    return _table(("Applet", "Bytecode (bytes)", *(f"{t}, s (CPU)" for t in TOOLS.values())), rows)


def _beyond_start_up(scaling: Figures, size: str) -> float:
    return float(scaling[size]["cpu_seconds"] - scaling["empty"]["cpu_seconds"])


def _scaling(scaling: Figures) -> str:
    rows = (
        [
            title,
            f"{scaling[size]['bytecode_bytes']:,}",
            f"{scaling[size]['cpu_seconds']:.2f}",
            f"{_beyond_start_up(scaling, size) / _beyond_start_up(scaling, 'one'):.1f}",
        ]
        for size, title in (("empty", "An empty class"), ("one", "One copy"), ("ten", "Ten copies"))
    )
    return _table(("Input", "Bytecode (bytes)", "CPU (s)", "Time beyond start-up, relative"), rows)


_SECTIONS: dict[str, tuple[str, str, Callable[..., str]]] = {
    "machine": ("machine", "Machine", _machine),
    "time-and-memory": ("tables", "Results for IF: time and memory", _time_and_memory),
    "sizes": ("tables", "Results for IF: sizes", _sizes),
    "ifspec": ("ifspec", "IFSpec", _ifspec),
    "planted": ("planted", "Planted bugs", _planted),
    "devices": ("devices", "On a device", _devices),
    "analyses": ("analyses", "What each analysis costs", _analyses),
    "library": ("library", "The checker and its peers", _library),
    "applets": ("applets", "The prover and its peers", _applets),
    "scaling": ("scaling", "Ten times the code", _scaling),
}
"""For each section, the part of the results that it shows, its title and its writer."""
