"""An information-flow verifier for embedded Java. What this module exports is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ifverifier.api import access, channels, check, init, load, prove, show
    from ifverifier.errors import InputError
    from ifverifier.loader.tree import SafeClassLoader, VerifyError
    from ifverifier.loader.verdicts import Rejection, Verdict
    from ifverifier.policy import annotation_sources
    from ifverifier.prover.findings import Analysis, Finding

__version__ = "0.2.0"

__all__ = [
    "Analysis",
    "Finding",
    "InputError",
    "Rejection",
    "SafeClassLoader",
    "Verdict",
    "VerifyError",
    "access",
    "annotation_sources",
    "channels",
    "check",
    "init",
    "load",
    "prove",
    "show",
]

_HOMES = {
    "Analysis": "prover.findings",
    "Finding": "prover.findings",
    "InputError": "errors",
    "Rejection": "loader.verdicts",
    "SafeClassLoader": "loader.tree",
    "Verdict": "loader.verdicts",
    "VerifyError": "loader.tree",
    "annotation_sources": "policy",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that a command pays only for the parts that it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
