# A script: writes HEADER, which tells service/runner/spawn.cc where PROGRAM is.
file(SHA256 ${PROGRAM} hash)
file(WRITE ${HEADER} "#define BLIZZARD_SUPERVISOR_PATH \"${PROGRAM}\"\n"
                     "static_assert(sizeof(\"${hash}\") > 1);\n")
