# The three kinds of target in this project: a module, a program and a test.

function(vitrine_add_folders)
  foreach(folder IN LISTS ARGN)
    add_subdirectory(${folder})
  endforeach()
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/platform.cmake)

function(vitrine_configure_target target)
  vitrine_suit_platform(${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${VITRINE_WERROR}>:/WX>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
  else()
    # Options are designated initialisers that name only what they change.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                           -Wno-missing-field-initializers $<$<BOOL:${VITRINE_WERROR}>:-Werror>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # When optimising, it sees an overlap in every `"a" + std::string(b)`.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

# vitrine_add_module(ecs SOURCES a.cpp USES vitrine::reflect) makes vitrine::ecs.
function(vitrine_add_module name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
  add_library(vitrine_${name} STATIC ${arg_SOURCES})
  add_library(vitrine::${name} ALIAS vitrine_${name})
  vitrine_configure_target(vitrine_${name})
  target_include_directories(vitrine_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_link_libraries(vitrine_${name} PUBLIC ${arg_USES})
  set_target_properties(vitrine_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  if(NOT MSVC)
    # Type keys and assertions name their source files, and what is installed names no build folder.
    target_compile_options(vitrine_${name} PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
                                                   -fmacro-prefix-map=${PROJECT_BINARY_DIR}/=)
  endif()
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Position-independent code would otherwise not inline calls within one file.
    target_compile_options(vitrine_${name} PRIVATE -fno-semantic-interposition)
  endif()
endfunction()

function(vitrine_add_program name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  vitrine_configure_target(${name})
  target_link_libraries(${name} PRIVATE ${arg_USES})
endfunction()

# The modules under test stay optimised; doing so to a test's own code triples its build time.
function(vitrine_build_quickly target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O0>)
  endif()
endfunction()

# vitrine_add_test(ecs SOURCES ... USES ...) makes the program ecs_test and the CTest test "ecs".
# OPTIMISED is for a test of code that is inlined into it.
function(vitrine_add_test name)
  cmake_parse_arguments(arg "OWN_MAIN;OPTIMISED" "" "SOURCES;USES" ${ARGN})
  vitrine_add_program(${name}_test SOURCES ${arg_SOURCES} USES ${arg_USES} GTest::gmock
                      $<IF:$<BOOL:${arg_OWN_MAIN}>,GTest::gtest,GTest::gtest_main>)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  if(NOT arg_OPTIMISED)
    vitrine_build_quickly(${name}_test)
  endif()
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "VITRINE_CONSOLE=off;QT_QPA_PLATFORM=offscreen;VITRINE_SOURCE_DIR=${PROJECT_SOURCE_DIR}")
endfunction()
