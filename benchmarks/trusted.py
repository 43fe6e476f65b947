"""Counts the trusted base, for docs/security.md: `python -m benchmarks.trusted`."""

import subprocess
import sys
from collections.abc import Iterable
from inspect import CO_OPTIMIZED
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FrameType

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "ifverifier"
SAMPLES = ROOT / "tests/policy"
WALLET = ROOT / "examples/wallet"


def compile_images(classes: Path) -> None:
    """The contracts, the C tables, and a floor from each form of policy and for each container. The
    imports are here, so that what they call is seen too."""
    from ifverifier.containers.classfile import read_inputs
    from ifverifier.images.cap.contracts import cap_contracts
    from ifverifier.images.cap.floor import cap_floor
    from ifverifier.images.generate import header
    from ifverifier.images.images import contracts_image, policy_image
    from ifverifier.packages import read_packages
    from ifverifier.platform import platform
    from ifverifier.policy import bind, read_policy

    contracts_image()
    header()
    found = read_inputs([classes]).classes
    for name in ("wallet.policy", "wallet-access.policy", "wallet.xml"):
        policy = read_policy([SAMPLES / "samples" / name], found.values())
        policy_image(bind(policy, found, platform(), strict=False))
    cap_contracts()
    card = read_packages([WALLET / "mended.cap"])
    policy = read_policy([WALLET / "wallet.policy"], card.classes.values())
    cap_floor(policy_image(bind(policy, card.classes, platform(), strict=False)), card.packages)


def python_that_runs() -> set[Path]:
    """The files in which a function is called, or that only define constants and types."""
    called: set[str] = set()

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_flags & CO_OPTIMIZED:
            called.add(frame.f_code.co_filename)

    with TemporaryDirectory() as classes:
        sources = (SAMPLES / "programs/com").rglob("*.java")
        subprocess.run(["javac", "-d", classes, *sources], check=True)
        sys.setprofile(note)
        compile_images(Path(classes))
        sys.setprofile(None)
    imported = {getattr(module, "__file__", None) or "" for module in sys.modules.values()}
    own = {Path(each) for each in imported if Path(each).is_relative_to(PACKAGE)}
    return {each for each in own if str(each) in called or "def " not in each.read_text("utf-8")}


def row(part: str, files: Iterable[Path]) -> str:
    texts = [each.read_text("utf-8") for each in files]
    lines = sum(bool(line.strip()) for text in texts for line in text.splitlines())
    return f"| {part} | {len(texts)} | {lines:,} |"


def main() -> None:
    checker = set(ROOT.glob("native/**/*.[ch]"))
    generated = {each for each in checker if each.name == "generated.h"}
    firmware = {*ROOT.glob("firmware/**/*.[chS]"), *ROOT.glob("firmware/**/*.ld")}
    firmware -= set(ROOT.glob("firmware/simulator/*"))
    contracts = [*PACKAGE.glob("platform/*.contract"), PACKAGE / "platform/ranges.table"]
    print("| Part | Files | Lines |\n|---|---|---|")
    print(row("The checker's C", checker - generated))
    print(row("Its generated constants", generated))
    print(row("The Python that compiles its images", python_that_runs()))
    print(row("The contracts", contracts))
    print(row("The firmware, on a device", firmware))


if __name__ == "__main__":
    main()
