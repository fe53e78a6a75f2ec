if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

vitrine_add_test(limits SOURCES snapshots_test.cpp recordings_test.cpp out_of_memory_test.cpp
                 USES vitrine::hub vitrine::diagnosis vitrine::vitrine vitrine::test_snapshots)
if(TARGET vitrine_c)
  target_link_libraries(limits_test PRIVATE vitrine::c)
  target_compile_definitions(limits_test PRIVATE TEST_HAS_C_API)
endif()

vitrine_add_test(limits_commands SOURCES commands_test.cpp USES vitrine::recording vitrine::test_snapshots)
add_dependencies(limits_commands_test vitrine)
target_compile_definitions(limits_commands_test PRIVATE VITRINE_PROGRAM="$<TARGET_FILE:vitrine>")
if(TARGET vitrine-host)
  add_dependencies(limits_commands_test vitrine-host)
  target_compile_definitions(limits_commands_test PRIVATE TEST_HAS_HOST)
endif()
