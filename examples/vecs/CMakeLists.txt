vitrine_add_program(vecs_game SOURCES main.cpp USES vitrine::vecs)
add_test(NAME compat_example COMMAND vecs_game)
set_tests_properties(compat_example PROPERTIES ENVIRONMENT VITRINE_CONSOLE=off
                     PASS_REGULAR_EXPRESSION "^89 are left")
