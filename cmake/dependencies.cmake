# Every dependency is a system package; ./dev lists Debian's names for them.

find_package(Threads REQUIRED)
# Current protobuf describes itself, with the parts of Abseil that it needs. Debian 12's does not.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(absl CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
find_path(GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto REQUIRED)

if(NOT BLIZZARD_SERVICE)
  return()
endif()

find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(LibArchive REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(SQLite3 3.35 REQUIRED)  # For RETURNING.
find_package(yaml-cpp CONFIG REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(CMARK_LIBRARY cmark-gfm REQUIRED)
find_library(CMARK_EXTENSIONS_LIBRARY cmark-gfm-extensions REQUIRED)
pkg_check_modules(libre2 REQUIRED IMPORTED_TARGET re2)  # As "re2", it would confuse gRPC's own search.
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull)
