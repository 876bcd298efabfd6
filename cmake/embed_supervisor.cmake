# A script: writes HEADER, which tells client/run/supervisor_image.cc where PROGRAM is.
file(SHA256 ${PROGRAM} hash)
file(WRITE ${HEADER} "#define BLIZZARD_SUPERVISOR_PATH \"${PROGRAM}\"\n"
                     "static_assert(sizeof(\"${hash}\") > 1);\n")
