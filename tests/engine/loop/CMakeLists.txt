vitrine_add_test(engine SOURCES loop_test.cpp project_test.cpp ../../support/keep_drivers_loaded.cpp
                 USES vitrine::engine vitrine::test_support)
if(TARGET vitrine::diagnosis)
  target_sources(engine_test PRIVATE doctor_test.cpp)
  target_link_libraries(engine_test PRIVATE vitrine::diagnosis)
endif()

if(TARGET hop)
  add_dependencies(engine_test hop)
  add_test(NAME engine_example COMMAND hop ${PROJECT_SOURCE_DIR}/tests/engine/platform/samples/version-1.input)
  set_tests_properties(engine_example PROPERTIES ENVIRONMENT VITRINE_CONSOLE=off
                       PASS_REGULAR_EXPRESSION "the ball is at 3\\.75, 1\\.17")
endif()
