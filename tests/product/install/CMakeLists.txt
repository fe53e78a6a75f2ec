# Each way in which Vitrine reaches a user (docs/installing.md), tried from outside the checkout.
vitrine_add_program(install_test
  SOURCES user.cpp completion_test.cpp prefix_test.cpp product_test.cpp source_test.cpp
  USES vitrine::test_support GTest::gmock GTest::gtest_main)
vitrine_build_quickly(install_test)
add_dependencies(install_test vitrine_installed)

string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
string(REGEX MATCHALL "-f(no-)?sanitize[^ ]*|-stdlib=[^ ]*" flags
       "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}")
set(in_conda $<BOOL:$ENV{VITRINE_IN_CONDA}>)
target_compile_definitions(install_test PRIVATE
  CHECKOUT="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}" VERSION="${PROJECT_VERSION}"
  CMAKE_PROGRAM="${CMAKE_COMMAND}" CPACK_PROGRAM="${CMAKE_CPACK_COMMAND}"
  VITRINE_PROGRAM="$<TARGET_FILE:vitrine>" GENERATOR="${CMAKE_GENERATOR}"
  COMPILER="${CMAKE_CXX_COMPILER}" COMPILER_IS_CLANG=$<CXX_COMPILER_ID:Clang>
  "BUILD_FLAGS=\"$<JOIN:${flags}, >\"" "GAME_SIDE=\"$<JOIN:${vitrine_libraries}, >\""
  LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}" C_LIBRARY_LINK="$<TARGET_LINKER_FILE_NAME:vitrine_c>"
  IN_CONDA=${in_conda} PATHS_ARE_PRIVATE=$<AND:$<CONFIG:Release,MinSizeRel>,$<NOT:${in_conda}>>)

# A test skips, and says which tool it needs, where that is missing.
function(vitrine_add_install_test name filter)
  add_test(NAME install_${name} COMMAND install_test --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(install_${name} PROPERTIES TIMEOUT 1800 LABELS "${ARGN}"
                       SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests.\n.  SKIPPED")
endfunction()

vitrine_add_install_test(prefix Prefix.*)
vitrine_add_install_test(subdirectory FromSource.AsASubdirectory)
vitrine_add_install_test(man_page ManPage.*)
foreach(shell IN ITEMS bash zsh fish)
  vitrine_add_install_test(${shell} Shell/*/${shell})
endforeach()
vitrine_add_install_test(fetch_content FromSource.ThroughFetchContent slow)
vitrine_add_install_test(other_compiler OtherCompiler.* slow)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  vitrine_add_install_test(desktop Desktop.* slow)
  if(TARGET vitrine-host)
    vitrine_add_install_test(engine Product.Installed slow)
    vitrine_add_install_test(archive Product.Archive slow)
    vitrine_add_install_test(deb Product.Deb slow)
  endif()
endif()
