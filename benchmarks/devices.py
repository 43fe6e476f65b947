"""One program, as class files or as a CAP file, loaded whole into the simulated devices."""

import ifverifier
from benchmarks.bench import Bench, Figures
from benchmarks.programs import Program
from benchmarks.proved import proved
from ifverifier.errors import InputError

AVR_HERTZ = 8_000_000


def measure(bench: Bench, program: Program) -> Figures:
    path, load, bytecode_bytes, sizes = proved(bench, program, "avr")
    row: Figures = {
        "name": program.name,
        "is_cap": load.is_cap,
        "bytecode_bytes": bytecode_bytes,
        "flow_bytes": sizes["flow"],
        "certificate_bytes": sizes.total(),
    }
    for target in ("avr", "cortex-m0"):
        verdict = ifverifier.check(path, policy=program.policies, target=target)
        for rejection in verdict.rejections:
            raise InputError(f"{program.name}: on {target}: {rejection}")
        row[target] = verdict.usage
    avr = row["avr"]
    row["line_seconds"] = avr["line_cycles"] / AVR_HERTZ
    row["seconds"] = avr["cycles"] / AVR_HERTZ + row["line_seconds"]
    return row
