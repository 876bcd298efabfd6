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

set(fast_services blizzard/v1/batch_service blizzard/v1/judge_service)
set(other_services blizzard/v1/file_service blizzard/v1/grading_service blizzard/v1/worker_service)

add_proto_library(blizzard_proto pb ${CMAKE_CURRENT_SOURCE_DIR}
  blizzard/v1/case blizzard/v1/diagnosis blizzard/v1/file blizzard/v1/puzzle blizzard/v1/report
  blizzard/v1/settings ${fast_services})
# No message of these is on a path where speed counts.
add_proto_library(blizzard_grading_proto pb ${CMAKE_CURRENT_SOURCE_DIR}
  blizzard/v1/course blizzard/v1/feedback blizzard/v1/history ${other_services})
target_link_libraries(blizzard_grading_proto PUBLIC blizzard_proto)
optimize_lightly(blizzard_grading_proto)

add_proto_library(blizzard_stubs grpc.pb ${CMAKE_CURRENT_SOURCE_DIR} ${fast_services} ${other_services})
target_link_libraries(blizzard_stubs PUBLIC blizzard_grading_proto gRPC::grpc++)
# The programs use only the stubs' blocking calls, so the linker can drop most of this.
target_compile_options(blizzard_stubs PRIVATE -O0 -ffunction-sections)
target_link_options(blizzard_stubs INTERFACE LINKER:--gc-sections)

add_proto_library(blizzard_grpc_proto pb ${GRPC_PROTO_DIR}
  grpc/health/v1/health grpc/reflection/v1/reflection grpc/reflection/v1alpha/reflection)
optimize_lightly(blizzard_grpc_proto)
add_proto_library(blizzard_health_stub grpc.pb ${GRPC_PROTO_DIR} grpc/health/v1/health)
target_link_libraries(blizzard_health_stub PUBLIC blizzard_grpc_proto gRPC::grpc++)
target_compile_options(blizzard_health_stub PRIVATE -O0)

# The messages, with the hand-written code that both sides of the schema share.
add_library(blizzard_schema STATIC
  batch_id.cc
  sha256.cc
  differences.cc
  conversions.cc
  files/file_name.cc
  files/file_role.cc
  files/output_file.cc
  files/packing.cc
  hand_in.cc
  print/columns.cc
  print/json.cc
  print/summary.cc
  print/text.cc
  print/words.cc
  times.cc)
target_link_libraries(blizzard_schema
  PUBLIC blizzard_engine blizzard_grading_proto absl::statusor absl::str_format absl::strings absl::time
         nlohmann_json::nlohmann_json
  PRIVATE absl::random_random PkgConfig::utf8proc OpenSSL::Crypto)

# What every program that speaks gRPC needs, and the calling side of it.
add_library(blizzard_network STATIC
  rpc/address.cc
  rpc/credentials.cc
  rpc/process_setup.cc)
target_link_libraries(blizzard_network PUBLIC blizzard_engine protobuf::libprotobuf gRPC::grpc++
                      PRIVATE OpenSSL::Crypto)
if(Protobuf_VERSION VERSION_GREATER_EQUAL 4)
  target_compile_definitions(blizzard_network PRIVATE BLIZZARD_PROTOBUF_USES_ABSL_LOG)
  target_link_libraries(blizzard_network PRIVATE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()
if(gRPC_VERSION VERSION_GREATER_EQUAL 1.65)
  target_compile_definitions(blizzard_network PRIVATE BLIZZARD_GRPC_USES_ABSL_LOG)
endif()
optimize_lightly(blizzard_network)

add_library(blizzard_connection STATIC
  rpc/batch_calls.cc
  rpc/channel.cc
  rpc/connection.cc
  rpc/retry.cc)
target_link_libraries(blizzard_connection PUBLIC blizzard_network blizzard_schema blizzard_stubs
                      PRIVATE absl::random_random OpenSSL::SSL)
optimize_lightly(blizzard_connection)

add_library(blizzard_flags STATIC support/flags.cc)
target_compile_definitions(blizzard_flags PRIVATE BLIZZARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(blizzard_flags PUBLIC absl::statusor absl::time PRIVATE blizzard_engine CLI11::CLI11)
optimize_lightly(blizzard_flags)
