find_package(EnTT QUIET)
foreach(game quiet_game game_without_probe)
  vitrine_add_program(${game} SOURCES game.cpp)
  vitrine_build_quickly(${game})
  if(EnTT_FOUND)
    target_link_libraries(${game} PRIVATE EnTT::EnTT)
    target_compile_definitions(${game} PRIVATE WITH_ENTT)
  endif()
endforeach()
target_link_libraries(quiet_game PRIVATE vitrine::vecs)
target_compile_definitions(quiet_game PRIVATE NDEBUG)
if(TARGET vitrine::c)
  target_link_libraries(quiet_game PRIVATE vitrine::c)
  target_compile_definitions(quiet_game PRIVATE WITH_C)
endif()
# As find_package links it when VITRINE_PROBE is OFF.
add_dependencies(game_without_probe vitrine_vecs)
target_link_libraries(game_without_probe PRIVATE $<TARGET_FILE:vitrine_vecs> vitrine::no_attachment)
target_include_directories(game_without_probe PRIVATE ${PROJECT_SOURCE_DIR}/compat/include)
target_compile_options(game_without_probe PRIVATE -UNDEBUG)

vitrine_add_test(safety SOURCES defaults_test.cpp USES vitrine::wire vitrine::test_support)
add_dependencies(safety_test quiet_game game_without_probe)
target_compile_definitions(safety_test PRIVATE RELEASE_GAME="$<TARGET_FILE:quiet_game>"
  GAME_WITHOUT_PROBE="$<TARGET_FILE:game_without_probe>" NM="${CMAKE_NM}")

if(TARGET vitrine)
  vitrine_add_test(safety_console SOURCES edit_limits_test.cpp link_limits_test.cpp terminal_test.cpp
                   USES vitrine::hub vitrine::vitrine vitrine::test_support)
  add_dependencies(safety_console_test vitrine)
  target_compile_definitions(safety_console_test PRIVATE VITRINE_PROGRAM="$<TARGET_FILE:vitrine>")
endif()

set(ways subdirectory)
if(VITRINE_INSTALL)
  list(APPEND ways installed)
  add_dependencies(safety_test ${vitrine_libraries})
endif()
if(TARGET vitrine-host)
  list(APPEND ways engine)
endif()
foreach(way IN LISTS ways)
  add_test(NAME safety_without_probe_${way} COMMAND ${CMAKE_COMMAND} -DWAY=${way}
           -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DBUILD_DIR=${PROJECT_BINARY_DIR} -DNM=${CMAKE_NM}
           -DCOMPILER=${CMAKE_CXX_COMPILER} -DLAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
           -P ${CMAKE_CURRENT_SOURCE_DIR}/without_probe.cmake)
  set_tests_properties(safety_without_probe_${way} PROPERTIES LABELS slow TIMEOUT 3600
                       ENVIRONMENT VITRINE_CONSOLE=off)
endforeach()
