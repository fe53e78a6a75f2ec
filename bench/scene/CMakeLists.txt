find_package(nlohmann_json REQUIRED)
vitrine_add_program(scene_bench SOURCES main.cpp
  USES vitrine::editing vitrine::scene nlohmann_json::nlohmann_json)
add_dependencies(scene_bench vitrine-host)
target_compile_definitions(scene_bench PRIVATE VITRINE_HOST="$<TARGET_FILE:vitrine-host>")
