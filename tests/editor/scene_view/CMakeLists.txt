find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Test)

vitrine_add_test(scene_view_gizmos SOURCES gizmos_test.cpp USES vitrine::gizmos)

if(UNIX)
  vitrine_add_test(scene_view OWN_MAIN SOURCES view_test.cpp ../../console/ui/main.cpp
                   USES vitrine::scene_view vitrine::test_support Qt6::Test)
  add_dependencies(scene_view_test vitrine-host)
  target_compile_definitions(scene_view_test PRIVATE VITRINE_HOST="$<TARGET_FILE:vitrine-host>")
endif()
