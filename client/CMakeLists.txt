add_library(blizzard_client STATIC
  files/save.cc
  files/send.cc
  files/snapshot.cc
  files/snapshot_writer.cc
  rpc/connect.cc
  rpc/grading_calls.cc
  rpc/reports.cc
  terminal/assignment_table.cc
  terminal/batch_table.cc
  terminal/console.cc
  terminal/report_output.cc)
target_link_libraries(blizzard_client PUBLIC blizzard_connection PRIVATE absl::flat_hash_set ZLIB::ZLIB)

add_library(blizzard_commands OBJECT
  commands/assignment_flags.cc
  commands/assignments.cc
  commands/audit.cc
  commands/server_command.cc
  commands/batches.cc
  commands/command_line.cc
  commands/decisions.cc
  commands/diff.cc
  commands/download.cc
  commands/explain.cc
  commands/generate.cc
  commands/grade.cc
  commands/gradebook_flags.cc
  commands/handin.cc
  commands/health.cc
  commands/hunt.cc
  commands/judge.cc
  commands/links.cc
  commands/results.cc
  commands/roster.cc
  commands/shared_flags.cc
  commands/solution_flags.cc
  commands/solve.cc
  commands/submit.cc
  commands/test_run.cc
  main.cc)
target_link_libraries(blizzard_commands PUBLIC blizzard_client blizzard_flags blizzard_health_stub)
optimize_lightly(blizzard_commands)

# The client alone, for pipelines. It only calls a server.
add_executable(blizzard-client no_host.cc)
target_link_libraries(blizzard-client PRIVATE blizzard_commands)

if(BLIZZARD_SERVICE)
  add_executable(blizzard host.cc)
  target_link_libraries(blizzard PRIVATE blizzard_commands blizzard_local)
endif()
