vitrine_add_program(engine_bench SOURCES main.cpp USES vitrine::runtime)
