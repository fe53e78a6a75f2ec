vitrine_add_program(editor_bench SOURCES editor_bench.cpp USES vitrine::editor)
add_dependencies(editor_bench vitrine-host)
