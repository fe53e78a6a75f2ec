vitrine_add_program(console_bench SOURCES console_bench.cpp moving_game.cpp
                    USES vitrine::app vitrine::vitrine)
