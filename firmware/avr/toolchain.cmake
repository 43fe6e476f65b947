# cmake -S firmware -B build/avr --toolchain avr/toolchain.cmake
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR avr)
set(CMAKE_C_COMPILER avr-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
# GNU C has the three-byte integers that addresses are kept in.
set(CMAKE_C_FLAGS_INIT "-mmcu=atmega128 -Os -std=gnu11")
set(CMAKE_ASM_FLAGS_INIT "-mmcu=atmega128")

set(IFV_BOARD_OPTIONS -mrelax -mstrict-X -fira-algorithm=priority
    -fno-inline-small-functions -fno-caller-saves -fno-toplevel-reorder -fno-tree-tail-merge
    -fno-jump-tables -fno-ssa-phiopt -fno-guess-branch-probability -fno-shrink-wrap -fno-tree-ter
    -fno-tree-sra -fno-tree-pre -fno-forward-propagate -fno-if-conversion)
# Shared code to save registers makes an image 2 KB smaller and 3 % slower. The class loader needs
# the flash, and the card the time.
set(IFV_CLASS_LOADER_OPTIONS -mcall-prologues)
