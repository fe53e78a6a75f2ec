find_path(ELFUTILS_INCLUDE_DIR elfutils/libdwelf.h REQUIRED)
find_library(LIBDW_LIBRARY dw REQUIRED)
find_library(LIBELF_LIBRARY elf REQUIRED)
add_library(elfutils::dw INTERFACE IMPORTED GLOBAL)
target_include_directories(elfutils::dw INTERFACE ${ELFUTILS_INCLUDE_DIR})
target_link_libraries(elfutils::dw INTERFACE ${LIBDW_LIBRARY} ${LIBELF_LIBRARY})

vitrine_add_module(dwarf
  SOURCES dwarf_symbols.cpp elf_file.cpp layout_reader.cpp type_names.cpp
  USES vitrine::snapshot vitrine::text)
target_link_libraries(vitrine_dwarf PRIVATE elfutils::dw)
