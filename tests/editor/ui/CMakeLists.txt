if(NOT UNIX)
  return()
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Test)

vitrine_add_test(editor OWN_MAIN
  SOURCES containers_test.cpp editor_fixture.cpp hour_test.cpp panels_test.cpp safety_test.cpp
          ../../console/ui/console_fixture.cpp ../../console/ui/main.cpp
  USES vitrine::editor vitrine::test_support Qt6::Test)
set_source_files_properties(containers_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(editor_test vitrine-host editing_game)
target_compile_definitions(editor_test PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}"
  GAME_LIBRARY="$<TARGET_FILE:editing_game>"
  SPACE_GAME="$<TARGET_FILE:space_game>" EDITOR_TEST="$<TARGET_FILE:editor_test>")
