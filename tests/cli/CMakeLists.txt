if(NOT UNIX)
  return()
endif()

find_package(nlohmann_json REQUIRED)

vitrine_add_program(cli_game SOURCES game.cpp USES vitrine::vitrine)
vitrine_add_program(ending_game SOURCES ending_game.cpp USES vitrine::vitrine)
vitrine_add_program(quitting_game SOURCES quitting_game.cpp USES vitrine::vitrine)
vitrine_add_program(misusing_game SOURCES misusing_game.cpp USES vitrine::vitrine)
vitrine_add_program(rewinding_game SOURCES rewinding_game.cpp USES vitrine::vitrine)

vitrine_add_test(cli SOURCES usage_test.cpp file_commands_test.cpp game_commands_test.cpp
                         recording_commands_test.cpp missing_frames_test.cpp misuse_test.cpp
                         unfinished_frame_test.cpp rewind_test.cpp unrecorded_test.cpp
                 USES vitrine::test_snapshots vitrine::vitrine nlohmann_json::nlohmann_json)
add_dependencies(cli_test vitrine cli_game ending_game misusing_game quitting_game rewinding_game)
target_compile_definitions(cli_test PRIVATE VITRINE_PROGRAM="$<TARGET_FILE:vitrine>"
                           CLI_GAME="$<TARGET_FILE:cli_game>"
                           ENDING_GAME="$<TARGET_FILE:ending_game>"
                           QUITTING_GAME="$<TARGET_FILE:quitting_game>"
                           REWINDING_GAME="$<TARGET_FILE:rewinding_game>"
                           MISUSING_GAME="$<TARGET_FILE:misusing_game>")

if(TARGET five_bugs)
  target_sources(cli_test PRIVATE five_bugs_test.cpp)
  add_dependencies(cli_test five_bugs stress quickstart)
  target_compile_definitions(cli_test PRIVATE FIVE_BUGS="$<TARGET_FILE:five_bugs>"
                             STRESS="$<TARGET_FILE:stress>" QUICKSTART="$<TARGET_FILE:quickstart>")
endif()
