cmake_minimum_required(VERSION 3.18)
project(ifverifier LANGUAGES C)

option(IFV_SMALL "Use a device's bounds, not the host's" ${CMAKE_CROSSCOMPILING})
option(IFV_CAP "Check load files, not class files" OFF)
option(IFV_WERROR "Treat warnings as errors" ON)

file(GLOB IFV_SOURCES CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/native/src/*.c")
add_library(ifverifier STATIC ${IFV_SOURCES})
target_include_directories(ifverifier PUBLIC native/include)
target_compile_definitions(ifverifier PUBLIC
    $<$<BOOL:${IFV_SMALL}>:IFV_SMALL> $<$<BOOL:${IFV_CAP}>:IFV_CAP>)
target_compile_options(ifverifier PRIVATE
    -ffreestanding -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes
    $<$<BOOL:${IFV_WERROR}>:-Werror>)
if(NOT CMAKE_CROSSCOMPILING)
    # A device's toolchain file chooses the dialect: AVR needs GNU C to keep tables in flash.
    set_target_properties(ifverifier PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
    target_compile_options(ifverifier PRIVATE -Wpedantic)
endif()

install(TARGETS ifverifier ARCHIVE DESTINATION lib)
install(FILES native/include/ifverifier.h DESTINATION include)

# A project that takes the library by add_subdirectory has firmware of its own.
if(CMAKE_CROSSCOMPILING AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    add_subdirectory(firmware)
endif()
