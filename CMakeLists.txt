cmake_minimum_required(VERSION 3.25)
project(blizzard VERSION 0.1.0 LANGUAGES C CXX)

option(BLIZZARD_TESTS "Build the tests and benchmarks, if their packages are installed" ON)
option(BLIZZARD_WERROR "Treat compiler warnings as errors" OFF)
set(BLIZZARD_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(engine)
add_subdirectory(proto)
add_subdirectory(service)
add_subdirectory(client)

if(BLIZZARD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# ./dev lint reads files in groups, and only a group's own list may include a .cc file.
get_directory_property(folders SUBDIRECTORIES)
foreach(folder IN LISTS folders)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endforeach()
