"""Writes native/src/base/generated.h. Run it with `python -m` after changing what it copies."""

from pathlib import Path

from ifverifier.images import layout

PATH = Path(__file__).parents[2] / "native/src/base/generated.h"


def header() -> str:
    return (
        "/* Written by `python -m ifverifier.images.generate`. Do not edit. */\n"
        f"{layout.definitions()}\n#ifdef IFV_CAP\n"
        f"{layout.cap_definitions()}#define LAYOUT 0x{layout.cap_fingerprint():08X}ul\n\n#else\n"
        f"{layout.class_definitions()}#define LAYOUT 0x{layout.fingerprint():08X}ul\n#endif\n"
    )


if __name__ == "__main__":
    PATH.write_text(header(), encoding="ascii")
