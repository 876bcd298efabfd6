# Writes page_text.h, which holds the files of service/web/page as three strings. A saved page
# cannot load anything, so esbuild makes one script and one style sheet of them.

find_program(ESBUILD esbuild REQUIRED)
file(GLOB page_files CONFIGURE_DEPENDS web/page/*.js web/page/*.css web/page/*.html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})

execute_process(
  COMMAND ${ESBUILD} main.js --bundle --format=esm --charset=utf8 --log-level=warning
          --outdir=${CMAKE_CURRENT_BINARY_DIR}/page
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/web/page COMMAND_ERROR_IS_FATAL ANY)
file(READ web/page/page.html page_html)
file(READ ${CMAKE_CURRENT_BINARY_DIR}/page/main.css page_style)
file(READ ${CMAKE_CURRENT_BINARY_DIR}/page/main.js page_script)
configure_file(web/page_text.h.in page_text.h @ONLY)
