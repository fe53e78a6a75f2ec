find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Network Test)

vitrine_add_program(space_game SOURCES space_game.cpp USES vitrine::vitrine)

vitrine_add_test(app OWN_MAIN
  SOURCES connections_test.cpp console_fixture.cpp editing_test.cpp main.cpp panels_test.cpp
          parts_test.cpp table_test.cpp vecs_test.cpp window_test.cpp
  USES vitrine::app vitrine::test_support Qt6::Network Qt6::Test)
add_dependencies(app_test space_game)
target_compile_definitions(app_test PRIVATE SPACE_GAME="$<TARGET_FILE:space_game>")
if(TARGET five_bugs)
  target_sources(app_test PRIVATE time_travel_test.cpp)
  add_dependencies(app_test five_bugs)
  target_compile_definitions(app_test PRIVATE FIVE_BUGS="$<TARGET_FILE:five_bugs>")
endif()
if(TARGET shop_game)
  target_sources(app_test PRIVATE debug_fields_test.cpp)
  add_dependencies(app_test shop_game shop_library)
  target_compile_definitions(app_test PRIVATE SHOP_GAME="$<TARGET_FILE:shop_game>"
                             SHOP_LIBRARY="$<TARGET_FILE:shop_library>")
endif()
