# The loader for one board, chosen by its toolchain file. The result is firmware.elf.
cmake_minimum_required(VERSION 3.21)
project(ifverifier_firmware C ASM)

set(IFV_CONTRACTS "" CACHE FILEPATH "The platform contracts to put in ROM (docs/devices.md)")
option(IFV_FLOWS_ONLY "Leave out access rules, for a smaller image" OFF)

set(board ${CMAKE_CURRENT_SOURCE_DIR}/${CMAKE_SYSTEM_PROCESSOR})
set(native ${CMAKE_CURRENT_SOURCE_DIR}/../native)
if(NOT EXISTS ${board}/board.h)
    message(FATAL_ERROR "Choose a board with --toolchain firmware/<board>/toolchain.cmake")
endif()

# The checker is compiled here, not taken as a library, so that all is optimised as one program.
file(GLOB checker CONFIGURE_DEPENDS ${native}/src/*.c)
add_executable(firmware link.c main.c names.c nvm.c store.c ${checker} contracts.S ${board}/start.S)
set_target_properties(firmware PROPERTIES SUFFIX .elf LINK_DEPENDS ${board}/memory.ld)
target_include_directories(firmware PRIVATE ${board} ${native}/include)
target_compile_definitions(firmware PRIVATE IFV_SMALL IFV_READ=store_read
    $<$<BOOL:${IFV_FLOWS_ONLY}>:IFV_FLOWS_ONLY>)

# The -fno- options turn off passes that were measured to make the image larger.
set(options -flto -flto-partition=one -ffreestanding -fshort-enums
    -fno-ipa-sra -fno-move-loop-invariants -fno-tree-dominator-opts -fno-tree-loop-optimize
    ${IFV_BOARD_OPTIONS})
target_compile_options(firmware PRIVATE "$<$<COMPILE_LANGUAGE:C>:${options};-Wall;-Wextra>")
target_link_options(firmware PRIVATE ${options} -nostartfiles -Wl,--gc-sections -T${board}/memory.ld)

if(IFV_CONTRACTS)
    set_source_files_properties(contracts.S PROPERTIES
        COMPILE_DEFINITIONS CONTRACTS_FILE="${IFV_CONTRACTS}" OBJECT_DEPENDS ${IFV_CONTRACTS})
else()
    message(STATUS "IFV_CONTRACTS is not set: this image gives sizes, but can load no class")
endif()
