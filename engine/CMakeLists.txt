# Sanitized tests spend most of their time in here.
if(BLIZZARD_SANITIZE)
  add_compile_options(-O2)
endif()

# One group a target, so that its inner loops are inlined across files.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The engine links nothing but the standard library. Only the headers in include/ are public.
add_library(blizzard_engine STATIC
  kernel/avx512.cc
  kernel/chain_reaction.cc
  kernel/line_solver.cc
  kernel/portable.cc
  kernel/smallest_board.cc
  kernel/vector.cc
  puzzle.cc
  reference.cc
  solver.cc
  spiral.cc
  text/answer_reader.cc
  text/case_format.cc
  text/case_reader.cc
  text/inline_answer.cc
  text/output.cc
  text/tokenizer.cc
  text/utf8.cc)
add_library(blizzard::engine ALIAS blizzard_engine)
target_sources(blizzard_engine PUBLIC FILE_SET HEADERS BASE_DIRS include FILES
  include/blizzard/codes.h
  include/blizzard/diagnostic.h
  include/blizzard/puzzle.h
  include/blizzard/reference.h
  include/blizzard/solver.h
  include/blizzard/text.h)
target_compile_features(blizzard_engine PUBLIC cxx_std_20)
set_target_properties(blizzard_engine PROPERTIES EXPORT_NAME engine POSITION_INDEPENDENT_CODE ON)
# Each of these sets its own instruction set.
set_source_files_properties(kernel/avx512.cc kernel/vector.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
# Or position-independent code would not inline the engine's own functions.
target_compile_options(blizzard_engine PRIVATE -fno-semantic-interposition)

find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h)
if(HIGHWAY_INCLUDE_DIR)
  target_include_directories(blizzard_engine SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
else()
  message(STATUS "No Highway: building the engine without its AVX2 and NEON kernel")
endif()

if(NOT BLIZZARD_PROGRAMS)
  return()
endif()

# Known mistakes, and the cases that expose them. No verdict depends on it.
add_library(blizzard_lab STATIC
  lab/boundary_search.cc
  lab/conditions.cc
  lab/editable_case.cc
  lab/events.cc
  lab/evidence.cc
  lab/failure_pattern.cc
  lab/families.cc
  lab/game.cc
  lab/generator.cc
  lab/mistakes.cc
  lab/mutants.cc
  lab/replay.cc
  lab/shrinker.cc
  lab/traps.cc
  lab/variation.cc
  lab/watch/blamer.cc
  lab/watch/divergence.cc
  lab/watch/holders.cc
  lab/watch/layout_reading.cc
  lab/watch/missed_steps.cc
  lab/watch/progress.cc
  lab/watch/recording.cc
  lab/watch/scoring.cc
  lab/watch/spiral_tables.cc
  lab/watch/suspects.cc)
target_link_libraries(blizzard_lab PUBLIC blizzard_engine)
