# Other compilers show Vitrine the members of a class by themselves.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  return()
endif()

find_package(nlohmann_json REQUIRED)

vitrine_add_test(symbols SOURCES fields_test.cpp finding_test.cpp commands_test.cpp advice_test.cpp
                 USES vitrine::symbols vitrine::diagnosis vitrine::test_support
                      nlohmann_json::nlohmann_json)
add_dependencies(symbols_test vitrine)
target_compile_definitions(symbols_test PRIVATE VITRINE_PROGRAM="$<TARGET_FILE:vitrine>"
  SHOP_GAME="$<TARGET_FILE:shop_game>" LIBRARY_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
  OBJCOPY="${CMAKE_OBJCOPY}")

function(vitrine_build_with_symbols target)
  target_compile_options(${target} PRIVATE -O0 -g ${ARGN})
  target_link_options(${target} PRIVATE -Wl,--build-id)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  add_dependencies(symbols_test ${target})
endfunction()

# It takes Vitrine from the program that loads it.
function(vitrine_add_symbols_library name source)
  add_library(${name} MODULE ${source})
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>")
  vitrine_build_with_symbols(${name} ${ARGN})
endfunction()

# The same classes, with debug information in several forms. These are read, and never loaded.
vitrine_add_symbols_library(classes_plain classes.cpp)
vitrine_add_symbols_library(classes_optimised classes.cpp -O2 -gz)
vitrine_add_symbols_library(classes_dwarf4 classes.cpp -gdwarf-4 -fdebug-types-section)
vitrine_add_symbols_library(classes_split classes.cpp -gsplit-dwarf)
vitrine_add_symbols_library(classes_lines classes.cpp -g1)

vitrine_add_symbols_library(shop_library shop_library.cpp)
vitrine_add_program(shop_game SOURCES shop_game.cpp shop_annex.cpp
                    USES vitrine::vitrine ${CMAKE_DL_LIBS})
vitrine_build_with_symbols(shop_game)
set_target_properties(shop_game PROPERTIES ENABLE_EXPORTS ON)
