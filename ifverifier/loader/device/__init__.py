"""The checker on simulated devices: the real firmware, driven over its serial link."""

from ifverifier.loader.device.card import CardDevice
from ifverifier.loader.device.checker import DeviceChecker, Unloading
from ifverifier.loader.device.targets import TARGETS

__all__ = ["TARGETS", "CardDevice", "DeviceChecker", "Unloading"]
