vitrine_add_program(crashing_game SOURCES crashing_game.cpp USES vitrine::vitrine)
vitrine_add_test(recording
  SOURCES crash_test.cpp file_test.cpp memory_test.cpp predicate_test.cpp replay_test.cpp
          steps_test.cpp
  USES vitrine::vitrine vitrine::test_support)
add_dependencies(recording_test crashing_game)
target_compile_definitions(recording_test PRIVATE CRASHING_GAME="$<TARGET_FILE:crashing_game>")

vitrine_add_test(recording_other_games SOURCES other_games_test.cpp
                 USES vitrine::vecs vitrine::test_support)
find_package(EnTT QUIET)
if(EnTT_FOUND)
  target_link_libraries(recording_other_games_test PRIVATE EnTT::EnTT)
  target_compile_definitions(recording_other_games_test PRIVATE TEST_HAS_ENTT)
endif()

if(TARGET vitrine::hub AND UNIX)
  vitrine_add_test(recording_live SOURCES live_test.cpp
                   USES vitrine::hub vitrine::vitrine vitrine::test_support)
  vitrine_add_test(recording_rewind SOURCES rewind_test.cpp
                   USES vitrine::hub vitrine::vitrine vitrine::test_support)
  add_dependencies(recording_live_test crashing_game)
  target_compile_definitions(recording_live_test PRIVATE CRASHING_GAME="$<TARGET_FILE:crashing_game>")
endif()
