"""Builds the C checker as extension modules: for each container, with the host's bounds and with
a device's."""

from pathlib import Path

from cffi import FFI

_DECLARATIONS = """
typedef int... ifv_status;
typedef struct {
    uint32_t size[4];
    const uint8_t *memory[4];
    uint8_t loader;
    const uint8_t *parents;
    ...;
} ifv_config;
typedef struct { uint16_t method, offset, constant; uint32_t record; uint8_t reason; } ifv_place;
typedef union { ifv_place place; ...; } ifv_workspace;
ifv_status ifv_format(ifv_workspace *, const ifv_config *, uint16_t);
ifv_status ifv_load(ifv_workspace *, const ifv_config *);
ifv_status ifv_verdict(ifv_workspace *, const ifv_config *);
uint32_t ifv_store_used(ifv_workspace *, const ifv_config *);
uint8_t ifv_flow_join(uint8_t, uint8_t);
uint8_t ifv_flow_meet(uint8_t, uint8_t);
"""

_FOR_CAP = """
typedef struct { uint8_t aid[16], aid_length, major, minor, has_applets; } ifv_package_info;
ifv_status ifv_delete(ifv_workspace *, const ifv_config *);
uint8_t ifv_package(ifv_workspace *, const ifv_config *, uint16_t, ifv_package_info *);
"""


def _builder(module: str, *options: str) -> FFI:
    builder = FFI()
    builder.cdef(_DECLARATIONS + _FOR_CAP * ("-DIFV_CAP" in options))
    builder.set_source(
        f"ifverifier.loader.{module}",
        '#include "ifverifier.h"',
        sources=sorted(path.as_posix() for path in Path("native/src").glob("*.c")),
        depends=sorted(path.as_posix() for path in Path("native").rglob("*.[ch]")),
        include_dirs=["native/include"],
        extra_compile_args=[*options, "-fvisibility=hidden", "-g0"],
        extra_link_args=list(options),
    )
    return builder


host = _builder("_checker", "-O2", "-flto")
small = _builder("_checker_small", "-O1", "-DIFV_SMALL")
cap = _builder("_checker_cap", "-O2", "-DIFV_CAP")
cap_small = _builder("_checker_cap_small", "-O1", "-DIFV_CAP", "-DIFV_SMALL")
