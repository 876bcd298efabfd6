# The target icu_subset: ICU's data with only the tables that service/files/decoder.cc needs.
# blizzard-check links ICU statically, and the whole data would add 31 MB to it.

string(REGEX REPLACE "^([0-9]+).*" "icudt\\1" icu_data ${ICU_VERSION})
# The table for CP949 is stored as an extension of the second.
set(icu_tables windows-949-2000.cnv ibm-1363_P11B-1998.cnv ibm-5348_P100-1997.cnv)
find_program(ICUPKG icupkg PATH_SUFFIXES sbin REQUIRED)
find_program(GENCCODE genccode PATH_SUFFIXES sbin REQUIRED)
foreach(part IN ITEMS i18n uc data)
  find_library(ICU_STATIC_${part} libicu${part}.a REQUIRED)
endforeach()

set(folder ${CMAKE_CURRENT_BINARY_DIR}/icu)
list(JOIN icu_tables "\n" icu_tables)
file(CONFIGURE OUTPUT ${folder}/tables.lst CONTENT "${icu_tables}\n")
add_custom_command(OUTPUT ${folder}/${icu_data}l_dat.c
  COMMAND ${CMAKE_AR} p ${ICU_STATIC_data} > all.o
  COMMAND ${CMAKE_OBJCOPY} -O binary -j .rodata all.o ${icu_data}l.dat
  COMMAND ${ICUPKG} --extract tables.lst ${icu_data}l.dat
  COMMAND ${ICUPKG} --add tables.lst new ${icu_data}l.dat
  COMMAND ${GENCCODE} --quiet ${icu_data}l.dat
  DEPENDS ${ICU_STATIC_data} ${folder}/tables.lst WORKING_DIRECTORY ${folder} VERBATIM)
add_library(icu_subset OBJECT ${folder}/${icu_data}l_dat.c)
target_compile_definitions(icu_subset PRIVATE ${icu_data}l_dat=${icu_data}_dat)  # The name ICU seeks.
set_target_properties(icu_subset PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(icu_subset INTERFACE ${ICU_STATIC_i18n} ${ICU_STATIC_uc})
