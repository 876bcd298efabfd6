cmake_minimum_required(VERSION 3.25)
project(blizzard VERSION 1.2.0 LANGUAGES C CXX
  DESCRIPTION "Judge for Baekjoon 21611, Wizard Shark and Blizzard")

option(BLIZZARD_PROGRAMS "Build the programs; without them the engine needs no package"
       ${PROJECT_IS_TOP_LEVEL})
option(BLIZZARD_SERVICE "Among the programs, build more than the client alone" ON)
option(BLIZZARD_INSTALL "Generate the rules for installing" ${PROJECT_IS_TOP_LEVEL})
option(BLIZZARD_TESTS "Build the tests and benchmarks, if their packages are installed"
       ${PROJECT_IS_TOP_LEVEL})
option(BLIZZARD_WERROR "Treat compiler warnings as errors" OFF)
set(BLIZZARD_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/compiler.cmake)
include_directories(${PROJECT_SOURCE_DIR})

add_subdirectory(engine)

if(BLIZZARD_PROGRAMS)
  include(cmake/dependencies.cmake)
  add_subdirectory(proto)
  if(BLIZZARD_SERVICE)
    add_subdirectory(service)
  endif()
  add_subdirectory(client)
  if(BLIZZARD_TESTS AND BLIZZARD_SERVICE)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

if(BLIZZARD_INSTALL)
  include(cmake/install.cmake)
endif()

get_directory_property(folders SUBDIRECTORIES)
foreach(folder IN LISTS folders)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  # For clang-tidy, only a group's own list may include a .cc file.
  set_property(TARGET ${targets} PROPERTY
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  # Two files' names may collide in only one order, so sanitized builds group them in reverse.
  if(BLIZZARD_SANITIZE)
    foreach(target IN LISTS targets)
      get_property(sources TARGET ${target} PROPERTY SOURCES)
      list(REVERSE sources)
      set_property(TARGET ${target} PROPERTY SOURCES ${sources})
    endforeach()
  endif()
endforeach()
