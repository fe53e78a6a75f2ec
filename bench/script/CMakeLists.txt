find_package(Lua 5.4 EXACT REQUIRED)
vitrine_add_program(script_bench SOURCES main.cpp USES vitrine::script ${LUA_LIBRARIES})
target_include_directories(script_bench SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_compile_definitions(script_bench PRIVATE VITRINE_BENCH_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
