# Writes page_text.h, which holds the files of service/web/page as three strings.

# Sets `variable` to the text of the files named after it.
function(read_page_files variable)
  set(all "")
  foreach(name IN LISTS ARGN)
    file(READ web/page/${name} text)
    string(APPEND all "\n${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS web/page/${name})
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

read_page_files(page_html page.html)
string(STRIP "${page_html}" page_html)
read_page_files(page_style style.css class.css replay.css)

# A saved page cannot load modules, so they become one. Each comes after those that it imports, and
# no two may have the same name at their top level.
read_page_files(page_script
  dom.js words.js theme.js address.js saved.js api.js view.js parts.js trace.js board.js board_panel.js
  replay_words.js replay.js feedback.js hand_in.js student.js case_list.js batch.js case.js home.js
  class_grid.js class.js submission.js main.js)
string(REGEX REPLACE "\nimport [^;]*;" "" page_script "${page_script}")
string(REPLACE "\nexport " "\n" page_script "${page_script}")

configure_file(web/page_text.h.in page_text.h @ONLY)
