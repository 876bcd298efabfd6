find_package(GTest CONFIG QUIET)
find_package(benchmark CONFIG QUIET)
if(NOT TARGET GTest::gmock_main OR NOT benchmark_FOUND)
  message(STATUS "No GoogleTest, GoogleMock or Google Benchmark: building without tests")
  return()
endif()

# Debian's own Python is the one that sees Debian's python3-* packages.
find_program(BLIZZARD_PYTHON python3 HINTS /usr/bin)

add_library(test_support STATIC support/puzzles.cc)
target_link_libraries(test_support PUBLIC blizzard_engine)

# Each program is one ctest entry: a process for every test would mostly measure start-up.
# Optimizing test code takes longer than it saves, except in a suite that is marked OPTIMIZED.
function(add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "OPTIMIZED" "" "LAUNCHER;SOURCES;LIBRARIES")
  add_executable(${name}_tests ${suite_SOURCES})
  target_link_libraries(${name}_tests PRIVATE test_support GTest::gmock_main ${suite_LIBRARIES})
  target_compile_definitions(${name}_tests PRIVATE BLIZZARD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  if(NOT suite_OPTIMIZED)
    target_compile_options(${name}_tests PRIVATE -O0)
  endif()
  add_test(NAME ${name} COMMAND ${suite_LAUNCHER} $<TARGET_FILE:${name}_tests>)
  schedule_test(${name})
  add_dependencies(all_tests ${name}_tests)
endfunction()

# ./dev gives ctest two slots a core. A test that keeps a core busy takes both, and one that mostly
# waits takes one. The longest start first.
set(mostly_waiting threaded e2e_backup e2e_database_start e2e_http e2e_operation e2e_replicas e2e_server
                   e2e_tls e2e_worker)
set(longest threaded e2e_beginners e2e_grade e2e_hunt e2e_install e2e_marks e2e_pages e2e_recipes
            e2e_replicas e2e_sandbox_reuse e2e_shares e2e_source e2e_watch e2e_worker)
function(schedule_test name)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  if(NOT name IN_LIST mostly_waiting)
    set_tests_properties(${name} PROPERTIES PROCESSORS 2)
  endif()
  if(name IN_LIST longest)
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endfunction()

add_custom_target(all_tests)
add_dependencies(all_tests blizzard blizzard-check blizzard-client blizzard-server blizzard-worker)

add_suite(engine OPTIMIZED LIBRARIES blizzard_lab SOURCES
  engine/answer_reader_test.cc
  engine/case_reader_test.cc
  engine/lab/divergence_test.cc
  engine/lab/failure_pattern_test.cc
  engine/lab/generator_test.cc
  engine/lab/mistakes_test.cc
  engine/puzzle_test.cc
  engine/reference_test.cc
  engine/solver_test.cc
  engine/utf8_test.cc)

# No gRPC in here, so that ThreadSanitizer can run it.
add_suite(threaded LIBRARIES blizzard_backend blizzard_postgres blizzard_worker PostgreSQL::PostgreSQL
  LAUNCHER ${BLIZZARD_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/e2e/postgres.py SOURCES
  service/batch/waiting_test.cc
  service/batch/background_test.cc
  service/grading/counting_test.cc
  service/grading/course.cc
  service/course/totals_test.cc
  service/course/trials_test.cc
  service/jobs/grader_test.cc
  service/jobs/hunts_test.cc
  service/grading/marks_model_test.cc
  service/worker/run_slots_test.cc
  service/worker/scheduler_test.cc
  service/worker/test_cache_test.cc
  service/grading/shares_test.cc
  service/grading/test_set_test.cc
  service/judge/thread_pool_test.cc
  service/marks/points_test.cc
  service/store/assignments_test.cc
  service/store/batch_index_test.cc
  service/store/damage_test.cc
  service/store/faults_test.cc
  service/store/fixture.cc
  service/store/job_queue_test.cc
  service/store/plans_test.cc
  service/store/queue_test.cc
  service/store/replicas_test.cc
  service/store/results_test.cc
  service/store/submit_test.cc
  service/store/uploads_test.cc
  service/worker/worker_test.cc)

# Sanitizers make these exhaustive tests slow. The test of faults has only one thread, and its
# SQLite form runs the same code of the store.
if(BLIZZARD_SANITIZE STREQUAL "thread")
  set_tests_properties(threaded PROPERTIES ENVIRONMENT "GTEST_FILTER=-*FailureOfEveryStatement*")
elseif(BLIZZARD_SANITIZE)
  set_tests_properties(threaded PROPERTIES ENVIRONMENT
    "GTEST_FILTER=-*FailureOfEveryStatement*/postgres")
  set_tests_properties(engine PROPERTIES ENVIRONMENT
    "GTEST_FILTER=-*EveryBoardOfSizeThree:Generator.ASeed*:Generator.NoConstant*")
endif()

add_suite(service LIBRARIES blizzard_report blizzard_runner blizzard_server blizzard_stubs SOURCES
  proto/case_difference_test.cc
  service/files/decoder_test.cc
  service/batch/batch_rpc_test.cc
  service/judge/cores_test.cc
  service/judge/judge_case_test.cc
  service/judge/judge_rpc_test.cc
  service/analysis/advice_test.cc
  service/report/formats_test.cc
  service/report/korean_test.cc
  service/rpc/call_limits_test.cc
  service/rpc/host_test.cc
  proto/process_setup_test.cc
  service/problem/answer_files_test.cc
  service/problem/comparison_test.cc
  service/program/code_scan_test.cc
  service/program/language_guess_test.cc
  service/runner/stack_trace_reader_test.cc
  service/runner/runner_test.cc
  service/store/packed_text_test.cc
  proto/packing_test.cc
  service/web/http_port_test.cc)

add_suite(client LIBRARIES blizzard_client blizzard_local SOURCES
  service/input/kattis_scoring_test.cc
  service/input/names_test.cc
  service/input/pairing_test.cc
  service/course/roster_test.cc
  service/course/site_names_test.cc
  service/files/statement_test.cc
  ../client/host.cc
  client/files/snapshot_test.cc
  client/rpc/judge_call_test.cc
  client/rpc/reports_test.cc
  client/terminal/report_output_test.cc)

add_library(fuzz_targets STATIC fuzz/course_targets.cc fuzz/engine_targets.cc fuzz/heap_meter.cc
  fuzz/program_targets.cc fuzz/recording_target.cc)
target_link_libraries(fuzz_targets PUBLIC blizzard_batch blizzard_course blizzard_lab blizzard_rpc
  test_support yaml-cpp)
add_suite(fuzz LIBRARIES fuzz_targets SOURCES fuzz/replay_test.cc)
# Only Clang can link it, as ./dev fuzz has it do.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/entry.cc)
target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)

# Built here only to be checked; tests/e2e/test_install.py builds it as a project of its own.
add_library(consumer OBJECT EXCLUDE_FROM_ALL consumer/main.cc)
target_link_libraries(consumer PRIVATE blizzard::engine)

file(GLOB e2e_tests CONFIGURE_DEPENDS e2e/test_*.py)
set(pytest ${BLIZZARD_PYTHON} -B -m pytest -q -rs -p no:cacheprovider)
if(BLIZZARD_SANITIZE)
  # These are about packaging, the browser, the project's own checks, and whole deployments whose
  # code the other tests also run.
  list(FILTER e2e_tests EXCLUDE REGEX
    "test_(backup|install|package|page_.*|project|recipes|replicas|resubmission)\\.py$")
  list(APPEND pytest -m "not plain_only")
endif()
function(add_e2e_test name)
  add_test(NAME ${name} COMMAND ${pytest} ${ARGN})
  schedule_test(${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "BLIZZARD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};BLIZZARD_SANITIZE=${BLIZZARD_SANITIZE}")
endfunction()
foreach(file IN LISTS e2e_tests)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "e2e_\\1" name ${file})
  if(name MATCHES "^e2e_page_(course|problems|replay|staff|student)")
    list(APPEND page_tests ${file})
  else()
    add_e2e_test(${name} ${file})
  endif()
endforeach()
if(page_tests)
  add_e2e_test(e2e_pages ${page_tests})  # In one process, the views' tests share a Chromium.
endif()

# The baseline is a whole contest solution, built as a contestant would build it.
add_library(baseline STATIC bench/plain_solver.cc)
target_compile_options(baseline PRIVATE -O2)
add_executable(plain_solver bench/plain_solver_main.cc)
target_link_libraries(plain_solver PRIVATE baseline)

add_executable(solver_bench bench/solver_bench.cc)
target_link_libraries(solver_bench PRIVATE baseline blizzard_judge test_support benchmark::benchmark)
add_executable(mutant_bench bench/mutant_bench.cc)
target_link_libraries(mutant_bench PRIVATE blizzard_grading absl::str_format)
add_executable(write_cases bench/write_cases.cc)
target_link_libraries(write_cases PRIVATE test_support)

add_custom_target(benchmarks)
add_dependencies(benchmarks blizzard blizzard-server blizzard-worker mutant_bench plain_solver solver_bench
                 write_cases)
if(NOT BLIZZARD_SANITIZE)
  add_dependencies(all_tests benchmarks)  # test_replicas.py takes its right scores from these.
endif()
