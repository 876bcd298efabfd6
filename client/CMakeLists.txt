# blizzard-check shares this, so it may use only what that program can link statically.
add_library(blizzard_text_file OBJECT ../service/files/text_file.cc)
target_link_libraries(blizzard_text_file PUBLIC blizzard_engine)

add_library(blizzard_input STATIC
  ../service/files/archive.cc
  ../service/files/archive_reader.cc
  ../service/input/case_file.cc
  ../service/input/case_stream.cc
  ../service/input/file_role.cc
  ../service/input/finder.cc
  ../service/input/json_tests.cc
  ../service/input/pairing.cc
  ../service/local/saved_outputs.cc
  ../service/input/search.cc
  ../service/input/source_reader.cc
  ../service/files/tree.cc)
target_link_libraries(blizzard_input
  PUBLIC blizzard_runner
  PRIVATE blizzard_text_file absl::flat_hash_map absl::flat_hash_set LibArchive::LibArchive
          nlohmann_json::nlohmann_json ZLIB::ZLIB)

# A course's files: settings, downloads and rosters. Each is read once, so speed does not count.
add_library(blizzard_course STATIC
  ../service/files/csv_table.cc
  ../service/course/download.cc
  ../service/input/kattis.cc
  ../service/course/roster.cc
  ../service/input/settings.cc
  ../service/course/site_names.cc
  ../service/course/site_uploads.cc
  ../service/files/yaml_file.cc
  ../service/files/yaml_size.cc)
target_link_libraries(blizzard_course PUBLIC blizzard_input PRIVATE blizzard_marks yaml-cpp ${CSV_LIBRARY})
optimize_lightly(blizzard_course)

add_library(blizzard_client STATIC
  rpc/connect.cc
  rpc/grading_client.cc
  rpc/judge_client.cc
  rpc/transfer.cc
  terminal/assignment_table.cc
  terminal/audit_table.cc
  terminal/batch_table.cc
  terminal/case_table.cc
  terminal/columns.cc
  terminal/console.cc
  terminal/gradebook_table.cc
  terminal/hunt_text.cc
  terminal/output_file.cc
  terminal/replay_text.cc
  terminal/report.cc)
target_link_libraries(blizzard_client
  PUBLIC blizzard_connection blizzard_report blizzard_stubs blizzard_worker
  PRIVATE blizzard_backend PkgConfig::utf8proc)

add_executable(blizzard
  commands/assignment_flags.cc
  commands/assignments.cc
  commands/audit.cc
  commands/batch_command.cc
  commands/batches.cc
  commands/bounds_flags.cc
  commands/case_saver.cc
  commands/class_list.cc
  commands/command_line.cc
  commands/decisions.cc
  commands/explain.cc
  commands/generate.cc
  commands/grade.cc
  commands/gradebook_output.cc
  commands/gradescope.cc
  commands/handin.cc
  commands/health.cc
  commands/hunt.cc
  commands/judge.cc
  commands/links.cc
  commands/own_worker.cc
  commands/package_writer.cc
  commands/results.cc
  commands/shared_flags.cc
  commands/solution_flags.cc
  commands/solve.cc
  commands/stored_batch.cc
  commands/submit.cc
  main.cc)
target_compile_definitions(blizzard PRIVATE BLIZZARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(blizzard PRIVATE blizzard_client blizzard_course blizzard_flags blizzard_grpc_proto)
optimize_lightly(blizzard)

# It is copied into problem packages and runs on other judges' machines, so it needs no shared
# library beyond libc.
include(${PROJECT_SOURCE_DIR}/cmake/icu_subset.cmake)
add_executable(blizzard-check ../service/local/check/checks.cc ../service/local/check/main.cc ../service/local/check/protocols.cc)
target_compile_definitions(blizzard-check PRIVATE BLIZZARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(blizzard-check PRIVATE blizzard_decoder blizzard_text_file blizzard_xml icu_subset)
if(NOT BLIZZARD_SANITIZE)
  target_link_options(blizzard-check PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()
