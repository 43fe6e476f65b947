# cmake -S firmware -B build/cortex-m0 --toolchain cortex-m0/toolchain.cmake
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR cortex-m0)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m0 -mthumb -Os -std=c99")
set(CMAKE_ASM_FLAGS_INIT "-mcpu=cortex-m0 -mthumb")

set(IFV_BOARD_OPTIONS -fno-expensive-optimizations -fno-if-conversion -fno-tree-tail-merge
    -fno-tree-loop-optimize -fno-inline-small-functions)
