vitrine_add_program(recorder_bench SOURCES main.cpp USES vitrine::vitrine)
