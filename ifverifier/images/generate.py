"""Writes native/src/generated.h. Run it with `python -m` after changing what it copies."""

from pathlib import Path

from ifverifier.images import layout


def header() -> str:
    return (
        "/* Written by `python -m ifverifier.certificate.generate`. Do not edit. */\n"
        f"{layout.definitions()}#define LAYOUT 0x{layout.fingerprint():08X}ul\n"
    )


if __name__ == "__main__":
    (Path(__file__).parents[2] / "native/src/generated.h").write_text(header(), encoding="ascii")
