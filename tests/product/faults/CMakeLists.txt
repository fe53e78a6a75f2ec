# They read /proc, and replace calls of the C library.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Test)

vitrine_add_program(faults_game SOURCES game.cpp USES vitrine::vitrine)
vitrine_add_program(faults_console SOURCES console.cpp USES vitrine::hub)
vitrine_build_quickly(faults_console)
target_compile_options(faults_game PRIVATE $<$<CONFIG:Release>:-O1>)
foreach(program faults_game faults_console)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
endforeach()

add_library(full_disk_shim SHARED full_disk_shim.cpp)
vitrine_configure_target(full_disk_shim)
# It is also preloaded into the shell.
target_compile_options(full_disk_shim PRIVATE -fno-sanitize=all)
target_link_options(full_disk_shim PRIVATE -fno-sanitize=all)
target_link_libraries(full_disk_shim PRIVATE ${CMAKE_DL_LIBS})

vitrine_add_test(faults SOURCES disk_test.cpp kill_test.cpp link_test.cpp players.cpp
                 USES full_disk_shim vitrine::wire vitrine::recording vitrine::test_support)
vitrine_add_test(faults_window OWN_MAIN
  SOURCES players.cpp soak_test.cpp window_test.cpp ../../console/ui/console_fixture.cpp ../../console/ui/main.cpp
  USES full_disk_shim vitrine::app vitrine::test_support Qt6::Test)
add_dependencies(faults_test faults_console vitrine)
target_compile_definitions(faults_test PRIVATE FAULTS_CONSOLE="$<TARGET_FILE:faults_console>"
                           VITRINE_PROGRAM="$<TARGET_FILE:vitrine>")
target_compile_definitions(faults_window_test PRIVATE SPACE_GAME="$<TARGET_FILE:space_game>")
foreach(test faults_test faults_window_test)
  add_dependencies(${test} faults_game)
  target_compile_definitions(${test} PRIVATE FAULTS_GAME="$<TARGET_FILE:faults_game>"
                             FULL_DISK_SHIM="$<TARGET_FILE:full_disk_shim>")
  if(TARGET vitrine-host)
    target_compile_definitions(${test} PRIVATE VITRINE_HOST="$<TARGET_FILE:vitrine-host>")
  endif()
endforeach()
if(TARGET vitrine-host)
  target_sources(faults_test PRIVATE editor_disk_test.cpp)
  target_link_libraries(faults_test PRIVATE vitrine::editing vitrine::script)
  add_dependencies(faults_test vitrine-host)
  target_link_libraries(faults_window_test PRIVATE vitrine::editor)
endif()

# The two programs serve several tests each, so that those can wait side by side.
get_test_property(faults ENVIRONMENT environment)
function(add_faults_test name program filter)
  add_test(NAME faults_${name} COMMAND ${program} --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(faults_${name} PROPERTIES TIMEOUT 1800 ENVIRONMENT "${environment}")
endfunction()
set_property(TEST faults APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=-Slow*:Link.*:Kills.*")
set_property(TEST faults_window APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=-Slow*")
add_faults_test(link faults_test Link.*)
add_faults_test(kills faults_test Kills.*)
add_faults_test(500_kills faults_test Kills.*)
add_faults_test(package faults_test SlowDisk.*)
add_faults_test(soak faults_window_test SlowSoak.*)
set_property(TEST faults_500_kills APPEND PROPERTY ENVIRONMENT FAULTS_KILLS=500)
set_tests_properties(faults_500_kills faults_package faults_soak PROPERTIES LABELS slow)
