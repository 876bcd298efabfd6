# Only blizzard_rpc and what links it use gRPC, so ThreadSanitizer can run all the others.

# blizzard-check shares these three. It links ICU statically, and the others get it from blizzard_base.
add_library(blizzard_decoder OBJECT files/decoder.cc)
target_include_directories(blizzard_decoder SYSTEM PRIVATE ${ICU_INCLUDE_DIRS})
add_library(blizzard_xml STATIC report/xml.cc)
target_link_libraries(blizzard_xml PUBLIC blizzard_engine)

add_library(blizzard_text_file OBJECT files/text_file.cc)
target_link_libraries(blizzard_text_file PUBLIC blizzard_engine)

add_library(blizzard_base STATIC
  base/bytes.cc
  base/digest.cc
  files/composed_name.cc
  files/file_bytes.cc
  files/spool.cc
  files/statement.cc)
target_link_libraries(blizzard_base PUBLIC blizzard_schema
                      PRIVATE blizzard_decoder blizzard_text_file ICU::i18n ICU::uc OpenSSL::Crypto
                              ${CMARK_EXTENSIONS_LIBRARY} ${CMARK_LIBRARY} PkgConfig::libre2)

add_library(blizzard_judge STATIC
  judge/cores.cc
  judge/judge_case.cc
  judge/thread_pool.cc
  judge/wording.cc
  problem/answer_files.cc
  problem/comparison.cc
  problem/problem.cc
  problem/puzzle.cc
  problem/puzzle_statement.cc)
target_link_libraries(blizzard_judge PUBLIC blizzard_base absl::str_format Threads::Threads)

# Started for many a run, so it is static: loading libraries would take longer than its work.
add_executable(blizzard_supervisor
  runner/supervisor/main.cc
  runner/supervisor/process_tree.cc
  runner/supervisor/restrictions.cc
  runner/supervisor/sandbox_meter.cc
  runner/supervisor/sandbox_state.cc
  runner/supervisor/watch.cc)
