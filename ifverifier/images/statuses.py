"""The statuses of ifverifier.h."""

from enum import IntEnum


class Status(IntEnum):
    """`ifv_status`."""

    OK = 0
    PENDING = 1
    BAD_CLASS = 10
    UNSUPPORTED = 11
    NO_CERTIFICATE = 12
    BAD_CERTIFICATE = 13
    BAD_VERSION = 14
    NO_FRAME = 20
    BAD_FRAME = 21
    BAD_REGION = 22
    BAD_PLACEMENT = 23
    BAD_SIGNATURE = 24
    NO_ASSUMPTION = 25
    DUPLICATE = 30
    NO_SUPERTYPE = 31
    BAD_ASSUMPTION = 32
    BAD_LABEL = 33
    LEAK = 40
    WEAK_POLICY = 41
    NOT_SHARED = 42
    TOO_MANY_NODES = 50
    TOO_MANY_SLOTS = 51
    TOO_MANY_HANDLERS = 52
    TOO_MANY_REGIONS = 53
    TOO_MANY_SUPERTYPES = 54
    TOO_MANY_VALUES = 55
    TOO_MANY_STEPS = 56
    FULL = 60
    WRITE_FAILED = 61
    BAD_STORE = 62
    BAD_CONTRACTS = 63
