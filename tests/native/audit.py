"""Tests of the tests: `PYTHONPATH=tests python -m native.audit`. It needs gcc and gcov.

Each place where the checker refuses something is switched off in turn, and some scenario must then
fail; a crash, a hang or a sanitiser's report counts. So is each call that makes a demand.
Line coverage is measured over the scenarios and the programs in tests/programs.

The sites that no scenario needs are listed in build/audit. After writing scenarios for them,
`--again` tries only those sites, and `-k` only the scenarios with some text in their names.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from native.driver import BUILDS, NATIVE, Crashed, Driver, build
from native.scenario import all_runs

from ifverifier.images.images import policy_image
from ifverifier.loader.checker import Status
from support.cases import all_cases, load_all

LEAST_COVERAGE = 0.98
SURVIVORS = NATIVE.parent / "build/audit"
SANITISED = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-w"]

_PREAMBLE = """
int ifv_site(int site, int is_first);
#define SITE(site) ifv_site(site, OK(c))
#define AUDITED(site, c, condition, reason) REQUIRE(c, (condition) || !SITE(site), reason)
"""
REJECTIONS = (
    # The files, what marks a site there, and what it becomes.
    ("*.c", r"\bREQUIRE\(", "AUDITED({site}, "),
    ("covers.c", r"covered = false", "covered &= !SITE({site})"),
    ("covers.c", r"return false", "if (ifv_site({site}, 1)) return false"),
    ("facts.c", r"return false", "if (ifv_site({site}, 1)) return false"),
    ("families.c", r"(?<!outer_end\) )return false", "if (SITE({site})) return false"),
    ("hidden.c", r"return false", "if (SITE({site})) return false"),
)
_DEMANDING = (
    "admit_class admit_override branch_on_exception call_back check_declared_roles check_inert "
    "demand_if_open enter_handler faults_on follow_edge forbid_secrets ifv_analyses_judge "
    "ifv_analyses_meet ifv_branch ifv_check_native ifv_check_ports ifv_code_sees ifv_demand "
    "ifv_has_secrets ifv_keep_regions ifv_leave ifv_need ifv_need_arguments ifv_offer "
    "ifv_run_initialiser ifv_write_row ifv_write_through judge_constructors meet_defaults "
    "meet_method need_flows need_lambda need_row need_source need_source_marks publish take_edge "
    "check_constant check_declarations check_fields check_flag check_guarded check_return "
    "check_summaries check_written "
    "ifv_check_analyses ifv_kill ifv_store_elements meet_entries meet_event "
    "meet_summary meet_test "
    "admit_bodies check_components check_label check_method check_reference check_result "
    "check_roles check_static check_stop_bit check_supertypes check_token_mapping ifv_admit_fields "
    "ifv_check_build ifv_check_within ifv_offer_callback list_method meet_offer meet_subtypes "
    "note_in_package "
    "bind_operands check_cell check_cells check_claim check_items check_read check_safe "
    "check_table check_unseen check_write establish_given fail_here ifv_bind ifv_check_unset "
    "ifv_cover ifv_declare_unset ifv_drop_items ifv_establish ifv_give ifv_leave_holes "
    "ifv_prove_sort ifv_prove_sum ifv_prove_within ifv_require_zero ifv_take_holes "
    "ifv_admit_slices ifv_check_unclaimed ifv_check_unshared ifv_prove_free ifv_touch_anywhere "
    "ifv_touch_ranges make_hole note_store spoil"
)
DEMANDS = [
    ("*.c", rf"(?<!void )\b{name}\(", f"!SITE({{site}}) ? (void)0 : {name}(")
    for name in _DEMANDING.split()
]
"""Many rules end in the same few rejections. These are the calls by which they get there."""


class Site(NamedTuple):
    file: str
    line: int
    text: str

    def __str__(self):
        return f"{self.file}:{self.line}: {self.text}"

    @property
    def name(self):
        """It stays the same when lines move."""
        return f"{self.file}: {self.text}"


def instrument(folder, kinds=REJECTIONS):
    """Copy the sources, numbering each rejection so that it can be switched off. Return them."""
    sites = []
    for path in sorted(shutil.copytree(NATIVE / "src", folder).rglob("*.[ch]")):
        lines = path.read_text().splitlines()
        rewrites = [rewrite for files, *rewrite in kinds if path.match(files)]
        for index, line in enumerate(lines):
            for pattern, replacement in rewrites:
                lines[index], *rests = re.split(pattern, lines[index])
                for rest in rests:
                    lines[index] += replacement.format(site=len(sites)) + rest
                    sites.append(Site(str(path.relative_to(folder)), index + 1, line.strip()))
        path.write_text("\n".join(lines) + _PREAMBLE * (path.name == "base.h") + "\n")
    return sites


def _play(run, programs, site_off=-1):
    with run.driver(programs, site_off) as checker:
        run.prepare(checker)
        run.finish(checker)
        return checker.reached()


def _fails(run, programs, site_off):
    with suppress(AssertionError, Crashed):
        _play(run, programs, site_off)
        return False
    return True


def killers(work, runs, kinds=REJECTIONS, names=None):
    """For each site, or those with these names: how many runs it refuses, and the first that fails
    without it, or None."""
    sites = instrument(work / "src", kinds)
    used = {run.bounds for run in runs}
    programs = {each: build(work / each, each, SANITISED, work / "src", "gcc") for each in used}
    quick = {each: build(work / f"q{each}", each, ["-w"], work / "src", "gcc") for each in used}
    reaching = defaultdict(list)
    for run in runs:
        if run.status == Status.OK:  # Refusing less cannot make it fail.
            continue
        try:
            for site in _play(run, quick):
                reaching[site].append(run)
        except (AssertionError, Crashed) as error:  # It fails anyway, so it shows nothing here.
            print(f"left out: {run}: {type(error).__name__}", file=sys.stderr)
    return [
        (site, len(reaching[n]), next((r for r in reaching[n] if _fails(r, programs, n)), None))
        for n, site in enumerate(sites)
        if names is None or site.name in names
    ]


def line_counts(work, runs, cases):
    """How often each line of native/ is run, in any build."""
    programs = {each: build(work / each, each, ["--coverage"], compiler="gcc") for each in BUILDS}
    for run in runs:
        with suppress(AssertionError):
            _play(run, programs)
    for case in cases:
        for compiled in map(case.compiled, case.releases):
            with Driver(programs["host"]) as checker:
                checker.format(policy_image(compiled.rules(strict=False)))
                load_all(checker, compiled.analysis.classes)
    command = ["gcov", "--json-format", "--stdout", *sorted(work.glob("*/*.gcno"))]
    output = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    counts = defaultdict(int)
    for report in map(json.loads, output.splitlines()):
        for file in report["files"]:
            for line in file["lines"] if NATIVE in Path(file["file"]).parents else ():
                counts[
                    str(Path(file["file"]).resolve().relative_to(NATIVE)), line["line_number"]
                ] += line["count"]
    return counts


def coverage(counts):
    return sum(map(bool, counts.values())) / len(counts)


def _report_sites(what, kinds, runs, options):
    survivors = SURVIVORS / f"{what}.txt"
    names = survivors.read_text().splitlines() if options.again else None
    with TemporaryDirectory() as work:
        results = killers(Path(work), runs, kinds, names)
    SURVIVORS.mkdir(parents=True, exist_ok=True)
    survivors.write_text("".join(f"{site.name}\n" for site, _, killer in results if not killer))
    for site, reached, killer in results:
        if options.verbose or not killer:
            print(f"{site}\n    {killer or ('SURVIVES' if reached else 'IS NOT REACHED')}")
    killed = sum(bool(killer) for *_, killer in results)
    print(f"{killed} of {len(results)} {what} make a test fail when switched off")
    return killed == len(results)


def _report_coverage(runs):
    with TemporaryDirectory() as work:
        counts = line_counts(Path(work), runs, all_cases())
    missed = [f"{file}:{line}" for (file, line), count in sorted(counts.items()) if not count]
    print(f"{coverage(counts):.1%} of {len(counts)} lines are run; not run:", *missed or ["none"])
    return coverage(counts) >= LEAST_COVERAGE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("rejections", "demands", "coverage"))
    parser.add_argument("-v", "--verbose", action="store_true", help="name each failing scenario")
    parser.add_argument("--again", action="store_true", help="only the sites that survived last")
    parser.add_argument("-k", default="", metavar="TEXT", help="only scenarios with this text")
    options = parser.parse_args()
    runs = [run for run in all_runs() if options.k in run.name]
    reports = {
        "rejections": lambda: _report_sites("rejections", REJECTIONS, runs, options),
        "demands": lambda: _report_sites("demands", DEMANDS, runs, options),
        "coverage": lambda: _report_coverage(runs),
    }
    passed = [report() for name, report in reports.items() if options.only in (None, name)]
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main())
