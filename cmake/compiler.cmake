# Language, warnings and sanitizers. There is no -march: kernels are chosen at run time.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  # Most of the time for one file goes to protobuf's and gRPC's headers.
  option(CMAKE_UNITY_BUILD "Compile each target's files in groups" ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 10 CACHE STRING "Files in a group; 0 for the whole target")
  find_program(CCACHE ccache)
  if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
  endif()
endif()

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wimplicit-fallthrough
                    -Wno-missing-field-initializers $<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlapping copies in ordinary std::string concatenation.
  add_compile_options(-Wno-restrict)
endif()
if(BLIZZARD_WERROR)
  add_compile_options(-Werror)
endif()

# gRPC's package lists some 70 libraries, and each one loaded costs start-up time.
add_link_options(LINKER:--as-needed)

if(BLIZZARD_SANITIZE)
  add_compile_options(-fsanitize=${BLIZZARD_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${BLIZZARD_SANITIZE})
  if(BLIZZARD_SANITIZE STREQUAL "thread")
    # With this macro, Protobuf's headers give a map field another layout than its library has.
    add_compile_options(-U__SANITIZE_THREAD__)
  endif()
endif()

# For code that runs once a command or a call, and takes long to optimize.
function(optimize_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()
