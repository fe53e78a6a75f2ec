vitrine_add_program(canvas_bench SOURCES main.cpp USES vitrine::canvas)
