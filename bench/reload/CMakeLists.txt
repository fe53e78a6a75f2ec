vitrine_add_program(reload_bench SOURCES main.cpp USES vitrine::project)
add_dependencies(reload_bench vitrine vitrine-host)
target_compile_definitions(reload_bench PRIVATE VITRINE_PROGRAM="$<TARGET_FILE:vitrine>")