set_target_properties(blizzard_supervisor PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(NOT BLIZZARD_SANITIZE)
  target_link_options(blizzard_supervisor PRIVATE -static -s)
endif()

# It is loaded into students' programs, so it brings its own C++ library and shows none of that.
add_library(blizzard_tracer SHARED
  runner/tracers/debug_info.cc
  runner/tracers/native_tracer.cc
  runner/tracers/shape.cc)
set_target_properties(blizzard_tracer PROPERTIES NO_SONAME ON)
target_compile_options(blizzard_tracer PRIVATE -O2 -fno-sanitize=all -fno-omit-frame-pointer)
target_link_options(blizzard_tracer PRIVATE -fno-sanitize=all -static-libstdc++ -s LINKER:--gc-sections
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runner/tracers/native_tracer.map)

set(embedded_files runner/tracers/Instrumenter.java runner/tracers/Tracer.java runner/tracers/tracer.py)
list(TRANSFORM embedded_files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(APPEND embedded_files $<TARGET_FILE:blizzard_supervisor> $<TARGET_FILE:blizzard_tracer>)
add_custom_command(OUTPUT embedded_paths.h
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded_files}" -DHEADER=embedded_paths.h
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake
  DEPENDS ${embedded_files} VERBATIM)
add_custom_target(blizzard_embedded_paths DEPENDS embedded_paths.h)

# Working out a program from its files needs no compiler, so the server may link it.
add_library(blizzard_program STATIC
  program/code_scan.cc
  program/language.cc
  program/language_guess.cc
  program/run_options.cc
  program/sources.cc)
target_link_libraries(blizzard_program PUBLIC blizzard_base blizzard_judge PRIVATE PkgConfig::libre2)

add_library(blizzard_runner STATIC
  runner/attempt.cc
  runner/cgroup.cc
  runner/command_solution.cc
  runner/diagnostic_builds.cc
  runner/interrupt.cc
  runner/process.cc
  runner/sandbox.cc
  runner/scratch_folder.cc
  runner/source_solution.cc
  runner/spawn.cc
  runner/syscall_filter.cc
  runner/tool.cc
  runner/toolchain.cc)
add_dependencies(blizzard_runner blizzard_embedded_paths)
target_include_directories(blizzard_runner SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(blizzard_runner PUBLIC blizzard_program PRIVATE PkgConfig::seccomp)

add_proto_library(blizzard_facts pb ${PROJECT_SOURCE_DIR} service/marks/facts)
target_link_libraries(blizzard_facts PUBLIC blizzard_grading_proto)
optimize_lightly(blizzard_facts)
add_library(blizzard_marks STATIC marks/facts.cc marks/points.cc marks/standing.cc)
target_link_libraries(blizzard_marks PUBLIC blizzard_facts blizzard_judge)

add_library(blizzard_grading STATIC
  analysis/advice.cc
  analysis/audit.cc
  analysis/case_runner.cc
  analysis/diagnosis.cc
  analysis/finding_words.cc
  analysis/mutant_tally.cc
  analysis/pattern_words.cc
  analysis/watch.cc
  grading/feedback.cc
  grading/gradebook.cc
  analysis/hunter.cc
  analysis/jury.cc
  analysis/stress.cc
  worker/run_slots.cc
  worker/scheduler.cc
  analysis/diagnostic_runs.cc
  grading/test_set.cc
  analysis/trace.cc
  analysis/generate.cc)
target_link_libraries(blizzard_grading
  PUBLIC blizzard_base blizzard_lab blizzard_marks absl::node_hash_map PRIVATE absl::flat_hash_map)

add_library(blizzard_input STATIC
  files/allowance.cc
  files/archive.cc
  files/archive_reader.cc
  files/sent_files.cc
  files/spooled_tree.cc
  files/tree.cc
  input/board_reader.cc
  input/case_file.cc
  input/case_stream.cc
  input/content_reader.cc
  input/content_role.cc
  input/finder.cc
  input/json_tests.cc
  input/pairing.cc
  input/search.cc
  input/source_reader.cc)
target_link_libraries(blizzard_input
  PUBLIC blizzard_program
  PRIVATE absl::flat_hash_map absl::flat_hash_set LibArchive::LibArchive ZLIB::ZLIB)

# A course's files: settings, downloads and rosters. Each is read once, so speed does not count.
add_library(blizzard_course STATIC
  course/class_list.cc
  course/download.cc
  course/mark_column.cc
  course/next_roster.cc
  course/own_list.cc
  course/people.cc
  course/roster.cc
  course/site_names.cc
  course/site_uploads.cc
  files/csv_table.cc
  files/yaml_file.cc
  files/yaml_size.cc
  input/kattis.cc
  input/kattis_checking.cc
  input/kattis_scoring.cc
  input/kattis_solutions.cc
  input/settings.cc
  input/settings_file.cc
  input/test_source.cc)
target_link_libraries(blizzard_course PUBLIC blizzard_input
                      PRIVATE blizzard_marks yaml-cpp ${CSV_LIBRARY} PkgConfig::libre2)
optimize_lightly(blizzard_course)

include(${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake)

add_library(blizzard_report STATIC
  report/audit_report.cc
  report/case_report.cc
  report/case_table.cc
  report/class_report.cc
  report/course_report.cc
  report/csv.cc
  report/diagnosis_text.cc
  report/feedback_text.cc
  report/gradebook_table.cc
  report/gradescope.cc
  report/hunt_report.cc
  report/json.cc
  report/junit.cc
  report/korean.cc
  report/replay_text.cc
  report/report_writer.cc
  report/stress_report.cc
  web/page.cc
  web/saved_pages.cc)
target_include_directories(blizzard_report SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(blizzard_report
  PUBLIC blizzard_course blizzard_grading
  PRIVATE blizzard_xml PkgConfig::libre2 PkgConfig::utf8proc ZLIB::ZLIB)

add_library(blizzard_log STATIC base/log.cc)
target_link_libraries(blizzard_log PUBLIC blizzard_engine absl::strings PRIVATE spdlog::spdlog)

add_library(blizzard_store STATIC
  store/grading/assignment_row.cc
  store/grading/assignments.cc
  store/batches/batch_index.cc
  store/batches/batch_row.cc
  store/batches/stored_cases.cc
  store/disk_use.cc
  store/grading/events.cc
  store/grading/facts.cc
  store/grading/free_space.cc
  store/jobs/hunts.cc
  store/jobs/job_queue.cc
  store/jobs/job_results.cc
  store/jobs/job_row.cc
  store/jobs/trials.cc
  store/grading/links.cc
  store/grading/rosters.cc
  store/sql/migrations.cc
  store/sql/older_data.cc
  store/sql/schema.cc
  store/batches/chunk_queue.cc
  store/leases.cc
  store/batches/removal.cc
  store/batches/results.cc
  store/sql/sqlite.cc
  store/sql/sqlite_file.cc
  store/batches/store.cc
  store/grading/submissions.cc
  store/batches/submit.cc
  store/sql/transaction.cc
  store/uploads.cc)
target_link_libraries(blizzard_store PUBLIC blizzard_marks Threads::Threads
                      PRIVATE absl::random_random blizzard_base blizzard_log SQLite::SQLite3 ZLIB::ZLIB)

# Apart, because libpq loads a dozen libraries that would slow the client's start.
add_library(blizzard_postgres STATIC store/sql/postgres.cc store/sql/postgres_handle.cc)
target_link_libraries(blizzard_postgres PUBLIC blizzard_store PRIVATE PostgreSQL::PostgreSQL)

add_library(blizzard_batch STATIC
  batch/batch_service.cc
  batch/request_checks.cc
  batch/background.cc)
target_link_libraries(blizzard_batch PUBLIC blizzard_base blizzard_judge blizzard_log blizzard_store)

add_library(blizzard_handlers STATIC
  files/file_service.cc
  jobs/grader.cc
  grading/feedback_service.cc
  grading/grading_checks.cc
  grading/grading_service.cc
  jobs/held_job.cc
  grading/marks_service.cc
  grading/revision.cc
  grading/test_files.cc
  jobs/worker_service.cc)
target_link_libraries(blizzard_handlers PUBLIC blizzard_batch blizzard_grading blizzard_program)
optimize_lightly(blizzard_handlers)

add_library(blizzard_backend STATIC
  analysis/batch_diagnosis.cc
  api/audit.cc
  api/batch_files.cc
  api/batch_reports.cc
  api/course_files.cc
  api/explain.cc
  api/gradebook_reports.cc
  api/judge_service.cc
  course/class_import.cc
  course/hand_in.cc
  course/link_service.cc
  course/links.cc
  course/roster_service.cc
  course/students.cc
  course/task.cc
  course/totals.cc
  course/trials.cc
  course/whole_class.cc
  server/backend.cc)
target_link_libraries(blizzard_backend PUBLIC blizzard_handlers blizzard_report)
optimize_lightly(blizzard_backend)

add_library(blizzard_rpc STATIC
  rpc/call_limits.cc
  rpc/call_threads.cc
  rpc/grpc_service.cc
  rpc/host.cc
  rpc/json_bridge.cc
  rpc/request_parser.cc)
target_link_libraries(blizzard_rpc PUBLIC blizzard_network)

add_library(blizzard_server STATIC
  server/metrics.cc
  server/reflection.cc
  server/server.cc
  server/tokens.cc
  web/http_port.cc
  web/http_routes.cc)
target_compile_definitions(blizzard_server PRIVATE BLIZZARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(blizzard_server PUBLIC blizzard_backend blizzard_rpc PkgConfig::prometheus
                      PRIVATE blizzard_grpc_proto blizzard_postgres OpenSSL::Crypto PkgConfig::microhttpd)

add_executable(blizzard-server server/main.cc)
target_link_libraries(blizzard-server PRIVATE blizzard_flags blizzard_server)
optimize_lightly(blizzard-server)

add_library(blizzard_worker STATIC
  worker/checker.cc
  worker/test_cache.cc
  worker/toolchains.cc
  worker/worker.cc)
target_link_libraries(blizzard_worker PUBLIC blizzard_grading blizzard_runner PRIVATE absl::random_random)
optimize_lightly(blizzard_worker)

add_executable(blizzard-worker worker/main.cc)
target_compile_definitions(blizzard-worker PRIVATE BLIZZARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(blizzard-worker PRIVATE blizzard_connection blizzard_flags blizzard_log blizzard_worker)
optimize_lightly(blizzard-worker)

add_library(blizzard_local STATIC
  local/case_count.cc
  local/hunt_failure.cc
  local/judge_solution.cc
  local/local.cc
  local/own_worker.cc
  local/program.cc
  local/saved_outputs.cc
  local/solve_file.cc
  local/stress_test.cc
  local/watch_case.cc)
target_link_libraries(blizzard_local PUBLIC blizzard_backend blizzard_connection blizzard_rpc blizzard_worker)
optimize_lightly(blizzard_local)

# It is copied into problem packages and runs on other judges' machines, so it needs no shared
# library beyond libc.
include(${PROJECT_SOURCE_DIR}/cmake/icu_subset.cmake)
add_executable(blizzard-check local/check/checks.cc local/check/main.cc)
target_compile_definitions(blizzard-check PRIVATE BLIZZARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(blizzard-check PRIVATE blizzard_decoder blizzard_text_file blizzard_xml icu_subset)
if(NOT BLIZZARD_SANITIZE)
  target_link_options(blizzard-check PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()
