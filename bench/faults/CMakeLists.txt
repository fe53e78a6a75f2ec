vitrine_add_program(faults_bench SOURCES main.cpp USES vitrine::vitrine vitrine::hub)
