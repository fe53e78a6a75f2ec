vitrine_add_test(editing SOURCES catalog_test.cpp containers_test.cpp operations_test.cpp
                                 random_edits_test.cpp
                 USES vitrine::editing vitrine::scene vitrine::test_support)

if(UNIX)
  find_package(vitrine-engine REQUIRED)
  vitrine_add_game(editing_game SOURCES game.cpp)
  vitrine_configure_target(editing_game)
  target_compile_options(editing_game PRIVATE -O0)

  vitrine_add_test(editing_session SOURCES session_test.cpp
                   USES vitrine::editing vitrine::hub vitrine::test_support)
  add_dependencies(editing_session_test vitrine-host editing_game)
  target_compile_definitions(editing_session_test PRIVATE
    VITRINE_HOST="$<TARGET_FILE:vitrine-host>" GAME_LIBRARY="$<TARGET_FILE:editing_game>")
endif()
