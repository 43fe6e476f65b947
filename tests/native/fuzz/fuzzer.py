"""Builds the libFuzzer harness, gives it seeds, and runs it."""

import os
import re
import subprocess
from pathlib import Path

from native.scenario import all_runs

from ifverifier.containers.cap import packages_of
from ifverifier.images.cap.contracts import cap_contracts
from ifverifier.images.images import contracts_image, policy_image
from ifverifier.prover.analysis import analyse
from support.card_cases import on_card
from support.cases import load_order

HERE = Path(__file__).parent
NATIVE = HERE.parents[2] / "native"
TARGETS = {"host": "host", "small": "avr"}
"""The prover's target for each set of bounds."""
CAP_BUILDS = {"cap": ["-DIFV_CAP"], "cap-small": ["-DIFV_CAP", "-DIFV_SMALL"]}
FLAGS = {"host": [], "small": ["-DIFV_SMALL"], **CAP_BUILDS}
MAX_INPUT_BYTES = 1 << 13
HANG_SECONDS = 10
REPEAT = 8  # input.h has the other options


def pack(policy, classes, options=REPEAT):
    """An input, as input.h describes it."""
    pieces = (b"\0" + len(piece).to_bytes(2) + piece for piece in (policy, *classes))
    return bytes((options, 0)) + b"".join(pieces)


def _is_of_ranges(run):
    return run.name.startswith("range_")


class Fuzzer:
    """Keeps its program, its corpus and the inputs that fail in one folder."""

    def __init__(self, bounds, folder):
        self.bounds, self.folder = bounds, folder
        self.program, self.corpus = folder / "fuzz", folder / "corpus"
        self.corpus.mkdir(parents=True, exist_ok=True)
        (folder / "contracts").write_bytes(
            cap_contracts() if bounds in CAP_BUILDS else contracts_image()
        )

    def build(self):
        command = ["clang", "-std=c99", "-O1", "-g", "-Wall", "-Wextra", "-Werror"]
        command += ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
        # Tracing comparisons makes it several times slower, and the seeds have the magic numbers.
        command += ["-fno-sanitize-coverage=trace-cmp"]
        command += FLAGS[self.bounds]
        command += ["-I", NATIVE / "include", "-I", NATIVE / "src", "-o", self.program]
        subprocess.run([*command, *sorted(NATIVE.glob("src/*.c")), *HERE.glob("*.c")], check=True)

    def seed(self, case):
        """Adds a test program to the corpus, under its policy, and returns the file; or None if it
        must be a CAP file, and cannot."""
        if self.bounds in CAP_BUILDS:
            converted = on_card(case)
            packages = packages_of(converted.proved.values()) if converted else ()
            return converted and self._card(case, converted.floor, packages, "load_file")
        program = case.compiled(case.releases[-1])
        classes = analyse(program.classes, {}, program.rules(), target=TARGETS[self.bounds]).classes
        policy = policy_image(program.rules(strict=False))
        file = self.corpus / str(case).replace("/", "-")
        file.write_bytes(pack(policy, (classes[name] for name in load_order(classes))))
        return file

    def seed_scenarios(self):
        """The hostile load files, and the hostile range proofs, reach what no program does."""
        for run in (run for run in all_runs() if run.has_floor):
            drafts = [step for step in run.scenario.steps if not callable(step)]
            if run.bounds == "cap" and self.bounds in CAP_BUILDS:
                self._card(run.name, run.scenario.floor, drafts, "data")
            elif run.bounds != "cap" and self.bounds not in CAP_BUILDS and _is_of_ranges(run):
                packed = pack(policy_image(run.scenario.floor), (each.data for each in drafts))
                self._file(run.name).write_bytes(packed)

    def _file(self, name):
        return self.corpus / re.sub(r"\W", "-", str(name))

    def _card(self, name, floor, packages, attribute):
        """Each is loaded. Then each is deleted if it can be, and loaded again."""
        loads = [getattr(each, attribute) for each in packages]
        again = (
            step for each, data in zip(packages, loads, strict=True) for step in (each.aid, data)
        )
        file = self._file(name)
        file.write_bytes(pack(floor, [*loads, *again] if len(loads) > 1 else loads))
        return file

    def fuzz(self, *flags, **options):
        limits = [f"-max_len={MAX_INPUT_BYTES}", f"-timeout={HANG_SECONDS}", "-len_control=0"]
        reports = [f"-artifact_prefix={self.folder}/", "-print_final_stats=1"]
        return self._run([*limits, *reports, *flags, self.corpus], {}, **options)

    def replay(self, files, **options):
        """Prints a line for each run: the status of its policy, of each class, and the verdict."""
        # Else libFuzzer runs an input again if any thread allocated meanwhile, which adds lines.
        # The sanitiser still looks for leaks at the exit.
        return self._run(["-detect_leaks=0", *files], {"IFV_PRINT_STATUSES": "1"}, **options)

    def _run(self, arguments, variables, **options):
        variables = {**os.environ, **variables, "IFV_CONTRACTS": str(self.folder / "contracts")}
        return subprocess.run([self.program, *arguments], env=variables, text=True, **options)
