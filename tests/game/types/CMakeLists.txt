vitrine_add_test(types SOURCES classes_test.cpp containers_test.cpp members_test.cpp
                 pointers_test.cpp spelling_test.cpp variants_test.cpp
                 USES vitrine::ecs vitrine::value vitrine::test_support)
vitrine_add_test(types_nested SOURCES nested_test.cpp USES vitrine::ecs)
target_include_directories(types_nested_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)

find_package(glm QUIET)
if(glm_FOUND AND NOT CMAKE_CROSSCOMPILING)
  vitrine_add_test(types_glm SOURCES glm_test.cpp USES vitrine::ecs vitrine::value glm::glm)
else()
  vitrine_add_skipped_test(types_glm "GLM is not installed")
endif()

# Other compilers' code can be linked with this build only if it has no special flags.
vitrine_add_program(saving_game SOURCES saving_game.cpp USES vitrine::ecs)
vitrine_build_quickly(saving_game)
set(libraries)
foreach(library vitrine_ecs vitrine_snapshot vitrine_value vitrine_reflect vitrine_base
                GTest::gmock GTest::gtest_main GTest::gtest)
  list(APPEND libraries $<TARGET_FILE:${library}>)
endforeach()
get_target_property(definitions vitrine_snapshot COMPILE_DEFINITIONS)
if(VITRINE_HAS_ZSTD IN_LIST definitions)
  list(APPEND libraries -lzstd)
endif()
string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" type_flags)
get_target_property(googletest_headers GTest::gtest INTERFACE_INCLUDE_DIRECTORIES)
list(GET googletest_headers 0 googletest_headers)
foreach(kind clang reflection)
  if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING OR
     "${CMAKE_CXX_FLAGS} ${${type_flags}}" MATCHES "sanitize|stdlib|coverage|no-exceptions")
    vitrine_add_skipped_test(types_with_${kind} "another compiler cannot link with this build")
    continue()
  endif()
  add_test(NAME types_with_${kind} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/other_compiler.sh ${kind}
           $<TARGET_FILE:saving_game> ${CMAKE_CXX_COMPILER} ${libraries})
  set_tests_properties(types_with_${kind} PROPERTIES LABELS slow SKIP_RETURN_CODE 77 TIMEOUT 1200
    ENVIRONMENT "VITRINE_CONSOLE=off;GOOGLETEST_HEADERS=${googletest_headers}")
endforeach()
