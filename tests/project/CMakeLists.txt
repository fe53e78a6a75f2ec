vitrine_add_test(project_docs SOURCES docs_test.cpp markdown.cpp)
target_compile_definitions(project_docs_test PRIVATE VITRINE_CHECKOUT="${PROJECT_SOURCE_DIR}")

function(vitrine_add_game_test way)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  add_test(NAME project_${way} COMMAND ${CMAKE_COMMAND} -DWAY=${way}
           -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DBUILD_DIR=${PROJECT_BINARY_DIR}
           -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
           "-DFLAGS=${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}"
           -P ${CMAKE_CURRENT_SOURCE_DIR}/build_game.cmake)
  set_tests_properties(project_${way} PROPERTIES TIMEOUT 900 ENVIRONMENT VITRINE_CONSOLE=off)
endfunction()

vitrine_add_game_test(subdirectory)
if(VITRINE_INSTALL)
  vitrine_add_game_test(installed)
  # So that building this folder's tests builds what is to be installed.
  add_dependencies(project_docs_test ${vitrine_installed_targets})
endif()
