vitrine_add_test(script
  SOURCES engine_test.cpp reload_test.cpp rewriting_test.cpp safety_test.cpp store_test.cpp
          system_test.cpp world_test.cpp moves_test.cpp prefab_test.cpp
          observer_test.cpp containers_test.cpp
  USES vitrine::script vitrine::test_support)
set_target_properties(script_test PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
set_source_files_properties(containers_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(script_test PRIVATE VITRINE_SCRIPT_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
