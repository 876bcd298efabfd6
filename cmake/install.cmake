# What `cmake --install` puts where, and the Debian package of the same files.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/blizzard)
install(TARGETS blizzard_engine EXPORT blizzard FILE_SET HEADERS)
install(EXPORT blizzard NAMESPACE blizzard:: FILE blizzard-config.cmake DESTINATION ${config_folder})
write_basic_package_version_file(blizzard-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/blizzard-config-version.cmake DESTINATION ${config_folder})

if(NOT BLIZZARD_PROGRAMS)
  return()
endif()

install(TARGETS blizzard blizzard-check blizzard-server blizzard-worker)
# Beside the headers, where protoc looks by default.
install(DIRECTORY proto/blizzard TYPE INCLUDE)
install(FILES service/blizzard-server.service service/worker/blizzard-worker.service
        DESTINATION lib/systemd/system)
install(FILES service/blizzard.sysusers DESTINATION lib/sysusers.d RENAME blizzard.conf)
foreach(program IN ITEMS blizzard blizzard-check blizzard-server blizzard-worker)
  install(FILES client/completion.bash RENAME ${program}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Blizzard Judge project")
set(CPACK_PACKAGE_DESCRIPTION
  "Checks test sets, grades solutions and finds their mistakes, alone or as a gRPC service.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.35)")  # For RETURNING, which no symbol shows.
# What the client starts or loads only when asked to: the sandbox, compilers, and TLS roots.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap (>= 0.8), ca-certificates, g++, python3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, default-jdk-headless, postgresql, sqlite3")
include(CPack)
