# One idea each. The tests check that each prints what its last lines say.
foreach(name IN ITEMS changes entities hierarchy memory prefabs queries recording relations
                      runtime_types saving storage systems)
  vitrine_add_program(example_${name} SOURCES ${name}.cpp USES vitrine::ecs)
  if(VITRINE_BUILD_TESTS)
    add_test(NAME example_${name}
             COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:example_${name}>
                     -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/check_output.cmake)
  endif()
endforeach()

target_link_libraries(example_recording PRIVATE vitrine::vitrine)
if(VITRINE_BUILD_TESTS)
  set_tests_properties(example_recording PROPERTIES ENVIRONMENT VITRINE_CONSOLE=off)
endif()
