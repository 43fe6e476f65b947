"""Contracts: the trusted signatures of platform methods. docs/contracts.md gives their format."""

from ifverifier.platform.classes import PlatformClass, PlatformMethod
from ifverifier.platform.library import SETS, Platform, platform
from ifverifier.platform.traits import Trait

__all__ = ["SETS", "Platform", "PlatformClass", "PlatformMethod", "Trait", "platform"]
