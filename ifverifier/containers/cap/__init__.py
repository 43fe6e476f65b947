"""Java Card's CAP files and load files: bytes to classes and back. Knows nothing of flows."""

from . import lowering  # It registers itself.
from .linking import link
from .model import CapClass, Package, packages_of

__all__ = ["CapClass", "Package", "link", "lowering", "packages_of"]
