vitrine_add_program(particle_game SOURCES particle_game.cpp USES vitrine::probe)
target_include_directories(particle_game PRIVATE ${PROJECT_SOURCE_DIR}/tests)

vitrine_add_test(hub SOURCES listener_test.cpp memory_test.cpp snapshot_test.cpp slow_link_test.cpp
                 USES vitrine::hub vitrine::probe vitrine::test_support)
add_dependencies(hub_test particle_game)
target_compile_definitions(hub_test PRIVATE PARTICLE_GAME="$<TARGET_FILE:particle_game>")

foreach(build debug release)
  vitrine_add_program(${build}_game SOURCES automatic_game.cpp USES vitrine::vitrine)
endforeach()
target_compile_options(debug_game PRIVATE -UNDEBUG)
target_compile_definitions(release_game PRIVATE NDEBUG)

vitrine_add_test(hub_world
                 SOURCES edit_test.cpp live_test.cpp programs_test.cpp random_edit_test.cpp
                         warning_test.cpp
                 USES vitrine::hub vitrine::vitrine vitrine::test_support)
add_dependencies(hub_world_test debug_game release_game)
target_compile_definitions(hub_world_test PRIVATE DEBUG_GAME="$<TARGET_FILE:debug_game>"
                           RELEASE_GAME="$<TARGET_FILE:release_game>")
if(TARGET stress)
  add_dependencies(hub_world_test quickstart stress)
  target_compile_definitions(hub_world_test PRIVATE QUICKSTART="$<TARGET_FILE:quickstart>"
                             STRESS="$<TARGET_FILE:stress>")
endif()

vitrine_add_test(hub_vecs SOURCES vecs_test.cpp USES vitrine::hub vitrine::test_support)
