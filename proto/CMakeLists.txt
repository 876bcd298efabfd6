# Builds `target` from the schemas named after it, which lie below `root`. `kind`
# is "pb" for the messages, or "grpc.pb" for the client stubs.
function(add_proto_library target kind root)
  set(out ${CMAKE_CURRENT_BINARY_DIR})
  if(kind STREQUAL "pb")
    set(generator --cpp_out=${out})
  else()
    set(generator --grpc_out=${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  endif()
  list(TRANSFORM ARGN APPEND .proto OUTPUT_VARIABLE schemas)
  list(TRANSFORM schemas PREPEND ${root}/)
  list(TRANSFORM ARGN APPEND .${kind}.cc OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN APPEND .${kind}.h OUTPUT_VARIABLE headers)
  add_custom_command(OUTPUT ${sources} ${headers}
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto -I ${root} ${generator} ${schemas}
    DEPENDS ${schemas} VERBATIM)
  add_library(${target} STATIC ${sources})
  add_custom_target(${target}_headers DEPENDS ${headers})
  add_dependencies(${target} ${target}_headers)
  target_include_directories(${target} SYSTEM PUBLIC ${out})
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  target_compile_options(${target} PRIVATE -w)
endfunction()

set(services blizzard/v1/batch_service blizzard/v1/judge_service)

add_proto_library(blizzard_proto pb ${CMAKE_CURRENT_SOURCE_DIR}
  blizzard/v1/file_service
  blizzard/v1/case blizzard/v1/diagnosis blizzard/v1/puzzle blizzard/v1/settings ${services})
# No message of these is on a path where speed counts.
add_proto_library(blizzard_grading_proto pb ${CMAKE_CURRENT_SOURCE_DIR}
  blizzard/v1/feedback blizzard/v1/grading_service blizzard/v1/history blizzard/v1/worker_service)
target_link_libraries(blizzard_grading_proto PUBLIC blizzard_proto)
optimize_lightly(blizzard_grading_proto)

add_proto_library(blizzard_stubs grpc.pb ${CMAKE_CURRENT_SOURCE_DIR} ${services})
target_link_libraries(blizzard_stubs PUBLIC blizzard_proto gRPC::grpc++)
optimize_lightly(blizzard_stubs)

add_proto_library(blizzard_grpc_proto pb ${GRPC_PROTO_DIR}
  grpc/health/v1/health grpc/reflection/v1/reflection grpc/reflection/v1alpha/reflection)
optimize_lightly(blizzard_grpc_proto)

# The messages, with the hand-written code that both sides of the schema share.
add_library(blizzard_schema STATIC
  batch_id.cc case_difference.cc conversions.cc hand_in.cc packed_text.cc revision_difference.cc)
target_link_libraries(blizzard_schema
  PUBLIC blizzard_engine blizzard_grading_proto absl::statusor absl::strings absl::time
  PRIVATE absl::random_random)

add_library(blizzard_flags STATIC support/flags.cc)
target_compile_definitions(blizzard_flags PRIVATE BLIZZARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(blizzard_flags PUBLIC absl::statusor absl::time PRIVATE blizzard_engine CLI11::CLI11)
optimize_lightly(blizzard_flags)
