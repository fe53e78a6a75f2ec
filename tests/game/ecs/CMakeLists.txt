vitrine_add_test(ecs OPTIMISED
  SOURCES
    identity_other.cpp identity_test.cpp lifetime_test.cpp model_test.cpp query_test.cpp
    reentry_test.cpp relation_test.cpp save_test.cpp schedule_test.cpp world_test.cpp plain_data_test.cpp
  USES vitrine::ecs vitrine::test_support)
# g++ remarks on over-aligned parameters.
target_compile_options(ecs_test PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Wno-psabi>)
if(NOT CMAKE_CROSSCOMPILING)
  # Death tests then start the program afresh, which it cannot do under QEMU.
  set_property(TEST ecs APPEND PROPERTY ENVIRONMENT GTEST_DEATH_TEST_STYLE=threadsafe)
endif()
set_source_files_properties(identity_other.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(ecs_test_plugin MODULE identity_plugin.cpp)
vitrine_configure_target(ecs_test_plugin)
target_link_libraries(ecs_test_plugin PRIVATE vitrine::ecs)
set_target_properties(ecs_test_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)
add_dependencies(ecs_test ecs_test_plugin)
target_compile_definitions(ecs_test PRIVATE VITRINE_TEST_PLUGIN="$<TARGET_FILE:ecs_test_plugin>")

vitrine_add_test(ecs_laws
  SOURCES changes_test.cpp defaults_test.cpp restore_test.cpp loop_law_test.cpp replay_law_test.cpp
          resume_test.cpp schedule_law_test.cpp
  USES vitrine::ecs vitrine::test_support)
vitrine_add_test(ecs_rollback SOURCES rollback_test.cpp USES vitrine::ecs vitrine::test_support)
vitrine_add_test(ecs_redefinition SOURCES redefinition_test.cpp USES vitrine::ecs)
include(namesakes/namesakes.cmake)
vitrine_add_test(ecs_enum SOURCES enum_test.cpp USES vitrine::ecs)
vitrine_add_test(ecs_invariants SOURCES invariants_test.cpp USES vitrine::ecs vitrine::test_support)
vitrine_add_test(ecs_memory SOURCES memory_test.cpp USES vitrine::ecs)

function(expect_compile_error case message)
  string(TOLOWER ecs_refuses_${case} name)
  if(MSVC)
    vitrine_add_skipped_test(${name} "MSVC words its errors differently")
    return()
  endif()
  add_test(NAME ${name} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -D${case}
           -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors.cpp)
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${message}"
                       FAIL_REGULAR_EXPRESSION "error: .*error: ")
endfunction()

expect_compile_error(REPEATED_IN_SPAWN "each component type only once")
expect_compile_error(REPEATED_IN_QUERY "each component type only once")
expect_compile_error(WRITES_A_CONST_TERM "must take the query's terms")
expect_compile_error(SYSTEM_WITH_AUTO "named types, not auto")
