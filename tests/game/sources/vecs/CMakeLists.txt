vitrine_add_test(compat
  SOURCES handle_test.cpp manager_test.cpp ref_test.cpp registry_test.cpp strong_type_test.cpp
          view_test.cpp
  USES vitrine::vecs)

if(TARGET vitrine::hub AND UNIX)
  vitrine_add_test(compat_console SOURCES console_test.cpp
                   USES vitrine::vecs vitrine::hub vitrine::analysis vitrine::formats vitrine::test_support)
endif()

# A whole program, so that it sees nothing but what VECS.h brings.
foreach(kind SEQUENTIAL PARALLEL)
  string(TOLOWER compat_${kind}_program program)
  vitrine_add_program(${program} SOURCES program.cpp USES vitrine::vecs)
  target_compile_definitions(${program} PRIVATE REGISTRYTYPE_${kind})
  add_dependencies(compat_test ${program})
  add_test(NAME ${program} COMMAND ${program})
  set_tests_properties(${program} PROPERTIES ENVIRONMENT VITRINE_CONSOLE=off)
endforeach()

if(NOT MSVC)
  add_test(NAME compat_refused COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER}
           -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/refused/check.cmake)
endif()
