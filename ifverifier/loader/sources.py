"""Where the C sources are: a wheel carries them, and a checkout has them beside the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
SOURCES = _PACKAGE / "_sources" if (_PACKAGE / "_sources").is_dir() else _PACKAGE.parent
