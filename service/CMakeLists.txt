# Only blizzard_rpc and what links it use gRPC, so ThreadSanitizer can run all the others.

# blizzard-check shares these two. It links ICU statically, and the others get it from blizzard_base.
add_library(blizzard_decoder OBJECT base/decoder.cc)
target_include_directories(blizzard_decoder SYSTEM PRIVATE ${ICU_INCLUDE_DIRS})
add_library(blizzard_xml STATIC report/xml.cc)
target_link_libraries(blizzard_xml PUBLIC blizzard_engine)

add_library(blizzard_base STATIC base/digest.cc base/file_name.cc)
target_link_libraries(blizzard_base PUBLIC blizzard_engine absl::strings
                      PRIVATE blizzard_decoder ICU::i18n ICU::uc OpenSSL::Crypto PkgConfig::utf8proc)

add_library(blizzard_judge STATIC
  judge/cores.cc
  judge/judge_case.cc
  judge/judge_service.cc
  judge/thread_pool.cc
  judge/wording.cc)
target_link_libraries(blizzard_judge PUBLIC blizzard_schema absl::str_format Threads::Threads)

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
add_custom_command(OUTPUT supervisor_path.h
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:blizzard_supervisor> -DHEADER=supervisor_path.h
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_supervisor.cmake
  DEPENDS blizzard_supervisor VERBATIM)
add_custom_target(blizzard_supervisor_path DEPENDS supervisor_path.h)

# Working out a program from its files needs no compiler, so the server may link it.
add_library(blizzard_program STATIC
  program/code_scan.cc
  program/language.cc
  program/run_options.cc
  program/sources.cc)
target_link_libraries(blizzard_program PUBLIC blizzard_base blizzard_judge)

add_library(blizzard_runner STATIC
  runner/attempt.cc
  runner/cgroup.cc
  runner/command_solution.cc
  runner/interrupt.cc
  runner/own_code.cc
  runner/precompiled_header.cc
  runner/process.cc
  runner/sandbox.cc
  runner/scratch_folder.cc
  runner/source_solution.cc
  runner/spawn.cc
  runner/syscall_filter.cc
  runner/tool.cc
  runner/toolchain.cc)
