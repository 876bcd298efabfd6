# What `cmake --install` puts where. package.cmake makes a Debian package of the same files.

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

if(NOT BLIZZARD_SERVICE)
  install(TARGETS blizzard-client)
  return()
endif()

install(TARGETS blizzard blizzard-check blizzard-server blizzard-worker)
# Beside the headers, where protoc looks by default.
install(DIRECTORY proto/blizzard TYPE INCLUDE)
set(deploy ${PROJECT_SOURCE_DIR}/service/deploy)
install(FILES ${deploy}/blizzard-server.service ${deploy}/blizzard-worker.service
        DESTINATION lib/systemd/system)
install(FILES ${deploy}/blizzard.sysusers DESTINATION lib/sysusers.d RENAME blizzard.conf)
foreach(program IN ITEMS blizzard blizzard-check blizzard-server blizzard-worker)
  install(FILES client/completion.bash RENAME ${program}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${deploy}/blizzard.1 RENAME ${program}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

include(${CMAKE_CURRENT_LIST_DIR}/package.cmake)
