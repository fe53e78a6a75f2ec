if(NOT UNIX)
  return()
endif()

find_package(nlohmann_json REQUIRED)
find_package(vitrine-engine REQUIRED)

vitrine_add_test(host SOURCES project_test.cpp templates_test.cpp journey_test.cpp link_test.cpp
  USES vitrine::project vitrine::host_link vitrine::hub vitrine::test_support nlohmann_json::nlohmann_json)
add_dependencies(host_test vitrine vitrine-host)
target_compile_definitions(host_test PRIVATE VITRINE_PROGRAM="$<TARGET_FILE:vitrine>"
  VITRINE_HOST="$<TARGET_FILE:vitrine-host>" TEMPLATE_GAMES="${CMAKE_CURRENT_BINARY_DIR}"
  CMAKE_PROGRAM="${CMAKE_COMMAND}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")

# The templates' C++ is compiled here once, with the project's warnings.
foreach(template IN ITEMS empty 2d 3d)
  vitrine_add_game(template_${template}
                   SOURCES ${PROJECT_SOURCE_DIR}/templates/${template}/cpp/src/game.cpp)
  vitrine_configure_target(template_${template})
  target_compile_options(template_${template} PRIVATE -O0)
  set_target_properties(template_${template} PROPERTIES OUTPUT_NAME ${template})
  add_dependencies(host_test template_${template})
endforeach()
