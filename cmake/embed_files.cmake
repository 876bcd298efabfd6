# A script: writes HEADER, which tells service/runner/embedded_file.h where each of FILES is.
# "blizzard_supervisor" gets the macro PATH_OF_blizzard_supervisor, and "tracer.py" PATH_OF_tracer_py.
file(WRITE ${HEADER} "")
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(SHA256 ${path} hash)
  file(APPEND ${HEADER} "#define PATH_OF_${name} \"${path}\"\n"
                        "static_assert(sizeof(\"${hash}\") > 1);\n")
endforeach()
