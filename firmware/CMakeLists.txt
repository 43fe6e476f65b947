# The loader for one board, chosen by its toolchain file. The result is firmware.elf.
cmake_minimum_required(VERSION 3.21)
project(ifverifier_firmware C ASM)

set(IFV_CONTRACTS "" CACHE FILEPATH "The platform contracts to put in ROM (docs/devices.md)")
set(IFV_DEFINES "" CACHE STRING "The macros of ifverifier.h that choose the analyses")
option(IFV_CAP "Build the card, which loads CAP files, in place of the class loader" OFF)

set(board ${CMAKE_CURRENT_SOURCE_DIR}/${CMAKE_SYSTEM_PROCESSOR})
set(loader ${CMAKE_CURRENT_SOURCE_DIR}/classes)
if(IFV_CAP)
    set(loader ${CMAKE_CURRENT_SOURCE_DIR}/card)
endif()
set(native ${CMAKE_CURRENT_SOURCE_DIR}/../native)
if(NOT EXISTS ${board}/board.h)
    message(FATAL_ERROR "Choose a board with --toolchain firmware/<board>/toolchain.cmake")
endif()

# The checker is compiled here, not taken as a library, so that all is optimised as one program.
file(GLOB sources CONFIGURE_DEPENDS *.c ${loader}/*.c)
add_executable(firmware ${sources} ${native}/src/ifverifier.c ${loader}/contracts.S ${board}/start.S)
set_target_properties(firmware PROPERTIES SUFFIX .elf LINK_DEPENDS ${board}/memory.ld)
target_include_directories(firmware PRIVATE . ${loader} ${board} ${native}/include)
target_compile_definitions(firmware PRIVATE IFV_SMALL IFV_READ=store_read
    $<$<BOOL:${IFV_CAP}>:IFV_CAP> ${IFV_DEFINES})

# The -fno- options turn off passes that were measured to make the image larger.
set(options -flto -flto-partition=one -ffreestanding -fshort-enums
    -fno-ipa-sra -fno-move-loop-invariants -fno-tree-dominator-opts
    ${IFV_BOARD_OPTIONS})
if(NOT IFV_CAP)
    list(APPEND options ${IFV_CLASS_LOADER_OPTIONS})
endif()
target_compile_options(firmware PRIVATE "$<$<COMPILE_LANGUAGE:C>:${options};-Wall;-Wextra>")
target_link_options(firmware PRIVATE ${options} -nostartfiles -Wl,--gc-sections -T${board}/memory.ld)

if(IFV_CONTRACTS)
    set_source_files_properties(${loader}/contracts.S PROPERTIES
        COMPILE_DEFINITIONS CONTRACTS_FILE="${IFV_CONTRACTS}" OBJECT_DEPENDS ${IFV_CONTRACTS})
else()
    message(STATUS "IFV_CONTRACTS is not set: this image gives sizes, but can load nothing")
endif()
