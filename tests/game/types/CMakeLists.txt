vitrine_add_test(types SOURCES classes_test.cpp containers_test.cpp pointers_test.cpp
                 USES vitrine::ecs vitrine::value vitrine::test_support)
vitrine_add_test(types_nested SOURCES nested_test.cpp USES vitrine::ecs)
target_include_directories(types_nested_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)

find_package(glm QUIET)
if(glm_FOUND AND NOT CMAKE_CROSSCOMPILING)
  vitrine_add_test(types_glm SOURCES glm_test.cpp USES vitrine::ecs vitrine::value glm::glm)
else()
  vitrine_add_skipped_test(types_glm "GLM is not installed")
endif()
