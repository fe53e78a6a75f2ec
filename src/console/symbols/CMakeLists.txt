vitrine_add_module(symbols
  SOURCES class_choice.cpp derived_schema.cpp programs.cpp widening.cpp
  USES vitrine::analysis vitrine::recording)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(dwarf)
  target_link_libraries(vitrine_symbols PRIVATE vitrine::dwarf)
else()
  target_sources(vitrine_symbols PRIVATE no_symbols.cpp)
endif()
