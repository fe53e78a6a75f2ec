vitrine_add_program(render_bench SOURCES main.cpp scenes.cpp USES vitrine::render)
