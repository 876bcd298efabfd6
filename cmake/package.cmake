# The Debian package, and the one program that only the relocatable archive has.
# service/deploy/make-archives puts the archive together.

# The same code as blizzard-check, with glibc linked in. A problem package that the archive's client
# writes then works on a judge with any glibc.
if(NOT BLIZZARD_SANITIZE)
  add_executable(blizzard-check-static EXCLUDE_FROM_ALL $<TARGET_OBJECTS:blizzard-check>)
  get_target_property(check_libraries blizzard-check LINK_LIBRARIES)
  target_link_libraries(blizzard-check-static PRIVATE ${check_libraries})
  target_link_options(blizzard-check-static PRIVATE -static LINKER:--gc-sections)
  # ICU refers to dlopen for plug-ins that it never loads here, and the linker would warn of it.
  target_link_options(blizzard-check-static PRIVATE
                      LINKER:--wrap=dlopen LINKER:--defsym=__wrap_dlopen=abort)
  set_target_properties(blizzard-check-static PROPERTIES LINKER_LANGUAGE CXX)
  if(TARGET all_tests)
    add_dependencies(all_tests blizzard-check-static)
  endif()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Blizzard Judge project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "judge for Baekjoon problem 21611, Wizard Shark and Blizzard")
set(CPACK_PACKAGE_DESCRIPTION
"Blizzard Judge checks test sets, grades solutions and finds their mistakes,
alone or as a gRPC service.

This package has the client, the server, the worker that runs submissions,
a checker for other judges, and the engine as a C++ library.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/compress_manual_pages.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${deploy}/debian/postinst ${deploy}/debian/prerm ${deploy}/debian/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
  "bubblewrap (>= 0.8)"     # The worker does not start without its sandbox.
  "libsqlite3-0 (>= 3.35)"  # For RETURNING, which no symbol shows.
  "tzdata"                  # A client names its time zone to the server.
  "procps"                  # The server's unit reloads with its kill.
  # For the units' accounts. systemd provides the second; a container gets the small first one.
  "systemd-standalone-sysusers | systemd-sysusers")
# What the programs start or load only when asked to: compilers, and TLS roots.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, g++, python3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "bash-completion, default-jdk-headless, nodejs, openssl, postgresql, sqlite3")
include(CPack)
