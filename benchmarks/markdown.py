"""The figures as Markdown: one named section for each, which a page takes between two markers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from benchmarks.bench import Figures
from ifverifier.text import printable

VERIFIERS = {"checker": "ifverifier's checker", "asm": "ASM", "hotspot": "HotSpot"}
TOOLS = {"prove": "prove", "javac": "javac", "flowdroid": "FlowDroid"}
_TIME_AND_MEMORY = (
    ("classes", "Classes", ".0f"),
    ("methods", "Methods", ".0f"),
    ("class_iterations", "Class iterations", ".0f"),
    ("bytecode_iterations", "Bytecode iterations", ".2f"),
    ("analysis_s", "Analysis (s)", ".2f"),
    ("prover_average_kb", "Prover average (KB)", ",.2f"),
    ("prover_maximum_kb", "Prover maximum (KB)", ",.2f"),
    ("plain_load_ms", "Plain load (ms)", ".1f"),
    ("checking_ms", "Checking (ms)", ".1f"),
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
    goals = _table(("Figure", "Measured", "Goal", "Aim"), _goals(results), left=4)
    return "\n".join(["# Benchmarks\n", *parts, f"## Goals\n\n{goals}\n"])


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


def _total(rows: list[Figures]) -> Figures:
    proved = [row for row in rows if "annotated_kb" in row]
    initial = sum(row["initial_kb"] for row in proved)
    total: Figures = {"name": "Total"}
    for key, _, _ in _SIZES if proved else ():
        weighted = key.endswith("_percent")
        total[key] = sum(
            row[key] * (row["initial_kb"] / initial if weighted else 1) for row in proved
        )
    return total


def _sizes(rows: list[Figures]) -> str:
    return _beside_the_talk([*rows, _total(rows)], _SIZES)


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
    megabytes = library["bytecode_bytes"] / 1e6
    times = ((title, library[f"{key}_seconds"]) for key, title in VERIFIERS.items())
    rows = (
        [title, f"{1000 * time:,.0f}", f"{megabytes / time:.1f}" if time > 0 else ""]
        for title, time in times
    )
    text = f"{_text(library['name'])} has {library['classes']:,} classes and "
    text += f"{megabytes:.2f} MB of bytecode."
    if proving := library["proving"]:
        text += (
            f" Proving it takes {proving['cpu_seconds']:.1f} s of CPU and "
            f"{proving['peak_bytes'] / 1e6:,.0f} MB, and its classes grow by "
            f"{proving['growth_percent']:.1f} %."
        )
    if library["hotspot_failed"]:
        text += f" HotSpot cannot link {library['hotspot_failed']} of the classes."
    return f"{text}\n\n{_table(('Verifier', 'CPU (ms)', 'Bytecode (MB/s)'), rows)}"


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


def _goals(results: Figures) -> Iterator[tuple[str, str, str, str]]:
    if suite := results.get("ifspec"):
        yield "IFSpec, leaks missed", str(suite["missed"]), "0", "0"
        yield "IFSpec, secure programs accepted", str(suite["accepted"]), "27", "30"
    if library := results.get("library"):
        for key, goal, aim in (("asm", "1", ""), ("hotspot", "", "1")):
            if library[f"{key}_seconds"] > 0:
                ratio = library["checker_seconds"] / library[f"{key}_seconds"]
                yield f"Checker's time / {VERIFIERS[key]}'s", f"{ratio:.2f}", goal, aim
        if proving := library["proving"]:
            yield (
                "Prover's memory on the library, GB",
                f"{proving['peak_bytes'] / 1e9:.2f}",
                "2",
                "",
            )
    if applets := results.get("applets"):
        ratio = max(row["prove"]["seconds"] / row["javac"]["seconds"] for row in applets)
        yield "Time of prove / javac's, worst applet", f"{ratio:.2f}", "2", "1"
    if scaling := results.get("scaling"):
        ratio = _beyond_start_up(scaling, "ten") / _beyond_start_up(scaling, "one")
        yield "Time of prove on ten times the code", f"{ratio:.1f}", "12", "10"
    rows = results.get("tables", [])
    if growths := [row["growth_percent"] for row in rows if "growth_percent" in row]:
        yield "Class growth in total, %", f"{_total(rows)['growth_percent']:.1f}", "25", "10"
        yield "Class growth, worst program, %", f"{max(growths):.1f}", "40", ""
    if peaks := [row["avr_ram_bytes"] for row in rows if "avr_ram_bytes" in row]:
        title = f"AVR RAM, bytes, worst of {len(peaks)} programs"
        yield title, f"{max(peaks):,}", "1,024", "512"


_SECTIONS: dict[str, tuple[str, str, Callable[..., str]]] = {
    "machine": ("machine", "Machine", _machine),
    "time-and-memory": ("tables", "Results for IF: time and memory", _time_and_memory),
    "sizes": ("tables", "Results for IF: sizes", _sizes),
    "ifspec": ("ifspec", "IFSpec", _ifspec),
    "library": ("library", "The checker and its peers", _library),
    "applets": ("applets", "The prover and its peers", _applets),
    "scaling": ("scaling", "Ten times the code", _scaling),
}
"""For each section, the part of the results that it shows, its title and its writer."""
