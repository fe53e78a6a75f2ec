vitrine_add_program(vecs_game SOURCES main.cpp USES vitrine::vecs)
add_test(NAME example_vecs COMMAND vecs_game)
set_tests_properties(example_vecs PROPERTIES ENVIRONMENT VITRINE_CONSOLE=off
                     PASS_REGULAR_EXPRESSION "^89 are left")
