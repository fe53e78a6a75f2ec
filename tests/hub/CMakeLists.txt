vitrine_add_program(particle_game SOURCES particle_game.cpp USES vitrine::probe)
target_include_directories(particle_game PRIVATE ${PROJECT_SOURCE_DIR}/tests)

vitrine_add_test(hub SOURCES listener_test.cpp snapshot_test.cpp slow_link_test.cpp
                 USES vitrine::hub vitrine::probe vitrine::test_support)
add_dependencies(hub_test particle_game)
target_compile_definitions(hub_test PRIVATE PARTICLE_GAME="$<TARGET_FILE:particle_game>")

vitrine_add_test(hub_vecs SOURCES vecs_test.cpp USES vitrine::hub vitrine::test_support)