add_dependencies(blizzard_runner blizzard_supervisor_path)
target_include_directories(blizzard_runner SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(blizzard_runner PUBLIC blizzard_program PRIVATE PkgConfig::seccomp)

add_library(blizzard_marks STATIC marks/decisions.cc marks/points.cc marks/standing.cc)
target_link_libraries(blizzard_marks PUBLIC blizzard_judge)

add_library(blizzard_grading STATIC
  grading/advice.cc
  grading/audit.cc
  grading/diagnosis.cc
  grading/early_stop.cc
  grading/feedback.cc
  grading/gradebook.cc
  grading/groups.cc
  grading/hunter.cc
  grading/jury.cc
  grading/run_slots.cc
  grading/scheduler.cc
  grading/second_look.cc
  grading/setup.cc
  grading/shown_cases.cc
  grading/summary.cc
  grading/test_set.cc
  grading/trace.cc
  grading/whole_gradebook.cc)
target_link_libraries(blizzard_grading
  PUBLIC blizzard_base blizzard_lab blizzard_marks absl::node_hash_map PRIVATE absl::flat_hash_map)

include(${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake)

add_library(blizzard_report STATIC
  report/csv.cc
  report/feedback_text.cc
  report/findings.cc
  report/gradescope.cc
  report/json.cc
  report/junit.cc
  web/page.cc
  web/saved_pages.cc)
target_include_directories(blizzard_report SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(blizzard_report
  PUBLIC blizzard_grading nlohmann_json::nlohmann_json
  PRIVATE blizzard_xml OpenSSL::Crypto PkgConfig::utf8proc ZLIB::ZLIB)

add_library(blizzard_log STATIC log.cc)
target_link_libraries(blizzard_log PUBLIC blizzard_engine absl::strings PRIVATE spdlog::spdlog)

add_library(blizzard_store STATIC
  store/assignment_row.cc
  store/assignments.cc
  store/batch_index.cc
  store/batch_row.cc
  store/case_row.cc
  store/chunk_row.cc
  store/disk_use.cc
  store/events.cc
  store/facts.cc
  store/free_space.cc
  store/gradebook.cc
  store/job_queue.cc
  store/job_results.cc
  store/job_row.cc
  store/links.cc
  store/migrations.cc
  store/older_assignments.cc
  store/packing.cc
  store/queue.cc
  store/removal.cc
  store/results.cc
  store/runs.cc
  store/sqlite.cc
  store/sqlite_file.cc
  store/sqlite_handle.cc
  store/store.cc
  store/submissions.cc
  store/submit.cc
  store/test_row.cc
  store/transaction.cc)
target_link_libraries(blizzard_store PUBLIC blizzard_marks Threads::Threads
                      PRIVATE absl::random_random blizzard_base blizzard_log SQLite::SQLite3 ZLIB::ZLIB)

# Apart, because libpq loads a dozen libraries that would slow the client's start.
add_library(blizzard_postgres STATIC store/postgres.cc store/postgres_handle.cc)
target_link_libraries(blizzard_postgres PUBLIC blizzard_store PRIVATE PostgreSQL::PostgreSQL)

add_library(blizzard_batch STATIC
  batch/batch_service.cc
  batch/page_token.cc
  batch/request_checks.cc
  batch/workers.cc)
target_link_libraries(blizzard_batch PUBLIC blizzard_base blizzard_judge blizzard_log blizzard_store)

add_library(blizzard_backend STATIC
  backend.cc
  export.cc
  grading/explaining.cc
  grading/grader.cc
  grading/grading_checks.cc
  grading/grading_service.cc
  grading/held_job.cc
  grading/links.cc
  grading/marks_service.cc
  grading/revision.cc
  grading/worker_service.cc)
target_link_libraries(blizzard_backend PUBLIC blizzard_batch blizzard_program blizzard_report)
optimize_lightly(blizzard_backend)

add_library(blizzard_rpc STATIC
  rpc/address.cc
  rpc/call_limits.cc
  rpc/credentials.cc
  rpc/grpc_service.cc
  rpc/host.cc
  rpc/json_bridge.cc
  rpc/library_logs.cc
  rpc/process_setup.cc
  rpc/request_parser.cc
  rpc/student_calls.cc)
target_link_libraries(blizzard_rpc PUBLIC blizzard_engine protobuf::libprotobuf gRPC::grpc++
                      PRIVATE OpenSSL::Crypto)
if(Protobuf_VERSION VERSION_GREATER_EQUAL 4)
  target_compile_definitions(blizzard_rpc PRIVATE BLIZZARD_PROTOBUF_USES_ABSL_LOG)
  target_link_libraries(blizzard_rpc PRIVATE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()
if(gRPC_VERSION VERSION_GREATER_EQUAL 1.65)
  target_compile_definitions(blizzard_rpc PRIVATE BLIZZARD_GRPC_USES_ABSL_LOG)
endif()

add_library(blizzard_server STATIC
  metrics.cc
  reflection.cc
  server.cc
  tokens.cc
  web/http_port.cc
  web/http_routes.cc)
target_link_libraries(blizzard_server PUBLIC blizzard_backend blizzard_rpc PkgConfig::prometheus
                      PRIVATE blizzard_grpc_proto blizzard_postgres OpenSSL::Crypto PkgConfig::microhttpd)

add_executable(blizzard-server flags.cc main.cc)
target_compile_definitions(blizzard-server PRIVATE BLIZZARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(blizzard-server PRIVATE blizzard_server CLI11::CLI11)
optimize_lightly(blizzard-server)

# The calling side of gRPC, and the worker. The client links both.
add_library(blizzard_connection STATIC
  connection/channel.cc
  connection/connection.cc
  connection/retry.cc
  connection/unreachable.cc)
target_link_libraries(blizzard_connection PUBLIC blizzard_base blizzard_rpc blizzard_schema
                      PRIVATE absl::random_random OpenSSL::SSL)
optimize_lightly(blizzard_connection)

add_library(blizzard_worker STATIC worker/toolchains.cc worker/worker.cc)
target_link_libraries(blizzard_worker PUBLIC blizzard_grading blizzard_runner PRIVATE absl::random_random)
optimize_lightly(blizzard_worker)

add_executable(blizzard-worker worker/main.cc)
target_compile_definitions(blizzard-worker PRIVATE BLIZZARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(blizzard-worker PRIVATE blizzard_connection blizzard_log blizzard_worker CLI11::CLI11)
optimize_lightly(blizzard-worker)
