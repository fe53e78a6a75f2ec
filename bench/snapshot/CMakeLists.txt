if(TARGET vitrine::hub)
  find_package(nlohmann_json REQUIRED)
  vitrine_add_program(snapshot_bench
    SOURCES analysis_rows.cpp container_rows.cpp game_process.cpp json_rows.cpp link_rows.cpp main.cpp
            slow_link.cpp
    USES vitrine::vitrine vitrine::hub nlohmann_json::nlohmann_json)
  target_include_directories(snapshot_bench PRIVATE ${PROJECT_SOURCE_DIR}/examples)
endif()
